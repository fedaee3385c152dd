/** Dereferences null in compiled code, beside a library that handles faults of its own; see handlers.c. */
public class Handlers {
    int field;

    static native void install();

    static native int touchGuardedPage();

    static int read(Handlers object) {
        return object.field;
    }

    public static void main(String[] arguments) {
        System.loadLibrary("handlers");
        if (arguments.length > 0) install();
        for (int i = 0; i < 100_000; i++) read(new Handlers());
        try {
            read(null);
        } catch (NullPointerException expected) {
            System.out.println("caught, and handled " + touchGuardedPage());
        }
    }
}
