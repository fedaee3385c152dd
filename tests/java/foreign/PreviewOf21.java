// since: 21
// until: 21
// flags: --enable-preview --enable-native-access=ALL-UNNAMED
// javac-flags: --enable-preview --source 21
import java.util.concurrent.StructuredTaskScope;

/** What JDK 21 has in preview: foreign calls, string templates, scoped values and structured concurrency. */
public class PreviewOf21 {
    static final ScopedValue<String> USER = ScopedValue.newInstance();

    public static void main(String[] args) throws Throwable {
        CallShapes.run();
        System.out.println(ScopedValue.where(USER, "outer").call(() -> {
            try (var scope = new StructuredTaskScope.ShutdownOnFailure()) {
                var inherited = scope.fork(USER::get);
                scope.join().throwIfFailed();
                return STR."\{inherited.get()} and \{1 + 1}";
            }
        }));
    }
}
