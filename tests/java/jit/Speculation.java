// tamp-flags: -Xbatch -XX:CompileThreshold=200
import java.lang.invoke.*;

/** Each guess of the compiler is made, and then proved wrong. */
public class Speculation {
    interface Shape {
        int sides();
    }

    record Triangle() implements Shape {
        public int sides() { return 3; }
    }

    record Square() implements Shape {
        public int sides() { return 4; }
    }

    record Star() implements Shape {
        public int sides() { return 10; }
    }

    static class Base {
        int value() { return 1; }
    }

    static class Late extends Base {
        int value() { return 2; }
    }

    static class Slow {
        static int total;

        static {
            for (int i = 0; i < 50_000; i++) {
                total += Speculation.readSlow() & 3 | 1;
            }
        }
    }

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 7));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();
    static Base current = new Base();

    static int readSlow() { return Slow.total; }
    static long branch(long a, double b) { return a > 1000 ? a * 3 : b < 0 ? (long) b : a + 1; }
    static int sides(Shape shape) { return shape.sides(); }
    static int length(Object text) { return ((CharSequence) text).length(); }
    static int element(int[] array, int index) { return array[index] / index; }
    static Object store(Object[] array, Object value) { return array[0] = value; }
    static int viaSite() throws Throwable { return (int) INVOKER.invokeExact(); }

    static int choose(int key) {
        switch (key) {
            case 0: return 5;
            case 1: case 2: return 6;
            case 1000: return 7;
            default: return 8;
        }
    }

    static void replace(boolean now) throws Exception {
        if (now) {
            current = (Base) Class.forName("Speculation$Late").getDeclaredConstructor().newInstance();
        }
    }

    static int acrossLoading(java.util.concurrent.Callable<?> between) throws Exception {
        int before = current.value();
        between.call();
        return before * 10 + current.value();
    }

    public static void main(String[] args) throws Throwable {
        Warm.up("branch", i -> branch(i, 1));
        Show.value("other ways", () -> branch(5000, 1) + " " + branch(1, -2.5) + " " + branch(1, Double.NaN));
        Warm.up("switch", i -> choose(i % 2));
        Show.value("other cases", () -> choose(2) + " " + choose(1000) + " " + choose(-1));

        Shape[] shapes = {new Triangle(), new Square(), new Star(), null};
        for (int kinds = 1; kinds <= shapes.length; kinds++) {
            int count = kinds;
            Warm.up(count + " receivers", i -> sides(shapes[i % count]));
        }
        Object[] texts = {"ab", new StringBuilder("abc"), null, 1};
        for (int kinds = 1; kinds <= texts.length; kinds++) {
            int count = kinds;
            Warm.up(count + " casts", i -> length(texts[i % count]));
        }

        int[] numbers = {1, 20, 30};
        Warm.up("in range", i -> element(numbers, 1 + i % 2));
        Show.value("past the end", () -> element(numbers, 3));
        Warm.up("often outside", i -> element(i % 7 == 0 ? null : numbers, i % 5 - 1));
        Warm.up("store", i -> store(new Object[1], i));
        Warm.up("narrower array", i -> store(new Integer[1], i));
        Warm.up("wrong element", i -> store(new Integer[1], i % 3 == 0 ? "text" : i));

        Warm.up("one class", i -> acrossLoading(i % 3 == 0 ? () -> 1 : i % 3 == 1 ? () -> 2 : () -> 3));
        Show.value("loaded under the frame", () -> acrossLoading(() -> {
            replace(true);
            return null;
        }));

        Warm.up("call site", i -> viaSite());
        SITE.setTarget(MethodHandles.constant(int.class, 8));
        Show.value("retargeted", Speculation::viaSite);
        Show.value("while initialising", Speculation::readSlow);
    }
}
