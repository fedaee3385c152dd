import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;

/** Litmus tests whose forbidden outcomes must never be seen. */
public class MemoryModel {
    static final int BATCHES = 20;
    static final int CELLS = 2000;

    static class Cell {
        volatile int x;
        volatile int y;
        volatile long wide;
        int plainX;
        int plainY;
        int first;
        int second;
    }

    interface Step {
        void run(Cell cell);
    }

    interface Outcome {
        boolean isForbidden(Cell cell);
    }

    static void litmus(String name, Step one, Step other, Outcome outcome) throws InterruptedException {
        Cell[][] cells = new Cell[BATCHES][CELLS];
        for (Cell[] batch : cells) {
            java.util.Arrays.setAll(batch, i -> new Cell());
        }
        AtomicInteger arrivals = new AtomicInteger();
        Threads.inParallel(2, number -> {
            for (int batch = 0; batch < BATCHES; batch++) {
                arrivals.incrementAndGet();
                while (arrivals.get() < 2 * (batch + 1)) {
                    Thread.yield();
                }
                for (Cell cell : cells[batch]) {
                    (number == 0 ? one : other).run(cell);
                }
            }
        });
        int forbidden = 0;
        for (Cell[] batch : cells) {
            for (Cell cell : batch) {
                forbidden += outcome.isForbidden(cell) ? 1 : 0;
            }
        }
        System.out.println(name + ": " + forbidden);
    }

    static volatile boolean done;

    public static void main(String[] args) throws Exception {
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
