// since: 21
// until: 21
// flags: -Djdk.tracePinnedThreads=full
/** JDK 21 prints where a thread blocks while it is pinned, and marks the frames that hold monitors. */
public class PinnedTraces {
    static final Object FIRST = new Object(), SECOND = new Object();

    static synchronized void outer() {
        between();
    }

    static void between() {
        inner();
    }

    static void inner() {
        synchronized (FIRST) {
            synchronized (SECOND) {
                java.util.concurrent.locks.LockSupport.parkNanos(1_000_000);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        var original = System.out;
        var printed = new java.io.ByteArrayOutputStream();
        System.setOut(new java.io.PrintStream(printed, true));
        Thread.startVirtualThread(PinnedTraces::outer).join();
        printed.toString().lines().skip(1).forEach(original::println);
    }
}
