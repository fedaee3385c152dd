// flags: -esa
import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;

/** Finding, calling and combining method handles, with the library's assertions checking what the VM resolved. */
public class Handles {
    interface Shape {
        int sides();

        default String kind() {
            return "shape";
        }

        static String unit() {
            return "cm";
        }
    }

    abstract static class Polygon implements Shape {
        abstract int area();
    }

    static class Square extends Polygon {
        static int made;
        long size = 7;
        final String name = "square";

        Square() {
            made++;
        }

        int area() {
            return 49;
        }

        public int sides() {
            return 4;
        }

        @Override
        public String kind() {
            return "square";
        }

        static Lookup inside() {
            return lookup();
        }
    }

    static class Lazy {
        static {
            System.out.println("Lazy is initialised");
        }

        static int answer() {
            return 42;
        }
    }

    record Fixed(int value) {}

    static String many(byte a, short b, char c, int d, long e, float f, double g, boolean h, Object i, long j) {
        return "" + a + b + c + d + e + f + g + h + i + j;
    }

    static void calls(Lookup lookup) throws Throwable {
        Square square = new Square();
        MethodType text = methodType(String.class), number = methodType(int.class);
        for (Class<?> named : List.of(Shape.class, Polygon.class, Square.class)) {
            MethodHandle sides = lookup.findVirtual(named, "sides", number);
            MethodHandle kind = lookup.findVirtual(named, "kind", text);
            Show.value("virtual", () -> sides.invoke(square) + " " + kind.invoke(square));
            Show.value("revealed", () -> lookup.revealDirect(sides) + ", " + lookup.revealDirect(kind));
            Show.kind("null receiver", () -> sides.invoke(null));
        }
        Show.value("Object's", () -> lookup.findVirtual(Shape.class, "equals", methodType(boolean.class, Object.class))
            .invoke(square, square));
        Show.value("special", () -> Square.inside().findSpecial(Polygon.class, "kind", text, Square.class)
            .invoke(square));
        Show.value("interface's static", () -> lookup.findStatic(Shape.class, "unit", text).invoke());
        Show.value("constructor", () -> lookup.findConstructor(Square.class, methodType(void.class)).invoke() != null);
        Show.value("clone", () -> ((int[]) lookup.findVirtual(int[].class, "clone", methodType(Object.class))
            .invoke(new int[] {5}))[0]);
        Show.value("unreflected", () -> lookup.unreflect(Shape.class.getMethod("kind")).invoke(square));
        MethodHandle lazy = lookup.findStatic(Lazy.class, "answer", number);
        System.out.println("found");
        Show.value("initialises", () -> (int) lazy.invokeExact());
        Show.value("wrong type", () -> (long) lazy.invokeExact());
        Show.value("reflected invoke", () -> lookup.unreflect(MethodHandle.class.getMethod("invoke", Object[].class))
            .invoke(lazy, new Object[0]));
        MethodHandle many = lookup.findStatic(Handles.class, "many",
            MethodType.fromMethodDescriptorString("(BSCIJFDZLjava/lang/Object;J)Ljava/lang/String;", null));
        Show.value("many", () -> (String) many.invokeExact((byte) -1, (short) -2, 'c', 4, 5L, 6f, 7d, true,
            (Object) "i", Long.MIN_VALUE));
        Show.value("spread", () -> many.invokeWithArguments((byte) 1, (short) 2, 'c', 4, 5, 6, 7, false, null, 9));
    }

    static void fields(Lookup lookup) throws Throwable {
        Square square = new Square();
        lookup.findSetter(Square.class, "size", long.class).invoke(square, 1L << 35);
        Show.value("field", () -> lookup.findGetter(Square.class, "size", long.class).invoke(square));
        lookup.findStaticSetter(Square.class, "made", int.class).invoke(9);
        Show.value("static", () -> lookup.unreflectGetter(Square.class.getDeclaredField("made")).invoke());
        Show.kind("final", () -> lookup.findSetter(Square.class, "name", String.class));
        java.lang.reflect.Field value = Fixed.class.getDeclaredField("value");
        value.setAccessible(true);
        Show.kind("record's", () -> lookup.unreflectSetter(value));

        VarHandle size = lookup.findVarHandle(Square.class, "size", long.class);
        Show.value("exchange", () -> size.compareAndSet(square, 1L << 35, 2L) + " " + size.getAndAdd(square, 3));
        VarHandle element = arrayElementVarHandle(String[].class);
        Show.value("element", () -> element.getAndSet(new String[] {"old"}, 0, "new"));
        Show.value("bounds", () -> element.getVolatile(new String[1], 1));
        Show.value("as handle", () -> size.toMethodHandle(VarHandle.AccessMode.GET).invoke(square));
    }

    static void failures(Lookup lookup) {
        MethodType number = methodType(int.class);
        Show.value("no method", () -> lookup.findVirtual(Square.class, "sides", methodType(long.class)));
        Show.value("no field", () -> lookup.findGetter(Square.class, "size", int.class));
        Show.value("not static", () -> lookup.findStatic(Square.class, "sides", number));
        Show.value("static", () -> lookup.findVirtual(Lazy.class, "answer", number));
        Show.value("inherited constructor", () -> lookup.findConstructor(Shape.class, methodType(void.class)));
        Show.kind("private method", () -> lookup.findVirtual(String.class, "isLatin1", methodType(boolean.class)));
        Show.kind("private field", () -> lookup.findGetter(String.class, "hash", int.class));
        Show.kind("primitive", () -> lookup.findVirtual(int.class, "hashCode", number));
        Show.kind("abstract", () -> Square.inside().findSpecial(Polygon.class, "area", number, Square.class));
    }

    static void combinations(Lookup lookup) throws Throwable {
        MethodHandle sum = lookup.findStatic(Integer.class, "sum", methodType(int.class, int.class, int.class));
        MethodHandle parse = lookup.findStatic(Integer.class, "parseInt", methodType(int.class, String.class));
        MethodHandle safe = catchException(parse, NumberFormatException.class,
            dropArguments(constant(int.class, -1), 0, NumberFormatException.class));
        Show.value("catch", () -> filterArguments(sum, 0, safe, safe).invoke("20", "x"));
        Show.value("loop", () -> countedLoop(constant(int.class, 10), constant(int.class, 0), sum).invoke());
        Show.value("invoker", () -> exactInvoker(sum.type()).invoke(sum, 1, 2));
        Show.value("caller", () -> lookup.findStatic(MethodHandles.class, "lookup", methodType(Lookup.class)).invoke()
            .toString().startsWith("Handles"));
        // Past a threshold the library compiles a form for this one handle.
        MethodHandle next = insertArguments(sum, 0, 1);
        int count = 0;
        for (int i = 0; i < 300; i++) {
            count = (int) next.invokeExact(count);
        }
        System.out.println(count);
    }

    public static void main(String[] arguments) throws Throwable {
        calls(lookup());
        fields(lookup());
        failures(lookup());
        combinations(lookup());
    }
}
