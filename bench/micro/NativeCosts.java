import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;

/** Prints the thread's CPU time for one operation that crosses into the VM or native code: the best of 9 rounds. */
public class NativeCosts {
    interface Operation {
        void repeat(int count) throws Throwable;
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static class Small {}

    public int field;
    static Object sink;
    static long total;
    static boolean timesAllThreads;

    static native long cpuNanos(boolean ofAllThreads);

    static native int add(int a, int b);

    static native double scale(double value, float factor);

    native Object same(Object object);

    /** Repeats the JNI function that has this number in NativeCosts.c. */
    native void repeatInC(int function, int count, String text, byte[] bytes);

    public int next(int value) {
        return value + 1;
    }

    static byte[] classFile(Class<?> type) throws Exception {
        try (InputStream in = type.getResourceAsStream(type.getName() + ".class")) {
            return in.readAllBytes();
        }
    }

    static void measure(String name, int count, Operation operation) throws Throwable {
        long best = Long.MAX_VALUE;
        for (int round = 0; round < 9; round++) {
            long start = cpuNanos(timesAllThreads);
            operation.repeat(count);
            best = Math.min(best, cpuNanos(timesAllThreads) - start);
        }
        System.out.printf("%s\t%.1f%n", name, (double) best / count);
    }

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("NativeCosts");
        NativeCosts self = new NativeCosts();
        int many = 200_000;
        measure("Native call: ints", many, n -> { while (n-- > 0) total += add(n, 1); });
        measure("Native call: floats", many, n -> { while (n-- > 0) total += scale(n, 2); });
        measure("Native call: objects", many, n -> { while (n-- > 0) sink = self.same(self); });
        measure("StrictMath.log", many, n -> { while (n-- > 0) total += StrictMath.log(n + 1); });
        String[] functions = {"CallIntMethod", "GetIntField", "NewStringUTF", "GetStringUTFChars",
            "GetByteArrayRegion", "GetPrimitiveArrayCritical", "NewGlobalRef", "FindClass and GetMethodID"};
        for (int i = 0; i < functions.length; i++) {
            int function = i;
            measure(functions[i], many / 4, n -> self.repeatInC(function, n, "a string of some forty characters in all", new byte[64]));
        }

        Method next = NativeCosts.class.getMethod("next", int.class);
        Field field = NativeCosts.class.getField("field");
        Class<?>[] types = {String.class, Map.Entry.class, Small.class, Character.UnicodeScript.class};
        measure("Method.invoke", many, n -> { while (n-- > 0) sink = next.invoke(self, 1); });
        measure("Field.getInt", many, n -> { while (n-- > 0) total += field.getInt(self); });
        measure("Class.getModifiers", many, n -> { while (n-- > 0) total += types[n & 3].getModifiers(); });
        measure("Class.getDeclaringClass", many / 10, n -> { while (n-- > 0) sink = types[n & 3].getDeclaringClass(); });
        measure("Class.forName", many / 10, n -> { while (n-- > 0) sink = Class.forName("java.util.Map"); });
        measure("Array.newInstance", many, n -> { while (n-- > 0) sink = Array.newInstance(types[n & 3], 2); });
        measure("Array.getByte", many, n -> { for (byte[] a = {1}; n-- > 0;) total += Array.getByte(a, 0); });

        String[] names = new String[4096];
        Arrays.setAll(names, i -> ("some.qualified.Name" + i).intern());
        measure("String.intern: known", many, n -> { while (n-- > 0) sink = names[n & 4095].intern(); });
        measure("String.intern: new", many / 10, n -> { while (n-- > 0) sink = Long.toString(++total).intern(); });

        byte[] small = classFile(Small.class), large = classFile(NativeCosts.class);
        measure("defineClass, new loader", 200, n -> { while (n-- > 0) sink = new Loader().define(large); });
        measure("defineHiddenClass", 200, n -> { while (n-- > 0) sink = MethodHandles.lookup().defineHiddenClass(small, true); });
    }
}
