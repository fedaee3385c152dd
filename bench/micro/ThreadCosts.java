import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Prints the best time, in nanoseconds, of each operation on locks and threads. Arguments choose operations. */
public class ThreadCosts {
    interface Loop {
        void run(int count) throws InterruptedException;
    }

    static final int ROUNDS = 60;
    static final Object[] MONITORS = {new Object(), new Object()};
    static final ReentrantLock LOCK = new ReentrantLock();
    static long counter;
    static volatile int turn;

    static void lock(int count) {
        for (int i = 0; i < count; i++) {
            synchronized (MONITORS[i & 1]) {
                counter++;
            }
        }
    }

    static void lockOne(int count) {
        for (int i = 0; i < count; i++) {
            synchronized (MONITORS[turn >> 31]) {
                counter++;
            }
        }
    }

    static void lockNested(int count) {
        synchronized (MONITORS[0]) {
            lockOne(count);
        }
    }

    static void lockReentrant(int count) {
        for (int i = 0; i < count; i++) {
            LOCK.lock();
            counter++;
            LOCK.unlock();
        }
    }

    static void inThreads(int threads, int count, Loop loop) throws InterruptedException {
        Thread[] all = new Thread[threads];
        for (int i = 0; i < threads; i++) {
            all[i] = new Thread(() -> {
                try {
                    loop.run(count / threads);
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
            all[i].start();
        }
        for (Thread thread : all) {
            thread.join();
        }
    }

    static void notifyAndWait(int count) throws InterruptedException {
        synchronized (MONITORS[0]) {
            for (int i = 0; i < count; i++) {
                long mine = ++counter;
                MONITORS[0].notify();
                while (counter == mine && i < count - 1) {
                    MONITORS[0].wait();
                }
            }
        }
    }

    static void takeTurns(int count, int first, Thread other) {
        for (int mine = first; mine < count; mine += 2) {
            while (turn != mine) {
                LockSupport.park();
            }
            turn = mine + 1;
            LockSupport.unpark(other);
        }
    }

    static void unparkAndPark(int count) throws InterruptedException {
        turn = 0;
        Thread main = Thread.currentThread();
        Thread partner = new Thread(() -> takeTurns(count, 1, main));
        partner.start();
        takeTurns(count, 0, partner);
        partner.join();
    }

    static void startAndJoin(int count) throws InterruptedException {
        for (int i = 0; i < count; i++) {
            inThreads(1, 0, unused -> {});
        }
    }

    static void measure(String[] chosen, String name, int count, Loop loop) throws InterruptedException {
        if (chosen.length > 0 && !java.util.List.of(chosen).contains(name)) {
            return;
        }
        long best = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            loop.run(count);
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.printf("%s\t%.1f%n", name, (double) best / count);
    }

    public static void main(String[] args) throws InterruptedException {
        measure(args, "lock", 100_000, ThreadCosts::lock);
        measure(args, "nested-lock", 100_000, ThreadCosts::lockNested);
        measure(args, "lock-2-threads", 400_000, count -> inThreads(2, count, ThreadCosts::lockOne));
        measure(args, "lock-8-threads", 400_000, count -> inThreads(8, count, ThreadCosts::lockOne));
        measure(args, "ReentrantLock-8-threads", 400_000, count -> inThreads(8, count, ThreadCosts::lockReentrant));
        measure(args, "notify-wait", 400, count -> inThreads(2, count, ThreadCosts::notifyAndWait));
        measure(args, "unpark-park", 400, ThreadCosts::unparkAndPark);
        measure(args, "start-join", 20, ThreadCosts::startAndJoin);
    }
}
