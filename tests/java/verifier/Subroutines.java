import org.objectweb.asm.*;

/** A collection inside a subroutine sees a local that holds an object for one caller and a number for another. */
public class Subroutines implements Opcodes {
    static void callWithObject(MethodVisitor code, Label subroutine) {
        Assembly.construct(code, "java/util/ArrayList");
        code.visitVarInsn(ASTORE, 0);
        code.visitJumpInsn(JSR, subroutine);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKEVIRTUAL, Assembly.OBJECT, "toString", "()Ljava/lang/String;", false);
        code.visitVarInsn(ASTORE, 1);
    }

    static void callWithNumber(MethodVisitor code, Label subroutine) {
        code.visitLdcInsn(0x12345678);
        code.visitVarInsn(ISTORE, 0);
        code.visitJumpInsn(JSR, subroutine);
        code.visitVarInsn(ALOAD, 1);
        code.visitVarInsn(ILOAD, 0);
        code.visitMethodInsn(INVOKESTATIC, "java/lang/Integer", "toHexString", "(I)Ljava/lang/String;", false);
        code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "concat", "(Ljava/lang/String;)Ljava/lang/String;", false);
    }

    public static void main(String[] args) {
        new Assembly().version(V1_4).show("nested", code -> {
            Label outer = new Label(), inner = new Label(), end = new Label();
            callWithObject(code, outer);
            callWithNumber(code, outer);
            code.visitJumpInsn(GOTO, end);
            code.visitLabel(outer);
            code.visitVarInsn(ASTORE, 2);
            code.visitJumpInsn(JSR, inner);
            code.visitVarInsn(RET, 2);
            code.visitLabel(inner);
            code.visitMethodInsn(INVOKESTATIC, "java/lang/System", "gc", "()V", false);
            code.visitVarInsn(ASTORE, 3);
            code.visitMethodInsn(INVOKESTATIC, "java/lang/System", "gc", "()V", false);
            code.visitVarInsn(RET, 3);
            code.visitLabel(end);
        });
    }
}
