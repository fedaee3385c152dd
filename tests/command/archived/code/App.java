import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Hot methods whose compiled code rests on what the environment variable CHOICE decides. */
public class App {
    static final boolean OTHER = "other".equals(System.getenv("CHOICE"));
    static final Object FIRST = new Object(), SECOND = OTHER ? FIRST : new Object();
    static final int[] TABLE = new int[OTHER ? 3 : 5];
    static final Shape CONSTANT = OTHER ? new Round() : new Flat();
    static final MethodHandle HANDLE = handle(OTHER ? "min" : "max");
    static int trace;

    interface Shape { int sides(); }
    static class Flat implements Shape { public int sides() { return 4; } }
    static class Round implements Shape { public int sides() { return 0; } }
    static class Parent { int value() { return 1; } }
    static class Child extends Parent { @Override int value() { return 2; } }
    static class Late {
        static { trace = trace * 10 + 7; }
        static int value() { return 3; }
    }

    static MethodHandle handle(String name) {
        try {
            MethodType type = MethodType.methodType(int.class, int.class, int.class);
            return MethodHandles.lookup().findStatic(Math.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int flag() { return OTHER ? 1 : 2; }
    static int identity() { return FIRST == SECOND ? 1 : 2; }
    static int length() { return TABLE.length; }
    static int constant() { return CONSTANT.sides(); }
    static int handle(int x) throws Throwable { return (int) HANDLE.invokeExact(x, 9); }
    static int hierarchy(Parent parent) { return parent.value(); }
    static int late(boolean asks) { return asks ? Late.value() : 0; }

    public static void main(String[] arguments) throws Throwable {
        Parent parent = OTHER ? (Parent) Class.forName("App$Child").getDeclaredConstructor().newInstance() : new Parent();
        Class.forName("App$Late", false, App.class.getClassLoader());
        long[] sums = new long[7];
        for (int i = 0; i < 20_000; i++) {
            sums[0] += flag();
            sums[1] += identity();
            sums[2] += length();
            sums[3] += constant();
            sums[4] += handle(5);
            sums[5] += hierarchy(parent);
            sums[6] += late(i >= (OTHER ? 10_000 : 0));
            if (i == 5_000) {
                trace = trace * 10 + 1;
            }
        }
        System.out.println(java.util.Arrays.toString(sums) + " " + trace);
    }
}
