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

    static Object totals(int[] a, long[] c, byte[] bytes, char[] chars, double[] doubles, float[] floats, int from, int to) {
        int most = -5, count = 2, bits = 9, narrow = 0, mixed = 1;
        long wide = 3, least = 7, both = -1, prefix = 0;
        double top = -0.0;
        float bottom = 1;
        for (int i = from; i <= to; i++) most = Math.max(most, a[i]);
        for (int i = to; i >= from; i--) if (a[i] >= 0) count -= bytes[i];
        for (int i = to; i > from; i--) bits ^= (short) a[i] + chars[i - 1];
        for (int i = from; i < to; i++) wide += a[i] * c[i] - (bytes[i] & 255);
        for (int i = from; i < to; i++) least = Math.min(c[i], least);
        for (int i = from; i < to; i++) both &= c[i] | -2;
        for (int i = from; i < to; i++) narrow += (byte) (chars[i] >> 3) == 7 ? 1 : Math.abs(a[i]);
        for (int i = from; i < to; i++) top = Math.max(top, doubles[i]);
        for (int i = from; i < to; i++) bottom = Math.min(bottom, (float) doubles[i] * floats[i]);
        // Order matters in these, which are only unrolled.
        for (int i = from; i < to; i++) mixed = (mixed ^ a[i]) + 1;
        for (int i = from; i < to; i++) mixed = a[i] - mixed;
        for (int i = from; i < to; i++) c[i] = prefix += c[i];
        for (int i = to, x = 1, y = 2; i > from; i -= 2) {
            int old = x;
            x = y;
            y = old;
            a[i] += a[i - 1] * x;
        }
        return List.of(most, count, bits, narrow, mixed, wide, least, both, prefix, top, bottom);
    }

    static void mixedWidths(int[] a, int[] b, long[] c, byte[] bytes, char[] chars, double[] doubles, float[] floats, int from, int to) {
        for (int i = from; i < to; i++) chars[i] += bytes[i] & 255;
        for (int i = from; i < to; i++) chars[i] = (char) (chars[i] * 5 >> 2);
        for (int i = to; i >= from; i--) bytes[i] ^= (byte) (a[i] >>> 9);
        for (int i = from; i < to; i++) a[i] -= b[to / 2] * -b[i];
        for (int i = from; i < to; i++) {
            c[i] = c[i] * 0x9e3779b97f4a7c15L + a[i];
            bytes[i] += 3;
            chars[i] >>= 1;
        }
        for (int i = from; i < to; i++) floats[i] = Math.min(Math.fma(a[i], 1e-9f, (float) doubles[i]), -Math.abs(floats[i]) + 1);
        for (int i = from; i < to; i++) doubles[i] = Math.fma(doubles[i], a[i], floats[i]);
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
            double[] edges = random.doubles(size, -1, 1).map(x -> round % 3 == 0 ? x * 0 : x).toArray();
            edges[random.nextInt(size)] = round % 4 == 0 ? Double.NaN : -1;
            Arrays.fill(floats, 0, from + 9, round);
            Object totals = totals(a, c, bytes, chars, edges, floats, from, to);
            mixedWidths(a, round % 3 == 0 ? a : b, c, bytes, chars, doubles, floats, from, to);
            byte[] other = bytes.clone();
            other[to] += round % 2;
            return List.of(totals, longs(c, round % 7 == 0 ? c : d, from, to, value), sum(a, b, from, to), Arrays.hashCode(a), Arrays.hashCode(c),
                           Arrays.hashCode(bytes), Arrays.hashCode(chars), Arrays.hashCode(doubles), Arrays.hashCode(floats),
                           Arrays.mismatch(bytes, from, size, other, from, size), Arrays.compare(a, b));
        });
    }
}
