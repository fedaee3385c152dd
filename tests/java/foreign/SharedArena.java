// since: 25
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Closing a shared arena stops a thread that reads it in a hot loop. The memory is large enough to be unmapped. */
public class SharedArena {
    static volatile long total;

    static void readForever(MemorySegment segment) {
        for (;;) {
            long sum = 0;
            for (int i = 0; i < 10_000_000; i++) {
                sum += segment.getAtIndex(ValueLayout.JAVA_INT, i);
            }
            total = sum;
        }
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 3; round++) {
            Arena arena = Arena.ofShared();
            MemorySegment segment = arena.allocate(40_000_000, 8);
            Thread reader = new Thread(() -> Show.action("reader", () -> readForever(segment)));
            reader.start();
            Thread.sleep(100);
            arena.close();
            reader.join();
        }
    }
}
