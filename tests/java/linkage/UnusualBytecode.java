import java.util.function.Consumer;
import org.objectweb.asm.*;

/** Legal code that javac never emits: unbalanced monitors, subroutines, irreducible loops and unnarrowed values. */
public class UnusualBytecode implements Opcodes {
    public static final Object FIRST = new Object(), SECOND = new Object();
    static final Assembly CLASSES = new Assembly().version(V1_5);
    static int count;

    static Consumer<MethodVisitor> monitor(int opcode, String lock) {
        return code -> {
            code.visitFieldInsn(GETSTATIC, "UnusualBytecode", lock, "Ljava/lang/Object;");
            code.visitInsn(opcode);
        };
    }

    static void done(MethodVisitor code) {
        code.visitLdcInsn("done");
    }

    static void raise(MethodVisitor code) {
        Assembly.construct(code, "java/lang/ArithmeticException");
        code.visitInsn(ATHROW);
    }

    static void box(MethodVisitor code) {
        code.visitMethodInsn(INVOKESTATIC, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", false);
    }

    /** Runs it a few times, and shows each different outcome with the locks that are left. */
    static void run(String label, int flags, Consumer<MethodVisitor> body) {
        String name = "Unusual" + ++count;
        CLASSES.addClass(name, Assembly.OBJECT).method(ACC_PUBLIC | ACC_STATIC | flags, "run", Assembly.RESULT,
            body.andThen(code -> code.visitInsn(ARETURN)));
        java.util.Set<String> outcomes = new java.util.LinkedHashSet<>();
        for (int i = 0; i < 3; i++) {
            outcomes.add(Assembly.outcome(() -> CLASSES.call(name, "run")).split(":")[0]);
        }
        System.out.println(label + ": " + outcomes + " " + Thread.holdsLock(FIRST) + " " + Thread.holdsLock(SECOND));
    }

    static void monitors() {
        Consumer<MethodVisitor> enter = monitor(MONITORENTER, "FIRST"), exit = monitor(MONITOREXIT, "FIRST");
        run("crossed", 0, enter.andThen(monitor(MONITORENTER, "SECOND")).andThen(exit)
            .andThen(monitor(MONITOREXIT, "SECOND")).andThen(UnusualBytecode::done));
        run("exit alone", 0, exit.andThen(UnusualBytecode::done));
        run("exit twice", 0, enter.andThen(exit).andThen(exit).andThen(UnusualBytecode::done));
        run("return while holding", 0, enter.andThen(enter).andThen(UnusualBytecode::done));
        run("throw while holding", 0, enter.andThen(UnusualBytecode::raise));
        run("synchronized, holding another", ACC_SYNCHRONIZED, enter.andThen(UnusualBytecode::done));
        run("leaves its own", ACC_SYNCHRONIZED, code -> {
            code.visitLdcInsn(Type.getObjectType("Unusual" + count));
            code.visitInsn(MONITOREXIT);
            done(code);
        });
        synchronized (FIRST) {
            run("leaves the caller's", 0, exit.andThen(UnusualBytecode::done));
        }
        run("counted", 0, code -> {
            for (Consumer<MethodVisitor> step : java.util.List.of(enter, exit)) {
                Label loop = new Label();
                code.visitIntInsn(SIPUSH, 300);
                code.visitVarInsn(ISTORE, 0);
                code.visitLabel(loop);
                step.accept(code);
                code.visitIincInsn(0, -1);
                code.visitVarInsn(ILOAD, 0);
                code.visitJumpInsn(IFGT, loop);
            }
            done(code);
        });
    }

    /** Local 1 is a reference for one caller and an int for the other, and the subroutine collects. */
    static void subroutines(MethodVisitor code) {
        Label outer = new Label(), inner = new Label();
        Assembly.construct(code, "java/lang/StringBuilder");
        code.visitVarInsn(ASTORE, 1);
        code.visitJumpInsn(JSR, outer);
        code.visitVarInsn(ALOAD, 1);
        code.visitIntInsn(SIPUSH, 12345);
        code.visitVarInsn(ISTORE, 1);
        code.visitVarInsn(ASTORE, 3);
        code.visitJumpInsn(JSR, outer);
        code.visitVarInsn(ALOAD, 3);
        code.visitVarInsn(ILOAD, 1);
        code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/StringBuilder", "append", "(I)Ljava/lang/StringBuilder;", false);
        code.visitInsn(ARETURN);
        code.visitLabel(outer);
        code.visitVarInsn(ASTORE, 300);
        code.visitJumpInsn(JSR, inner);
        code.visitVarInsn(RET, 300);
        code.visitLabel(inner);
        code.visitMethodInsn(INVOKESTATIC, "java/lang/System", "gc", "()V", false);
        code.visitVarInsn(ASTORE, 2);
        code.visitVarInsn(RET, 2);
    }

    /** Two ways into one loop, with a value on the operand stack throughout. */
    static void irreducible(MethodVisitor code) {
        Label first = new Label(), second = new Label();
        code.visitLdcInsn(200_000);
        code.visitVarInsn(ISTORE, 0);
        code.visitInsn(ICONST_1);
        code.visitVarInsn(ILOAD, 0);
        code.visitJumpInsn(IFNE, second);
        code.visitLabel(first);
        code.visitInsn(ICONST_3);
        code.visitInsn(IMUL);
        code.visitLabel(second);
        code.visitVarInsn(ILOAD, 0);
        code.visitInsn(IADD);
        code.visitIincInsn(0, -1);
        code.visitVarInsn(ILOAD, 0);
        code.visitJumpInsn(IFGT, first);
        box(code);
    }

    static void narrowing() {
        for (String type : new String[] {"Z", "B", "C", "S"}) {
            String name = "Narrow" + type;
            CLASSES.addClass(name, Assembly.OBJECT).field(ACC_PUBLIC | ACC_STATIC, "value", type)
                .method(ACC_PUBLIC | ACC_STATIC, "get", "()" + type, code -> {
                    code.visitLdcInsn(0x1_8182);
                    code.visitInsn(IRETURN);
                });
            run("result " + type, 0, code -> {
                code.visitMethodInsn(INVOKESTATIC, name, "get", "()" + type, false);
                box(code);
            });
            run("field " + type, 0, code -> {
                code.visitLdcInsn(0x1_8183);
                code.visitFieldInsn(PUTSTATIC, name, "value", type);
                code.visitFieldInsn(GETSTATIC, name, "value", type);
                box(code);
            });
        }
        run("boolean element", 0, code -> {
            code.visitInsn(ICONST_1);
            code.visitIntInsn(NEWARRAY, T_BOOLEAN);
            code.visitInsn(ICONST_0);
            code.visitInsn(DUP2);
            code.visitInsn(ICONST_3);
            code.visitInsn(BASTORE);
            code.visitInsn(BALOAD);
            box(code);
        });
    }

    static void handlers() {
        run("handler falls into itself", 0, code -> {
            Label start = new Label(), end = new Label();
            code.visitTryCatchBlock(start, end, start, null);
            code.visitInsn(ICONST_3);
            code.visitVarInsn(ISTORE, 0);
            code.visitInsn(ACONST_NULL);
            code.visitLabel(start);
            code.visitInsn(POP);
            code.visitIincInsn(0, -1);
            code.visitVarInsn(ILOAD, 0);
            code.visitJumpInsn(IFEQ, end);
            raise(code);
            code.visitLabel(end);
            done(code);
        });
    }

    public static void main(String[] arguments) {
        monitors();
        run("subroutines", 0, UnusualBytecode::subroutines);
        run("irreducible", 0, UnusualBytecode::irreducible);
        narrowing();
        handlers();
    }
}
