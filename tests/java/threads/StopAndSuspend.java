// until: 17
// timeout: 20
/** The deprecated ways to stop and suspend a thread. */
@SuppressWarnings({"deprecation", "removal"})
public class StopAndSuspend {
    static volatile long steps;

    static void stopOnceStarted(String label, Show.Action body) throws InterruptedException {
        steps = 0;
        Thread thread = Threads.start(label, () -> Show.action(label, () -> {
            steps++;
            body.run();
        }));
        Threads.await(() -> steps > 0);
        Thread.sleep(30);
        thread.stop();
        thread.join();
    }

    static void spin() {
        while (true) {
            steps++;
        }
    }

    public static void main(String[] args) throws Exception {
        Show.action("self", () -> Thread.currentThread().stop());
        Thread unstarted = new Thread(() -> System.out.println("a stopped thread ran"));
        unstarted.setUncaughtExceptionHandler((thread, thrown) -> System.out.println("uncaught " + thrown));
        unstarted.stop();
        unstarted.start();
        unstarted.join();
        System.out.println("stopped before its start: " + unstarted.getState());
        stopOnceStarted("sleeping", () -> Thread.sleep(Long.MAX_VALUE));
        Object lock = new Object();
        stopOnceStarted("waiting", () -> {
            synchronized (lock) {
                lock.wait();
            }
        });
        stopOnceStarted("spinning", () -> {
            synchronized (lock) {
                spin();
            }
        });
        synchronized (lock) {
            System.out.println("the lock is free");
        }

        steps = 0;
        Thread counter = Threads.start("counter", StopAndSuspend::spin);
        Threads.await(() -> steps > 0);
        counter.suspend();
        long seen = steps;
        System.gc();
        Thread.sleep(20);
        System.out.println("suspended: " + (steps == seen) + " " + counter.getState());
        counter.resume();
        Threads.await(() -> steps != seen);
        System.out.println("resumed");
    }
}
