// tamp-flags: -Xbatch -XX:CompileThreshold=200
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Runs seeded random methods that keep more values alive than there are registers, across loops, switches, calls,
 * allocations, locks, handlers and rare paths. Arguments: the first seed and the number of methods.
 */
public class RegisterPressure implements Opcodes {
    public static final class Cell {
        public int i;
        public long j;
        public float f;
        public double d;
        public Cell cell = this;
    }

    private static final Type CELL = Type.getType(Cell.class);
    private static final Type[] TYPES = {Type.INT_TYPE, Type.LONG_TYPE, Type.FLOAT_TYPE, Type.DOUBLE_TYPE, CELL};
    private static final String[] FIELDS = {"i", "j", "f", "d", "cell"};
    private static final int INT = 0, LONG = 1, FLOAT = 2, DOUBLE = 3, REFERENCE = 4;
    private static final long[] EDGES = {0, 1, -1, 2, 3, 5, 9, 31, 64, 127, 128, 255, 65535, 0xffffffffL, 1L << 32,
        Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE};
    private static final double[] FRACTIONS = {0, -0.0, 1, -1.5, 0.1, 1e10, -1e30, Double.NaN, 1 / 0.0};
    private static final String WIDE = "(IJFD" + CELL + "DJIF" + CELL + "J)";

    public static long wide(int a, long b, float c, double d, Cell e, double f, long g, int h, float i, Cell j, long k) {
        if ((a & 63) == 7) {
            throw new IllegalStateException();
        }
        return a + 3 * b + 5 * (long) c + 7 * (long) d + 11L * e.i + 13 * (long) f + 17 * g + 19L * h + 23 * (long) i + j.j + k;
    }

    public static long hash(Cell cell) {
        return cell.i + cell.j * 3 + Float.floatToIntBits(cell.f) + Double.doubleToLongBits(cell.d) + cell.cell.i;
    }

    private final Random random;
    private final MethodVisitor code;
    private final List<List<Integer>> variables = new ArrayList<>();
    private int nextSlot = 3; // after the seed, an int[8] and a byte[8]

    private RegisterPressure(long seed, MethodVisitor code) {
        this.random = new Random(seed * 0x9e3779b97f4a7c15L);
        this.code = code;
    }

