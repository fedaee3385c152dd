/** Times small pieces of ordinary Java. -Donly=REGEX picks some by name. */
class Kernels {
    interface Kernel {
        long run() throws Exception;
    }

    static final long WARM_NANOS = Long.getLong("warm", 100) * 1_000_000, ROUND_NANOS = 2_000_000;
    static long total;

    static double nanosEach(Kernel kernel, long duration) throws Exception {
        long start = System.nanoTime(), elapsed;
        int count = 0;
        for (; (elapsed = System.nanoTime() - start) < duration; count += 4)
            for (int i = 0; i < 4; i++) total += kernel.run();
        return (double) elapsed / count;
    }

    /** Prints the best of 15 rounds, in microseconds. */
    static void measure(String name, Kernel kernel) {
        if (!name.matches(".*(" + System.getProperty("only", "") + ").*")) return;
        try {
            double best = nanosEach(kernel, WARM_NANOS);
            for (int round = 0; round < 15; round++) best = Math.min(best, nanosEach(kernel, ROUND_NANOS));
            System.out.printf("%s, us\t%.3f%n", name, best / 1000);
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}
