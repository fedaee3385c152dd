import java.lang.ref.WeakReference;
import java.util.stream.IntStream;

/** Interned strings are unique across encodings and threads, and the table doesn't keep them alive. */
public class Interning {
    public static void main(String[] args) {
        for (String literal : new String[] {"", "plain", "caf\u00e9", "\0", "\u20ac", "\ud83d", "a\u0100"}) {
            System.out.println(new String(literal.toCharArray()).intern() == literal);
        }
        System.out.println("the same bytes in two encodings: " + ("\u0161".intern() == "a\u0001".intern()));

        WeakReference<String> dropped = new WeakReference<>(("unused " + args.length).intern());
        String[] kept = IntStream.range(0, 20_000).parallel().mapToObj(i -> ("name " + i % 5000).intern()).toArray(String[]::new);
        System.gc();
        System.out.println("dropped: " + dropped.get());
        for (int i = 0; i < 10_000; i++) {
            Integer.toString(i, 36).intern();
        }
        System.out.println(IntStream.range(0, kept.length).allMatch(i -> kept[i] == ("name " + i % 5000).intern()));
    }
}
