import java.util.Arrays;
import java.util.concurrent.CountDownLatch;

/** States, groups, traces and uncaught exceptions of threads; the VM outlives main until the last user thread ends. */
public class LifeCycle {
    static void describe(Thread thread) {
        System.out.println(thread.toString().replaceAll("#\\d+,", "") + " " + thread.getState() + " " + thread.isAlive() + " " + thread.isDaemon());
    }

    static void sleepDeep(int depth) throws InterruptedException {
        if (depth == 0) {
            Thread.sleep(Long.MAX_VALUE);
        }
        sleepDeep(depth - 1);
    }

    static class WithOwnExit extends Thread {
        public void exit() {
            System.out.println("the VM must not call this");
        }
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        describe(main);
        System.out.println(main.getId() + " " + main.getThreadGroup().getParent() + " " + Thread.activeCount());

        Thread thread = new Thread(new ThreadGroup("group"), () -> {
            Thread.currentThread().setName("renamed");
            Thread.currentThread().setPriority(3);
            describe(Thread.currentThread());
            throw new IllegalStateException("uncaught");
        }, "named");
        thread.setUncaughtExceptionHandler((source, thrown) -> {
            System.out.println(source.getName() + ": " + thrown);
            throw new Error("from the handler");
        });
        describe(thread);
        thread.start();
        thread.join();
        describe(thread);
        Show.action("second start", thread::start);
        System.out.println(thread.getStackTrace().length);

        Thread own = new WithOwnExit();
        own.start();
        own.join();
        System.out.println(own.getThreadGroup());

        CountDownLatch started = new CountDownLatch(1);
        Thread sleeper = Threads.start("sleeper", () -> {
            started.countDown();
            sleepDeep(2);
        });
        started.await();
        Threads.await(() -> sleeper.getState() == Thread.State.TIMED_WAITING);
        Arrays.stream(sleeper.getStackTrace()).limit(5).forEach(frame -> System.out.println(
            frame.getClassName() + "." + frame.getMethodName() + ":" + frame.getLineNumber()));
        System.out.println(Thread.getAllStackTraces().get(sleeper)[1] + " " + Thread.getAllStackTraces().containsKey(main));

        new Thread(() -> Show.action("main has ended", main::join)).start();
    }
}
