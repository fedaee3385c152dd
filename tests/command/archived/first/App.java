import java.lang.reflect.Member;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.function.Supplier;
import parts.Word;

/** Answers each argument with one line. Its loops are hot enough for their code to be archived. */
public class App {
    static final String SECRET = System.getenv().getOrDefault("SECRET", "0");
    static final long SECRET_NUMBER = Long.parseLong(SECRET);
    static final int SETTING = Integer.getInteger("setting", 1);

    static class Derived extends parts.Base {
        int own = 5;

        int sum() {
            return own + inherited + weight();
        }
    }

    static <T> T often(Supplier<T> code) {
        for (int i = 0; i < 30_000; i++) {
            code.get();
        }
        return code.get();
    }

    static boolean asserts() {
        boolean enabled = false;
        assert enabled = true;
        return enabled;
    }

    @SuppressWarnings("unchecked")
    static String wordFrom(String url) throws Exception {
        ClassLoader loader = new URLClassLoader(new URL[] {new URL(url)}, null);
        return often((Supplier<String>) loader.loadClass("parts.Word").getConstructor().newInstance());
    }

    static Object names(Member[] members) {
        return Arrays.stream(members).map(Member::getName).toList();
    }

    static Object answer(String question) throws Exception {
        return switch (question) {
            case "once" -> new Word().get();
            case "word" -> often(new Word());
            case "sum" -> often(() -> new Derived().sum());
            case "setting" -> often(() -> SETTING * 2);
            case "secret" -> often(() -> SECRET.length() + (SECRET_NUMBER ^ System.nanoTime() >>> 63));
            case "asserts" -> often(App::asserts);
            case "folder" -> new java.io.File("").getAbsoluteFile().getName();
            case "signers" -> Word.class.getSigners() == null ? 0 : Word.class.getSigners().length;
            case "members" -> names(App.class.getDeclaredMethods()) + " " + names(String.class.getDeclaredMethods());
            case "exit" -> {
                System.exit(4);
                yield null;
            }
            case "wait" -> System.in.read();
            default -> wordFrom(question);
        };
    }

    public static void main(String[] questions) throws Exception {
        for (String question : questions) {
            try {
                System.out.println(answer(question));
            } catch (SecurityException e) {
                System.out.println("refused");
            }
        }
    }
}