    private int pick(int... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private void access(int kind, int opcode) {
        List<Integer> slots = variables.get(kind);
        code.visitVarInsn(TYPES[kind].getOpcode(opcode), slots.get(random.nextInt(slots.size())));
    }

    private void field(int kind, int opcode) {
        code.visitFieldInsn(opcode, CELL.getInternalName(), FIELDS[kind], TYPES[kind].getDescriptor());
    }

    private void call(String owner, String name, String descriptor) {
        code.visitMethodInsn(INVOKESTATIC, owner, name, descriptor, false);
    }

    private void constant(int kind) {
        long edge = random.nextBoolean() ? EDGES[random.nextInt(EDGES.length)] : random.nextInt(2000) - 1000;
        double fraction = random.nextInt(4) == 0 ? FRACTIONS[random.nextInt(FRACTIONS.length)] : edge / 8.0;
        switch (kind) {
            case INT -> code.visitLdcInsn((int) edge);
            case LONG -> code.visitLdcInsn(edge);
            case FLOAT -> code.visitLdcInsn((float) fraction);
            case DOUBLE -> code.visitLdcInsn(fraction);
            default -> {
                code.visitTypeInsn(NEW, CELL.getInternalName());
                code.visitInsn(DUP);
                code.visitMethodInsn(INVOKESPECIAL, CELL.getInternalName(), "<init>", "()V", false);
            }
        }
    }

    private void convert(int from, int to) {
        if (from != to) {
            code.visitInsn(I2L + from * 3 + (to > from ? to - 1 : to));
        }
    }

    private void masked(int depth, int mask) {
        expression(INT, depth);
        code.visitLdcInsn(mask);
        code.visitInsn(IAND);
    }

    private void integerOperation(int kind, int depth) {
        expression(kind, depth);
        int opcode = pick(IAND, IOR, IXOR, IXOR, ISHL, ISHR, IUSHR, IDIV, IREM);
        expression(opcode >= ISHL && opcode <= IUSHR ? INT : kind, depth);
        if (opcode == IDIV || opcode == IREM) {
            code.visitInsn(kind == INT ? ICONST_1 : LCONST_1);
            code.visitInsn(TYPES[kind].getOpcode(IOR));
        }
        code.visitInsn(TYPES[kind].getOpcode(opcode));
    }

    private void special(int kind, int depth) {
        if (kind == INT && random.nextBoolean()) {
            int array = pick(1, 2);
            code.visitVarInsn(ALOAD, array);
            masked(depth, 7);
            code.visitInsn(array == 1 ? IALOAD : BALOAD);
        } else if (kind == INT) {
            expression(INT, depth);
            code.visitInsn(pick(I2B, I2C, I2S));
        } else if (kind == LONG) {
            for (Type parameter : Type.getArgumentTypes(WIDE + "J")) {
                expression(List.of(TYPES).indexOf(parameter), 0);
            }
            call("RegisterPressure", "wide", WIDE + "J");
        } else {
            expression(DOUBLE, depth);
            call("java/lang/Math", new String[] {"abs", "sqrt", "floor", "ceil", "rint"}[random.nextInt(5)], "(D)D");
            convert(DOUBLE, kind);
        }
    }

    private void arithmetic(int kind, int depth) {
        int choice = random.nextInt(10);
        if (choice < 3 && kind <= LONG) {
            integerOperation(kind, depth);
        } else if (choice < 7) {
            expression(kind, depth);
            expression(kind, depth);
            code.visitInsn(TYPES[kind].getOpcode(pick(IADD, IADD, ISUB, IMUL, kind <= LONG ? IADD : IDIV)));
        } else if (choice == 7) {
            int from = random.nextInt(REFERENCE);
            expression(from, depth);
            code.visitInsn(random.nextInt(4) == 0 ? TYPES[from].getOpcode(INEG) : NOP);
            convert(from, kind);
        } else if (choice == 8 && kind == INT) {
            compareThreeWays(depth);
        } else {
            special(kind, depth);
        }
    }

    private void expression(int kind, int depth) {
        int choice = depth == 0 ? random.nextInt(4) : random.nextInt(16);
        if (choice < 3) {
            access(kind, ILOAD);
        } else if (choice == 3) {
            constant(kind);
        } else if (choice == 4) {
            either(() -> expression(kind, depth - 1), () -> expression(kind, depth - 1));
        } else if (choice < 7 || kind == REFERENCE) {
            expression(REFERENCE, depth - 1);
            field(kind, GETFIELD);
        } else {
            arithmetic(kind, depth - 1);
        }
    }

    private void compareThreeWays(int depth) {
        int opcode = LCMP + random.nextInt(5);
        int kind = opcode == LCMP ? LONG : opcode <= FCMPG ? FLOAT : DOUBLE;
        expression(kind, depth);
        expression(kind, depth);
        code.visitInsn(opcode);
    }

    private void branch(Label target) {
        switch (random.nextInt(7)) {
            case 6 -> {
                Runnable sign = () -> code.visitInsn(ICONST_M1 + random.nextInt(3));
                either(sign, () -> either(sign, random.nextBoolean() ? sign : () -> access(INT, ILOAD)));
                code.visitInsn(DUP);
                access(INT, ISTORE);
                code.visitJumpInsn(IFEQ + random.nextInt(6), target);
            }
            case 0 -> {
                compareThreeWays(1);
                code.visitJumpInsn(IFEQ + random.nextInt(6), target);
            }
            case 1 -> {
                expression(REFERENCE, 1);
                expression(REFERENCE, 0);
                code.visitJumpInsn(pick(IF_ACMPEQ, IF_ACMPNE), target);
            }
            case 2, 3 -> {
                masked(1, pick(1, 3, 31, 511, 0x10100));
                code.visitJumpInsn(pick(IFEQ, IFNE), target);
            }
            default -> {
                expression(INT, 1);
                expression(INT, 1);
                code.visitJumpInsn(IF_ICMPEQ + random.nextInt(6), target);
            }
        }
    }

    private void either(Runnable first, Runnable second) {
        Label otherwise = new Label(), end = new Label();
        branch(otherwise);
        first.run();
        code.visitJumpInsn(GOTO, end);
        code.visitLabel(otherwise);
        second.run();
        code.visitLabel(end);
    }

    private void loop(int depth) {
        int counter = nextSlot++;
        Label top = new Label(), end = new Label();
        masked(0, 7);
        code.visitVarInsn(ISTORE, counter);
        code.visitLabel(top);
        code.visitIincInsn(counter, -1);
        code.visitVarInsn(ILOAD, counter);
        code.visitJumpInsn(IFLT, end);
        statements(depth);
        if (random.nextBoolean()) {
            branch(random.nextBoolean() ? top : end);
            statements(depth);
        }
        code.visitJumpInsn(GOTO, top);
        code.visitLabel(end);
    }

    private void cases(int depth) {
        int count = 2 + random.nextInt(7), step = pick(1, 1, 2, 9);
        int[] keys = new int[count];
        Label[] labels = new Label[count];
        Label end = new Label();
        for (int i = 0; i < count; i++) {
            keys[i] = i * step - 1;
            labels[i] = new Label();
        }
        masked(1, step == 9 ? 63 : 7);
        code.visitLookupSwitchInsn(end, keys, labels);
        for (Label label : labels) {
            code.visitLabel(label);
            statement(depth);
            if (random.nextInt(4) > 0) {
                code.visitJumpInsn(GOTO, end);
            }
        }
        code.visitLabel(end);
    }

    /** With a lock, the handler releases it and throws again, as javac's does. */
    private void guarded(int depth, boolean locks) {
        int lock = nextSlot++;
        Label start = new Label(), stop = new Label(), handler = new Label(), end = new Label();
        Runnable unlock = () -> {
            code.visitVarInsn(ALOAD, lock);
            code.visitInsn(locks ? MONITOREXIT : POP);
        };
        expression(REFERENCE, 0);
        code.visitInsn(DUP);
        code.visitVarInsn(ASTORE, lock);
        code.visitInsn(locks ? MONITORENTER : POP);
        code.visitLabel(start);
        statements(depth);
        code.visitLabel(stop);
        unlock.run();
        code.visitJumpInsn(GOTO, end);
        code.visitLabel(handler);
        unlock.run();
        code.visitInsn(locks ? ATHROW : POP);
        code.visitLabel(end);
        code.visitTryCatchBlock(start, stop, handler, null);
    }

    private void statement(int depth) {
        int kind = pick(INT, INT, INT, LONG, LONG, FLOAT, DOUBLE, REFERENCE);
        switch (random.nextInt(depth == 0 ? 6 : 13)) {
            case 0 -> {
                expression(REFERENCE, 1);
                expression(kind, 2);
                field(kind, PUTFIELD);
            }
            case 1 -> {
                int array = pick(1, 2);
                code.visitVarInsn(ALOAD, array);
                masked(1, 7);
                expression(INT, 1);
                code.visitInsn(array == 1 ? IASTORE : BASTORE);
            }
            case 6, 7 -> either(() -> statements(depth - 1), () -> statement(depth - 1));
            case 8, 9 -> loop(depth - 1);
            case 10 -> cases(depth - 1);
            case 11, 12 -> guarded(depth - 1, random.nextInt(3) == 0);
            default -> {
                expression(kind, random.nextInt(4));
                access(kind, ISTORE);
            }
        }
    }

    private void statements(int depth) {
        for (int count = 1 + random.nextInt(4); count > 0; count--) {
            statement(depth);
        }
    }

    private void declare(int kind) {
        if (kind == REFERENCE) {
            constant(kind);
        } else {
            code.visitVarInsn(ILOAD, 0);
            code.visitLdcInsn(random.nextInt());
            code.visitInsn(IMUL);
            code.visitLdcInsn(random.nextInt(24));
            code.visitInsn(ISHR);
            convert(INT, kind);
        }
        code.visitVarInsn(TYPES[kind].getOpcode(ISTORE), nextSlot);
        variables.get(kind).add(nextSlot);
        nextSlot += TYPES[kind].getSize();
    }

    private void addToHash(int kind, int slot) {
        code.visitLdcInsn(31L);
        code.visitInsn(LMUL);
        code.visitVarInsn(TYPES[kind].getOpcode(ILOAD), slot);
        if (kind == REFERENCE) {
            call("RegisterPressure", "hash", "(" + CELL + ")J");
        } else if (kind >= FLOAT) {
            convert(kind, DOUBLE);
            call("java/lang/Double", "doubleToLongBits", "(D)J");
        } else {
            convert(kind, LONG);
        }
        code.visitInsn(LADD);
    }

    private void method() {
        int most = pick(2, 5, 12);
        for (int kind = 0; kind < TYPES.length; kind++) {
            variables.add(new ArrayList<>());
            for (int count = 1 + random.nextInt(most); count > 0; count--) {
                declare(kind);
            }
        }
        guarded(3, false);
        guarded(2, false);
        code.visitInsn(LCONST_0);
        for (int kind = 0; kind < TYPES.length; kind++) {
            for (int slot : variables.get(kind)) {
                addToHash(kind, slot);
            }
        }
        code.visitInsn(LRETURN);
        code.visitMaxs(0, 0);
    }

    private static Method generate(long seed) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        writer.visit(V17, ACC_PUBLIC, "Generated" + seed, null, "java/lang/Object", null);
        new RegisterPressure(seed, writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "(I[I[B)J", null, null)).method();
        Class<?> generated = java.lang.invoke.MethodHandles.lookup().defineClass(writer.toByteArray());
        return generated.getMethod("run", int.class, int[].class, byte[].class);
    }

    public static void main(String[] args) throws Exception {
        int first = args.length > 0 ? Integer.parseInt(args[0]) : 0;
        int count = args.length > 1 ? Integer.parseInt(args[1]) : 40;
        for (int seed = first; seed < first + count; seed++) {
            Method method = generate(seed);
            int[] ints = new int[8];
            byte[] bytes = new byte[8];
            long hash = 0;
            for (int round = 0; round < 1000; round++) {
                hash = hash * 31 + (long) method.invoke(null, round, ints, bytes) + ints[round & 7] + bytes[round & 7];
            }
            System.out.println(seed + " " + hash);
        }
    }
}
