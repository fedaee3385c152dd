// until: 17
// flags: --add-modules jdk.incubator.foreign
// javac-flags: --add-modules jdk.incubator.foreign
// modes: int mixed
import java.nio.ByteBuffer;
import java.util.concurrent.CountDownLatch;
import jdk.incubator.foreign.MemorySegment;
import jdk.incubator.foreign.ResourceScope;

/** Closing a shared scope ends other threads' accesses with an exception, never with a crash. */
public class SharedScopes {
    public static void main(String[] args) throws Exception {
        ResourceScope scope = ResourceScope.newSharedScope();
        ByteBuffer buffer = MemorySegment.allocateNative(40 << 20, scope).asByteBuffer();
        CountDownLatch reading = new CountDownLatch(1);
        Thread reader = Threads.start("reader", () -> Show.kind("reader", () -> {
            reading.countDown();
            for (long sum = 0, i = 0;; i++) {
                sum += buffer.getLong((int) (i & 0xffff) * 8);
                if (sum != 0) {
                    return sum;
                }
            }
        }));
        reading.await();
        Thread.sleep(200);
        while (scope.isAlive()) {
            try {
                scope.close();
            } catch (IllegalStateException busy) {
                Thread.yield();
            }
        }
        reader.join();
    }
}
