import java.lang.reflect.Field;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.IntConsumer;
import sun.misc.Unsafe;

/** Touches memory that isn't there: the lost part of a mapped file or, with an argument, a wild address. */
public class Faults {
    static long sum;

    static void repeat(IntConsumer access) {
        for (int i = 0; i < 100_000; i++) {
            access.accept(500_000 + i % 1000);
        }
    }

    static void crash() throws ReflectiveOperationException {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        ((Unsafe) field.get(null)).putLong(0x1230, 1);
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            crash();
        }
        FileChannel file = FileChannel.open(Path.of("mapped"), StandardOpenOption.CREATE, StandardOpenOption.READ,
            StandardOpenOption.WRITE);
        MappedByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 20);
        IntConsumer[] accesses = {
            at -> sum += buffer.getLong(at), at -> buffer.putShort(at, (short) 300), at -> buffer.get(at, new byte[100])};
        for (IntConsumer access : accesses) {
            repeat(access);
        }
        file.truncate(10);
        for (IntConsumer access : accesses) {
            try {
                repeat(access);
                Thread.yield();
            } catch (InternalError e) {
                System.out.println("caught");
            }
        }
        System.out.println(buffer.get(5));
    }
}
