import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.List;
import javax.management.ObjectName;

/** The frames and monitors that jstack prints. A monitor that is waited on shows as locked there, but is not owned. */
public class PrintedStacks {
    static class Outer {}

    static class Awaited {}

    static volatile Object escaped;

    static Thread startWaiting(String name, Object awaited) {
        return Threads.startUntil(Thread.State.WAITING, name, () -> {
            synchronized (escaped = new Outer()) {
                synchronized (awaited) {
                    awaited.wait();
                }
            }
        });
    }

    public static void main(String[] args) throws Exception {
        Object contended = new Awaited();
        Thread waiter = startWaiting("waiter", new Awaited()), notified = startWaiting("notified", contended);
        synchronized (contended) {
            contended.notify();
            Thread wanter = Threads.startUntil(Thread.State.BLOCKED, "wanter", () -> {
                synchronized (contended) {
                    escaped = null;
                }
            });
            String dump = (String) ManagementFactory.getPlatformMBeanServer().invoke(
                    new ObjectName("com.sun.management:type=DiagnosticCommand"), "threadPrint", new Object[] {null},
                    new String[] {String[].class.getName()});
            for (Thread thread : List.of(waiter, notified, wanter)) {
                String entry = dump.substring(dump.indexOf('"' + thread.getName() + '"')).split("\n\n")[0];
                entry.lines().skip(1).filter(line -> !line.matches(".*(\\$\\$Lambda|runWith).*"))
                        .map(line -> line.replaceAll("<0x\\w+> |:\\d+", "")).forEach(System.out::println);
                ThreadInfo info = ManagementFactory.getThreadMXBean()
                        .getThreadInfo(new long[] {thread.getId()}, true, false)[0];
                System.out.println("owns " + info.getLockedMonitors().length);
            }
        }
    }
}
