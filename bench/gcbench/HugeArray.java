import java.util.Arrays;
import java.util.Locale;

/**
 * Times System.gc() when the heap is one reference array that has to slide by a small distance.
 *
 * <p>Usage: HugeArray [arrayMB=1024] [rounds=3]
 */
public class HugeArray {
    static final int TARGETS = 1 << 16, STRIDE = 8;

    static byte[][] below;
    static Integer[] targets = new Integer[TARGETS], array;

    public static void main(String[] args) {
        int megabytes = args.length > 0 ? Integer.parseInt(args[0]) : 1024;
        double[] millis = new double[args.length > 1 ? Integer.parseInt(args[1]) : 3];
        // Each round drops one of these, which leaves more dead space than a collector may ignore.
        below = new byte[millis.length][(megabytes << 20) / 64];
        Arrays.setAll(targets, i -> TARGETS + i);
        System.gc();
        array = new Integer[megabytes << 18];
        for (int i = 0; i < array.length; i += STRIDE) array[i] = targets[i / STRIDE % TARGETS];
        System.gc();

        for (int round = 0; round < millis.length; round++) {
            below[round] = null;
            long start = System.nanoTime();
            System.gc();
            millis[round] = (System.nanoTime() - start) / 1e6;
        }
        for (int i = 0; i < array.length; i++) {
            if (array[i] != (i % STRIDE == 0 ? targets[i / STRIDE % TARGETS] : null)) {
                System.err.println("FAILED: wrong element " + i);
                System.exit(1);
            }
        }
        Arrays.sort(millis);
        System.out.printf(Locale.ROOT, "array_mb=%d median_ms=%.0f%n", megabytes, millis[millis.length / 2]);
    }
}
