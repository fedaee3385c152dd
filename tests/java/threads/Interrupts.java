import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Interrupts end sleeps, waits, joins and parks, and leave a thread that is blocked on a monitor alone. */
public class Interrupts {
    static final Object LOCK = new Object();

    static void report(String label, Show.Action blocking) {
        Show.action(label, blocking);
        System.out.println("  flag " + Thread.interrupted());
    }

    static void beforeAndDuring(String label, Thread.State state, Show.Action blocking) throws InterruptedException {
        Thread.currentThread().interrupt();
        report(label + " before", blocking);
        Thread thread = Threads.startUntil(state, label, () -> report(label + " during", blocking));
        thread.interrupt();
        thread.join();
    }

    static void waitFor(long millis) throws InterruptedException {
        synchronized (LOCK) {
            LOCK.wait(millis);
        }
    }

    /** Either the interrupted waiter or the other one gets the notification (JLS 17.2.4). */
    static void notificationIsNotLost() throws InterruptedException {
        AtomicInteger notified = new AtomicInteger();
        Show.Action waiting = () -> {
            try {
                waitFor(0);
                notified.incrementAndGet();
            } catch (InterruptedException expected) {
                // The notification must then go to the other.
            }
        };
        Thread first = Threads.startUntil(Thread.State.WAITING, "first", waiting);
        Thread second = Threads.startUntil(Thread.State.WAITING, "second", waiting);
        synchronized (LOCK) {
            first.interrupt();
            LOCK.notify();
        }
        Threads.await(() -> notified.get() > 0);
        second.interrupt();
        first.join();
        second.join();
    }

    public static void main(String[] args) throws Exception {
        Thread forever = Threads.start("forever", () -> Thread.sleep(Long.MAX_VALUE));
        beforeAndDuring("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        beforeAndDuring("wait", Thread.State.WAITING, () -> waitFor(0));
        beforeAndDuring("timed wait", Thread.State.TIMED_WAITING, () -> waitFor(Long.MAX_VALUE));
        beforeAndDuring("join", Thread.State.WAITING, forever::join);
        beforeAndDuring("park", Thread.State.WAITING, () -> {
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
        });
        Thread.currentThread().interrupt();
        report("sleep 0", () -> Thread.sleep(0));
        report("negative sleep", () -> Thread.sleep(-1));

        Thread blocked;
        synchronized (LOCK) {
            blocked = Threads.startUntil(Thread.State.BLOCKED, "blocked", () -> report("entered", () -> waitFor(1)));
            blocked.interrupt();
            Thread.sleep(10);
            System.out.println(blocked.getState());
        }
        blocked.join();

        Pipe pipe = Pipe.open();
        Thread reader = Threads.start("reader", () -> report("read", () -> pipe.source().read(ByteBuffer.allocate(1))));
        Thread.sleep(30);
        reader.interrupt();
        reader.join();

        for (int i = 0; i < 20; i++) {
            notificationIsNotLost();
        }
        System.out.println("no notification lost");
    }
}
