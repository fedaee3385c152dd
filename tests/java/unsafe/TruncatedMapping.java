// modes: int mixed gc
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Touching the lost part of a mapped file throws InternalError, if not at once then soon. */
public class TruncatedMapping {
    static void attempt(String label, Show.Action access) {
        Show.kind(label, () -> {
            access.run();
            Thread.sleep(1);
            return "no error";
        });
    }

    public static void main(String[] args) throws Exception {
        try (FileChannel file = FileChannel.open(Path.of("mapped"), StandardOpenOption.CREATE, StandardOpenOption.READ,
                 StandardOpenOption.WRITE)) {
            MappedByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 20);
            attempt("whole", () -> buffer.putLong(500_000, 1));
            file.truncate(10);
            attempt("load", () -> buffer.getLong(500_000));
            attempt("store", () -> buffer.put(500_000, (byte) 1));
            attempt("copy", () -> buffer.get(500_000, new byte[1000]));
            attempt("what is left", () -> buffer.get(5));
        }
    }
}
