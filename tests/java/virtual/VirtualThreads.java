// since: 21
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Virtual threads keep their frames across parking and collections, and show their own stacks. */
public class VirtualThreads {
    static final ThreadLocal<Integer> NUMBER = new ThreadLocal<>();

    static long descend(int depth, double fraction, CountDownLatch parked, CountDownLatch go) throws Exception {
        String text = "depth " + depth;
        if (depth == 0) {
            parked.countDown();
            go.await();
            Thread.yield();
            return NUMBER.get();
        }
        return descend(depth - 1, fraction / 2, parked, go) + text.hashCode() + (long) (fraction * 1024);
    }

    static List<String> ownMethods(StackTraceElement[] trace) {
        return Stream.of(trace).filter(frame -> !frame.getClassName().startsWith("java.util.concurrent.locks"))
                .map(StackTraceElement::getMethodName).filter(name -> !name.startsWith("lambda")).toList();
    }

    static void parkForever() {
        while (!Thread.interrupted()) {
            LockSupport.park();
        }
        System.out.println("interrupted in " + ownMethods(new Throwable().getStackTrace()));
        System.out.println("walked " + StackWalker.getInstance().walk(frames -> frames.map(f -> f.getMethodName()).toList()));
    }

    public static void main(String[] args) throws Exception {
        int count = 500;
        CountDownLatch parked = new CountDownLatch(count), go = new CountDownLatch(1);
        List<Future<Long>> results = new ArrayList<>();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < count; i++) {
                int number = i;
                results.add(executor.submit(() -> {
                    NUMBER.set(number);
                    Thread self = Thread.currentThread();
                    return descend(number % 40, number, parked, go) + (self == Thread.currentThread() ? 0 : 1);
                }));
            }
            parked.await();
            System.out.println("few platform threads: " + (Thread.getAllStackTraces().size() < 100));
            System.gc();
            go.countDown();
        }
        System.out.println(results.stream().mapToLong(Future::resultNow).sum());

        Thread sleeper = Thread.ofVirtual().name("sleeper").start(VirtualThreads::parkForever);
        while (sleeper.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        System.out.println(sleeper.isVirtual() + " parked in " + ownMethods(sleeper.getStackTrace()));
        sleeper.interrupt();
        sleeper.join();
        System.out.println(sleeper.getState());

        SynchronousQueue<Integer> queue = new SynchronousQueue<>();
        Thread.ofVirtual().uncaughtExceptionHandler((thread, thrown) -> {}).start(() -> {
            for (int i = 0; ; i++) {
                int value = 1000 / (1000 - i);
                while (!queue.offer(value)) {
                    Thread.yield();
                }
            }
        });
        int total = 0;
        for (int i = 0; i < 1000; i++) {
            total += queue.take();
        }
        System.out.println(total);
    }
}
