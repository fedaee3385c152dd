import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** A loader for classes that a test writes with ASM, to reach what javac never emits. */
public class ClassMaker extends ClassLoader implements Opcodes {
    public static final String OBJECT = "java/lang/Object";
    public static final String GIVES_OBJECT = "()Ljava/lang/Object;";

    private final Map<String, ClassWriter> drafts = new HashMap<>();
    private int probes;

    public ClassMaker() {
        super("maker", ClassMaker.class.getClassLoader());
    }

    /** Starts a class, which is defined when it is first asked for. Before version 50 it gets no stack maps. */
    public ClassWriter define(int version, int access, String name, String superclass, String... interfaces) {
        boolean old = (version & 0xffff) < V1_6;
        ClassWriter writer = new ClassWriter(old ? ClassWriter.COMPUTE_MAXS : ClassWriter.COMPUTE_FRAMES);
        writer.visit(version, access, name, null, superclass, interfaces);
        if ((access & ACC_INTERFACE) == 0) {
            method(writer, ACC_PUBLIC, "<init>", "()V", code -> {
                code.visitVarInsn(ALOAD, 0);
                code.visitMethodInsn(INVOKESPECIAL, superclass, "<init>", "()V", false);
                code.visitInsn(RETURN);
            });
        }
        drafts.put(name.replace('/', '.'), writer);
        return writer;
    }

    public ClassWriter publicClass(String name, String superclass, String... interfaces) {
        return define(V17, ACC_PUBLIC | ACC_SUPER, name, superclass, interfaces);
    }

    public ClassWriter publicInterface(String name, String... interfaces) {
        return define(V17, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, name, OBJECT, interfaces);
    }

    public static void method(ClassWriter owner, int access, String name, String type, Consumer<MethodVisitor> body) {
        MethodVisitor code = owner.visitMethod(access, name, type, null, null);
        if ((access & (ACC_ABSTRACT | ACC_NATIVE)) == 0) {
            code.visitCode();
            body.accept(code);
            code.visitMaxs(0, 0);
        }
        code.visitEnd();
    }

    /** Adds a method with no parameters that returns the text. */
    public static void saying(ClassWriter owner, int access, String name, String text) {
        method(owner, access, name, GIVES_OBJECT, code -> {
            code.visitLdcInsn(text);
            code.visitInsn(ARETURN);
        });
    }

    public static void construct(MethodVisitor code, String name) {
        code.visitTypeInsn(NEW, name);
        code.visitInsn(DUP);
        code.visitMethodInsn(INVOKESPECIAL, name, "<init>", "()V", false);
    }

    /** Adds a static method `run` that returns the object that the body leaves on the stack. */
    public static void runMethod(ClassWriter owner, Consumer<MethodVisitor> body) {
        method(owner, ACC_PUBLIC | ACC_STATIC, "run", GIVES_OBJECT, body.andThen(code -> code.visitInsn(ARETURN)));
    }

    public Object run(String name) throws Throwable {
        try {
            return loadClass(name).getMethod("run").invoke(null);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    /** Runs the body in a new class of the unnamed package, twice, since a failed resolution must fail again. */
    public void probe(String label, Consumer<MethodVisitor> body) {
        String name = "Probe" + probes++;
        runMethod(publicClass(name, OBJECT), body);
        Show.kind(label, () -> run(name));
        Show.kind("  again", () -> run(name));
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (!drafts.containsKey(name)) {
            throw new ClassNotFoundException(name);
        }
        byte[] bytes = drafts.get(name).toByteArray();
        return defineClass(name, bytes, 0, bytes.length);
    }
}
