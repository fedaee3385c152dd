// modes: mixed comp
// tamp-flags: -Xbatch -XX:CompileThreshold=50
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.util.concurrent.locks.LockSupport;

/** Changes a call site's target while the compiler reads it several times for one method. */
public class RacingRetargets {
    static final MutableCallSite SITE = new MutableCallSite(freshTarget());
    static final MethodHandle INVOKER = SITE.dynamicInvoker();
    static volatile boolean isDone;
    static volatile int changes;

    static MethodHandle freshTarget() { return MethodHandles.constant(int[].class, new int[1]); }

    static int twice() throws Throwable {
        return ((int[]) INVOKER.invokeExact()).length + ((int[]) INVOKER.invokeExact()).length;
    }

    static int eightTimes() throws Throwable { return twice() + twice() + twice() + twice(); }

    public static void main(String[] args) throws Throwable {
        Thread changer = new Thread(() -> {
            while (!isDone) {
                SITE.setTarget(freshTarget());
                changes++;
                // Waking up takes the processor from the compiler, even on a busy machine.
                LockSupport.parkNanos(1);
            }
        });
        changer.start();
        int sum = 0;
        while (changes == 0) {
            Thread.sleep(1);
        }
        for (int i = 0; i < 4000; i++) {
            sum += eightTimes() + eightTimes() + eightTimes() + eightTimes();
        }
        isDone = true;
        changer.join();
        System.out.println(sum);
    }
}
