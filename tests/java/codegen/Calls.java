// tamp-flags: -Xbatch -XX:CompileThreshold=200 -XX:-Inline
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;

/** Every kind of call that compiled code makes, with more arguments than registers, and what each can throw. */
public class Calls {
    interface Mixer {
        double mix(int a, long b, float c, double d, String e, byte f, long g, char h, double i, Object j, float k);
    }

    abstract static class Base implements Mixer {}

    static class Adder extends Base {
        public double mix(int a, long b, float c, double d, String e, byte f, long g, char h, double i, Object j, float k) {
            return sum(a, b, c, d, e, f, g, h, i, j, k);
        }
    }

    static class Swapper extends Adder {
        public double mix(int a, long b, float c, double d, String e, byte f, long g, char h, double i, Object j, float k) {
            return super.mix(-a, g, k, i, j.toString(), f, b, h, d, e, c);
        }
    }

    static class Collector extends Adder {
        int calls;

        public synchronized double mix(int a, long b, float c, double d, String e, byte f, long g, char h, double i, Object j, float k) {
            if (++calls % 1500 == 0) {
                System.gc();
            }
            return super.mix(a, b, c, d, e, f, g, h, i, j, k) / 2;
        }
    }

    static double sum(int a, long b, float c, double d, String e, byte f, long g, char h, double i, Object j, float k) {
        return a + 2.0 * b + 3 * c + 5 * d + 7 * e.length() + 11 * f + 13.0 * g + 17 * h + 19 * i + 23 * j.hashCode() + 29 * k;
    }

    static double viaInterface(Mixer mixer, int n) {
        return mixer.mix(-n, 1L << 35, 0.5f, -n / 3.0, "e" + n, (byte) n, -n, (char) -n, 1e9, n, -2.25f);
    }

    static double viaClass(Base mixer, int n) {
        return mixer.mix(n, -7, n, 0.25, "", (byte) -1, Long.MAX_VALUE >> 20, 'x', n, "j" + n, 1);
    }

    static double viaHandle(MethodHandle handle, Mixer mixer, int n) throws Throwable {
        return (double) handle.invokeExact(mixer, n, 5L, 1.5f, 2.5, "handle", (byte) 1, 9L, 'h', -1.0, (Object) n, 4f);
    }

    static int viaNative(Object array, int index) {
        return Array.getInt(array, index) + Array.getLength(array);
    }

    static int descend(int depth, long a, double b, Object c) {
        return depth == 0 ? 0 : descend(depth - 1, a + 1, b, c) + (c == null ? 2 : 1);
    }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType type = MethodType.methodType(double.class, Mixer.class.getMethods()[0].getParameterTypes());
        MethodType withReceiver = type.insertParameterTypes(0, Mixer.class);
        MethodHandle[] handles = {
            lookup.findVirtual(Mixer.class, "mix", type),
            lookup.findVirtual(Base.class, "mix", type).asType(withReceiver),
            lookup.findVirtual(Adder.class, "mix", type).asType(withReceiver),
            MethodHandles.dropArguments(lookup.findStatic(Calls.class, "sum", type), 0, Mixer.class)};
        Base[] mixers = {new Adder(), new Swapper(), new Collector()};
        int[] numbers = {1, 2, 3};
        double total = 0;
        for (int n = 0; n < 4000; n++) {
            total += viaInterface(mixers[n % 3], n) + viaClass(mixers[n % 3], n) + viaNative(numbers, n % 3);
            total += viaHandle(handles[n % 4], mixers[n % 3], n) + descend(3, n, n, numbers);
        }
        System.out.println(total);
        Show.kind("a class first seen now", () -> viaInterface((a, b, c, d, e, f, g, h, i, j, k) -> k + g, 3));
        Show.kind("null interface receiver", () -> viaInterface(null, 1));
        Show.kind("null class receiver", () -> viaClass(null, 1));
        for (MethodHandle handle : handles) {
            Show.kind("null handle receiver", () -> viaHandle(handle, null, 1));
        }
        Show.kind("a native that throws", () -> viaNative(numbers, 3));
        Show.kind("a full stack", () -> descend(-1, 0, 0, numbers));
        Show.kind("and afterwards", () -> descend(1000, 0, 0, null));
    }
}
