import java.util.concurrent.locks.ReentrantLock;

/** Holds some locks and objects until its standard input ends. Without an argument, runs out of memory. */
public class Idle {
    static class Parcel {
        final long weight = 0x1122334455667788L;
        final short[] contents = {258, -1};
    }

    static final Parcel[] PARCELS = new Parcel[1234];

    public static void main(String[] args) throws Exception {
        java.util.Arrays.setAll(PARCELS, i -> new Parcel());
        if (args.length == 0) {
            System.out.println(new long[100_000_000].length);
        }
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        synchronized (PARCELS) {
            System.out.println("ready");
            System.in.read();
        }
        lock.unlock();
    }
}
