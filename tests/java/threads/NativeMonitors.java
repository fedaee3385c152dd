/** JNI's monitors need not nest with those of Java code. */
public class NativeMonitors {
    static native void enter(Object object);

    static native void exit(Object object);

    static void show(String label, Object object) throws InterruptedException {
        Thread rival = Threads.start("rival", () -> {
            synchronized (object) {
                object.notify();
            }
        });
        Threads.await(() -> rival.getState() == Thread.State.BLOCKED || !rival.isAlive() || !Thread.holdsLock(object));
        if (!Thread.holdsLock(object)) {
            rival.join();
        }
        System.out.println(label + ": held " + Thread.holdsLock(object) + ", rival " + rival.getState());
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("NativeMonitors");
        Object first = new Object();
        Object second = new Object();
        Show.action("exit without enter", () -> exit(first));
        synchronized (second) {
            synchronized (first) {
                enter(first);
            }
        }
        System.gc();
        show("outlives the block", first);
        show("the other", second);
        synchronized (first) {
            first.wait(1);
            exit(first);
            show("left inside a block", first);
        }
        show("after the block", first);
        Threads.start("forgetful", () -> enter(second)).join();
    }
}
