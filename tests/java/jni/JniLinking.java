import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** How natives are found and called, and what native code can do with classes, exceptions, monitors and threads. */
public class JniLinking {
    static class Loaded {
        static native int in_side();

        @Override
        public String toString() {
            return "defined by " + getClass().getClassLoader().getName();
        }
    }

    static int counter = 5;

    static native int overloaded(int value);

    static native int overloaded(String[] values, long extra);

    static native int caf\u00e9();

    static native int registered();

    static native void missing(int[] values, String text);

    static native boolean sloppyBoolean();

    static native byte narrow(int value);

    static native long words(byte a, short b, char c, boolean d, int e, long f);

    native double mixed(int a, float b, long c, double d, Object e, float f, byte g, double h, double i, double j,
            double k, double l, float m, int n, long o, Object p, short q);

    static native float half(float value);

    static native void classes(byte[] classFile, ClassLoader loader, Method method, Field field);

    static native void rebind();

    static native Object raise(Throwable thrown);

    static native int recurse(int depth);

    static int again(int depth) {
        return depth == 0 ? 0 : 1 + recurse(depth - 1);
    }

    static native int lock(Object object, boolean enter);

    static synchronized native void runAttached();

    static void onAttachedThread() {
        Thread thread = Thread.currentThread();
        System.out.println(thread.getName() + " daemon " + thread.isDaemon() + " in " + thread.getThreadGroup().getName());
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("JniLinking");
        System.out.println(overloaded(1) + " " + overloaded(new String[3], 4) + " " + caf\u00e9() + " " + Loaded.in_side());
        System.out.println((sloppyBoolean() == true) + " " + narrow(0x1280) + " " + half(3));
        System.out.println(words((byte) -1, (short) -2, '\uffff', true, -3, 1L << 40));
        System.out.println(new JniLinking().mixed(1, 2, 3, 4, null, 6, (byte) -7, 8, 9, 10, 11, 12, 13, 14, 15, "", (short) -17));
        Show.action("missing", () -> missing(null, null));
        Show.value("registered on load", JniLinking::registered);
        rebind();
        Show.value("unregistered", JniLinking::registered);
        Show.value("found again by name", () -> overloaded(2));

        try (InputStream in = JniLinking.class.getResourceAsStream("JniLinking$Loaded.class")) {
            classes(in.readAllBytes(), new ClassMaker(), JniLinking.class.getDeclaredMethod("again", int.class),
                    JniLinking.class.getDeclaredField("counter"));
        }
        Show.value("Throw", () -> raise(new Error("passed in")));
        Show.value("ThrowNew", () -> raise(null));
        Show.value("nested", () -> again(50));
        Show.kind("endless", () -> again(-1));

        Object monitor = new Object();
        synchronized (args) {
            lock(monitor, true);
        }
        System.out.println("held after the native returned: " + Thread.holdsLock(monitor));
        lock(monitor, false);
        System.out.println("held: " + Thread.holdsLock(monitor));
        Show.kind("not held", () -> lock(monitor, false));
        runAttached();
    }
}
