import java.nio.file.Files;
import java.nio.file.Path;

/** Drops 100 MB, sleeps, and says whether the process has shrunk within the given number of milliseconds. */
public class Idle {
    static byte[][] kept = new byte[100_000][];

    static long residentMegabytes() throws Exception {
        return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]) / 256;
    }

    public static void main(String[] args) throws Exception {
        java.util.Arrays.setAll(kept, i -> new byte[1000]);
        kept = null;
        long goal = residentMegabytes() - 60;
        for (int waited = 0; waited < Integer.parseInt(args[0]) && residentMegabytes() > goal; waited += 250)
            Thread.sleep(250);
        System.out.println(residentMegabytes() > goal ? "kept" : "shrunk");
    }
}
