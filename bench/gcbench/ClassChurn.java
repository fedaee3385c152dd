import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.IntSupplier;

/**
 * Defines, uses and drops many classes, with no System.gc(), and compares the peak resident memory halfway and at the end.
 *
 * <p>Usage: ClassChurn [loaders|hidden] [classes=100000]
 */
public class ClassChurn {
    public static class Victim implements IntSupplier {
        static final int[] state = {42};

        public Victim() {}

        @Override
        public int getAsInt() {
            return state[0] + "interned".length();
        }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static double peakMegabytes() throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith("VmHWM:")) return Long.parseLong(line.replaceAll("\\D", "")) / 1024.0;
        }
        throw new IOException("no VmHWM");
    }

    public static void main(String[] args) throws Exception {
        boolean hidden = args.length > 0 && args[0].equals("hidden");
        int count = args.length > 1 ? Integer.parseInt(args[1]) : 100_000;
        byte[] bytes;
        try (InputStream in = ClassChurn.class.getResourceAsStream("ClassChurn$Victim.class")) {
            bytes = in.readAllBytes();
        }
        double halfway = 0;
        for (int i = 0; i < count; i++) {
            Class<?> type = hidden ? MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass()
                    : new Loader().define(bytes);
            if (((IntSupplier) type.getConstructor().newInstance()).getAsInt() != 50) {
                System.err.println("FAILED: wrong result from class " + i);
                System.exit(1);
            }
            if (i == count / 2) halfway = peakMegabytes();
        }
        double end = peakMegabytes();
        System.out.printf(Locale.ROOT, "halfway_mb=%.1f end_mb=%.1f growth_percent=%.1f%n", halfway, end,
                100 * (end / halfway - 1));
    }
}
