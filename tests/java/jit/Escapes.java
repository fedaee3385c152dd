// tamp-flags: -Xbatch -XX:CompileThreshold=200
import java.util.*;

/** Objects that the compiler leaves out have to appear, whole and locked, when it gives up. */
public class Escapes {
    static final class Cell {
        byte small;
        long wide;
        double real;
        Object link;

        synchronized long add(long amount) { return wide += amount; }
        public String toString() { return small + " " + wide + " " + real + " " + (link == this ? "itself" : link); }
    }

    static Object nested(int n) {
        Cell inner = new Cell(), outer = new Cell();
        int[] array = {n, n + 1, 0};
        inner.small = (byte) (n * 7);
        outer.link = inner;
        for (int i = 0; i < 4; i++) {
            inner.wide += array[1];
            if ((n + i) % 2 == 0) {
                outer.real += 0.5;
                array[2]++;
            }
        }
        return n < 0 ? outer + Arrays.toString(array) + (outer.link == inner) : inner.wide + outer.real + inner.small;
    }

    static Object locked(int n, Object shared) {
        Cell cell = new Cell();
        synchronized (cell) {
            synchronized (shared) {
                if (cell.add(n) < 0) {
                    cell.notify();
                    return Thread.holdsLock(cell) + " " + Thread.holdsLock(shared) + " " + cell;
                }
            }
        }
        return cell.add(1);
    }

    static Object caught(int[] array, int index) {
        Cell cell = new Cell();
        try {
            cell.wide = 1;
            cell.wide = array[index];
            cell.real = 100 / array[index];
        } catch (RuntimeException e) {
            cell.small = 1;
        }
        return cell.wide + cell.real + cell.small;
    }

    record Pair(long left, double right) {}

    static Object merged(int n) {
        Pair pair = n % 2 == 0 ? new Pair(n, 1) : new Pair(1, n);
        for (int i = 0; i < 5; i++) {
            pair = new Pair(pair.left + i, pair.right * 2);
            if (n < 0 && i == 3) {
                return pair;
            }
        }
        return pair.left + pair.right;
    }

    static long aliased(int n) {
        Cell first = new Cell(), either = n % 2 == 0 ? first : new Cell();
        either.wide = 7;
        Cell outside = new Cell(), current = new Cell();
        for (int i = 0; i < 4; i++) {
            current.wide += first.wide + 1;
            current = i % 2 == 0 ? outside : new Cell();
        }
        return first.wide * 100 + outside.wide + current.wide;
    }

    static Object boxed(int n) {
        Integer one = n, other = n;
        return n == 99 ? one == other : one + Long.valueOf(other);
    }

    static int iterate(List<Integer> list, int stopAt) {
        int sum = 0;
        for (int value : list) {
            sum += value == stopAt ? list.size() * 1000 : value;
        }
        return sum;
    }

    public static void main(String[] args) {
        Warm.up("nested", Escapes::nested);
        Show.value("nested appears", () -> nested(-31));
        Warm.up("merged", Escapes::merged);
        Show.value("merged appears", () -> merged(-3));
        Warm.up("aliased", Escapes::aliased);
        Warm.up("boxed", i -> boxed(i + 100));
        Show.value("from the cache", () -> boxed(99));
        Object shared = new Object();
        Warm.up("locked", i -> locked(i, shared));
        Show.value("locked appears", () -> locked(-1, shared) + " " + Thread.holdsLock(shared));
        int[] array = {4, 0};
        Warm.up("no exception", i -> caught(array, 0));
        Warm.up("exceptions", i -> caught(array, i % 3));
        Warm.up("exceptions again", i -> caught(array, i % 3));
        List<Integer> list = new ArrayList<>(List.of(1, 2, 3, 4));
        Warm.up("iterator", i -> iterate(list, 0));
        Show.value("iterator appears", () -> iterate(list, 3));
    }
}
