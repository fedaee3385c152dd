// tamp-flags: -Xbatch -XX:CompileThreshold=200 -XX:BackEdgeThreshold=2000
import java.util.Arrays;

/** Checks that are moved out of a loop fail on the right trip, and running loops are entered where they stand. */
public class Loops {
    interface Walk {
        void over(int[] array, int from, int to, int offset);
    }

    static final Walk[] WALKS = {
        (a, from, to, offset) -> { for (int i = from; i < to; i++) a[i + offset] += i; },
        (a, from, to, offset) -> { for (int i = from; i <= to; i += 3) a[i - offset + 1] += i; },
        (a, from, to, offset) -> { for (int i = to; i > from; i--) a[i + offset - 1] += i; },
        (a, from, to, offset) -> { for (int i = to; --i >= from;) a[offset + i] += a[0]; },
        (a, from, to, offset) -> { for (int i = from; i + 2 < to; i += 2) a[i + 2] += a[offset]; },
        (a, from, to, offset) -> { for (int i = from, j = offset; i < to; i++) a[j++] += i; },
        (a, from, to, offset) -> { for (int i = from, j = 11 - offset; i < to; i++) a[j--] += i; },
        (a, from, to, offset) -> { for (int i = from; i < to / 2; i++) a[i * 2 + offset] += a[i * -2 + 10]; },
        (a, from, to, offset) -> { for (int i = from; i < to; i++) a[i & a.length - 1] += a[(i + offset) % a.length]; },
    };

    static volatile boolean stop;
    int limit = 5, total;

    static String attempt(Walk walk, int[] array, int from, int to, int offset) {
        try {
            walk.over(array, from, to, offset);
            return Arrays.toString(array);
        } catch (RuntimeException e) {
            return e.getClass().getSimpleName() + Arrays.toString(array);
        }
    }

    static int shrinking(Loops loops, Loops alias) {
        for (int i = 0; i < loops.limit; i++) {
            alias.limit--;
            loops.total += i;
        }
        return loops.total;
    }

    static long typed(Object maybe, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += maybe instanceof Loops loops ? loops.limit : maybe instanceof long[] longs && longs.length > 0 ? longs[0] : 1;
        }
        return sum;
    }

    static int maybeArray(Object maybe, int index, int count) {
        int sum = maybe.hashCode() & 0;
        for (int i = 0; i < count && maybe instanceof int[] array; i++) {
            sum += array[index];
        }
        return index < 0 ? -1 : sum;
    }

    static synchronized double nest(Object lock) {
        double sum = 0;
        long wide = 1;
        for (int i = 0; i < 3; i++) {
            synchronized (lock) {
                for (int j = 0; j < 4; j++) {
                    for (int k = 0; k < 5000; k++) {
                        wide = wide * 3 + k;
                    }
                    sum += wide % 1000 + i * j;
                }
            }
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        int max = Integer.MAX_VALUE, min = Integer.MIN_VALUE;
        int[][] edges = {{0, 13, 0}, {-1, 5, 0}, {0, 12, 1}, {5, 5, 100}, {max - 4, max, 6 - max}, {min, min + 4, min},
                         {0, 8, max}, {0, 8, -1}};
        for (int number = 0; number < WALKS.length; number++) {
            Walk walk = WALKS[number];
            Warm.up("walk " + number, i -> attempt(walk, new int[12], i % 2, 10, i / 2 % 2));
            // Only the first edge meets the code with the checks moved out, so each walk starts at another.
            for (int i = 0; i < edges.length; i++) {
                int[] edge = edges[(i + number) % edges.length];
                System.out.println(attempt(walk, new int[12], edge[0], edge[1], edge[2]));
            }
            System.out.println(attempt(walk, null, 3, 3, 0) + attempt(walk, new int[0], 0, 4, 0));
        }
        Warm.up("apart", i -> shrinking(new Loops(), new Loops()));
        Loops both = new Loops();
        Show.value("aliased", () -> shrinking(both, both));
        Object[] things = {new Loops(), new long[] {9}, new long[0], "text", null};
        Warm.up("typed", i -> typed(things[i % things.length], 6));
        Warm.up("maybe an array", i -> maybeArray(i % 4 == 0 ? (Object) 9 : new int[] {1, 2}, 1, 8));
        Show.value("no array", () -> maybeArray(-1, -5, 8));
        Show.value("nest", () -> nest(things) + " " + Thread.holdsLock(things) + " " + Thread.holdsLock(Loops.class));

        Thread spinner = new Thread(() -> { while (!stop) {} });
        spinner.start();
        Thread.sleep(50);
        System.gc();
        stop = true;
        spinner.join();
    }
}
