// since: 25
// flags: --add-opens java.base/jdk.internal.vm=ALL-UNNAMED
// modes: int mixed
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/** The state that a dump gives for a thread is that of the instant when its stack was read. */
public class SnapshotStates {
    static volatile boolean done;
    static volatile int snapshots;

    static void work() {
        for (int before = snapshots; snapshots == before && !done;) {
            Thread.yield();
        }
    }

    static void alternate() {
        while (!done) {
            work();
            LockSupport.parkNanos(1000);
        }
    }

    static Method method(String name, Class<?>... parameters) throws Exception {
        Method method = Class.forName("jdk.internal.vm.ThreadSnapshot").getDeclaredMethod(name, parameters);
        method.setAccessible(true);
        return method;
    }

    public static void main(String[] args) throws Exception {
        Method of = method("of", Thread.class), state = method("threadState"), trace = method("stackTrace");
        // HotSpot 25.0.2 can crash when this is a virtual thread.
        Thread thread = Thread.ofPlatform().start(SnapshotStates::alternate);
        int waitingAtWork = 0;
        for (long end = System.nanoTime() + 400_000_000; System.nanoTime() < end; snapshots++) {
            Object snapshot = of.invoke(null, thread);
            boolean isAtWork = Arrays.stream((StackTraceElement[]) trace.invoke(snapshot))
                    .anyMatch(frame -> frame.getMethodName().equals("work"));
            waitingAtWork += isAtWork && state.invoke(snapshot) != Thread.State.RUNNABLE ? 1 : 0;
        }
        done = true;
        thread.join();
        System.out.println("waiting while at work: " + waitingAtWork + ", once ended: " + of.invoke(null, thread));
    }
}
