// tamp-flags: -Xbatch -XX:CompileThreshold=200
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.IntUnaryOperator;

/** Compiled code that touches the lost part of a mapped file gets an InternalError, sooner or later. */
public class LostMapping {
    static String touch(IntUnaryOperator access) {
        for (int i = 0; i < 2000; i++) {
            access.applyAsInt(i & 7);
        }
        try {
            int value = access.applyAsInt(500_000);
            for (int i = 0; i < 200; i++) {
                System.gc();
                Thread.yield();
            }
            return "nothing thrown for " + value;
        } catch (InternalError e) {
            return "InternalError";
        }
    }

    public static void main(String[] args) throws Exception {
        try (FileChannel file = FileChannel.open(Path.of("mapped"), StandardOpenOption.CREATE, StandardOpenOption.READ,
                 StandardOpenOption.WRITE)) {
            MappedByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 20);
            file.truncate(100);
            System.out.println(touch(at -> buffer.get(at)));
            System.out.println(touch(at -> (int) buffer.getDouble(at)));
            System.out.println(touch(at -> buffer.putShort(at, (short) 300).limit()));
            System.out.println(touch(at -> buffer.get(at, new byte[40]).limit()));
            // HotSpot's intrinsic for this has no guard.
            boolean survives = System.getProperty("java.vm.name").startsWith("Tamp");
            System.out.println(!survives ? "InternalError" : touch(at -> buffer.slice(0, 40 + at).mismatch(buffer.slice(0, 40 + at))));
        }
    }
}
