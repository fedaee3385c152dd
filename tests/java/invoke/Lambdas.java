import java.io.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** The invokedynamic sites that javac emits: lambdas, method references, concatenation and records. */
public class Lambdas {
    record Point(int x, long y, double z, String label, boolean flag) {}

    interface Marker {}

    interface Greeter {
        String name();

        default Supplier<String> greeting() {
            return () -> "hello " + secret();
        }

        private String secret() {
            return name();
        }
    }

    static class Base {
        protected String who() {
            return "base";
        }
    }

    static class Derived extends Base {
        @Override
        protected String who() {
            Supplier<String> above = super::who;
            return "derived of " + above.get();
        }
    }

    static Object copy(Object original) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(original);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] arguments) throws Exception {
        long wide = 1L << 40;
        double half = 0.5;
        byte small = -3;
        char letter = 'q';
        Supplier<String> captures = () -> wide + "/" + half + "/" + small + "/" + letter + "/" + 1.5f + null;
        Show.value("captures", captures::get);
        Show.value("constructor", () -> ((Function<String, StringBuilder>) StringBuilder::new).apply("ab").reverse());
        Show.value("array constructor", () -> ((IntFunction<int[]>) int[]::new).apply(3).length);
        Show.value("array clone", () -> ((UnaryOperator<int[]>) int[]::clone).apply(new int[] {4})[0]);
        Show.value("interface method", () -> ((ToIntFunction<List<?>>) List::size).applyAsInt(List.of(1, 2)));
        Show.value("Object's method", () -> ((Function<List<?>, String>) List::toString).apply(List.of(1)));
        Show.value("widening", () -> ((IntToDoubleFunction) Math::sqrt).applyAsDouble(16));
        Show.kind("null receiver", () -> ((ToIntFunction<String>) String::length).applyAsInt(null));
        Show.value("default", ((Greeter) () -> "you").greeting()::get);
        Show.value("super", new Derived()::who);
        Show.value("marker", () -> List.of(((Runnable & Marker) () -> {}).getClass().getInterfaces()));
        Show.value("serialized", () -> ((Supplier<Long>) copy((Supplier<Long> & Serializable) () -> wide)).get());
        Show.value("hidden", () -> captures.getClass().isHidden() + " " + captures.getClass().getNestHost());

        Point point = new Point(1, wide, -0.0, "p", true);
        Show.value("record", () -> point + " " + point.hashCode());
        Show.value("equal records", () -> point.equals(new Point(1, wide, -0.0, "p", true)));
        Show.value("stream", () -> IntStream.range(0, 50).boxed()
            .collect(Collectors.groupingBy(n -> n % 3, TreeMap::new, Collectors.summingInt(n -> n))));
    }
}
