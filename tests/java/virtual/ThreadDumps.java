// since: 21
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** A dump of all threads shows a parked virtual one, and a mounted one shows its own frames to other threads. */
public class ThreadDumps {
    static volatile boolean spinning, done;

    static void stayParked() {
        while (!done) {
            LockSupport.park(ThreadDumps.class);
        }
    }

    static void spin() {
        for (spinning = true; !done;) {
            Thread.onSpinWait();
        }
    }

    public static void main(String[] args) throws Exception {
        Thread parked = Thread.ofVirtual().name("the parked one").start(ThreadDumps::stayParked);
        while (parked.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        Thread mounted = Thread.startVirtualThread(ThreadDumps::spin);
        while (!spinning) {
            Thread.sleep(1);
        }
        StackTraceElement[] trace = mounted.getStackTrace();
        System.out.println(trace[trace.length - 2].getMethodName() + " " + trace[trace.length - 1].getClassName());

        for (HotSpotDiagnosticMXBean.ThreadDumpFormat format : HotSpotDiagnosticMXBean.ThreadDumpFormat.values()) {
            Path file = Path.of("dump." + format).toAbsolutePath();
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpThreads(file.toString(), format);
            String dump = Files.readString(file);
            System.out.println(dump.contains("the parked one") + " " + dump.contains("ThreadDumps.stayParked"));
        }
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        System.out.println(threads.getTotalThreadAllocatedBytes() > 0 && threads.getCurrentThreadAllocatedBytes() > 0);
        done = true;
    }
}
