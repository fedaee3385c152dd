import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.LockSupport;

/** Permits and deadlines of LockSupport. */
public class Parking {
    static volatile boolean released;

    public static void main(String[] args) throws Exception {
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        LockSupport.parkUntil(0);
        LockSupport.parkUntil(-5);
        LockSupport.parkUntil(1);
        LockSupport.unpark(new Thread());
        System.out.println("none of those blocked");

        int parks = 0;
        for (long end = System.nanoTime() + 20_000_000; System.nanoTime() < end; parks++) {
            LockSupport.parkNanos(20_000_000);
        }
        for (long end = System.currentTimeMillis() + 20; System.currentTimeMillis() < end; parks++) {
            LockSupport.parkUntil(end);
        }
        System.out.println("timed parks wait: " + (parks < 6));

        Thread parked = Threads.startUntil(Thread.State.TIMED_WAITING, "parked", () -> {
            while (!released) {
                LockSupport.parkNanos("blocker", Long.MAX_VALUE);
            }
        });
        System.out.println(LockSupport.getBlocker(parked));
        released = true;
        LockSupport.unpark(parked);
        parked.join();
        LockSupport.unpark(parked);

        SynchronousQueue<Integer> queue = new SynchronousQueue<>();
        Threads.start("producer", () -> {
            for (int i = 0; i < 2000; i++) {
                queue.put(i);
            }
        });
        long sum = 0;
        for (int i = 0; i < 2000; i++) {
            sum += queue.take();
        }
        System.out.println(sum);
    }
}
