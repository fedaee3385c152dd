import java.util.Locale;
import java.util.concurrent.Phaser;

/**
 * Several threads fill the heap with tiny objects until each has had an OutOfMemoryError. Then the heap is used again.
 *
 * <p>Usage: FillHeap [threads=4]
 */
public class FillHeap {
    record Link(Link next) {}

    static void fill() {
        try {
            for (Link head = null; ; ) head = new Link(head);
        } catch (OutOfMemoryError expected) {
            // The list has died with the loop.
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread[] threads = new Thread[args.length > 0 ? Integer.parseInt(args[0]) : 4];
        Phaser started = new Phaser(threads.length + 1);
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                started.arriveAndAwaitAdvance();
                fill();
            });
            threads[i].start();
        }
        long start = System.nanoTime();
        started.arrive();
        for (Thread thread : threads) thread.join();
        double millis = (System.nanoTime() - start) / 1e6;
        byte[] again = new byte[(int) Math.min(Runtime.getRuntime().maxMemory() / 4, 1 << 30)];
        // In one write, since a concurrent cycle may be logging.
        System.out.print(String.format(Locale.ROOT, "recovered_mb=%d elapsed_ms=%.0f%n", again.length >> 20, millis));
    }
}
