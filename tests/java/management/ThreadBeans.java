import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** ThreadMXBean: states, locks and their owners, deadlocks, times and counts. */
public class ThreadBeans {
    static final com.sun.management.ThreadMXBean BEAN = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static Object kept;

    static void describe(Thread thread) {
        ThreadInfo info = BEAN.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
        String lock = info.getLockInfo() == null ? null : info.getLockInfo().getClassName();
        System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + lock + " owned by "
            + info.getLockOwnerName() + ", native " + info.isInNative() + ", daemon " + info.isDaemon());
        for (MonitorInfo monitor : info.getLockedMonitors()) {
            System.out.println("  locked " + monitor.getClassName() + " in " + monitor.getLockedStackFrame().getMethodName());
        }
        Arrays.stream(info.getLockedSynchronizers()).forEach(owned -> System.out.println("  owns " + owned.getClassName()));
    }

    static String names(long[] ids) {
        return ids == null ? "none" : Arrays.stream(BEAN.getThreadInfo(ids)).map(ThreadInfo::getThreadName).sorted().toList().toString();
    }

    synchronized void holding(Show.Action action) throws Throwable {
        action.run();
    }

    static void deadlocks() throws InterruptedException {
        System.out.println(names(BEAN.findDeadlockedThreads()));
        ThreadBeans monitor = new ThreadBeans();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch both = new CountDownLatch(2);
        Thread parker = Threads.start("parker", () -> monitor.holding(() -> {
            synchronized (new int[0]) {
                both.countDown();
                both.await();
                lock.lock();
            }
        }));
        Thread blocker = Threads.start("blocker", () -> {
            lock.lock();
            both.countDown();
            both.await();
            monitor.holding(() -> {});
        });
        Threads.await(() -> lock.hasQueuedThreads() && parker.getState() == Thread.State.WAITING && blocker.getState() == Thread.State.BLOCKED);
        describe(parker);
        describe(blocker);
        System.out.println(names(BEAN.findDeadlockedThreads()) + " " + names(BEAN.findMonitorDeadlockedThreads()));
    }

    static void delays() throws InterruptedException {
        Object lock = new StringBuilder();
        BEAN.setThreadContentionMonitoringEnabled(true);
        Thread waiter;
        synchronized (lock) {
            waiter = Threads.startUntil(Thread.State.BLOCKED, "waiter", () -> {
                synchronized (lock) {
                    lock.wait();
                }
            });
            Thread.sleep(25);
        }
        Threads.await(() -> waiter.getState() == Thread.State.WAITING);
        Thread.sleep(25);
        describe(waiter);
        ThreadInfo info = BEAN.getThreadInfo(waiter.getId(), 1);
        System.out.println((info.getBlockedCount() > 0) + " " + info.getWaitedCount() + " " + (info.getBlockedTime() >= 20) + " "
            + (info.getWaitedTime() >= 20) + " " + info.getStackTrace().length);
    }

    public static void main(String[] args) throws Exception {
        int live = BEAN.getThreadCount();
        long started = BEAN.getTotalStartedThreadCount();
        deadlocks();
        delays();
        System.out.println((BEAN.getThreadCount() - live) + " " + (BEAN.getTotalStartedThreadCount() - started) + " "
            + (BEAN.getPeakThreadCount() >= BEAN.getThreadCount()) + " " + (BEAN.getThreadCount() - BEAN.getDaemonThreadCount()) + " "
            + (BEAN.getAllThreadIds().length == BEAN.getThreadCount()) + " " + (BEAN.dumpAllThreads(false, false).length == BEAN.getThreadCount()));
        System.out.println(BEAN.getThreadInfo(999_999) + " " + BEAN.getThreadCpuTime(999_999) + " " + BEAN.getThreadAllocatedBytes(999_999));

        long id = Thread.currentThread().getId();
        long cpu = BEAN.getCurrentThreadCpuTime();
        long allocated = BEAN.getThreadAllocatedBytes(id);
        for (int i = 0; i < 1000; i++) {
            kept = new byte[10_000];
        }
        System.out.println((BEAN.getThreadAllocatedBytes(new long[] {id})[0] - allocated + 500_000) / 1_000_000 + " MB, "
            + (BEAN.getThreadCpuTime(id) > cpu) + " " + (BEAN.getTotalThreadAllocatedBytes() > 10_000_000));
    }
}
