// tamp-flags: -Xbatch -XX:CompileThreshold=200
// modes: mixed comp satb
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.*;
import org.objectweb.asm.*;
import org.objectweb.asm.Type;

/** Prints what random loops over arrays compute, most of which are vectorised or unrolled. Takes a first seed and a count. */
public class RandomLoops implements Opcodes {
    static final int SIZE = 200, MARGIN = 4;
    /** Two arrays of each of these are the first arguments. The others follow. */
    static final String ELEMENTS = "BSCIJFD";
    static final int FROM = 14, TO = 15, NUMBER = 16, COUNTER = 17, SECOND_COUNTER = 18, TOTAL = 19;

    final Random random;
    final String kinds;
    MethodVisitor m;

    RandomLoops(int seed) {
        random = new Random(seed * 0x9e3779b97f4a7c15L);
        kinds = pick("B", "BSC", "I", "I", "BSCI", "J", "IJB", "F", "D", "IFD", "IDJ");
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    static Type computed(char kind) {
        return "BSC".indexOf(kind) >= 0 ? Type.INT_TYPE : Type.getType("" + kind);
    }

    char anyKind() {
        return kinds.charAt(random.nextInt(kinds.length()));
    }

    void convert(Type from, Type to) {
        int source = from.getOpcode(IADD) - IADD, target = to.getOpcode(IADD) - IADD;
        if (source != target) m.visitInsn(I2L + 3 * source + (target > source ? target - 1 : target));
    }

    void element(char kind, boolean mayBeFixed) {
        m.visitVarInsn(ALOAD, 2 * ELEMENTS.indexOf(kind) + random.nextInt(2));
        m.visitVarInsn(ILOAD, mayBeFixed && random.nextInt(9) == 0 ? TO : pick(COUNTER, COUNTER, COUNTER, SECOND_COUNTER));
        m.visitLdcInsn(pick(0, 0, 0, 0, 1, -1));
        m.visitInsn(IADD);
    }

    void leaf(Type type) {
        char kind = anyKind();
        switch (random.nextInt(6)) {
            case 0 -> m.visitLdcInsn(pick(0, 1, -1, 255, 7, 1000003));
            case 1 -> m.visitVarInsn(ILOAD, NUMBER);
            default -> {
                element(kind, true);
                m.visitInsn(Type.getType("" + kind).getOpcode(IALOAD));
                convert(computed(kind), type);
                return;
            }
        }
        convert(Type.INT_TYPE, type);
    }

    static boolean isReal(Type type) {
        return type == Type.FLOAT_TYPE || type == Type.DOUBLE_TYPE;
    }

    void math(String name, Type type, int count) {
        m.visitMethodInsn(INVOKESTATIC, "java/lang/Math", name, "(" + type.getDescriptor().repeat(count) + ")" + type, false);
    }

    void combine(Type type) {
        if (random.nextInt(4) == 0) math(pick("min", "max"), type, 2);
        else m.visitInsn(type.getOpcode(isReal(type) ? pick(IADD, ISUB, IMUL, IDIV) : pick(IADD, IADD, ISUB, IMUL, IAND, IOR, IXOR)));
    }

    /** Jumps on a comparison of two values. */
    Label test(Type type) {
        Label label = new Label();
        leaf(type);
        leaf(type);
        if (type != Type.INT_TYPE) m.visitInsn(type == Type.LONG_TYPE ? LCMP : type == Type.FLOAT_TYPE ? FCMPL : DCMPG);
        m.visitJumpInsn((type == Type.INT_TYPE ? IF_ICMPEQ : IFEQ) + random.nextInt(6), label);
        return label;
    }

    void expression(Type type, int depth) {
        int choice = depth == 0 ? 0 : random.nextInt(9);
        if (choice == 0) {
            leaf(type);
            return;
        }
        expression(type, depth - 1);
        if (choice == 1) {
            m.visitInsn(type.getOpcode(INEG));
        } else if (choice == 2) {
            math("abs", type, 1);
        } else if (choice == 3 && isReal(type)) {
            leaf(type);
            leaf(type);
            math("fma", type, 3);
        } else if (choice == 3) {
            if (random.nextBoolean()) m.visitVarInsn(ILOAD, NUMBER);
            else m.visitLdcInsn(random.nextInt(70));
            m.visitInsn(type.getOpcode(pick(ISHL, ISHR, IUSHR)));
        } else if (choice == 4 && type == Type.INT_TYPE) {
            m.visitInsn(pick(I2B, I2C, I2S));
        } else if (choice == 5) {
            Label skip = test(type);
            m.visitInsn(type.getOpcode(INEG));
            m.visitLabel(skip);
        } else {
            expression(type, depth - 1);
            combine(type);
        }
    }

    void statement(Type total) {
        if (random.nextInt(3) > 0) {
            char kind = anyKind();
            element(kind, false);
            expression(computed(kind), random.nextInt(3));
            m.visitInsn(Type.getType("" + kind).getOpcode(IASTORE));
            return;
        }
        Label skip = random.nextInt(5) == 0 ? test(total) : new Label();
        m.visitVarInsn(total.getOpcode(ILOAD), TOTAL);
        expression(total, random.nextInt(2));
        combine(total);
        m.visitVarInsn(total.getOpcode(ISTORE), TOTAL);
        m.visitLabel(skip);
    }

    Method generate() throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V1_5, 0, "Generated", null, "java/lang/Object", null);
        m = writer.visitMethod(ACC_STATIC, "run", "(" + ELEMENTS.replaceAll(".", "[$0[$0") + "III)Ljava/lang/String;", null, null);
        Type total = computed(anyKind());
        int step = pick(1, 1, 1, -1, -1, 2, -3);
        m.visitVarInsn(ILOAD, NUMBER);
        convert(Type.INT_TYPE, total);
        m.visitVarInsn(total.getOpcode(ISTORE), TOTAL);
        for (int counter : new int[] {COUNTER, SECOND_COUNTER}) {
            m.visitVarInsn(ILOAD, step > 0 ? FROM : TO);
            m.visitVarInsn(ISTORE, counter);
        }
        m.visitIincInsn(SECOND_COUNTER, random.nextInt(3));
        Label top = new Label(), end = new Label();
        m.visitLabel(top);
        m.visitVarInsn(ILOAD, COUNTER);
        m.visitVarInsn(ILOAD, step > 0 ? TO : FROM);
        m.visitJumpInsn(step > 0 ? pick(IF_ICMPGE, IF_ICMPGT) : pick(IF_ICMPLE, IF_ICMPLT), end);
        for (int i = pick(1, 1, 2); i > 0; i--) statement(total);
        m.visitIincInsn(COUNTER, step);
        m.visitIincInsn(SECOND_COUNTER, step);
        m.visitJumpInsn(GOTO, top);
        m.visitLabel(end);
        m.visitVarInsn(total.getOpcode(ILOAD), TOTAL);
        m.visitMethodInsn(INVOKESTATIC, "java/lang/String", "valueOf", "(" + total + ")Ljava/lang/String;", false);
        m.visitInsn(ARETURN);
        m.visitMaxs(0, 0);
        return MethodHandles.lookup().defineHiddenClass(writer.toByteArray(), true).lookupClass().getDeclaredMethods()[0];
    }

    Object newArray(char kind) {
        Object array = java.lang.reflect.Array.newInstance(
                List.of(byte.class, short.class, char.class, int.class, long.class, float.class, double.class).get(ELEMENTS.indexOf(kind)), SIZE);
        for (int i = 0; i < SIZE && kinds.indexOf(kind) >= 0; i++) {
            long bits = random.nextLong() >> pick(0, 0, 62);
            double real = random.nextInt(500) == 0 ? Double.NaN : (bits >> 40) * (random.nextBoolean() ? 0.37 : -1e-3);
            switch (kind) {
                case 'B' -> ((byte[]) array)[i] = (byte) bits;
                case 'S' -> ((short[]) array)[i] = (short) bits;
                case 'C' -> ((char[]) array)[i] = (char) bits;
                case 'I' -> ((int[]) array)[i] = (int) bits;
                case 'J' -> ((long[]) array)[i] = bits;
                case 'F' -> ((float[]) array)[i] = (float) real;
                default -> ((double[]) array)[i] = real;
            }
        }
        return array;
    }

    int run() throws Exception {
        Method method = generate();
        int digest = 0;
        for (int round = 0; round < 40; round++) {
            Object[] arguments = new Object[NUMBER + 1];
            for (int i = 0; i < FROM; i++)
                arguments[i] = i % 2 == 1 && round % 4 == 3 ? arguments[i - 1] : newArray(ELEMENTS.charAt(i / 2));
            arguments[FROM] = MARGIN + random.nextInt(20);
            arguments[TO] = round % 8 == 5 ? MARGIN + random.nextInt(40) : SIZE - MARGIN - random.nextInt(70);
            arguments[NUMBER] = random.nextInt() >> pick(0, 26);
            digest = (digest * 31 + method.invoke(null, arguments).hashCode()) * 31 + Arrays.deepHashCode(arguments);
        }
        return digest;
    }

    public static void main(String[] args) throws Exception {
        int first = args.length > 0 ? Integer.parseInt(args[0]) : 0, count = args.length > 1 ? Integer.parseInt(args[1]) : 40;
        for (int seed = first; seed < first + count; seed++) System.out.println(seed + ": " + new RandomLoops(seed).run());
    }
}
