// modes: mixed comp gc satb traversal
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.zip.Adler32;

/**
 * Threads race on every kind of access while objects move, and nothing is lost.
 * The property "seconds" makes it a soak test, which repeats the race for that long.
 */
public class Races {
    static final int THREADS = 3, CELLS = 64, ROUNDS = 20_000;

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

    /** Stores the cell in the field "plain" of the holder, by way of a weak and a strong global reference. */
    static native void storeNatively(Cell holder, Cell cell);

    static void check(Cell cell, String what) {
        if (cell.hash != System.identityHashCode(cell) || cell.data[2] != 3) fault = what;
    }

    static void step(int thread, int i) {
        Cell cell = cells[i % CELLS];
        synchronized (cell) {
            cell.count++;
        }
        check(cell.plain, "plain store");
        if (i % 8 == thread) storeNatively(cell, new Cell());
        else cell.plain = new Cell();
        total.updateAndGet(old -> new Count(old.value + 1, new int[20]));
        inHand[thread] = tokens.getAndSet(i * 7 % CELLS, inHand[thread]);
        shuffled[i % CELLS] = cell.plain;
        System.arraycopy(shuffled, i % 8, shuffled, i % 5, CELLS - 8);
        check(shuffled.clone()[i * 3 % CELLS], "arraycopy or clone");
        Cell referent = weak.get();
        if (referent != null) {
            check(referent, "Reference.get");
            shuffled[i * 5 % CELLS] = referent;
        }
        if (i % 16 == 0) weak = new WeakReference<>(new Cell());
        Adler32 sum = new Adler32(); // native code, which pins the array
        sum.update(cell.data);
        if (sum.getValue() != 0xd0007) fault = "pinned array";
    }

    static void race() throws InterruptedException {
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            int thread = i;
            threads[i] = new Thread(() -> {
                for (int round = 0; round < ROUNDS; round++) step(thread, round);
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
    }

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("Races");
        for (int i = 0; i < CELLS; i++) {
            shuffled[i] = cells[i] = new Cell();
            tokens.set(i, new Cell());
        }
        Arrays.setAll(inHand, i -> new Cell());
        weak = new WeakReference<>(null);
        long steps = 0, end = System.nanoTime() + Long.getLong("seconds", 0) * 1_000_000_000;
        do {
            race();
            steps += THREADS * ROUNDS;
        } while (System.nanoTime() - end < 0);

        long locked = 0;
        Set<Cell> distinct = new HashSet<>(Arrays.asList(inHand));
        for (int i = 0; i < CELLS; i++) {
            locked += cells[i].count;
            distinct.add(tokens.get(i));
        }
        if (locked != steps) fault = "locking";
        if (total.get().value != steps) fault = "compare and set";
        if (distinct.size() != CELLS + THREADS) fault = "exchange";
        System.out.println("steps: " + steps + ", fault: " + fault);
        System.exit(fault.equals("none") ? 0 : 1);
    }
}
