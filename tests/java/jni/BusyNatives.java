// modes: mixed satb

/** Threads that cross between C and the VM often enough to leave out their fences are still stopped for each collection. */
public class BusyNatives {
    static volatile boolean isDone;
    int count;

    /** Adds 1 to the count this many times, through JNI. */
    native void add(int times);

    static void work() {
        while (!isDone) {
            BusyNatives counter = new BusyNatives();
            counter.add(20_000);
            if (counter.count != 20_000) System.out.println("lost " + (20_000 - counter.count));
        }
    }

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("BusyNatives");
        Thread[] workers = {new Thread(BusyNatives::work), new Thread(BusyNatives::work)};
        for (Thread worker : workers) worker.start();
        for (int round = 0; round < 40; round++) {
            Thread.sleep(2);
            System.gc();
            workers[round % 2].getStackTrace();
        }
        isDone = true;
        for (Thread worker : workers) worker.join();
        System.out.println("done");
    }
}
