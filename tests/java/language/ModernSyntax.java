import java.io.Serializable;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** The language features that javac turns into bootstrap calls and attributes. */
public class ModernSyntax {
    sealed interface Shape permits Circle, Box {}
    record Circle(double radius) implements Shape {}
    record Box(long width, char unit, List<String> tags) implements Shape {}

    enum Size {
        SMALL { @Override int weight() { return 1; } },
        LARGE;

        int weight() { return 9; }
    }

    static String classify(String word) {
        return switch (word) {
            case "Aa" -> "first";
            case "BB" -> "same hash";
            default -> "other";
        };
    }

    public static void main(String[] args) {
        for (Shape shape : List.of(new Circle(-0.0), new Box(1L << 40, '€', List.of("a")))) {
            System.out.println(shape + " " + shape.hashCode() + " " + shape.equals(new Circle(0.0))
                    + (shape instanceof Box box && box.width() > 0 ? " wide" : ""));
        }
        for (Size size : Size.values()) {
            System.out.println(switch (size) { case SMALL -> "s"; case LARGE -> "l"; } + size.weight());
        }
        System.out.println(classify("Aa") + classify("BB") + classify("C#"));
        String text = "\0é\ud83d\ude00\ud800";
        System.out.println(text.chars().boxed().toList() + " " + (text == new String(text).intern()));
        long captured = args.length + 5L;
        BiFunction<Integer, Character, String> join = (a, b) -> "" + a + b + captured + 1.5f + null + true;
        IntFunction<int[][]> rows = int[][]::new;
        Supplier<String> marked = (Supplier<String> & Serializable) "text"::toUpperCase;
        System.out.println(join.apply(1, 'x') + " " + rows.apply(3).length + " " + marked.get());
    }
}
