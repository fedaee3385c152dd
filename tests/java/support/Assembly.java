import java.lang.reflect.InvocationTargetException;
import java.util.*;
import java.util.function.Consumer;
import org.objectweb.asm.*;

/** A class loader for bytecode that javac never emits. Names are in internal form. */
public class Assembly extends ClassLoader implements Opcodes {
    public static final String OBJECT = "java/lang/Object", RESULT = "()Ljava/lang/Object;";

    private final Map<String, Draft> drafts = new HashMap<>();
    private int version = V17, probes;

    public Assembly() {
        this("test", Assembly.class.getClassLoader());
    }

    public Assembly(String name, ClassLoader parent) {
        super(name, parent);
    }

    /** A class being written. It is finished when it is first loaded. */
    public final class Draft {
        public final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        private final String name;

        private Draft(int flags, String name, String parent, String... interfaces) {
            this.name = name;
            writer.visit(version, flags, name, null, parent, interfaces);
        }

        /** With null as the code, it has none. */
        public Draft method(int flags, String method, String descriptor, Consumer<MethodVisitor> code) {
            MethodVisitor visitor = writer.visitMethod(flags, method, descriptor, null, null);
            if (code != null) {
                code.accept(visitor);
                visitor.visitMaxs(0, 0);
            }
            return this;
        }

        /** A method that returns its class's name, unless it is abstract. */
        public Draft naming(int flags, String method) {
            return method(flags, method, RESULT, (flags & ACC_ABSTRACT) != 0 ? null : code -> {
                code.visitLdcInsn(name);
                code.visitInsn(ARETURN);
            });
        }

        /** A static method that returns what the code leaves on the stack. */
        public Draft function(String method, Consumer<MethodVisitor> code) {
            return method(ACC_PUBLIC | ACC_STATIC, method, RESULT, code.andThen(end -> end.visitInsn(ARETURN)));
        }

        public Draft field(int flags, String field, String descriptor) {
            writer.visitField(flags, field, descriptor, null, null);
            return this;
        }
    }

    /** For the classes added from now on. */
    public Assembly version(int major) {
        version = major;
        return this;
    }

    public Draft add(int flags, String name, String parent, String... interfaces) {
        Draft draft = new Draft(flags, name, parent, interfaces);
        drafts.put(name.replace('/', '.'), draft);
        if ((flags & ACC_INTERFACE) != 0) {
            return draft;
        }
        return draft.method(ACC_PUBLIC, "<init>", "()V", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
            code.visitInsn(RETURN);
        });
    }

    public Draft addClass(String name, String parent, String... interfaces) {
        return add(ACC_PUBLIC | ACC_SUPER, name, parent, interfaces);
    }

    public Draft addInterface(String name, String... interfaces) {
        return add(ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, name, OBJECT, interfaces);
    }

    public static void construct(MethodVisitor code, String name) {
        code.visitTypeInsn(NEW, name);
        code.visitInsn(DUP);
        code.visitMethodInsn(INVOKESPECIAL, name, "<init>", "()V", false);
    }

    /** Its own classes come before its parent's. */
    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null || !drafts.containsKey(name)) {
            return loaded != null ? loaded : super.loadClass(name, resolve);
        }
        return define(drafts.get(name).writer.toByteArray());
    }

    public Class<?> define(byte[] bytes) {
        return defineClass(null, bytes, 0, bytes.length);
    }

    public Object call(String name, String function) throws Throwable {
        try {
            return loadClass(name.replace('/', '.')).getMethod(function).invoke(null);
        } catch (InvocationTargetException wrapped) {
            throw wrapped.getCause();
        }
    }

    /** Shows a function's outcome twice if the second call differs from the first in more than its causes. */
    public void show(String label, String name, String function) {
        String first = outcome(() -> call(name, function)), second = outcome(() -> call(name, function)).split("\n")[0];
        System.out.println(label + ": " + first + (second.equals(first.split("\n")[0]) ? "" : "\n  then: " + second));
    }

    /** The same for code in a new class of the package `probe`. */
    public void show(String label, Consumer<MethodVisitor> code) {
        String name = "probe/Probe" + ++probes;
        addClass(name, OBJECT).function("run", code);
        show(label, name, "run");
    }

    /** The result or the exceptions, without the identity hashes that messages hold. */
    public static String outcome(Show.Value code) {
        StringBuilder text = new StringBuilder();
        try {
            text.append(code.get());
        } catch (Throwable thrown) {
            for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
                text.append(cause == thrown ? "throws " : "\n    from ").append(cause);
            }
        }
        return text.toString().replaceAll("@(0x)?[0-9a-f]+\\b", "@");
    }
}
