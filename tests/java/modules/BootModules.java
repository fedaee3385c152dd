// flags: --add-exports=java.base/sun.security.action=ALL-UNNAMED
import java.util.*;
import org.objectweb.asm.*;

/** The modules and packages of the JDK's own classes, those loaded before java.base was defined too. */
public class BootModules implements Opcodes {
    public static void main(String[] arguments) {
        for (Class<?> cls : List.of(Object.class, int.class, void.class, int[][].class, String[].class, Thread.class,
                 Module.class, java.sql.Date.class, java.util.logging.Level[].class)) {
            System.out.println(cls + " " + cls.getModule() + " " + cls.getPackage());
        }
        System.out.println(BootModules[].class.getModule() == ClassLoader.getSystemClassLoader().getUnnamedModule());
        // This puts a class in a package of the boot loader that was loaded from nowhere.
        java.lang.reflect.Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (proxy, method, values) -> null);
        Set<String> packages = new HashSet<>();
        for (Package known : Package.getPackages()) {
            packages.add(known.getName());
        }
        for (String name : List.of("java.lang", "java.util.logging", "javax.crypto.spec", "no.such", "")) {
            @SuppressWarnings("deprecation")
            Package known = Package.getPackage(name);
            System.out.println(name + " " + packages.contains(name) + " " + (known == null ? null : known.isSealed()));
        }
        Assembly classes = new Assembly();
        for (String name : List.of("jdk/internal/misc/VM", "[[Ljdk/internal/misc/VM;", "sun/misc/Unsafe",
                 "sun/security/action/GetPropertyAction", "java/lang/AbstractStringBuilder")) {
            classes.show(name, code -> code.visitLdcInsn(Type.getObjectType(name)));
        }
        classes.addClass("Heir", "jdk/internal/misc/VM");
        System.out.println(Assembly.outcome(() -> classes.loadClass("Heir")));
        Object text = "text";
        Show.value("cast", () -> (java.sql.Date) text);
        Show.value("cast", () -> (int[]) text);
    }
}
