/** Runs code until it is compiled, for tests that then do something the compiler has not seen. */
final class Warm {
    /** Enough for -Xbatch -XX:CompileThreshold=200. */
    static final int CALLS = 600;

    interface Step {
        Object run(int round) throws Throwable;
    }

    private Warm() {}

    /** Prints a digest of what the rounds return or throw. */
    static void up(String label, Step step) {
        int digest = 0;
        for (int round = 0; round < CALLS; round++) {
            try {
                digest = digest * 31 + String.valueOf(step.run(round)).hashCode();
            } catch (Throwable thrown) {
                digest = digest * 31 + thrown.getClass().getName().hashCode();
            }
        }
        System.out.println(label + ": " + digest);
    }
}
