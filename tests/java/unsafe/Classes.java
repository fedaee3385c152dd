// exports: java.base/jdk.internal.misc java.base/jdk.internal.perf
import java.io.IOException;
import jdk.internal.misc.Unsafe;
import jdk.internal.perf.Perf;

/** What Unsafe does with classes, its errors, and the library's counters. */
public class Classes {
    static final Unsafe U = Unsafe.getUnsafe();

    static class Lazy {
        static int constant;
        int value = 5;

        static {
            System.out.println("initialised");
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println(U.shouldBeInitialized(Lazy.class));
        System.out.println(((Lazy) U.allocateInstance(Lazy.class)).value + " " + U.shouldBeInitialized(Lazy.class));
        for (Class<?> cls : new Class<?>[] {Runnable.class, Number.class, int.class, int[].class, Class.class}) {
            Show.kind("allocate " + cls, () -> U.allocateInstance(cls));
        }
        for (Class<?> cls : new Class<?>[] {boolean[].class, char[].class, float[].class, long[].class, int[][].class}) {
            System.out.println(U.arrayIndexScale(cls) + " " + U.arrayBaseOffset(cls) % 8);
        }
        Show.kind("scale of no array", () -> U.arrayIndexScale(String.class));
        Show.kind("missing field", () -> U.objectFieldOffset(Lazy.class, "missing"));
        Show.kind("static as instance", () -> U.objectFieldOffset(Lazy.class.getDeclaredField("constant")));
        Show.kind("instance as static", () -> U.staticFieldOffset(Lazy.class.getDeclaredField("value")));
        Show.action("throw", () -> U.throwException(new IOException("checked")));
        System.out.println(U.getLoadAverage(new double[3], 2) + " " + U.addressSize() + " " + U.pageSize());

        byte[] bytes = Classes.class.getResourceAsStream("Classes$Lazy.class").readAllBytes();
        ClassLoader loader = new ClassLoader(null) {};
        Class<?> copy = U.defineClass(null, bytes, 0, bytes.length, loader, null);
        U.ensureClassInitialized(copy);
        System.out.println(copy + " " + (copy.getClassLoader() == loader));
        Show.kind("wrong name", () -> U.defineClass("a.B", bytes, 0, bytes.length, loader, null));
        Show.kind("out of range", () -> U.defineClass(null, bytes, 1, bytes.length, loader, null));

        Perf perf = Perf.getPerf();
        System.out.println(perf.createLong("test.count", 3, 1, 42).order(java.nio.ByteOrder.nativeOrder()).getLong());
        Show.value("twice", () -> perf.createLong("test.count", 3, 1, 0));
        System.out.println((char) perf.createString("test.text", 3, 5, "text", 10).get(1) + " " + perf.highResFrequency());
    }
}
