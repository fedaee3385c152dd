import java.util.concurrent.Semaphore;

/** Objects that only a sleeping thread's frames hold survive collections, whoever looks at those frames first. */
public class SleepingStacks {
    static final int THREADS = 12, DEPTH = 20;
    static final Semaphore asleep = new Semaphore(0), alarm = new Semaphore(0);

    static int descend(int depth) {
        int[] own = {depth};
        int hash = own.hashCode(), sum = 0;
        synchronized (own) {
            if (depth > 0) {
                sum = descend(depth - 1);
            } else {
                asleep.release();
                alarm.acquireUninterruptibly();
            }
        }
        return sum + (own.hashCode() == hash ? own[0] : -1000);
    }

    public static void main(String[] args) throws InterruptedException {
        int[] sums = new int[THREADS];
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            int number = i;
            threads[i] = new Thread(() -> sums[number] = descend(DEPTH));
            threads[i].start();
        }
        asleep.acquire(THREADS);
        for (Thread thread : threads) {
            System.gc();
            thread.getStackTrace();
            Thread.getAllStackTraces();
            alarm.release();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(java.util.Arrays.toString(sums));
    }
}
