import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Object.wait and notify: their errors, nested locks, and a queue that is used while the collector runs. */
public class WaitNotify {
    static class Channel {
        final ArrayDeque<int[]> items = new ArrayDeque<>();

        synchronized void put(int value) throws InterruptedException {
            while (items.size() == 2) {
                wait();
            }
            items.add(new int[] {value});
            notifyAll();
        }

        synchronized int take(boolean impatient) throws InterruptedException {
            while (items.isEmpty()) {
                wait(impatient ? 1 : 0);
            }
            notifyAll();
            return items.remove()[0];
        }
    }

    static void errors() {
        Object lock = new Object();
        Show.action("wait", lock::wait);
        Show.action("notify", lock::notify);
        Show.action("notifyAll", lock::notifyAll);
        Show.action("negative", () -> lock.wait(-1));
        Show.value("holds null", () -> Thread.holdsLock(null));
    }

    static void waitingReleasesEveryLevel() throws InterruptedException {
        Object lock = new Object();
        Object other = new Object();
        Thread waiter = Threads.startUntil(Thread.State.WAITING, "waiter", () -> {
            synchronized (lock) {
                synchronized (other) {
                    synchronized (lock) {
                        lock.wait();
                    }
                    System.out.println("still held: " + Thread.holdsLock(lock) + " " + Thread.holdsLock(other));
                }
            }
            System.out.println("released: " + !Thread.holdsLock(lock));
        });
        System.gc();
        synchronized (lock) {
            lock.notify();
            System.out.println("after notify: " + waiter.getState());
        }
        waiter.join();
    }

    static void notifyWakesOne() throws InterruptedException {
        Object lock = new Object();
        AtomicInteger woken = new AtomicInteger();
        for (int i = 0; i < 3; i++) {
            Threads.startUntil(Thread.State.WAITING, "waiter", () -> {
                synchronized (lock) {
                    lock.wait();
                    woken.incrementAndGet();
                }
            });
        }
        synchronized (lock) {
            lock.notify();
        }
        Threads.await(() -> woken.get() > 0);
        synchronized (lock) {
            long start = System.nanoTime();
            lock.wait(20);
            System.out.println("woken " + woken + ", waited " + (System.nanoTime() - start >= 20_000_000));
            lock.notifyAll();
        }
        Threads.await(() -> woken.get() == 3);
    }

    public static void main(String[] args) throws Exception {
        errors();
        waitingReleasesEveryLevel();
        notifyWakesOne();
        Channel channel = new Channel();
        AtomicLong sum = new AtomicLong();
        Threads.inParallel(6, number -> {
            for (int i = 0; i < 1000; i++) {
                if (number < 3) {
                    channel.put(i);
                } else {
                    sum.addAndGet(channel.take(number == 3));
                }
                if (i % 500 == number) {
                    System.gc();
                }
            }
        });
        System.out.println(sum);
    }
}
