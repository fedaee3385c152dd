import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Parks a million virtual threads, collects, wakes each a few times, and checks what their frames held. Needs JDK 21.
 * Times are the wall clock's, for one thread.
 */
public class ParkedThreads {
    static final int WAKINGS = 3;
    static final CountDownLatch[] arrivals = new CountDownLatch[WAKINGS + 2];
    static final AtomicInteger intact = new AtomicInteger();
    static volatile int round;

    static void live(int number) {
        int[] own = {number};
        for (int seen = 0; seen <= WAKINGS; seen++) {
            arrivals[seen].countDown();
            while (round == seen) {
                LockSupport.park();
            }
        }
        if (own[0] == number) {
            intact.incrementAndGet();
        }
        arrivals[WAKINGS + 1].countDown();
    }

    static void wake(Thread[] threads) throws InterruptedException {
        round++;
        for (Thread thread : threads) {
            LockSupport.unpark(thread);
        }
        arrivals[round].await();
    }

    static String osThreads() throws Exception {
        return Files.readString(Path.of("/proc/self/status")).replaceAll("(?s).*Threads:\\s*(\\d+).*", "$1");
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = new Thread[args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000];
        for (int i = 0; i < arrivals.length; i++) {
            arrivals[i] = new CountDownLatch(threads.length);
        }
        long start = System.nanoTime();
        for (int i = 0; i < threads.length; i++) {
            int number = i;
            threads[i] = Thread.startVirtualThread(() -> live(number));
        }
        arrivals[0].await();
        System.out.println("start_ns=" + (System.nanoTime() - start) / threads.length);

        System.gc();
        System.gc();
        long used = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        System.out.println("live_bytes=" + used / threads.length + " os_threads=" + osThreads());

        start = System.nanoTime();
        while (round < WAKINGS) {
            wake(threads);
        }
        System.out.println("switch_ns=" + (System.nanoTime() - start) / WAKINGS / threads.length);
        wake(threads);
        if (intact.get() != threads.length) {
            throw new AssertionError("only " + intact + " threads kept their data");
        }
    }
}
