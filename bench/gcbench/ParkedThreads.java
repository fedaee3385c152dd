import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * Runs CacheLatency beside many parked threads, each of which has a deep stack with objects that
 * nothing else refers to.
 *
 * <p>Usage: ParkedThreads threads [CacheLatency's arguments]
 */
public class ParkedThreads {
    static final int DEPTH = 50;
    static final CountDownLatch finished = new CountDownLatch(1);

    public static void main(String[] args) throws InterruptedException {
        int count = Integer.parseInt(args[0]);
        CountDownLatch parked = new CountDownLatch(count);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(() -> descend(DEPTH, parked));
            thread.setUncaughtExceptionHandler((which, e) -> CacheLatency.check(false, e.toString()));
            thread.start();
            threads.add(thread);
        }
        parked.await();
        CacheLatency.main(Arrays.copyOfRange(args, 1, args.length));
        finished.countDown();
        for (Thread thread : threads) thread.join();
    }

    static void descend(int depth, CountDownLatch parked) {
        long[] own = CacheLatency.load(depth * 197L);
        if (depth > 0) {
            descend(depth - 1, parked);
        } else {
            parked.countDown();
            try {
                finished.await();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
        CacheLatency.verify(depth * 197L, own);
    }
}
