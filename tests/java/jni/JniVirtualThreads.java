// since: 21
/** IsVirtualThread, and a native method that calls back on a virtual thread. */
public class JniVirtualThreads {
    static native boolean isVirtual(Object object);

    static native boolean runsOnVirtual();

    public static void main(String[] args) throws Exception {
        System.loadLibrary("JniVirtualThreads");
        Thread virtual = Thread.ofVirtual().unstarted(() -> System.out.println(runsOnVirtual()));
        System.out.println(isVirtual(virtual) + " " + isVirtual(new Thread() {}) + " " + isVirtual("text") + " "
            + isVirtual(null) + " " + runsOnVirtual());
        virtual.start();
        virtual.join();
        System.out.println(isVirtual(virtual));
    }
}
