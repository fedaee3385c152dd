// tamp-flags: -Xbatch -XX:CompileThreshold=200
import java.util.*;

/** Loops that run several trips at a time give what they would one by one, for any length, offset and overlap. */
public class Vectors {
    static void ints(int[] a, int[] b, int from, int to, int shift) {
        for (int i = from; i < to; i++) a[i] = (b[i] * 31 + a[i] >> shift) ^ (b[i] << 3) - (a[i] >>> 7 | 1);
        for (int i = from; i < to - 1; i++) a[i + 1] += b[i];
        for (int i = from; i < to - 1; i++) a[i] -= b[i + 1] & shift;
    }

    static long longs(long[] a, long[] b, int from, int to, int shift) {
        long sum = 5, mask = shift * 0x100000001L;
        for (int i = 0; i < to - from; i++) a[from + i] = (b[i] >>> shift & mask) + (b[i] << 33);
        for (int i = from; i < to; i++) sum += a[i] - 0x123456789L;
        return sum;
    }

    static int sum(int[] a, int[] b, int from, int to) {
        int sum = from;
        for (int i = from; i < to; i++) {
            int product = a[i] * b[i];
            b[i] = product + 1;
            sum += product;
        }
        return sum;
    }

    static void narrow(byte[] bytes, char[] chars, int from, int to, int value) {
        for (int i = from; i < to; i++) bytes[i] = (byte) ((byte) (bytes[i] + value) ^ 0x15a);
        for (int i = from; i < to; i++) chars[i] = (char) (chars[i] * value - 3);
        for (int i = from; i < to; i++) chars[i] = (char) (chars[i] + (byte) chars[i]);
        for (int i = from; i < to; i++) bytes[i] >>>= 1;
        Arrays.fill(bytes, from, (from + to) / 2, (byte) value);
    }

    static void reals(double[] doubles, float[] floats, int from, int to, double scale) {
        for (int i = from; i < to; i++) doubles[i] = Math.sqrt(doubles[i] * scale + 1) / 3 - doubles[i];
        for (int i = from; i < to; i++) floats[i] = floats[i] / (float) scale - 0.25f;
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        int size = 150;
        int[] a = random.ints(size).toArray(), b = random.ints(size).toArray();
        long[] c = random.longs(size).toArray(), d = random.longs(size).toArray();
        byte[] bytes = new byte[size];
        char[] chars = new char[size];
        float[] floats = new float[size];
        Warm.up("vectors", round -> {
            int from = random.nextInt(40), to = from + random.nextInt(size - from), value = random.nextInt(100);
            double[] doubles = random.doubles(size).toArray();
            random.nextBytes(bytes);
            a[from] = b[to] = round;
            ints(a, round % 5 == 0 ? a : b, from, to, value);
            narrow(bytes, chars, from, to, value | 1);
            reals(doubles, floats, from, to, value + 1.5);
            byte[] other = bytes.clone();
            other[to] += round % 2;
            return List.of(longs(c, round % 7 == 0 ? c : d, from, to, value), sum(a, b, from, to), Arrays.hashCode(a), Arrays.hashCode(c),
                           Arrays.hashCode(bytes), Arrays.hashCode(chars), Arrays.hashCode(doubles), Arrays.hashCode(floats),
                           Arrays.mismatch(bytes, from, size, other, from, size), Arrays.compare(a, b));
        });
    }
}
