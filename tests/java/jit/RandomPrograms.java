// tamp-flags: -Xbatch -XX:CompileThreshold=200
import java.lang.reflect.Method;
import java.util.*;
import org.objectweb.asm.*;

/**
 * Seeded random methods, with arbitrary (also irreducible) control flow, handlers, counted loops and objects that may or
 * may not escape. The arguments are the first seed and the number of programs.
 */
public class RandomPrograms implements Opcodes {
    static final int INTS = 4, ARRAY = 4, OBJECT = 5, LONG = 6, DOUBLE = 8, FUEL = 10, COUNTER = 11, SPARE = 12,
            FUNCTIONS = 3;
    static final String TYPE = "(IIII[I)J";
    static final int[] CONSTANTS = {0, 1, -1, 2, 3, 7, 8, 15, 31, 32, 255, -128, 65535, Integer.MAX_VALUE, Integer.MIN_VALUE};

    final Random random;
    MethodVisitor code;
    int function;

    RandomPrograms(long seed) { random = new Random(seed); }

    int pick(int... choices) { return choices[random.nextInt(choices.length)]; }

    void index() {
        switch (random.nextInt(6)) {
            case 0 -> code.visitLdcInsn(random.nextInt(8));
            case 1 -> {
                integer(1);
                code.visitLdcInsn(pick(7, 7, 7, 8));
                code.visitInsn(pick(IAND, IAND, IAND, IREM));
            }
            default -> {
                code.visitVarInsn(ILOAD, COUNTER);
                code.visitLdcInsn(pick(0, 0, 0, 1, -1));
                code.visitInsn(IADD);
            }
        }
    }

    void integer(int depth) {
        switch (random.nextInt(depth == 0 ? 3 : 12)) {
            case 0 -> code.visitLdcInsn(pick(CONSTANTS));
            case 1, 2 -> code.visitVarInsn(ILOAD, pick(0, 1, 2, 3, COUNTER));
            case 3 -> {
                integer(depth - 1);
                code.visitInsn(pick(INEG, I2B, I2C, I2S));
            }
            case 4 -> {
                code.visitVarInsn(ALOAD, ARRAY);
                index();
                code.visitInsn(IALOAD);
            }
            case 5 -> {
                code.visitVarInsn(ALOAD, pick(OBJECT, OBJECT, OBJECT, SPARE));
                field(GETFIELD);
            }
            case 6 -> {
                wide(depth - 1);
                if (random.nextBoolean()) {
                    wide(depth - 1);
                    code.visitInsn(LCMP);
                } else {
                    code.visitInsn(L2I);
                }
            }
            case 7 -> {
                code.visitVarInsn(DLOAD, DOUBLE);
                integer(depth - 1);
                code.visitInsn(I2D);
                code.visitInsn(pick(DCMPL, DCMPG));
            }
            case 8 -> {
                integer(depth - 1);
                integer(depth - 1);
                code.visitMethodInsn(INVOKESTATIC, "java/lang/Math", random.nextBoolean() ? "min" : "max", "(II)I", false);
            }
            default -> {
                integer(depth - 1);
                integer(depth - 1);
                code.visitInsn(pick(IADD, IADD, ISUB, ISUB, IMUL, IAND, IOR, IXOR, ISHL, ISHR, IUSHR, pick(IDIV, IREM)));
            }
        }
    }

    void wide(int depth) {
        switch (random.nextInt(depth == 0 ? 2 : 5)) {
            case 0 -> code.visitLdcInsn((long) pick(CONSTANTS) << pick(0, 0, 32));
            case 1 -> code.visitVarInsn(LLOAD, LONG);
            case 2 -> {
                integer(depth - 1);
                code.visitInsn(I2L);
            }
            case 3 -> {
                wide(depth - 1);
                integer(depth - 1);
                code.visitInsn(pick(LSHL, LSHR, LUSHR));
            }
            default -> {
                wide(depth - 1);
                wide(depth - 1);
                code.visitInsn(pick(LADD, LSUB, LMUL, LAND, LOR, LXOR, pick(LDIV, LREM)));
            }
        }
    }

    void field(int opcode) {
        String type = "IBC".substring(random.nextInt(3)).substring(0, 1);
        code.visitFieldInsn(opcode, "Program", "f" + type, type);
    }

    void branch(Label target) {
        integer(2);
        if (random.nextBoolean()) {
            code.visitJumpInsn(IFEQ + random.nextInt(6), target);
        } else {
            integer(1);
            code.visitJumpInsn(IF_ICMPEQ + random.nextInt(6), target);
        }
    }

    void countedLoop() {
        Label test = new Label(), end = new Label();
        boolean up = random.nextBoolean();
        code.visitLdcInsn(up ? pick(0, 1, 1) : pick(6, 7));
        code.visitVarInsn(ISTORE, COUNTER);
        code.visitLabel(test);
        code.visitVarInsn(ILOAD, COUNTER);
        code.visitVarInsn(ILOAD, random.nextInt(INTS));
        code.visitLdcInsn(up ? pick(7, 7, 15) : 1);
        code.visitInsn(IAND);
        code.visitJumpInsn(up ? pick(IF_ICMPGE, IF_ICMPGT) : pick(IF_ICMPLE, IF_ICMPLT), end);
        statement(false);
        statement(false);
        code.visitIincInsn(COUNTER, (up ? 1 : -1) * pick(1, 1, 2));
        code.visitJumpInsn(GOTO, test);
        code.visitLabel(end);
        code.visitLdcInsn(3);
        code.visitVarInsn(ISTORE, COUNTER);
    }

