// tamp-flags: -Xbatch -XX:CompileThreshold=200
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.atomic.*;

/** The compiler's own forms of library methods agree with the library's, at the edges too. */
public class Intrinsics {
    static final long[] LONGS = {0, 1, -1, 7, 64, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE, 0x1234567890abL};
    static final double[] REALS = {0.0, -0.0, 0.5, -0.5, 2.5, -3.5, 1e300, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE};
    static final String[] TEXTS = {"", "a", "abcdefgh", "abcdefgi", "abcdefghi", "caf\u00e9", "\u20acuro", "ab".repeat(40),
                                   "ab".repeat(39) + "a\u00ff", "x".repeat(33) + "\u0100", "\u0100", "x\u0100",
                                   "\u20ac".repeat(200) + "abcdefghi\u0162x\u0100", "\u20ac".repeat(200) + "abcdefgi"};
    static final Object[] OBJECTS = {"text", 1, new int[2], new String[] {"s"}, new Object[] {2, "o"}, null, new ArrayList<>(),
                                     new long[] {1, 2, 3}};
    static final Class<?>[] CLASSES = {String.class, Number.class, int[].class, Object[].class, Comparable.class, int.class, null};
    static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    static Object integers(long x, long y) {
        int a = (int) x, b = (int) y;
        return List.of(Math.min(a, b), Math.max(x, y), Math.abs(a), Math.abs(x), Math.multiplyHigh(x, y), Integer.bitCount(a),
                       Long.numberOfLeadingZeros(x), Integer.numberOfTrailingZeros(a), Long.reverseBytes(x), Integer.reverseBytes(a),
                       Integer.rotateLeft(a, b), Long.rotateLeft(x, b), Integer.rotateRight(a, 5), x / 8, a % 8, a / -7, x % 10);
    }

    static Object reals(double x, double y) {
        return List.of(Math.abs(x), Math.abs((float) x), Math.sqrt(x), Math.floor(x), Math.ceil(x), Math.rint(x), Math.min(x, y),
                       Double.doubleToLongBits(x), Float.intBitsToFloat((int) x), x % y, (float) x % (float) y, x / 4, (long) x);
    }

    /** Rounded to float, since Math allows the last bit of a double to differ. */
    static Object functions(double x, double y) {
        return List.of((float) Math.sin(x), (float) Math.cos(x), (float) Math.tan(x), (float) Math.log(x), (float) Math.exp(x),
                       (float) Math.pow(x, y), Math.pow(x, 2), Math.pow(-1, y), Math.fma(x, y, 0.1), Math.fma((float) x, 0.1f, (float) y),
                       StrictMath.log(x), Math.atan2(x, y), Math.tanh(y));
    }

    static Object big(Random random) {
        BigInteger x = new BigInteger(1 + random.nextInt(1500), random), y = new BigInteger(1 + random.nextInt(700), random);
        BigInteger ones = BigInteger.ONE.shiftLeft(64 * (1 + random.nextInt(4))).subtract(BigInteger.ONE);
        return List.of(x.multiply(y), x.multiply(x), x.modPow(BigInteger.valueOf(65537), y.setBit(0)), x.modPow(BigInteger.TEN, ones))
                .hashCode();
    }

    static Object texts(String a, String b, int from) {
        char[] chars = a.toCharArray();
        return List.of(a.equals(b), a.compareTo(b), a.indexOf(b, from), a.indexOf('b', from), a.indexOf(0x162), new String(chars).hashCode(),
                       new String(chars),
                       new StringBuilder("\u20ac").append(a).substring(1), new String(a.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8),
                       StandardCharsets.ISO_8859_1.encode(CharBuffer.wrap(chars)).hashCode(),
                       StandardCharsets.UTF_8.encode(CharBuffer.wrap(chars)).hashCode());
    }

    static Object classes(Class<?> c, Object o) {
        return "" + c.isInstance(o) + c.isArray() + c.isInterface() + c.isPrimitive() + c.getSuperclass() + Number.class.isInstance(o)
                + c.isAssignableFrom(o == null ? null : o.getClass()) + (c.cast(o) == o);
    }

    static Object copies(int from, int count) {
        long[] longs = {1, 2, 3, 4, 5};
        String[] strings = {"a", "b", "c", "d"};
        System.arraycopy(longs, from, longs, 1, count);
        System.arraycopy(strings, 0, strings, from, count);
        return Arrays.toString(longs.clone()) + Arrays.toString(Arrays.copyOf(strings.clone(), count + 2))
                + Array.getLength(Array.newInstance(String.class, count));
    }

    static Object anyCopy(Object source, Object target) {
        System.arraycopy(source, 0, target, 0, 1);
        return Array.get(target, 0);
    }

    static Object memory(ByteBuffer direct, int at) {
        byte[] bytes = new byte[16];
        WORDS.set(bytes, at, 0x0102030405060708L);
        direct.putInt(at, bytes[8]).put(at + 1, (byte) at);
        AtomicLong counter = new AtomicLong(at);
        AtomicReferenceArray<String> slots = new AtomicReferenceArray<>(4);
        return List.of(WORDS.get(bytes, 4), direct.getLong(at), counter.getAndAdd(2), counter.compareAndSet(5, 0), counter.getAndSet(1),
                       slots.compareAndSet(at & 3, null, "x"), "" + slots.getAndSet(1, "y"));
    }

    public static void main(String[] args) {
        Warm.up("integers", i -> integers(LONGS[i % 10], LONGS[i / 10 % 10]));
        Warm.up("reals", i -> reals(REALS[i % 10], REALS[i / 10 % 10]));
        Warm.up("functions", i -> functions(REALS[i % 10], REALS[i / 10 % 10]));
        Random random = new Random(1);
        Warm.up("big", i -> big(random));
        Warm.up("texts", i -> texts(TEXTS[i % 14], TEXTS[i / 14 % 14], i % 9 * 3 - 2));
        Warm.up("classes", i -> classes(CLASSES[i % 2], OBJECTS[i % 2]));
        Warm.up("any classes", i -> classes(CLASSES[i % 7], OBJECTS[i % 8]));
        Warm.up("copies", i -> copies(i % 2, i % 3));
        Warm.up("bad copies", i -> copies(i % 7 - 1, i % 6 - 1));
        Warm.up("any copies", i -> anyCopy(OBJECTS[i % 8], i % 3 == 0 ? new String[1] : i % 3 == 1 ? new long[1] : new Object[1]));
        ByteBuffer direct = ByteBuffer.allocateDirect(32);
        Warm.up("memory", i -> memory(direct, i % 8));
        Warm.up("bad memory", i -> memory(direct, i % 12 - 1));
        Object plain = new Object();
        WeakReference<Object> weak = new WeakReference<>(plain);
        int hash = plain.hashCode();
        Object[] hashed = {plain, "text", 1, 2L, Thread.State.NEW};
        Warm.up("identity", i -> (hashed[i % 5].hashCode() == hash) + " " + weak.refersTo(hashed[i % 5]) + Thread.currentThread().getName()
                + MethodHandles.lookup().lookupClass());
    }
}
