import org.objectweb.asm.ClassWriter;

/** References that no longer fit what they name, and hierarchies that cannot be loaded (JVMS 5.3.5, 5.4.3). */
public class LinkageErrors extends ClassMaker {
    static final String TEXT = "Ljava/lang/String;";

    void references() {
        ClassWriter target = publicClass("Target", OBJECT);
        target.visitField(ACC_PUBLIC, "instance", TEXT, null, null);
        target.visitField(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "constant", TEXT, null, "from ConstantValue");
        saying(target, ACC_PUBLIC, "virtual", "virtual");
        saying(target, ACC_PUBLIC | ACC_STATIC, "shared", "shared");
        saying(target, ACC_PUBLIC | ACC_STATIC | ACC_NATIVE, "unbound", null);
        saying(publicInterface("Face"), ACC_PUBLIC | ACC_STATIC, "shared", "Face");
        define(V17, ACC_PUBLIC | ACC_ABSTRACT, "Abstract", OBJECT);

        probe("constant", code -> code.visitFieldInsn(GETSTATIC, "Target", "constant", TEXT));
        probe("no class", code -> code.visitFieldInsn(GETSTATIC, "Missing", "constant", TEXT));
        probe("no field", code -> code.visitFieldInsn(GETSTATIC, "Target", "constant", "[I"));
        probe("not static", code -> code.visitFieldInsn(GETSTATIC, "Target", "instance", TEXT));
        probe("static, before the null check", code -> {
            code.visitInsn(ACONST_NULL);
            code.visitFieldInsn(GETFIELD, "Target", "constant", TEXT);
        });
        probe("final", code -> {
            code.visitLdcInsn("changed");
            code.visitInsn(DUP);
            code.visitFieldInsn(PUTSTATIC, "Target", "constant", TEXT);
        });
        for (String name : new String[] {"missing", "virtual", "unbound"}) {
            probe("static " + name, code -> code.visitMethodInsn(INVOKESTATIC, "Target", name, GIVES_OBJECT, false));
        }
        probe("virtual shared", code -> {
            construct(code, "Target");
            code.visitMethodInsn(INVOKEVIRTUAL, "Target", "shared", GIVES_OBJECT, false);
        });
        probe("class as interface", code -> code.visitMethodInsn(INVOKESTATIC, "Target", "shared", GIVES_OBJECT, true));
        probe("interface as class", code -> code.visitMethodInsn(INVOKESTATIC, "Face", "shared", GIVES_OBJECT, false));
        probe("new abstract", code -> construct(code, "Abstract"));
        probe("new interface", code -> construct(code, "Face"));
        probe("null needs no class", code -> {
            code.visitInsn(ACONST_NULL);
            code.visitTypeInsn(CHECKCAST, "Missing");
        });
        probe("array of no class", code -> {
            code.visitInsn(ICONST_0);
            code.visitTypeInsn(ANEWARRAY, "[LMissing;");
        });
    }

    void hierarchies() {
        publicClass("Hen", "Egg");
        publicClass("Egg", "Hen");
        publicInterface("Itself", "Itself");
        publicClass("Orphan", "Missing");
        publicClass("ExtendsInterface", "java/lang/Runnable");
        publicClass("ImplementsClass", OBJECT, "java/lang/Thread");
        publicClass("ExtendsFinal", "java/lang/String");
        saying(publicClass("Closed", OBJECT), ACC_PUBLIC | ACC_FINAL, "m", "Closed");
        saying(publicClass("OverridesFinal", "Closed"), ACC_PUBLIC, "m", "OverridesFinal");
        publicClass("java/lang/Intruder", OBJECT);
        define(V17 + 1, ACC_PUBLIC, "FromTheFuture", OBJECT);
        for (String name : ("Hen Egg Itself Orphan ExtendsInterface ImplementsClass ExtendsFinal OverridesFinal "
                + "java.lang.Intruder FromTheFuture").split(" ")) {
            Show.value(name, () -> loadClass(name));
        }
    }

    public static void main(String[] args) {
        new LinkageErrors().references();
        new LinkageErrors().hierarchies();
    }
}