    void statement(boolean mayLoop) {
        switch (random.nextInt(mayLoop ? 12 : 8)) {
            case 0 -> {
                code.visitVarInsn(ALOAD, ARRAY);
                index();
                integer(2);
                code.visitInsn(IASTORE);
            }
            case 1 -> {
                code.visitVarInsn(ALOAD, pick(OBJECT, OBJECT, OBJECT, SPARE));
                integer(2);
                field(PUTFIELD);
            }
            case 2 -> {
                wide(2);
                code.visitVarInsn(LSTORE, LONG);
            }
            case 3 -> {
                code.visitVarInsn(DLOAD, DOUBLE);
                integer(1);
                code.visitInsn(I2D);
                code.visitInsn(pick(DADD, DSUB, DMUL, DDIV));
                code.visitVarInsn(DSTORE, DOUBLE);
            }
            case 4 -> {
                Label skip = new Label();
                branch(skip);
                statement(mayLoop);
                code.visitLabel(skip);
            }
            case 8, 9 -> countedLoop();
            case 10, 11 -> callOrAllocate();
            default -> {
                integer(3);
                code.visitVarInsn(ISTORE, random.nextInt(INTS));
            }
        }
    }

    void callOrAllocate() {
        if (function == 0 || random.nextInt(2) == 0) {
            if (random.nextInt(3) == 0) {
                code.visitVarInsn(ALOAD, pick(OBJECT, SPARE));
            } else {
                ClassMaker.construct(code, "Program");
            }
            code.visitVarInsn(ASTORE, pick(OBJECT, SPARE));
            return;
        }
        for (int i = 0; i < INTS; i++) {
            integer(1);
        }
        code.visitVarInsn(ALOAD, ARRAY);
        code.visitMethodInsn(INVOKESTATIC, "Program", "f" + random.nextInt(function), TYPE, false);
        code.visitVarInsn(LSTORE, LONG);
    }

    void body(MethodVisitor visitor) {
        code = visitor;
        Label[] blocks = new Label[2 + random.nextInt(1 + 3 * function)];
        Arrays.setAll(blocks, i -> new Label());
        Label end = new Label(), handler = new Label();
        code.visitTryCatchBlock(blocks[random.nextInt(2)], end, handler, random.nextBoolean() ? null : "java/lang/ArithmeticException");
        for (int local : new int[] {OBJECT, SPARE}) {
            ClassMaker.construct(code, "Program");
            code.visitVarInsn(ASTORE, local);
        }
        code.visitInsn(LCONST_1);
        code.visitVarInsn(LSTORE, LONG);
        code.visitInsn(DCONST_0);
        code.visitVarInsn(DSTORE, DOUBLE);
        for (int local : new int[] {FUEL, COUNTER}) {
            code.visitLdcInsn(local == FUEL ? 8 : 2);
            code.visitVarInsn(ISTORE, local);
        }
        for (Label block : blocks) {
            code.visitLabel(block);
            code.visitIincInsn(FUEL, -1);
            code.visitVarInsn(ILOAD, FUEL);
            code.visitJumpInsn(IFLT, end);
            for (int count = random.nextInt(4); count >= 0; count--) {
                statement(true);
            }
            if (random.nextInt(5) == 0) {
                Label[] cases = new Label[4];
                Arrays.setAll(cases, i -> blocks[random.nextInt(blocks.length)]);
                integer(1);
                code.visitTableSwitchInsn(-1, 2, random.nextBoolean() ? end : cases[0], cases);
            } else {
                branch(blocks[random.nextInt(blocks.length)]);
            }
        }
        code.visitLabel(end);
        code.visitVarInsn(LLOAD, LONG);
        code.visitVarInsn(DLOAD, DOUBLE);
        code.visitInsn(D2L);
        code.visitInsn(LADD);
        for (int i = 0; i < INTS; i++) {
            code.visitVarInsn(ILOAD, i);
            code.visitInsn(I2L);
            code.visitInsn(pick(LADD, LXOR));
        }
        code.visitInsn(LRETURN);
        code.visitLabel(handler);
        code.visitInsn(POP);
        code.visitJumpInsn(GOTO, blocks[random.nextInt(blocks.length)]);
    }

    Method make() throws Exception {
        ClassMaker maker = new ClassMaker();
        ClassWriter writer = maker.publicClass("Program", ClassMaker.OBJECT);
        for (String type : List.of("I", "B", "C")) {
            writer.visitField(0, "f" + type, type, null, null);
        }
        for (function = 0; function < FUNCTIONS; function++) {
            ClassMaker.method(writer, ACC_PUBLIC | ACC_STATIC | pick(0, 0, ACC_SYNCHRONIZED), "f" + function, TYPE, this::body);
        }
        return maker.loadClass("Program").getMethod("f" + (FUNCTIONS - 1), int.class, int.class, int.class, int.class, int[].class);
    }

    public static void main(String[] args) throws Exception {
        int first = args.length > 0 ? Integer.parseInt(args[0]) : 0;
        int count = args.length > 1 ? Integer.parseInt(args[1]) : 8;
        for (int seed = first; seed < first + count; seed++) {
            RandomPrograms generator = new RandomPrograms(seed);
            Method program = generator.make();
            int[] array = new int[8];
            // Tame arguments first, so that the wild ones surprise compiled code.
            for (int range : new int[] {4, 1 << 20}) {
                Warm.up("program " + seed, round -> program.invoke(null, round % range, generator.random.nextInt(range),
                        range == 4 ? 5 : generator.pick(CONSTANTS), generator.random.nextInt(range) - 1, array) + Arrays.toString(array));
            }
        }
    }
}
