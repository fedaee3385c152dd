// flags: -Xmx16m
// tamp-flags: -Xbatch -XX:CompileThreshold=200
// modes: mixed comp

/** A handler for OutOfMemoryError runs although the frame's replaced objects hold what has filled the heap. */
public class FullHeapEscapes {
    static class Holder {
        Object[] newest;
        int count;
    }

    static int fill(int limit) {
        Holder read = new Holder();
        try {
            for (Holder unread = new Holder(); unread.count < limit; unread.count++) {
                unread.newest = new Object[] {unread.newest};
                read.count = 1;
            }
            return 0;
        } catch (OutOfMemoryError e) {
            return read.count;
        }
    }

    public static void main(String[] args) {
        Warm.up("small", round -> fill(round % 9));
        System.out.println(fill(Integer.MAX_VALUE));
    }
}
