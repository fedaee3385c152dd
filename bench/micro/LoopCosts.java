import java.util.Arrays;
import java.util.Random;

/** Prints the time of small loops over numbers and arrays, in microseconds. */
public class LoopCosts extends Kernels {
    static final int N = 4096, SIDE = 96;
    static final Random random = new Random(1);
    static int[] ints = random.ints(N).toArray(), otherInts = random.ints(N).toArray(), intResults = new int[N];
    static long[] longs = random.longs(N).toArray(), longResults = new long[N];
    static double[] reals = random.doubles(N).toArray(), otherReals = random.doubles(N).toArray();
    static double[] realResults = new double[N];
    static float[] floats = new float[N], floatResults = new float[N];
    static byte[] bytes = new byte[N], byteResults = new byte[N];
    static char[] chars = new char[N];
    static short[] shorts = new short[N];
    static double[][] left = new double[SIDE][], right = new double[SIDE][], product = new double[SIDE][SIDE];
    static int[][] grid = new int[SIDE][SIDE], nextGrid = new int[SIDE][SIDE];

    static void reductions() {
        measure("Sum of ints", () -> { int s = 0; for (int x : ints) s += x; return s; });
        measure("Sum of ints as a long", () -> { long s = 0; for (int x : ints) s += x; return s; });
        measure("Sum of bytes", () -> { int s = 0; for (byte x : bytes) s += x & 255; return s; });
        measure("Sum of doubles", () -> { double s = 0; for (double x : reals) s += x; return (long) s; });
        measure("Xor of longs", () -> { long s = 0; for (long x : longs) s ^= x; return s; });
        measure("Greatest int", () -> { int m = Integer.MIN_VALUE; for (int x : ints) m = Math.max(m, x); return m; });
        measure("Greatest double", () -> { double m = 0; for (double x : reals) m = Math.max(m, x); return (long) (m * 99); });
        measure("Least by if", () -> { int m = 0; for (int x : ints) if (x < m) m = x; return m; });
        measure("Count if", () -> { int c = 0; for (int x : ints) if (x > 0) c++; return c; });
        measure("Dot product of ints", () -> { int s = 0; for (int i = 0; i < N; i++) s += ints[i] * otherInts[i]; return s; });
        measure("Dot product of floats", () -> { float s = 0; for (int i = 0; i < N; i++) s += floats[i] * floats[N - 1 - i]; return (long) s; });
        measure("Bit count", () -> { int s = 0; for (long x : longs) s += Long.bitCount(x); return s; });
        measure("Search", () -> { int[] a = ints; for (int i = 0; i < a.length; i++) if (a[i] == 42) return i; return -1; });
        measure("Arrays.hashCode", () -> Arrays.hashCode(ints) + Arrays.hashCode(bytes));
        measure("FNV hash", () -> { long h = 1; for (byte x : bytes) h = (h ^ x & 255) * 0x100000001b3L; return h; });
    }

    static void maps() {
        measure("Arrays.fill", () -> { Arrays.fill(intResults, 7); Arrays.fill(byteResults, (byte) 1); return 0; });
        measure("Counting up", () -> { for (int i = 0; i < N; i++) intResults[i] = i * 3; return 0; });
        measure("Scale and add", () -> { for (int i = 0; i < N; i++) realResults[i] = reals[i] * 1.5 + otherReals[i]; return 0; });
        measure("Math.fma", () -> { for (int i = 0; i < N; i++) floatResults[i] = Math.fma(floats[i], 2f, floats[i]); return 0; });
        measure("Clamp ints", () -> { for (int i = 0; i < N; i++) intResults[i] = Math.min(Math.max(ints[i], -99), 99); return 0; });
        measure("Clamp floats", () -> { for (int i = 0; i < N; i++) floatResults[i] = Math.min(Math.max(floats[i], .3f), .7f); return 0; });
        measure("Absolute values", () -> { for (int i = 0; i < N; i++) realResults[i] = -Math.abs(reals[i]); return 0; });
        measure("Xor of two byte arrays", () -> { for (int i = 0; i < N; i++) byteResults[i] ^= bytes[i]; return 0; });
        measure("Halve shorts", () -> { for (int i = 0; i < N; i++) shorts[i] = (short) (shorts[i] >> 1); return 0; });
        measure("Bytes to chars", () -> { for (int i = 0; i < N; i++) chars[i] = (char) (bytes[i] & 255); return 0; });
        measure("Ints to doubles", () -> { for (int i = 0; i < N; i++) realResults[i] = ints[i]; return 0; });
        measure("Mix longs", () -> { for (int i = 0; i < N; i++) longResults[i] = (longs[i] ^ longs[i] >>> 31) * 0x9e3779b97f4a7c15L; return 0; });
        measure("Up to and including", () -> { for (int i = 1, last = ints.length - 2; i <= last; i++) intResults[i] = ints[i - 1] + ints[i + 1]; return 0; });
        measure("Backwards", () -> { for (int i = N - 1; i >= 0; i--) intResults[i] = ints[i] + 1; return 0; });
        measure("Prefix sums", () -> { for (int i = 1; i < N; i++) intResults[i] = intResults[i - 1] + ints[i]; return 0; });
        measure("Histogram", () -> { for (byte x : bytes) intResults[x & 255]++; return 0; });
        measure("Reverse", () -> {
            for (int i = 0, j = N - 1; i < j; i++, j--) { int x = intResults[i]; intResults[i] = intResults[j]; intResults[j] = x; }
            return 0;
        });
    }

