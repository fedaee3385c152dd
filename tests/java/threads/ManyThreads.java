import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/** Thousands of threads at once, and as many one after the other. */
public class ManyThreads {
    static final int COUNT = 2000;

    public static void main(String[] args) throws Exception {
        CountDownLatch arrived = new CountDownLatch(COUNT);
        AtomicLong sum = new AtomicLong();
        Threads.inParallel(COUNT, number -> {
            int[] mine = {number};
            arrived.countDown();
            if (number == COUNT - 1) {
                System.gc();
            }
            arrived.await();
            sum.addAndGet(mine[0]);
        });
        System.out.println(sum);
        for (int i = 0; i < COUNT / 4; i++) {
            Thread thread = new Thread(null, sum::incrementAndGet, "brief", i % 3 * 300_000);
            thread.start();
            thread.join();
        }
        System.out.println(sum);
    }
}
