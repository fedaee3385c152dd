import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Starts threads and child JVMs for tests, and waits for them. */
public final class Threads {
    public interface Numbered {
        void run(int number) throws Throwable;
    }

    private Threads() {}

    /** Starts a daemon thread. Whatever it throws is printed, so that the test fails. */
    public static Thread start(String name, Show.Action body) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
            } catch (Throwable thrown) {
                System.out.println(name + " threw " + thrown);
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Returns once the new thread is in that state. */
    public static Thread startUntil(Thread.State state, String name, Show.Action body) {
        Thread thread = start(name, body);
        await(() -> thread.getState() == state);
        return thread;
    }

    public static void inParallel(int count, Numbered body) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int number = i;
            threads.add(start("worker", () -> body.run(number)));
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    public static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            try {
                Thread.sleep(1);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    /** Starts this same kind of JVM, with this class path. */
    public static Process startJava(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin/java").toString(),
            "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).redirectErrorStream(true).start();
    }
}
