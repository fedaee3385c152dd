import java.util.Comparator;
import java.util.function.Supplier;

/** Has one call site of each kind that the VM links itself. */
public class App {
    record Pair(int left, String right) {}

    public static void main(String[] arguments) {
        Pair pair = new Pair(1, "two");
        Supplier<Boolean> same = () -> pair.equals(pair) && Comparator.comparing(Pair::left).compare(pair, pair) == 0;
        System.out.println(pair + " " + new Pair(1, null).hashCode() + " " + same.get());
    }
}
