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

    static class Empty {}

    /** Defines classes and their array classes, and keeps them or not. */
    static void classes(int limit, boolean keeps) throws IOException {
        byte[] file = Exhaust.class.getResourceAsStream("Exhaust$Empty.class").readAllBytes();
        List<Class<?>> kept = new ArrayList<>();
        for (int i = 0; i < limit; i++) {
            Class<?> defined = new ClassLoader() {
                final Class<?> only = defineClass(null, file, 0, file.length);
            }.only;
            kept.add(defined.arrayType().arrayType());
            if (!keeps) {
                kept.clear();
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        try {
            switch (args[0]) {
                case "threads" -> threads(Integer.parseInt(args[1]));
                case "files" -> files(Integer.parseInt(args[1]));
                case "classes" -> classes(Integer.parseInt(args[1]), true);
                case "passing-classes" -> classes(Integer.parseInt(args[1]), false);
                default -> System.out.println(Runtime.getRuntime().maxMemory() >> 30);
            }
        } catch (OutOfMemoryError | IOException none) {
            System.out.println(none.getClass().getName());
        }
        threads(1);
        System.out.println(String.format("carried %s", "on"));
    }
}
