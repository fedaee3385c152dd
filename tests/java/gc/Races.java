// modes: mixed comp gc satb traversal
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.zip.Adler32;

/**
 * Threads race on every kind of access while objects move, and nothing is lost.
 * The property "rounds" makes it a soak test.
 */
public class Races {
    static final int THREADS = 3, CELLS = 64, ROUNDS = Integer.getInteger("rounds", 20_000);

    static final class Cell {
        final int hash = System.identityHashCode(this);
        final byte[] data = {1, 2, 3};
        long count;
        Cell plain = this;
    }

    record Count(long value, int[] ballast) {}

    static final Cell[] cells = new Cell[CELLS], shuffled = new Cell[CELLS];
    static final AtomicReference<Count> total = new AtomicReference<>(new Count(0, null));
    static final AtomicReferenceArray<Cell> tokens = new AtomicReferenceArray<>(CELLS);
    static final Cell[] inHand = new Cell[THREADS];
    static volatile WeakReference<Cell> weak;
    static volatile String fault = "none";

    static void check(Cell cell, String what) {
        if (cell.hash != System.identityHashCode(cell) || cell.data[2] != 3) fault = what;
    }

    static void step(int thread, int i) {
        Cell cell = cells[i % CELLS];
        synchronized (cell) {
            cell.count++;
        }
        check(cell.plain, "plain store");
        cell.plain = new Cell();
        total.updateAndGet(old -> new Count(old.value + 1, new int[20]));
        inHand[thread] = tokens.getAndSet(i * 7 % CELLS, inHand[thread]);
        shuffled[i % CELLS] = cell.plain;
        System.arraycopy(shuffled, i % 8, shuffled, i % 5, CELLS - 8);
        check(shuffled.clone()[i * 3 % CELLS], "arraycopy or clone");
        Cell referent = weak.get();
        if (referent != null) shuffled[i * 5 % CELLS] = referent;
        if (i % 16 == 0) weak = new WeakReference<>(new Cell());
        Adler32 sum = new Adler32(); // native code, which pins the array
        sum.update(cell.data);
        if (sum.getValue() != 0xd0007) fault = "pinned array";
    }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < CELLS; i++) {
            shuffled[i] = cells[i] = new Cell();
            tokens.set(i, new Cell());
        }
        weak = new WeakReference<>(null);
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            int thread = i;
            inHand[i] = new Cell();
            threads[i] = new Thread(() -> {
                for (int round = 0; round < ROUNDS; round++) step(thread, round & 0xffffff);
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();

        long locked = 0;
        java.util.Set<Cell> distinct = new java.util.HashSet<>(java.util.List.of(inHand));
        for (int i = 0; i < CELLS; i++) {
            locked += cells[i].count;
            distinct.add(tokens.get(i));
        }
        System.out.println("fault: " + fault + ", locked: " + locked + ", swapped: " + total.get().value
                + ", tokens: " + distinct.size());
    }
}