    static void arithmetic() {
        measure("Digits", () -> { int s = 0; for (int i = 0; i < 500; i++) for (int x = ints[i]; x != 0; x /= 10) s += x % 10; return s; });
        measure("Modular products", () -> { long p = 1; for (int x : ints) p = (p * 31 + (x & 0xffff)) % 1_000_000_007L; return p; });
        measure("Remainders", () -> { long s = 0, m = ints[0] & 0xffff; for (int x : ints) s += (x & 0xfffffffL) % m; return s; });
        measure("Math.floorMod", () -> { int s = 0; for (int x : ints) s += Math.floorMod(x, 7); return s; });
        measure("Exact arithmetic", () -> { long s = 0; for (int x : ints) s = Math.addExact(s, Math.multiplyExact((long) x, (long) (x >> 12))); return s; });
        measure("Collatz", () -> { int s = 0; for (long i = 1; i < 100; i++) for (long x = i; x != 1; s++) x = x % 2 == 0 ? x / 2 : 3 * x + 1; return s; });
        measure("Math.round", () -> { long s = 0; for (double x : reals) s += Math.round(x * 1000); return s; });
        measure("Math.sin and cos", () -> { double s = 0; for (double x : reals) s += Math.sin(x * 9) + Math.cos(x); return (long) s; });
        measure("Math.exp and log", () -> { double s = 0; for (double x : reals) s += Math.exp(x) + Math.log(x); return (long) s; });
        measure("Math.pow", () -> { double s = 0; for (double x : reals) s += Math.pow(x, 1.7) + Math.pow(x, .5); return (long) s; });
        measure("Math.atan2 and tanh", () -> { double s = 0; for (double x : reals) s += Math.atan2(x, .3) + Math.tanh(x); return (long) s; });
        measure("Signs", () -> { double s = 0; for (double x : reals) s += Math.signum(x - .5) + Math.copySign(1, x - .3); return (long) s; });
        measure("Choose a double", () -> { double s = 0; for (int i = 0; i < N; i++) s += reals[i] > otherReals[i] ? reals[i] : .1; return (long) s; });
        measure("Mandelbrot", () -> {
            int trips = 0;
            for (int p = 0; p < 400; p++)
                for (double x = 0, y = 0, n = 0; x * x + y * y < 4 && n++ < 50; trips++) {
                    double next = x * x - y * y + p % 20 * .15 - 2;
                    y = 2 * x * y + p / 20 * .1 - 1;
                    x = next;
                }
            return trips;
        });
        measure("Sieve", () -> {
            boolean[] composite = new boolean[20_000];
            int count = 0;
            for (int i = 2; i < composite.length; i++) {
                if (composite[i]) continue;
                count++;
                for (int j = 2 * i; j < composite.length; j += i) composite[j] = true;
            }
            return count;
        });
    }

    static void matrices() {
        measure("Matrix product by rows", () -> {
            for (int i = 0; i < SIDE; i++) for (int k = 0; k < SIDE; k++) for (int j = 0; j < SIDE; j++) product[i][j] += left[i][k] * right[k][j];
            return 0;
        });
        measure("Matrix product by columns", () -> {
            for (int i = 0; i < SIDE; i++) for (int j = 0; j < SIDE; j++) {
                double s = 0;
                for (int k = 0; k < SIDE; k++) s += left[i][k] * right[k][j];
                product[i][j] = s;
            }
            return 0;
        });
        measure("Product of 4 by 4", () -> {
            for (int m = 0; m < N; m += 16) for (int i = 0; i < 4; i++) for (int j = 0; j < 4; j++) {
                float s = 0;
                for (int k = 0; k < 4; k++) s += floats[m + 4 * i + k] * floats[4 * k + j];
                floatResults[m + 4 * i + j] = s;
            }
            return 0;
        });
        measure("Stencil", () -> {
            for (int i = 1; i < SIDE - 1; i++) for (int j = 1; j < SIDE - 1; j++)
                product[i][j] = (left[i - 1][j] + left[i + 1][j] + left[i][j - 1] + left[i][j + 1]) / 4;
            return 0;
        });
        measure("Neighbours", () -> {
            for (int i = 1; i < SIDE - 1; i++) for (int j = 1; j < SIDE - 1; j++) {
                int count = 0;
                for (int di = -1; di <= 1; di++) for (int dj = -1; dj <= 1; dj++) if (di != 0 || dj != 0) count += grid[i + di][j + dj];
                nextGrid[i][j] = count;
            }
            return 0;
        });
        measure("Edit distance", () -> {
            int[][] d = nextGrid;
            for (int i = 1; i < SIDE; i++) for (int j = 1; j < SIDE; j++)
                d[i][j] = Math.min(Math.min(d[i - 1][j], d[i][j - 1]) + 1, d[i - 1][j - 1] + ((bytes[i] & 3) == (bytes[j + 99] & 3) ? 0 : 1));
            return d[SIDE - 1][SIDE - 1];
        });
        measure("CRC by bits", () -> {
            int crc = -1;
            for (int i = 0; i < 1024; i++) {
                crc ^= bytes[i] & 255;
                for (int bit = 0; bit < 8; bit++) crc = (crc & 1) != 0 ? crc >>> 1 ^ 0xedb88320 : crc >>> 1;
            }
            return crc;
        });
    }

    public static void main(String[] args) {
        random.nextBytes(bytes);
        for (int i = 0; i < N; i++) floats[i] = random.nextFloat();
        Arrays.setAll(left, i -> random.doubles(SIDE).toArray());
        Arrays.setAll(right, i -> random.doubles(SIDE).toArray());
        reductions();
        maps();
        arithmetic();
        matrices();
    }
}
