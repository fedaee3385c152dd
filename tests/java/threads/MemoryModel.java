// tamp-flags: -Xbatch
import java.lang.invoke.*;
import java.util.concurrent.atomic.*;

/**
 * Litmus tests whose forbidden outcomes must never be seen. The argument is the number of batches. With one, a test whose
 * odd outcome is allowed comes first and must see it, which shows that the two threads really meet.
 */
public class MemoryModel {
    static int batches = 10;
    static final int CELLS = 2000;
    static final VarHandle X = handle("plainX"), Y = handle("plainY");

    record Frozen(int value, int[] array) {}

    static class Cell {
        volatile int x;
        volatile int y;
        volatile long wide;
        volatile Cell link;
        int plainX;
        int plainY;
        int first;
        int second;
        byte low, high;
        Frozen frozen;
    }

    static VarHandle handle(String field) {
        try {
            return MethodHandles.lookup().findVarHandle(Cell.class, field, int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    interface Step {
        void run(Cell cell);
    }

    interface Outcome {
        boolean isForbidden(Cell cell);
    }

    static int count(Step one, Step other, Outcome outcome) throws InterruptedException {
        Cell[] cells = new Cell[CELLS];
        AtomicInteger arrivals = new AtomicInteger(), seen = new AtomicInteger();
        AtomicIntegerArray progress = new AtomicIntegerArray(64);
        Threads.inParallel(2, number -> {
            int meetings = 0;
            for (int batch = 0; batch < batches; batch++) {
                if (number == 0) {
                    java.util.Arrays.setAll(cells, i -> new Cell());
                }
                meet(arrivals, ++meetings);
                meet(arrivals, ++meetings); // now that both are awake
                runInStep(number == 0 ? one : other, cells, progress, 32 * number, batch * CELLS);
                meet(arrivals, ++meetings);
                for (int i = 0; number == 0 && i < CELLS; i++) {
                    seen.addAndGet(outcome.isForbidden(cells[i]) ? 1 : 0);
                }
            }
        });
        return seen.get();
    }

    /** Waits a little at each cell for the other thread, unless that has lost its processor. */
    static void runInStep(Step step, Cell[] cells, AtomicIntegerArray progress, int own, int done) {
        int patience = 2000;
        for (Cell cell : cells) {
            // Reading the cell leaves it in both caches, so that a store to it takes time.
            progress.setOpaque(own, ++done + cell.x / 2);
            int spins = 0;
            while (progress.getOpaque(own ^ 32) < done && spins < patience) {
                spins++;
            }
            patience = spins < patience ? patience : 0;
            step.run(cell);
        }
    }

    static void meet(AtomicInteger arrivals, int meeting) {
        arrivals.incrementAndGet();
        for (int spins = 0; arrivals.get() < 2 * meeting; spins++) {
            if (spins > 500_000) {
                java.util.concurrent.locks.LockSupport.parkNanos(10_000);
            }
        }
    }

    static void litmus(String name, Step one, Step other, Outcome outcome) throws InterruptedException {
        System.out.println(name + ": " + count(one, other, outcome));
    }

    static void accessModes() throws InterruptedException {
        litmus("store buffering by exchange", cell -> {
            X.getAndSet(cell, 1);
            cell.first = (int) Y.getVolatile(cell);
        }, cell -> {
            Y.setVolatile(cell, 1);
            cell.second = (int) X.getVolatile(cell);
        }, cell -> cell.first + cell.second == 0);
        litmus("release and acquire", cell -> {
            cell.plainX = 1;
            Y.setRelease(cell, 1);
        }, cell -> {
            int early = cell.plainX;
            cell.first = (int) Y.getAcquire(cell);
            cell.second = cell.plainX + (early >> 1);
        }, cell -> cell.first > cell.second);
        litmus("coherence", cell -> X.setOpaque(cell, 1), cell -> {
            cell.first = (int) X.getOpaque(cell);
            cell.second = (int) X.getOpaque(cell);
        }, cell -> cell.first > cell.second);
        litmus("one winner", cell -> cell.first = X.compareAndSet(cell, 0, 1) ? 1 : 0,
            cell -> cell.second = X.compareAndSet(cell, 0, 2) ? 1 : 0, cell -> cell.first + cell.second != 1);
        litmus("lost update", cell -> X.getAndAdd(cell, 1), cell -> X.getAndAdd(cell, 2), cell -> cell.plainX != 3);
    }

    static void objects() throws InterruptedException {
        Step locked = cell -> {
            synchronized (cell) {
                cell.plainX++;
            }
        };
        litmus("monitor", locked, locked, cell -> cell.plainX != 2);
        litmus("hash and monitor", cell -> {
            locked.run(cell);
            cell.first = cell.hashCode();
        }, cell -> cell.second = cell.hashCode(), cell -> cell.first != cell.second);
        litmus("neighbouring bytes", cell -> cell.low++, cell -> cell.high++, cell -> cell.low + cell.high != 2);
        litmus("final fields", cell -> cell.frozen = new Frozen(1, new int[] {2, 3}), cell -> {
            Frozen seen = cell.frozen;
            cell.first = seen == null ? 6 : seen.value + seen.array.length + seen.array[1];
        }, cell -> cell.first != 6);
        litmus("store buffering of references", cell -> {
            cell.link = cell;
            cell.first = cell.y;
        }, cell -> {
            cell.y = 1;
            cell.second = cell.link == null ? 0 : 1;
        }, cell -> cell.first + cell.second == 0);
        litmus("load buffering", cell -> {
            cell.first = cell.x;
            cell.y = 1;
        }, cell -> {
            cell.second = cell.y;
            cell.x = 1;
        }, cell -> cell.first + cell.second == 2);
    }

    static volatile boolean done;

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            batches = Integer.parseInt(args[0]);
            int reordered = count(cell -> {
                cell.plainX = 1;
                cell.first = cell.plainY;
            }, cell -> {
                cell.plainY = 1;
                cell.second = cell.plainX;
            }, cell -> cell.first + cell.second == 0);
            System.err.println("plain store buffering, which is allowed: " + reordered);
            if (reordered == 0) {
                throw new AssertionError("The threads never ran at once, so nothing would be shown. Try an idle machine.");
            }
        }
        accessModes();
        objects();
        litmus("store buffering", cell -> {
            cell.x = 1;
            cell.first = cell.y;
        }, cell -> {
            cell.y = 1;
            cell.second = cell.x;
        }, cell -> cell.first + cell.second == 0);
        litmus("fenced store buffering", cell -> {
            cell.plainX = 1;
            VarHandle.fullFence();
            cell.first = cell.plainY;
        }, cell -> {
            cell.plainY = 1;
            VarHandle.fullFence();
            cell.second = cell.plainX;
        }, cell -> cell.first + cell.second == 0);
        litmus("message passing", cell -> {
            cell.plainX = 1;
            cell.y = 1;
        }, cell -> {
            cell.second = cell.plainX;
            cell.first = cell.y;
            cell.second = cell.plainX;
        }, cell -> cell.first > cell.second);
        litmus("torn long", cell -> cell.wide = -1, cell -> cell.first = Long.bitCount(cell.wide), cell -> cell.first % 64 != 0);

        Thread spinner = Threads.start("spinner", () -> {
            while (!done) {
                // The load must not be hoisted, and the loop must let the collector in.
            }
        });
        Thread.sleep(50);
        System.gc();
        done = true;
        spinner.join();
        System.out.println("the spinner saw the flag");
    }
}
