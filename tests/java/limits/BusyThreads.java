// flags: -Xmx64m -XX:MaxDirectMemorySize=4m
// modes: int mixed comp
import java.nio.ByteBuffer;
import java.util.*;

/** Loops without calls hold up neither a collection nor the exit. Direct memory runs out, and is recovered. */
public class BusyThreads {
    static volatile Object sink;
    static long total;

    static void count() {
        while (true) {
            for (int i = 0; i < Integer.MAX_VALUE; i++) {
                for (int j = 0; j < Integer.MAX_VALUE; j++) {
                    total = total * 31 + j;
                }
            }
        }
    }

    static void spin() {
        while (true) {
            continue;
        }
    }

    static void allocate() {
        while (true) {
            sink = new int[100];
        }
    }

    public static void main(String[] args) {
        List<ByteBuffer> kept = new ArrayList<>();
        Show.action("kept", () -> {
            while (true) {
                kept.add(ByteBuffer.allocateDirect(1 << 20));
            }
        });
        kept.clear();
        for (Runnable work : List.<Runnable>of(BusyThreads::count, BusyThreads::spin, BusyThreads::allocate)) {
            Thread thread = new Thread(work);
            thread.setDaemon(true);
            thread.start();
        }
        for (int i = 0; i < 40; i++) {
            ByteBuffer.allocateDirect(1 << 20).put(0, (byte) 1);
        }
        System.out.println("recovered");
    }
}
