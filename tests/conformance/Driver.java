import java.util.*;

/** Runs the generated programs that the arguments name, and prints a checksum of all that each returns and changes. */
public class Driver {
    interface Program {
        long run(Inputs in);
    }

    /** Calls in each phase. The compiler's threshold must be well below it. */
    static final int CALLS = 60;

    static Box shared;

    static long mix(int a, int b, int c, int d, long e, long f, float g, float h, double i, double j) {
        long ints = ((a * 31L + b) * 31 + c) * 31 + d, floats = Float.floatToIntBits(g) * 31L + Float.floatToIntBits(h);
        return ((((ints * 31 + e) * 31 + f) * 31 + floats) * 31 + Double.doubleToLongBits(i)) * 31 + Double.doubleToLongBits(j);
    }

    /** Tame inputs teach the compiler to speculate. Wild ones then prove it wrong, until it has learnt them too. */
    static long check(Program program) {
        long sum = 0;
        for (int call = 0; call < 3 * CALLS; call++) {
            Inputs in = new Inputs(call, call < CALLS ? 0 : call < 2 * CALLS ? 10 : 40);
            shared = new Box(call, new Box(1));
            try {
                sum = sum * 31 + program.run(in);
            } catch (RuntimeException thrown) {
                sum = sum * 31 + thrown.getClass().getName().hashCode();
            }
            sum = (sum * 31 + in.checksum()) * 31 + Box.checksum(shared, 3);
        }
        return sum;
    }

    public static void main(String[] names) throws ReflectiveOperationException {
        for (String name : names) {
            long sum = check((Program) Class.forName(name).getDeclaredConstructor().newInstance());
            System.out.println("result " + name + " " + sum);
        }
    }
}

class Box {
    int i;
    byte b;
    char c;
    volatile int v;
    long l;
    float f;
    double d;
    Box next = this;

    Box(int i) {
        this.i = i;
    }

    Box(int i, Box next) {
        this.i = i;
        this.next = next;
    }

    int id() {
        return i + b;
    }

    static long checksum(Box box, int depth) {
        return box == null || depth == 0 ? 0 : Driver.mix(box.i, box.b, box.c, box.v, box.l, checksum(box.next, depth - 1), box.f, 0, box.d, 0);
    }
}

class Crate extends Box {
    Crate(long l) {
        super(9);
        this.l = l;
    }

    @Override
    synchronized int id() {
        return (int) l++;
    }
}

interface Shape {
    int area(int scale);

    default long mix(long a, double b, Box box) {
        return a + (long) b + box.i++;
    }
}

class Square implements Shape {
    final int side;

    Square(int side) {
        this.side = side;
    }

    @Override
    public int area(int scale) {
        return side * side + scale;
    }
}

final class Cube extends Square {
    Cube(int side) {
        super(side);
    }

    @Override
    public int area(int scale) {
        return super.area(scale) / side;
    }

    @Override
    public long mix(long a, double b, Box box) {
        Driver.shared = box;
        return a ^ side;
    }
}

/** The arguments of one call. Each is a corner case with the given chance, in percent. */
final class Inputs {
    static final long[] INTEGERS = {0, -1, 1, -7, 32, 255, 1 << 20, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE};
    static final double[] REALS = {0, -0d, Double.NaN, 1 / 0d, -1 / 0d, -2.5, 1e-320, 3e9, -1e19, Float.MAX_VALUE};

    private final SplittableRandom random;
    private final int wildness;
    final int i0, i1, n;
    final long l0;
    final float f0;
    final double d0;
    final boolean rare;
    final Box b0;
    final Shape s0;
    final String text;
    final int[] ia, ib;
    final byte[] ba;
    final char[] ca;
    final short[] sa;
    final long[] la;
    final float[] fa;
    final double[] da;
    final Box[] boxes;

    Inputs(int seed, int wildness) {
        random = new SplittableRandom(seed);
        this.wildness = wildness;
        i0 = (int) integer();
        i1 = (int) integer();
        l0 = integer();
        f0 = (float) real();
        d0 = real();
        rare = isWild();
        b0 = !isWild() ? new Box(i1, new Box(2)) : isWild() ? null : new Crate(l0);
        s0 = !isWild() ? new Square(i0) : isWild() ? x -> -x : new Cube(i1);
        text = (isWild() ? "\u20ac" : "\u00e9") + "the quick brown fox jumps over the lazy dog";
        n = isWild() ? random.nextInt(-1, 44) : random.nextInt(14, 36);
        ia = new int[length()];
        ib = isWild() ? ia : new int[length()];
        ba = new byte[length()];
        ca = new char[40];
        sa = new short[40];
        la = new long[length()];
        fa = new float[40];
        da = new double[length()];
        boxes = isWild() ? new Crate[40] : new Box[40];
        fill();
    }

    private void fill() {
        Box box = new Crate(3);
        for (int i = 0; i < 40; i++) {
            long value = isWild() ? random.nextLong() : integer();
            ia[i % ia.length] = (int) value;
            ib[i % ib.length] += i - 3;
            ba[i % ba.length] = (byte) (value * 37);
            ca[i] = (char) -value;
            sa[i] = (short) (value - 5);
            la[i % la.length] = value << i;
            da[i % da.length] = real();
            fa[i] = (float) real();
            boxes[i] = box;
        }
    }

    private boolean isWild() {
        return random.nextInt(100) < wildness;
    }

    private int length() {
        return isWild() && isWild() ? random.nextInt(1, 40) : 40;
    }

    private long integer() {
        return isWild() ? INTEGERS[random.nextInt(INTEGERS.length)] : random.nextInt(1, 16);
    }

    private double real() {
        return isWild() ? REALS[random.nextInt(REALS.length)] : random.nextInt(1, 100) / 8.0;
    }

    long checksum() {
        long sum = Driver.mix(Arrays.hashCode(ia), Arrays.hashCode(ib), Arrays.hashCode(ba), Arrays.hashCode(ca),
            Arrays.hashCode(sa) * 31L + Arrays.hashCode(la), Arrays.hashCode(fa) * 31L + Arrays.hashCode(da), 0, 0, 0, 0);
        for (Box box : boxes) {
            sum = sum * 31 + (box == null ? 0 : box.i + box.l);
        }
        return sum * 31 + Box.checksum(b0, 3);
    }
}
