import java.lang.ref.Reference;
import java.util.function.Consumer;
import org.objectweb.asm.*;

/** Two loaders that each have a class `Token` cannot pass one to each other (JVMS 5.3.4). */
public class LoaderConstraints implements Opcodes {
    static final String TAKES = "([[LToken;)Ljava/lang/Object;";

    static void body(MethodVisitor code) {
        code.visitLdcInsn("passed");
        code.visitInsn(ARETURN);
    }

    static Assembly newParent() {
        Assembly parent = new Assembly("parent", LoaderConstraints.class.getClassLoader());
        parent.addClass("Token", Assembly.OBJECT);
        parent.addInterface("Face").method(ACC_PUBLIC | ACC_ABSTRACT, "take", TAKES, null);
        parent.addClass("Service", Assembly.OBJECT).field(ACC_PUBLIC | ACC_STATIC, "token", "LToken;")
            .method(ACC_PUBLIC, "take", TAKES, LoaderConstraints::body);
        return parent;
    }

    static void callService(MethodVisitor code) {
        Assembly.construct(code, "Service");
        code.visitInsn(ACONST_NULL);
        code.visitMethodInsn(INVOKEVIRTUAL, "Service", "take", TAKES, false);
    }

    static void load(String label, Assembly classes) {
        System.out.println("  " + label + ": " + Assembly.outcome(() -> classes.loadClass("Token")));
    }

    /** The second Token is refused when it comes after the link, and the link when it comes after both. */
    static void inEachOrder(String label, Consumer<MethodVisitor> link) {
        for (int loadedFirst = 0; loadedFirst <= 2; loadedFirst++) {
            Assembly parent = newParent(), child = new Assembly("child", parent);
            child.addClass("Token", Assembly.OBJECT);
            child.addClass("Heir", "Service").method(ACC_PUBLIC, "take", TAKES, LoaderConstraints::body);
            child.addClass("Doer", Assembly.OBJECT, "Face").method(ACC_PUBLIC, "take", TAKES, LoaderConstraints::body);
            if (loadedFirst >= 1) {
                load("child", child);
            }
            if (loadedFirst == 2) {
                load("parent", parent);
            }
            child.show(label, link.andThen(code -> code.visitLdcInsn("linked")));
            load("child", child);
            load("parent", parent);
            Reference.reachabilityFence(child); // a constraint ends with its loader
        }
    }

    static void throughAThirdLoader() {
        Assembly parent = newParent();
        Assembly first = new Assembly("first", parent), second = new Assembly("second", parent);
        for (Assembly child : new Assembly[] {first, second}) {
            child.addClass("Token", Assembly.OBJECT);
            child.show("sibling", LoaderConstraints::callService);
        }
        load("first", first);
        load("second", second);
        Reference.reachabilityFence(first);
    }

    static void endsWithItsLoader() {
        Assembly parent = newParent(), child = new Assembly("child", parent);
        child.addClass("Token", Assembly.OBJECT);
        child.show("short-lived", LoaderConstraints::callService);
        load("child", child);
        child = null;
        System.gc();
        load("parent", parent);
    }

    public static void main(String[] arguments) {
        inEachOrder("method", LoaderConstraints::callService);
        inEachOrder("field", code -> code.visitFieldInsn(GETSTATIC, "Service", "token", "LToken;"));
        inEachOrder("override", code -> Assembly.construct(code, "Heir"));
        inEachOrder("implementation", code -> Assembly.construct(code, "Doer"));
        throughAThirdLoader();
        endsWithItsLoader();
        Assembly twice = newParent();
        byte[] bytes = new Assembly().addClass("Token", Assembly.OBJECT).writer.toByteArray();
        load("first definition", twice);
        System.out.println(Assembly.outcome(() -> twice.define(bytes)));
    }
}
