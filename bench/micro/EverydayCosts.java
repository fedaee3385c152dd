import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Prints the elapsed time of one operation that Java programs often use: the best of 15 rounds. For contended locks it is the
 * median, since the best round is one in which the threads happened not to meet.
 */
public class EverydayCosts {
    interface Operation {
        void repeat(int count) throws Throwable;
    }

    static final int ROUNDS = 15;
    static final MethodHandle CONSTANT;
    static final VarHandle COUNTER;
    static MethodHandle variable;
    static Object sink;
    static long total;
    static int counter;

    static {
        try {
            MethodType type = MethodType.methodType(int.class, int.class);
            variable = CONSTANT = MethodHandles.lookup().findStatic(Integer.class, "reverseBytes", type);
            COUNTER = MethodHandles.lookup().findStaticVarHandle(EverydayCosts.class, "counter", int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void measure(String name, int rank, int count, Operation operation) throws Throwable {
        long[] times = new long[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            operation.repeat(count);
            times[round] = System.nanoTime() - start;
        }
        Arrays.sort(times);
        System.out.printf("%s\t%.1f%n", name, (double) times[rank] / count);
    }

    static void measure(String name, int count, Operation operation) throws Throwable {
        measure(name, 0, count, operation);
    }

    static int fail(int depth) {
        if (depth == 0) throw new IllegalStateException();
        return fail(depth - 1) + 1;
    }

    static RuntimeException caught(int depth) {
        try {
            total += fail(depth);
            return null;
        } catch (IllegalStateException e) {
            return e;
        }
    }

    static void onTwoThreads(Runnable work) throws InterruptedException {
        Thread other = new Thread(work);
        other.start();
        work.run();
        other.join();
    }

    static void synchronize(Object lock, int count) {
        while (count-- > 0) synchronized (lock) { total++; }
    }

    static void lock(ReentrantLock lock, int count) {
        for (; count-- > 0; lock.unlock()) {
            lock.lock();
            total++;
        }
    }

    static void fill(ByteBuffer buffer, int count) {
        while (count-- > 0) total += buffer.putInt(count & 1020, count).getLong(count & 504);
    }

    public static void main(String[] args) throws Throwable {
        int many = 1_000_000;
        measure("Method handle: constant", many, n -> { while (n-- > 0) total += (int) CONSTANT.invokeExact(n); });
        measure("Method handle: variable", many, n -> { while (n-- > 0) total += (int) variable.invokeExact(n); });
        measure("VarHandle.getAndAdd", many, n -> { while (n-- > 0) total += (int) COUNTER.getAndAdd(1); });
        IntUnaryOperator[] lambdas = {x -> x + 1, x -> x * 3, x -> -x, Math::abs};
        measure("Lambda: one of four", many, n -> { while (n-- > 0) total += lambdas[n & 3].applyAsInt(n); });
        measure("Lambda: capturing", many, n -> { while (n-- > 0) { int m = n; sink = (Runnable) () -> total += m; } });
        List<Integer> numbers = IntStream.range(0, 100).boxed().toList();
        measure("Stream of 100", many / 50, n -> {
            while (n-- > 0) sink = numbers.stream().filter(x -> x % 3 > 0).map(x -> x + 1).toList();
        });
        measure("Exception through 10 frames", many / 100, n -> { while (n-- > 0) sink = caught(10); });
        measure("getStackTrace", many / 100, n -> { while (n-- > 0) sink = caught(10).getStackTrace(); });
        measure("StackWalker: caller", many / 100, n -> {
            while (n-- > 0) sink = StackWalker.getInstance().walk(frames -> frames.skip(1).findFirst());
        });

        Object monitor = sink = new Object();
        ReentrantLock lock = new ReentrantLock();
        measure("synchronized", many, n -> synchronize(monitor, n));
        measure("synchronized: two threads", ROUNDS / 2, many / 5, n -> onTwoThreads(() -> synchronize(monitor, n)));
        measure("ReentrantLock", many, n -> lock(lock, n));
        measure("ReentrantLock: two threads", ROUNDS / 2, many / 5, n -> onTwoThreads(() -> lock(lock, n)));
        measure("Thread start and join", 200, n -> { while (n-- > 0) onTwoThreads(() -> {}); });
        measure("Identity hash: new", many, n -> { while (n-- > 0) total += new Object().hashCode(); });
        measure("Identity hash: known", many, n -> { while (n-- > 0) total += lambdas[n & 3].hashCode(); });

        ByteBuffer heap = ByteBuffer.allocate(1024), direct = ByteBuffer.allocateDirect(1024);
        measure("ByteBuffer: heap", many, n -> fill(heap, n));
        measure("ByteBuffer: direct", many, n -> fill(direct, n));
        Path image = Path.of(URI.create("jrt:/java.base/java/util/ArrayList.class"));
        measure("Read from jrt:", 3000, n -> { while (n-- > 0) sink = Files.readAllBytes(image); });

        byte[] data = new byte[4096];
        CRC32 crc = new CRC32();
        MessageDigest sha = MessageDigest.getInstance("SHA-256");
        Cipher aes = Cipher.getInstance("AES/GCM/NoPadding");
        SecretKeySpec key = new SecretKeySpec(new byte[16], "AES");
        measure("CRC32 of 4 KB", 20_000, n -> { while (n-- > 0) crc.update(data); });
        measure("SHA-256 of 4 KB", 2000, n -> { while (n-- > 0) sink = sha.digest(data); });
        measure("AES-GCM of 4 KB", 2000, n -> {
            while (n-- > 0) {
                byte[] nonce = ByteBuffer.allocate(12).putLong(++total).array();
                aes.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, nonce));
                sink = aes.doFinal(data);
            }
        });
    }
}
