// tamp-flags: -Xbatch -XX:CompileThreshold=200
import java.lang.invoke.*;
import java.lang.reflect.Array;
import java.util.*;
import org.objectweb.asm.*;

/** Operations that the compiler does in its own way give the interpreter's results, at the edges too. */
public class Arithmetic implements Opcodes {
    static final double[] REALS = {0.0, -0.0, 1.5, -1.5, Double.NaN, Double.longBitsToDouble(0xfff8000000000123L), 1 / 0.0, 1e-320};

    /** A method for a mix of x / divisor, x % divisor and whether that is 0, with x masked. */
    static MethodHandle divider(Number divisor, Number mask) throws Throwable {
        boolean isLong = divisor instanceof Long;
        org.objectweb.asm.Type type = isLong ? org.objectweb.asm.Type.LONG_TYPE : org.objectweb.asm.Type.INT_TYPE;
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V1_5, 0, "Divider", null, "java/lang/Object", null);
        MethodVisitor m = writer.visitMethod(ACC_STATIC, "run", isLong ? "(J)J" : "(I)I", null, null);
        for (int op : new int[] {IDIV, IREM, IREM}) {
            m.visitVarInsn(type.getOpcode(ILOAD), 0);
            m.visitLdcInsn(mask);
            m.visitInsn(type.getOpcode(IAND));
            m.visitLdcInsn(divisor);
            m.visitInsn(type.getOpcode(op));
        }
        if (isLong) {
            m.visitInsn(LCONST_0);
            m.visitInsn(LCMP);
        }
        Label inexact = new Label();
        m.visitJumpInsn(IFNE, inexact);
        m.visitInsn(type.getOpcode(IADD));
        m.visitInsn(type.getOpcode(INEG));
        m.visitInsn(type.getOpcode(IRETURN));
        m.visitLabel(inexact);
        m.visitInsn(type.getOpcode(IXOR));
        m.visitInsn(type.getOpcode(IRETURN));
        m.visitMaxs(0, 0);
        MethodHandles.Lookup lookup = MethodHandles.lookup().defineHiddenClass(writer.toByteArray(), true);
        Class<?> number = isLong ? long.class : int.class;
        MethodHandle run = lookup.findStatic(lookup.lookupClass(), "run", MethodType.methodType(number, number));
        return MethodHandles.explicitCastArguments(run, MethodType.methodType(long.class, long.class));
    }

    static long divide(Random random, Number divisor, Number mask) throws Throwable {
        MethodHandle run = divider(divisor, mask);
        long digest = 0, d = divisor.longValue(), most = divisor instanceof Long ? Long.MAX_VALUE : Integer.MAX_VALUE;
        for (int round = 0; round < 40; round++) {
            long multiple = (round % 2 == 0 ? most : random.nextLong() % most) / d * d;
            for (long x : new long[] {multiple, multiple - 1, multiple + 1, -multiple, 1 - multiple, ~multiple, most, ~most, round - 35})
                digest = digest * 31 + (long) run.invokeExact(x);
        }
        return digest;
    }

    static Object reals(double x, double y) {
        float f = (float) x, g = (float) y;
        return List.of(Double.doubleToRawLongBits(Math.min(x, y)), Double.doubleToRawLongBits(Math.max(x, y)), Math.min(f, g),
                       Math.max(g, f), Math.max(x, x), Math.fma(x, y, x), Math.fma(f, 0.1f, g), Math.fma(y, y, -2.25));
    }

    static int hashes(Object[] objects, int[] known) {
        int same = 0;
        for (int i = 0; i < objects.length; i++) same += objects[i].hashCode() == known[i] ? 1 : 0;
        return same;
    }

    static int rows(int[][] grid, int row, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) sum += grid[row][i] + grid[row + 1][i];
        return sum;
    }

    public static void main(String[] args) throws Throwable {
        Random random = new Random(1);
        for (long d : new long[] {2, 3, 7, 10, -16, -25, 641, 1 << 30, 1_000_000_007, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 62,
                                  (1L << 62) + 1, Long.MAX_VALUE, -Long.MAX_VALUE, Long.MIN_VALUE, random.nextLong(), random.nextInt()}) {
            System.out.println(d + ": " + divide(random, d, -1L));
            if (d == (int) d) System.out.println(divide(random, (int) d, -1) + " " + divide(random, (int) d, Integer.MAX_VALUE));
        }
        Warm.up("reals", round -> reals(REALS[round % 8], REALS[round / 8 % 8]));
        Warm.up("exact", round -> Math.multiplyExact(round % 2 == 0 ? -1L << round / 9 : round, 1L << 3));
        Warm.up("new arrays", round -> {
            Object array = Array.newInstance(round == 599 ? void.class : round % 2 == 0 ? long.class : Random.class, round % 300 - 1);
            return array.getClass() + " " + Array.getLength(array) + Array.get(array, 0);
        });
        int[][] grid = new int[4][20];
        Arrays.fill(grid[2], 3);
        Warm.up("rows", round -> rows(grid, round < 500 ? round % 3 : round % 6 - 1, round % 7 * 3));

        Object[] objects = {new Object(), new int[3], Arithmetic.class, new Random(), new StringBuilder(), new Thread(), null};
        int[] known = new int[objects.length];
        Warm.up("hashes", round -> {
            objects[6] = new Arithmetic();
            for (int i = 0; i < known.length; i++) known[i] = System.identityHashCode(objects[i]);
            if (round % 200 == 199) System.gc();
            return hashes(objects, known);
        });
    }
}
