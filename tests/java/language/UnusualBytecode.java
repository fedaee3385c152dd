import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** Valid code that javac does not emit. Each case leaves an int, and runs often enough to be compiled. */
public class UnusualBytecode extends ClassMaker {
    static void show(String label, int version, Consumer<MethodVisitor> body) {
        ClassMaker maker = new ClassMaker();
        ClassWriter owner = maker.define(version, ACC_PUBLIC, "Odd", OBJECT, "java/lang/Runnable");
        owner.visitField(ACC_STATIC, "flag", "Z", null, null);
        owner.visitField(ACC_STATIC, "small", "B", null, null);
        owner.visitField(ACC_PUBLIC | ACC_STATIC, "result", "I", null, null);
        for (String type : new String[] {"Z", "B", "C", "S"}) {
            method(owner, ACC_STATIC, "narrow", "(I)" + type, code -> {
                code.visitVarInsn(ILOAD, 0);
                code.visitInsn(IRETURN);
            });
        }
        method(owner, ACC_PUBLIC, "run", "()V", body.andThen(code -> {
            code.visitFieldInsn(PUTSTATIC, "Odd", "result", "I");
            code.visitInsn(RETURN);
        }));
        Show.kind(label, () -> {
            Class<?> odd = maker.loadClass("Odd");
            Runnable instance = (Runnable) odd.getConstructor().newInstance();
            for (int i = 0; i < 12_000; i++) {
                instance.run();
            }
            return odd.getField("result").get(null);
        });
    }

    static void emit(MethodVisitor code, int... opcodes) {
        for (int opcode : opcodes) {
            code.visitInsn(opcode);
        }
    }

    static void shuffles() {
        int[][] cases = {{SWAP, 4}, {DUP_X1, 5}, {DUP_X2, 5}, {DUP2, 6}, {DUP2_X1, 6}, {DUP2_X2, 6}, {POP2, 2}};
        for (int[] shuffle : cases) {
            show("shuffle " + shuffle[0], V17, code -> {
                emit(code, ICONST_1, ICONST_2, ICONST_3, ICONST_4, shuffle[0], NOP);
                for (int depth = shuffle[1]; depth > 1; depth--) {
                    code.visitIntInsn(BIPUSH, 10);
                    emit(code, IMUL, IADD);
                }
            });
        }
        show("long over long", V17, code -> emit(code, LCONST_0, LCONST_1, DUP2_X2, LSUB, LSUB, L2I));
        show("int over double", V17, code -> emit(code, DCONST_1, ICONST_5, DUP_X2, I2D, DSUB, D2I, IMUL));
    }

    static void narrowing() {
        for (String type : new String[] {"Z", "B", "C", "S"}) {
            show("return as " + type, V17, code -> {
                code.visitLdcInsn(0x1fffe);
                code.visitMethodInsn(INVOKESTATIC, "Odd", "narrow", "(I)" + type, false);
            });
        }
        for (String[] field : new String[][] {{"flag", "Z"}, {"small", "B"}}) {
            show("store as " + field[1], V17, code -> {
                code.visitLdcInsn(0x1fe);
                code.visitFieldInsn(PUTSTATIC, "Odd", field[0], field[1]);
                code.visitFieldInsn(GETSTATIC, "Odd", field[0], field[1]);
            });
        }
        show("boolean array", V17, code -> {
            emit(code, ICONST_1);
            code.visitIntInsn(NEWARRAY, T_BOOLEAN);
            emit(code, DUP, ICONST_0, ICONST_3, BASTORE, ICONST_0, BALOAD);
        });
    }

