// flags: -XX:MaxJavaStackTraceDepth=20
/** The limit on a throwable's frames doesn't apply to the traces of all threads. */
public class DeepThreads {
    static void descend(int levels) throws InterruptedException {
        if (levels > 0) {
            descend(levels - 1);
        }
        Thread.sleep(Long.MAX_VALUE);
    }

    public static void main(String[] args) {
        Thread thread = Threads.startUntil(Thread.State.TIMED_WAITING, "deep", () -> descend(50));
        System.out.println("all threads: " + (Thread.getAllStackTraces().get(thread).length > 50));
        System.out.println("one thread: " + (thread.getStackTrace().length > 50));
    }
}
