import java.io.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;

/** Takes a resource until there is no more of it, or up to a limit, gives it back, and carries on. */
public class Exhaust {
    static void threads(int limit) throws InterruptedException {
        CountDownLatch release = new CountDownLatch(1);
        List<Thread> started = new ArrayList<>();
        System.gc(); // the first full collection reserves tables
        try {
            while (started.size() < limit) {
                Thread thread = new Thread(() -> {
                    try {
                        release.await();
                    } catch (InterruptedException e) {
                        throw new AssertionError(e);
                    }
                });
                thread.start();
                started.add(thread);
            }
            System.gc();
        } finally {
            release.countDown();
            for (Thread thread : started) {
                thread.join();
            }
        }
    }

    static void files(int limit) throws IOException {
        List<InputStream> opened = new ArrayList<>();
        new FileInputStream("/dev/null").close();
        try {
            while (opened.size() < limit) {
                opened.add(new FileInputStream("/dev/null"));
            }
        } finally {
            System.gc();
            for (InputStream stream : opened) {
                stream.close();
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        try {
            switch (args[0]) {
                case "threads" -> threads(Integer.parseInt(args[1]));
                case "files" -> files(Integer.parseInt(args[1]));
                default -> System.out.println(Runtime.getRuntime().maxMemory() >> 30);
            }
        } catch (OutOfMemoryError | IOException none) {
            System.out.println(none.getClass().getName());
        }
        threads(1);
        System.out.println(String.format("carried %s", "on"));
    }
}
