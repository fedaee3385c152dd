// until: 17
import java.io.IOException;
import java.net.URI;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Stream;
import org.objectweb.asm.*;

/**
 * Damages real class files at random, then defines and links each. Arguments: the first seed, the number of seeds, and
 * "messages" to print more than the error's class. No damaged code runs.
 */
public class DamagedClasses {
    static final Path IMAGE = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules");
    static final String[] PACKAGES = {
        "jdk.jartool/sun/tools/jar", "jdk.httpserver/sun/net/httpserver", "jdk.jshell/jdk/internal/jshell/tool",
        "jdk.zipfs/jdk/nio/zipfs", "jdk.compiler/com/sun/tools/javac/util", "jdk.net/jdk/net",
    };
    static final int[] VERSIONS = {45, 48, 49, 50, 51, 52, 55, 61, 61, 61, 61, 61};
    static final Map<String, byte[]> originals = new TreeMap<>();

    /** Defines the damaged class's whole package afresh, so that access to its neighbours is allowed. */
    static class Loader extends ClassLoader {
        Class<?> define(String name, byte[] bytes) {
            return defineClass(name, bytes, 0, bytes.length);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : originals.containsKey(name) ? define(name, originals.get(name)) : super.loadClass(name, resolve);
        }
    }

    static void readOriginals(int packages) throws IOException {
        for (int i = 0; i < packages; i++) {
            try (Stream<Path> files = Files.list(IMAGE.resolve(PACKAGES[i]))) {
                for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
                    byte[] bytes = Files.readAllBytes(file);
                    originals.put(new ClassReader(bytes).getClassName().replace('/', '.'), bytes);
                }
            }
        }
    }

    /** Most bytes are in the middle of a name, so a uniform choice would seldom hit anything else. */
    static int choosePlace(Random random, ClassReader original, int length) {
        int entry = original.getItem(random.nextInt(original.getItemCount()));
        return switch (random.nextInt(10)) {
            case 0 -> random.nextInt(length);
            case 1, 2 -> Math.max(0, entry - 1 + random.nextInt(6));
            case 3 -> original.header + random.nextInt(Math.min(24, length - original.header));
            case 4 -> length - 1 - random.nextInt(Math.min(64, length));
            default -> original.header + random.nextInt(length - original.header);
        };
    }

    static Throwable link(String name, byte[] bytes) {
        try {
            new Loader().define(name, bytes).getConstructors();
            return null;
        } catch (LinkageError | SecurityException error) {
            return error;
        }
    }

    static byte[] damage(Random random, byte[] original) {
        ClassReader reader = new ClassReader(original);
        byte[] bytes = original.clone();
        int at = choosePlace(random, reader, bytes.length);
        bytes[at] = (byte) switch (random.nextInt(7)) {
            case 0 -> bytes[at] + 1;
            case 1 -> bytes[at] - 1;
            case 2 -> random.nextInt(256);
            case 3 -> original[choosePlace(random, reader, bytes.length)];
            case 4 -> "\0/;[.<>()LVJ".charAt(random.nextInt(12));
            default -> bytes[at] ^ 1 << random.nextInt(8);
        };
        return bytes;
    }

    public static void main(String[] args) throws IOException {
        int first = args.length > 0 ? Integer.parseInt(args[0]) : 0, count = args.length > 1 ? Integer.parseInt(args[1]) : 300;
        readOriginals(args.length > 0 ? PACKAGES.length : 2);
        List<String> names = originals.keySet().stream().filter(name -> originals.get(name).length < 6000).toList();
        for (int seed = first; seed < first + count; seed++) {
            Random random = new Random(new SplittableRandom(seed).nextLong());
            String name;
            byte[] bytes;
            // With faults in two methods the error is either's, so start from a class that is sound at its new version.
            do {
                name = names.get(random.nextInt(names.size()));
                bytes = originals.get(name).clone();
                bytes[7] = (byte) VERSIONS[random.nextInt(VERSIONS.length)];
            } while (link(name, bytes) != null);
            Throwable error = link(name, damage(random, bytes));
            String outcome = error == null ? "accepted" : args.length <= 2 ? error.getClass().getName()
                : error.toString().split("\n")[0].replaceAll("@(0x)?[0-9a-f]+", "@");
            System.out.println(seed + " version " + bytes[7] + " " + name + ": " + outcome);
        }
    }
}
