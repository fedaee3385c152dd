// tamp-flags: -Xbatch -XX:CompileThreshold=200
/** What native libraries do although they shouldn't, and get away with on HotSpot. */
public class JniCareless {
    static class Late {
        static int count = Integer.parseInt("4") + new Object().hashCode() * 0;
        final String made = Thread.currentThread().getName().intern();

        static void method() {}
    }

    int field;
    static volatile double tiny = Double.MIN_NORMAL;

    static native void callWithExceptionPending();

    static native void forgetClearedException();

    static native void runWithSignalsBlocked();

    static int read(JniCareless object) {
        return object.field;
    }

    static void onBlockingThread() {
        for (int i = 0; i < 1000; i++) {
            read(new JniCareless());
        }
        Show.kind("compiled null check", () -> read(null));
    }

    public static void main(String[] args) {
        System.loadLibrary("JniCareless");
        boolean restoresArithmetic = System.getProperty("java.vm.name").startsWith("Tamp");
        System.out.println("flushes subnormals: " + (restoresArithmetic && tiny / 4 == 0));
        Show.action("pending", JniCareless::callWithExceptionPending);
        forgetClearedException();
        runWithSignalsBlocked();
        System.exit(0);
    }
}
