// since: 25
// until: 25
// flags: --enable-preview --enable-native-access=ALL-UNNAMED
// javac-flags: --enable-preview --source 25
import java.util.concurrent.StructuredTaskScope;
import java.util.function.Supplier;

/** Hot foreign calls, and what JDK 25 has in preview: primitive patterns, stable values and structured concurrency. */
public class PreviewOf25 {
    static final ScopedValue<String> USER = ScopedValue.newInstance();
    static int made;
    static final Supplier<Integer> LAZY = StableValue.supplier(() -> ++made);

    static String fit(long value) {
        return switch (value) {
            case byte b -> "byte " + b;
            case int i -> "int " + i;
            case long l -> "long " + l;
        };
    }

    public static void main(String[] args) throws Throwable {
        CallShapes.run();
        System.out.println(fit(-1) + ", " + fit(300) + ", " + fit(1L << 40));
        int sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += LAZY.get();
        }
        System.out.println(sum + " " + made);
        System.out.println(ScopedValue.where(USER, "outer").call(() -> {
            try (var scope = StructuredTaskScope.open()) {
                var inherited = scope.fork(USER::get);
                scope.join();
                return inherited.get();
            }
        }));
    }
}
