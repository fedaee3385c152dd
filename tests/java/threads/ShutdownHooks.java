// status: 7
/** System.exit from another thread runs the hooks while the rest run on, and ends with busy and blocked threads. */
public class ShutdownHooks {
    static volatile long steps;

    public static void main(String[] args) throws Exception {
        Threads.start("busy", () -> {
            while (true) {
                steps += new int[10].length;
            }
        });
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            long seen = steps;
            Threads.await(() -> steps != seen);
            System.gc();
            Show.action("late hook", () -> Runtime.getRuntime().addShutdownHook(new Thread()));
        }));
        new Thread(() -> System.exit(7)).start();
        Thread.currentThread().join();
    }
}
