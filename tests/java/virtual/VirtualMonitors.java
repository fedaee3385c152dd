// since: 25
// flags: -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2
import java.util.ArrayList;
import java.util.List;

/** Virtual threads leave their carriers while they hold, want or wait on a monitor: two carriers serve them all. */
public class VirtualMonitors {
    static final Object LOCK = new Object();
    static long count;
    static int turn;

    static List<Thread> startAll(int number, Show.Action action) {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < number; i++) {
            // Every tenth is a platform thread, since both kinds share a monitor.
            threads.add((i % 10 == 9 ? Thread.ofPlatform() : Thread.ofVirtual()).name("" + i).start(() -> {
                try {
                    action.run();
                } catch (Throwable thrown) {
                    System.out.println(thrown);
                }
            }));
        }
        return threads;
    }

    static void joinAll(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
    }

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) {
            Thread.sleep(1);
        }
    }

    static synchronized void addSlowly(int round) {
        long before = count;
        if (round % 50 == 0) {
            Thread.yield();
        }
        count = before + 1;
    }

    public static void main(String[] args) throws Exception {
        joinAll(startAll(30, () -> {
            for (int round = 0; round < 2000; round++) {
                addSlowly(round);
                synchronized (VirtualMonitors.class) {
                    addSlowly(round + 1);
                }
            }
        }));
        System.out.println(count);

        joinAll(startAll(40, () -> {
            int own = Integer.parseInt(Thread.currentThread().getName());
            for (int round = 0; round < 5; round++) {
                synchronized (LOCK) {
                    synchronized (LOCK) {
                        while (turn % 40 != own) {
                            LOCK.wait(round % 2);
                        }
                    }
                    turn++;
                    LOCK.notifyAll();
                }
            }
        }));
        System.out.println(turn);

        List<Thread> waiters = startAll(3, () -> {
            synchronized (LOCK) {
                try {
                    LOCK.wait();
                    System.out.println("notified");
                } finally {
                    System.out.println("holds the lock: " + Thread.holdsLock(LOCK));
                }
            }
        });
        for (Thread waiter : waiters) {
            await(waiter, Thread.State.WAITING);
        }
        System.gc();
        synchronized (LOCK) {
            waiters.get(0).interrupt();
            await(waiters.get(0), Thread.State.BLOCKED);
            System.out.println(List.of(waiters.get(0).getStackTrace()).toString().contains("Object.wait"));
        }
        waiters.get(0).join();
        synchronized (LOCK) {
            LOCK.notify();
            LOCK.notify();
        }
        joinAll(waiters);
    }
}
