import java.util.concurrent.locks.ReentrantLock;

/** Locks exclude each other under contention, nested and hashed, while their objects move. */
public class Contention {
    static final int THREADS = 6;
    static final int ROUNDS = 20_000;

    static class Counter {
        long count;
        boolean busy;

        synchronized void add(int depth) {
            if (depth > 0) {
                add(depth - 1);
            } else if (busy) {
                throw new AssertionError("two owners");
            } else {
                busy = true;
                if (++count % 500 == 0) {
                    Thread.yield();
                }
                busy = false;
            }
        }
    }

    static long total;

    static synchronized void addToTotal() {
        total++;
    }

    public static void main(String[] args) throws Exception {
        Counter[] counters = {new Counter(), new Counter(), new Counter()};
        int hash = counters[0].hashCode();
        Threads.inParallel(THREADS, number -> {
            for (int i = 0; i < ROUNDS; i++) {
                counters[i % 3].add(i % 4);
                synchronized (counters[0]) {
                    counters[1].add(0);
                }
                addToTotal();
                if (number == 0 && i % 4000 == 0) {
                    System.gc();
                }
            }
        });
        System.out.println(counters[0].count + " " + counters[1].count + " " + counters[2].count + " " + total);
        System.out.println(hash == counters[0].hashCode());

        ReentrantLock lock = new ReentrantLock(true);
        Threads.inParallel(THREADS, number -> {
            for (int i = 0; i < ROUNDS / 20; i++) {
                lock.lock();
                total++;
                lock.unlock();
            }
        });
        System.out.println(total);

        // More contended objects than the VM has queues.
        Object[] locks = new Object[300];
        java.util.Arrays.setAll(locks, i -> new int[1]);
        Threads.inParallel(4, number -> {
            for (Object each : locks) {
                synchronized (each) {
                    int seen = ((int[]) each)[0];
                    Thread.yield();
                    ((int[]) each)[0] = seen + 1;
                }
            }
        });
        System.out.println(java.util.Arrays.stream(locks).mapToInt(each -> ((int[]) each)[0]).summaryStatistics());
    }
}
