// flags: -Xmx24m
// modes: int mixed comp
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A full heap clears soft references, then throws, and the program carries on. */
public class Exhaustion {
    record Link(Link next) {}

    static final AtomicInteger failures = new AtomicInteger();

    static volatile OutOfMemoryError first;

    static void fill() {
        try {
            for (Link head = null; ; ) head = new Link(head);
        } catch (OutOfMemoryError expected) {
            if (failures.incrementAndGet() == 1 && first == null) first = expected;
        }
    }

    public static void main(String[] args) throws Exception {
        Show.value("too long", () -> new long[10_000_000].length);

        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 400; i++) cache.add(new SoftReference<>(new byte[200_000]));
        System.out.println("first cached: " + cache.get(0).get());

        fill();
        System.out.println("alone: " + failures.getAndSet(0) + ", last cached: " + cache.get(399).get());
        System.out.println("thrown in: " + first.getStackTrace()[0].getMethodName());

        Object gate = new Object();
        Thread[] threads = new Thread[4];
        synchronized (gate) {
            for (int i = 0; i < threads.length; i++) {
                threads[i] = new Thread(() -> {
                    synchronized (gate) {}
                    fill();
                });
                threads[i].start();
            }
        }
        for (Thread thread : threads) thread.join();
        System.out.println("together: " + failures.get() + ", then: " + new byte[8 << 20].length);
    }
}
