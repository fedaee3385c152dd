import com.sun.jna.Callback;
import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.Arrays;
import java.util.Random;

/** Calls the C library through JNA, with a callback and with variable arguments. */
public class Sorting {
    public interface Order extends Callback {
        int invoke(Pointer first, Pointer second);
    }

    public interface C extends Library {
        void qsort(Pointer base, long count, long size, Order order);

        int snprintf(byte[] buffer, long size, String format, Object... arguments);
    }

    public static void main(String[] args) {
        C c = Native.load("c", C.class);
        int[] numbers = new Random(1).ints(20_000, 0, 1_000_000).toArray();
        Memory memory = new Memory(4L * numbers.length);
        memory.write(0, numbers, 0, numbers.length);
        c.qsort(memory, numbers.length, 4, (first, second) -> Integer.compare(first.getInt(0), second.getInt(0)));
        byte[] text = new byte[100];
        c.snprintf(text, text.length, "%s %.2f", Arrays.toString(memory.getIntArray(0, 5)), Math.PI);
        System.out.println(Native.toString(text));
    }
}
