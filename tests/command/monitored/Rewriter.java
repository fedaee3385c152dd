import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;

/**
 * Prints two texts that hot code returns, one from its own class and one from the JDK's. As an agent it rewrites the
 * first while that loads, if its option is "loading", and otherwise both after they have run.
 */
public class Rewriter implements ClassFileTransformer {
    static Instrumentation instrumentation;

    static class Word {
        static String get() {
            return "before";
        }
    }

    public static void premain(String when, Instrumentation given) {
        instrumentation = when.equals("loading") ? null : given;
        if (instrumentation == null) given.addTransformer(new Rewriter());
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (!name.equals("Rewriter$Word") && !name.equals("java/util/Optional")) return null;
        if (old == null && loader == null) return null;
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        text = text.replace("before", "after!").replace("Optional.empty", "Optional.EMPTY");
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }

    static String texts() {
        return Word.get() + " " + java.util.Optional.empty();
    }

    static void report() {
        String last = null;
        for (int i = 0; i < 20_000; i++) last = texts();
        System.out.println(last);
    }

    public static void main(String[] arguments) throws Exception {
        report();
        if (instrumentation != null) {
            instrumentation.addTransformer(new Rewriter(), true);
            instrumentation.retransformClasses(Word.class, java.util.Optional.class);
            report();
        }
    }
}
