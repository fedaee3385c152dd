import java.util.*;
import java.util.function.Consumer;
import org.objectweb.asm.*;

/** Each rule of verification, broken in turn, with and without stack maps; and which classes verifying loads. */
public class TypeErrors implements Opcodes {
    static final String OBJECT = "java/lang/Object", PARENT = "parent/Parent", SELF = "child/Self";

    static void show(String label, String name, String type, Consumer<MethodVisitor> body) {
        for (int version : new int[] {V17, V1_6, V1_5}) {
            List<String> loaded = new ArrayList<>();
            Assembly assembly = new Assembly() {
                @Override
                public Class<?> define(byte[] bytes) {
                    Class<?> defined = super.define(bytes);
                    loaded.add(defined.getName());
                    return defined;
                }
            }.version(version);
            assembly.addInterface("Face");
            assembly.addClass("Other", OBJECT);
            assembly.addClass("Sibling", PARENT);
            assembly.addClass("Child", SELF);
            assembly.addClass(PARENT, OBJECT).field(ACC_PROTECTED, "guarded", "I").naming(ACC_PROTECTED, "guarded")
                .method(ACC_PROTECTED | ACC_NATIVE, "unused", "()V", null);
            assembly.addClass(SELF, PARENT).field(0, "own", "I").method(0, name, type, body);
            String outcome = Assembly.outcome(() -> assembly.loadClass("child.Self").getConstructors().length);
            System.out.println(label + " " + version + ": " + outcome.split("\n  (Bytecode|Stackmap Table):")[0] + " " + loaded);
        }
    }

    static void show(String label, String type, Consumer<MethodVisitor> body) {
        show(label, "run", type, body);
    }

    /** Instructions without operands. The first parameter is pushed first, if it is a reference. */
    static void show(String label, String type, int... opcodes) {
        show(label, type, code -> {
            if ("L[".indexOf(type.charAt(1)) >= 0) {
                code.visitVarInsn(ALOAD, 1);
            }
            Arrays.stream(opcodes).forEach(code::visitInsn);
        });
    }

    static void operands() {
        show("wrong operand", "()V", FCONST_0, INEG, RETURN);
        show("half a long", "()V", LCONST_0, POP, RETURN);
        show("split long", "()V", LCONST_0, ICONST_0, DUP_X1, RETURN);
        show("wrong array", "([J)V", ICONST_0, IALOAD, RETURN);
        show("not bytes", "([I)V", ICONST_0, BALOAD, RETURN);
        show("not references", "([I)V", ICONST_0, AALOAD, RETURN);
        show("not an array", "(LOther;)V", ARRAYLENGTH, RETURN);
        show("wrong result", "()I", FCONST_0, FRETURN);
        show("no result", "()I", RETURN);
        show("unwanted result", "()V", ICONST_0, IRETURN);
        show("no end", "()V", NOP);
        show("dead code", "()V", RETURN, RETURN);
        show("not throwable", "(LOther;)V", ATHROW);
    }

    static void assignments() {
        show("to a superclass", "(LSibling;)Lparent/Parent;", ARETURN);
        show("to a stranger", "(LSibling;)LOther;", ARETURN);
        show("to an interface", "(LMissing;)LFace;", ARETURN);
        show("to a missing class", "(LOther;)LMissing;", ARETURN);
        show("missing to itself", "(LMissing;)LMissing;", ARETURN);
        show("array to an interface", "([I)LFace;", ARETURN);
        show("array to Cloneable", "([[I)[Ljava/lang/Cloneable;", ARETURN);
        show("arrays of classes", "([LSibling;)[LOther;", ARETURN);
    }

    static void protectedMembers() {
        for (String receiver : List.of("LChild;", "LSibling;", "Lparent/Parent;")) {
            show("field of " + receiver, "(" + receiver + ")I", code -> {
                code.visitVarInsn(ALOAD, 1);
                code.visitFieldInsn(GETFIELD, PARENT, "guarded", "I");
                code.visitInsn(IRETURN);
            });
        }
        for (String receiver : List.of("LChild;", "LFace;", "[I", "Ljava/lang/Object;")) {
            show("clone of " + receiver, "(" + receiver + ")V", code -> {
                code.visitVarInsn(ALOAD, 1);
                code.visitMethodInsn(INVOKEVIRTUAL, OBJECT, "clone", Assembly.RESULT, false);
                code.visitInsn(RETURN);
            });
        }
    }

    static void constructors() {
        show("no super call", "<init>", "(I)V", code -> code.visitInsn(RETURN));
        for (String owner : List.of(OBJECT, SELF)) {
            show("super call to " + owner, "<init>", "(I)V", code -> {
                code.visitVarInsn(ALOAD, 0);
                code.visitMethodInsn(INVOKESPECIAL, owner, "<init>", "()V", false);
                code.visitInsn(RETURN);
            });
        }
        for (String field : List.of("own", "guarded")) {
            show("early store to " + field, "<init>", "(I)V", code -> {
                code.visitVarInsn(ALOAD, 0);
                code.visitInsn(ICONST_0);
                code.visitFieldInsn(PUTFIELD, SELF, field, "I");
                code.visitInsn(ACONST_NULL);
                code.visitInsn(ATHROW);
            });
        }
        show("wrong constructor", "()V", code -> {
            code.visitTypeInsn(NEW, "Other");
            code.visitMethodInsn(INVOKESPECIAL, OBJECT, "<init>", "()V", false);
            code.visitInsn(RETURN);
        });
        show("unconstructed", "()Ljava/lang/Object;", code -> {
            code.visitTypeInsn(NEW, "Other");
            code.visitInsn(ARETURN);
        });
        show("constructed twice", "()V", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, PARENT, "<init>", "()V", false);
            code.visitInsn(RETURN);
        });
    }

    static void control() {
        for (Object[] locals : new Object[][] {null, {SELF, INTEGER}, {SELF, FLOAT}, {"Other"}}) {
            show("jump to " + Arrays.toString(locals), "(I)V", code -> {
                Label target = new Label();
                code.visitJumpInsn(GOTO, target);
                code.visitLabel(target);
                if (locals != null) {
                    code.visitFrame(F_NEW, locals.length, locals, 0, null);
                }
                code.visitInsn(RETURN);
            });
        }
        show("subroutine", "()V", code -> {
            Label subroutine = new Label();
            code.visitJumpInsn(JSR, subroutine);
            code.visitInsn(RETURN);
            code.visitLabel(subroutine);
            code.visitVarInsn(ASTORE, 1);
            code.visitVarInsn(RET, 1);
        });
        show("overwritten half", "(J)V", code -> {
            code.visitInsn(ICONST_0);
            code.visitVarInsn(ISTORE, 2);
            code.visitVarInsn(LLOAD, 1);
            code.visitInsn(RETURN);
        });
    }

    public static void main(String[] args) {
        operands();
        assignments();
        protectedMembers();
        constructors();
        control();
    }
}
