// status: 1
/** An exception that leaves main reaches the handler, other threads finish, and the status is 1. */
public class UncaughtInMain {
    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        main.setUncaughtExceptionHandler((thread, e) -> System.out.println(thread.getName() + " " + e));
        new Thread(() -> Show.action("outliving main", main::join)).start();
        throw new IllegalStateException("from main");
    }
}
