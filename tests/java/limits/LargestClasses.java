// modes: int mixed comp
import org.objectweb.asm.*;

/** Classes at the limits of the file format (JVMS 4.11) load and run. */
public class LargestClasses implements Opcodes {
    static final int PUBLIC_STATIC = ACC_PUBLIC | ACC_STATIC;

    static void box(MethodVisitor code) {
        code.visitMethodInsn(INVOKESTATIC, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", false);
    }

    static void collect(MethodVisitor code) {
        code.visitMethodInsn(INVOKESTATIC, "java/lang/System", "gc", "()V", false);
    }

    static void longestLoop(MethodVisitor code) {
        Label top = new Label(), end = new Label();
        code.visitInsn(ICONST_0);
        code.visitVarInsn(ISTORE, 0);
        code.visitLabel(top);
        for (int i = 0; i < 7270; i++) {
            Label skip = new Label();
            code.visitVarInsn(ILOAD, 0);
            code.visitInsn(ICONST_M1);
            code.visitInsn(IXOR);
            code.visitJumpInsn(IFEQ, skip);
            code.visitIincInsn(0, 1);
            code.visitLabel(skip);
        }
        code.visitVarInsn(ILOAD, 0);
        code.visitLdcInsn(10_000_000);
        code.visitJumpInsn(IF_ICMPGT, end);
        code.visitJumpInsn(GOTO, top);
        code.visitLabel(end);
        code.visitVarInsn(ILOAD, 0);
        box(code);
    }

    static void mostLocals(MethodVisitor code) {
        Assembly.construct(code, "java/util/ArrayList");
        code.visitVarInsn(ASTORE, 65534);
        collect(code);
        code.visitVarInsn(ALOAD, 65534);
    }

    static void deepestStack(MethodVisitor code) {
        Assembly.construct(code, "java/util/ArrayList");
        code.visitInsn(DUP);
        for (int i = 0; i < 32000; i++) {
            code.visitInsn(DUP2);
        }
        collect(code);
        for (int i = 0; i < 32000; i++) {
            code.visitInsn(POP2);
        }
    }

    static void mostHandlers(MethodVisitor code) {
        Label start = new Label(), handler = new Label();
        for (int i = 0; i < 65535; i++) {
            code.visitTryCatchBlock(start, handler, handler, i < 65534 ? "java/lang/Error" : null);
        }
        code.visitLabel(start);
        code.visitInsn(ACONST_NULL);
        code.visitInsn(ATHROW);
        code.visitLabel(handler);
    }

    static void mostMembers(Assembly assembly) {
        Assembly.Draft wide = assembly.addClass("Wide", Assembly.OBJECT);
        String[] types = {"I", "J", "Ljava/lang/Object;", "B"};
        for (int i = 0; i < 65000; i++) {
            wide.field(i % 7 == 0 ? ACC_STATIC : 0, "m" + i / 4, types[i % 4]);
        }
        for (int i = 0; i < 60000; i++) {
            wide.method(ACC_PUBLIC | ACC_NATIVE, "m" + i, "()V", null);
        }
        wide.naming(ACC_PUBLIC, "last");
        assembly.addClass("Wider", "Wide").naming(ACC_PUBLIC, "last");
        assembly.show("most members", code -> {
            Assembly.construct(code, "Wider");
            collect(code);
            code.visitMethodInsn(INVOKEVIRTUAL, "Wide", "last", Assembly.RESULT, false);
        });
    }

    static void mostParameters(Assembly assembly) {
        String type = "(" + "I".repeat(255) + ")I";
        assembly.addClass("Callee", Assembly.OBJECT).method(PUBLIC_STATIC, "last", type, code -> {
            code.visitVarInsn(ILOAD, 254);
            code.visitInsn(IRETURN);
        });
        assembly.show("most parameters", code -> {
            for (int i = 0; i < 255; i++) {
                code.visitIntInsn(SIPUSH, i);
            }
            code.visitMethodInsn(INVOKESTATIC, "Callee", "last", type, false);
            box(code);
        });
    }

    public static void main(String[] args) {
        Assembly assembly = new Assembly().version(V1_5);
        assembly.show("longest loop", LargestClasses::longestLoop);
        assembly.show("most handlers", LargestClasses::mostHandlers);
        assembly.version(V17);
        assembly.show("most locals", LargestClasses::mostLocals);
        assembly.show("deepest stack", LargestClasses::deepestStack);
        mostMembers(assembly);
        mostParameters(assembly);
        assembly.show("most dimensions", code -> {
            for (int i = 0; i < 255; i++) {
                code.visitInsn(ICONST_1);
            }
            code.visitMultiANewArrayInsn("[".repeat(255) + "J", 255);
            code.visitInsn(ARRAYLENGTH);
            box(code);
        });
    }
}
