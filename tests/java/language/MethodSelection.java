import org.objectweb.asm.ClassWriter;

/** Selection among methods that only separate compilation can bring together (JVMS 5.4.5, 5.4.6). */
public class MethodSelection extends ClassMaker {
    void call(int opcode, String receiver, String owner) {
        probe(owner + ".m on " + receiver, code -> {
            construct(code, receiver);
            code.visitMethodInsn(opcode, owner, "m", GIVES_OBJECT, opcode == INVOKEINTERFACE);
        });
    }

    void defaults() {
        saying(publicInterface("Left"), ACC_PUBLIC, "m", "Left");
        saying(publicInterface("Right"), ACC_PUBLIC, "m", "Right");
        saying(publicInterface("Abstract"), ACC_PUBLIC | ACC_ABSTRACT, "m", null);
        saying(publicInterface("AbstractAgain", "Left"), ACC_PUBLIC | ACC_ABSTRACT, "m", null);
        saying(publicInterface("Static"), ACC_PUBLIC | ACC_STATIC, "m", "Static");
        publicClass("Conflict", OBJECT, "Left", "Right");
        publicClass("OneBody", OBJECT, "Abstract", "Right");
        publicClass("NoBody", OBJECT, "Abstract");
        publicClass("Masked", OBJECT, "Left", "AbstractAgain");
        publicClass("NotInherited", OBJECT, "Static");
        saying(publicClass("NotPublic", OBJECT, "Left"), 0, "m", "NotPublic");
        saying(publicClass("Private", OBJECT, "Left"), ACC_PRIVATE, "m", "Private");
        call(INVOKEVIRTUAL, "Conflict", "Conflict");
        call(INVOKEINTERFACE, "OneBody", "Abstract");
        call(INVOKEVIRTUAL, "OneBody", "OneBody");
        call(INVOKEINTERFACE, "NoBody", "Abstract");
        call(INVOKEVIRTUAL, "NoBody", "NoBody");
        call(INVOKEINTERFACE, "Masked", "Left");
        call(INVOKEVIRTUAL, "NotInherited", "NotInherited");
        call(INVOKEINTERFACE, "NotPublic", "Left");
        call(INVOKEINTERFACE, "Private", "Left");
        call(INVOKEINTERFACE, "OneBody", "Left");
    }

    void packagePrivate() {
        ClassWriter top = publicClass("p/Top", OBJECT);
        saying(top, 0, "m", "p/Top");
        method(top, ACC_PUBLIC, "ask", GIVES_OBJECT, code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKEVIRTUAL, "p/Top", "m", GIVES_OBJECT, false);
            code.visitInsn(ARETURN);
        });
        saying(publicClass("q/Outside", "p/Top"), ACC_PUBLIC, "m", "q/Outside");
        saying(publicClass("p/Back", "q/Outside"), ACC_PUBLIC, "m", "p/Back");
        saying(publicClass("q/Last", "p/Back"), ACC_PUBLIC, "m", "q/Last");
        saying(publicClass("p/Hiding", "p/Top"), ACC_PRIVATE, "m", "p/Hiding");
        saying(publicClass("p/Static", "p/Top"), ACC_STATIC, "m", "p/Static");
        for (String receiver : new String[] {"q/Outside", "p/Back", "q/Last", "p/Hiding", "p/Static"}) {
            probe("p/Top.m on " + receiver, code -> {
                construct(code, receiver);
                code.visitMethodInsn(INVOKEVIRTUAL, "p/Top", "ask", GIVES_OBJECT, false);
            });
        }
        call(INVOKEVIRTUAL, "p/Back", "q/Outside");
    }

    void superCallStartsAtTheDirectSuperclass() {
        saying(publicClass("Grandparent", OBJECT), ACC_PUBLIC, "m", "Grandparent");
        saying(publicClass("Parent", "Grandparent"), ACC_PUBLIC, "m", "Parent");
        runMethod(publicClass("Child", "Parent"), code -> {
            construct(code, "Child");
            code.visitMethodInsn(INVOKESPECIAL, "Grandparent", "m", GIVES_OBJECT, false);
        });
        Show.kind("invokespecial", () -> run("Child"));
    }

    public static void main(String[] args) {
        new MethodSelection().defaults();
        new MethodSelection().packagePrivate();
        new MethodSelection().superCallStartsAtTheDirectSuperclass();
    }
}