    /** Local 1 holds a reference at one call and an int at the other, and the subroutine allocates. */
    static void subroutine(MethodVisitor code) {
        Label subroutine = new Label(), end = new Label();
        code.visitLdcInsn("seven");
        code.visitVarInsn(ASTORE, 1);
        code.visitJumpInsn(JSR, subroutine);
        code.visitVarInsn(ALOAD, 1);
        code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "length", "()I", false);
        code.visitVarInsn(ISTORE, 1);
        code.visitJumpInsn(JSR, subroutine);
        code.visitJumpInsn(GOTO, end);
        code.visitLabel(subroutine);
        code.visitVarInsn(ASTORE, 300);
        code.visitIntInsn(SIPUSH, 100);
        code.visitIntInsn(NEWARRAY, T_LONG);
        emit(code, POP);
        code.visitVarInsn(RET, 300);
        code.visitLabel(end);
        code.visitVarInsn(ILOAD, 1);
    }

    /** Enters the loop at one of two places, with a value on the stack throughout. */
    static void irreducibleLoop(MethodVisitor code) {
        Label first = new Label(), second = new Label();
        emit(code, ICONST_3, ICONST_0);
        code.visitVarInsn(ISTORE, 400);
        code.visitFieldInsn(GETSTATIC, "Odd", "result", "I");
        emit(code, ICONST_1, IAND);
        code.visitJumpInsn(IFNE, second);
        code.visitLabel(first);
        emit(code, ICONST_3, IMUL);
        code.visitLabel(second);
        emit(code, ICONST_1, IADD);
        code.visitIincInsn(400, 1000);
        code.visitVarInsn(ILOAD, 400);
        code.visitLdcInsn(9000);
        code.visitJumpInsn(IF_ICMPLT, first);
    }

    static void monitorsOutOfOrder(MethodVisitor code) {
        code.visitLdcInsn("other");
        code.visitVarInsn(ALOAD, 0);
        emit(code, DUP2, MONITORENTER, MONITORENTER, MONITOREXIT, DUP);
        code.visitMethodInsn(INVOKESTATIC, "java/lang/Thread", "holdsLock", "(Ljava/lang/Object;)Z", false);
        emit(code, SWAP, MONITOREXIT);
    }

    static void fallIntoHandler(MethodVisitor code) {
        Label start = new Label(), handler = new Label();
        code.visitTryCatchBlock(start, handler, handler, null);
        code.visitLabel(start);
        emit(code, ICONST_1);
        code.visitFieldInsn(GETSTATIC, "Odd", "result", "I");
        emit(code, IDIV, POP, ACONST_NULL);
        code.visitLabel(handler);
        code.visitTypeInsn(INSTANCEOF, "java/lang/ArithmeticException");
    }

    static void extremeSwitches(MethodVisitor code) {
        Label next = new Label(), wrong = new Label(), right = new Label();
        code.visitLdcInsn(Integer.MIN_VALUE);
        code.visitTableSwitchInsn(Integer.MAX_VALUE - 1, Integer.MAX_VALUE, next, wrong, wrong);
        code.visitLabel(next);
        emit(code, ICONST_0);
        code.visitLookupSwitchInsn(right, new int[0], new Label[0]);
        code.visitLabel(wrong);
        emit(code, ACONST_NULL, ATHROW);
        code.visitLabel(right);
        emit(code, ICONST_4);
    }

    static void wideJump(MethodVisitor code) {
        Label end = new Label();
        emit(code, ICONST_2);
        code.visitVarInsn(ALOAD, 0);
        code.visitJumpInsn(IFNONNULL, end);
        for (int i = 0; i < 40_000; i++) {
            emit(code, INEG);
        }
        code.visitLabel(end);
    }

    public static void main(String[] args) {
        shuffles();
        narrowing();
        show("subroutine", V1_1, UnusualBytecode::subroutine);
        show("irreducible loop", V17, UnusualBytecode::irreducibleLoop);
        show("monitors out of order", V17, UnusualBytecode::monitorsOutOfOrder);
        show("falling into a handler", V17, UnusualBytecode::fallIntoHandler);
        show("extreme switches", V17, UnusualBytecode::extremeSwitches);
        show("wide jump", V17, UnusualBytecode::wideJump);
        show("returning locked", V17, code -> {
            code.visitVarInsn(ALOAD, 0);
            emit(code, MONITORENTER, ICONST_0);
        });
        show("leaving unlocked", V17, code -> {
            code.visitVarInsn(ALOAD, 0);
            emit(code, MONITOREXIT, ICONST_0);
        });
    }
}
