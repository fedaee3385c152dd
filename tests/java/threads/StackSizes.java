/** A thread's stack size bounds its recursion, and allows at least the depth that the stock JVM does. */
public class StackSizes {
    static int descend(int depth) {
        return depth == 0 ? 0 : descend(depth - 1) + 1;
    }

    static void attempt(long stackBytes, int depth) throws InterruptedException {
        Thread thread = new Thread(null, () -> Show.kind(stackBytes + " bytes", () -> descend(depth)), "deep", stackBytes);
        thread.start();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        attempt(0, 9000);
        attempt(1, 200);
        attempt(200_000, 200_000);
        attempt(40_000_000, 300_000);
    }
}
