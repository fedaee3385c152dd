// since: 21
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import javax.management.ObjectName;

/** A dump of all threads shows a parked virtual one, and a mounted one and its carrier each show their own frames. */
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
        // No carrier has the frames of the thread that it carries.
        for (var entry : Thread.getAllStackTraces().entrySet()) {
            for (StackTraceElement[] own : List.of(entry.getValue(), entry.getKey().getStackTrace())) {
                if (Arrays.toString(own).matches(".*(ThreadDumps.spin|runContinuation).*")) {
                    System.out.println(own[0].getClassName() + "." + own[0].getMethodName());
                }
            }
        }
        String printed = (String) ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "threadPrint", new Object[] {null},
                new String[] {String[].class.getName()});
        System.out.println(printed.contains("Carrying virtual thread #" + mounted.threadId()));
        String carried = "(?s).*Mounted virtual thread #" + mounted.threadId() + ".*ThreadDumps.spin.*";
        System.out.println(Runtime.version().feature() < 25 || printed.matches(carried));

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
