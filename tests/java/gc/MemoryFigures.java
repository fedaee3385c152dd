// flags: -Xmx256m
// With cycles back to back, the next one is already copying when the figures are read, and both copies count.
// tamp-flags: -XX:ShenandoahGCHeuristics=adaptive
/** Runtime's figures follow what is live, and memory goes back once it is dead. */
public class MemoryFigures {
    static final Runtime runtime = Runtime.getRuntime();
    static Object[] held;

    static long usedAfterCollecting() {
        System.gc();
        return runtime.totalMemory() - runtime.freeMemory();
    }

    public static void main(String[] args) {
        long before = usedAfterCollecting();
        held = new Object[1000];
        for (int i = 0; i < held.length; i++) held[i] = new byte[100_000];
        long megabytes = (usedAfterCollecting() - before) / 1_000_000, peak = runtime.totalMemory();
        System.out.println("grew by what is held: " + (megabytes >= 99 && megabytes <= 110));
        System.out.println("within the limit: " + (peak <= runtime.maxMemory()) + " " + (runtime.maxMemory() >> 20));
        held = null;
        System.out.println("shrank: " + (usedAfterCollecting() < before + 2_000_000));
        System.out.println("gave back: " + (runtime.totalMemory() < peak / 2));
    }
}
