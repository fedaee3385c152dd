// since: 25
// flags: -Djdk.virtualThreadScheduler.parallelism=2
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import javax.management.ObjectName;

/** A dump says which monitors each thread holds, wants or waits on, whether it is parked, mounted or not virtual. */
public class DumpedMonitors {
    static class Held {}

    static class Wanted {
        synchronized void enter() {}
    }

    static class Awaited {}

    static final Object HELD = new Held(), WANTED = new Wanted();
    static final List<Thread> threads = new ArrayList<>();
    static volatile Object escaped;
    static volatile boolean spinning, done;

    static void park() {
        synchronized (HELD) {
            while (!done) {
                LockSupport.park(new Awaited());
            }
        }
    }

    static void want() {
        synchronized (escaped = new Held()) {
            synchronized (WANTED) {
                done = true;
            }
        }
    }

    static void wantMethod() {
        synchronized (escaped = new Held()) {
            ((Wanted) WANTED).enter();
        }
    }

    static void await() {
        Object awaited = new Awaited();
        synchronized (awaited) {
            try {
                awaited.wait();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    static synchronized void spin() {
        for (spinning = true; !done;) {
            Thread.onSpinWait();
        }
    }

    static void start(Thread.Builder builder, String name, Runnable task, Thread.State state) throws Exception {
        Thread thread = builder.name("own " + name).start(task);
        while (thread.getState() != state) {
            Thread.sleep(1);
        }
        threads.add(thread);
    }

    public static void main(String[] args) throws Exception {
        Path file = Path.of("dump.txt").toAbsolutePath();
        synchronized (WANTED) {
            start(Thread.ofVirtual(), "parker", DumpedMonitors::park, Thread.State.WAITING);
            start(Thread.ofVirtual(), "wanter", DumpedMonitors::want, Thread.State.BLOCKED);
            start(Thread.ofVirtual(), "waiter", DumpedMonitors::await, Thread.State.WAITING);
            start(Thread.ofVirtual(), "caller", DumpedMonitors::wantMethod, Thread.State.BLOCKED);
            start(Thread.ofPlatform().daemon(), "plain wanter", DumpedMonitors::want, Thread.State.BLOCKED);
            start(Thread.ofPlatform().daemon(), "plain waiter", DumpedMonitors::await, Thread.State.WAITING);
            start(Thread.ofVirtual(), "spinner", DumpedMonitors::spin, Thread.State.RUNNABLE);
            while (!spinning) {
                Thread.sleep(1);
            }
            System.out.println(threads.get(1).getStackTrace()[0].getMethodName());
            System.out.println(threads.get(2).getStackTrace()[0].getMethodName());
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                    .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        }
        for (String command : List.of("threadVthreadScheduler", "threadVthreadPollers")) {
            Object text = ManagementFactory.getPlatformMBeanServer()
                    .invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), command, null, null);
            System.out.println(text.toString().split("[@:]")[0]);
        }
        for (Thread thread : threads) {
            for (String entry : Files.readString(file).split("\n\n")) {
                if (entry.contains('"' + thread.getName() + '"')) {
                    entry.lines().filter(line -> !line.contains("onSpinWait"))
                            .map(line -> line.replaceAll("^#\\d+ | \\d{4}-.*|@\\w+|\\(.*\\)", "")).forEach(System.out::println);
                }
            }
        }
    }
}
