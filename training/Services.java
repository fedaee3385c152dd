import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.security.MessageDigest;
import java.text.MessageFormat;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.logging.Logger;

/** Threads, method handles, time, digests and logging. */
final class Services {
    private static final Class<?>[] TYPES = {int.class, long.class, Object.class, double.class, float.class};
    private static final ThreadLocal<AtomicLong> COUNTS = ThreadLocal.withInitial(AtomicLong::new);

    static void run(int round) throws Exception {
        useThreads();
        spinHandles(round);
        Training.sink = MessageDigest.getInstance(round % 2 == 0 ? "SHA-1" : "SHA-256").digest(new byte[1024]);
        Training.sink = Instant.ofEpochSecond(round * 100_003L).atOffset(ZoneOffset.UTC).toString();
        Training.sink = MessageFormat.format("{0} of {1}", round, "all");
        if (ModuleLayer.boot().findModule("java.logging").isPresent()) { // a linked runtime may lack it
            Logger.getLogger("training").finest("round");
        }
    }

    private static void useThreads() {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        Lock lock = new ReentrantLock();
        for (int i = 0; i < 10; i++) {
            Training.sink = CompletableFuture.supplyAsync(() -> {
                lock.lock();
                try {
                    return COUNTS.get().incrementAndGet();
                } finally {
                    lock.unlock();
                }
            }, pool).thenApply(Object::toString).join();
        }
        pool.shutdown();
    }

    /** Each round has a new shape, so the library's generator of classes runs hot. */
    private static void spinHandles(int round) throws Exception {
        MethodType type = MethodType.methodType(String.class, Object.class);
        MethodHandle handle = MethodHandles.lookup().findStatic(String.class, "valueOf", type);
        for (int digits = round; digits > 0; digits /= TYPES.length) {
            handle = MethodHandles.dropArguments(handle, 0, TYPES[digits % TYPES.length]);
        }
        Training.sink = MethodHandles.filterReturnValue(handle, MethodHandles.identity(String.class));
    }
}
