// tamp-flags: -Xbatch -XX:CompileThreshold=200 -XX:ReservedCodeCacheSize=256k
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Classes that compiled code has inlined can still be unloaded, and a small code cache doesn't stop the program. */
public class CodeReclaiming {
    public static class Guest implements IntUnaryOperator {
        private static final int[] TABLE = {2, 3, 5, 7};

        public int applyAsInt(int n) {
            return new StringBuilder().append(TABLE[n & 3]).append(n).length();
        }
    }

    static int drive(IntUnaryOperator operator, int n) {
        return operator.applyAsInt(n);
    }

    static WeakReference<Class<?>> runGuest(byte[] bytes, long[] sum) throws Exception {
        Class<?> guest = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
        IntUnaryOperator operator = (IntUnaryOperator) guest.getConstructor().newInstance();
        for (int n = 0; n < 1000; n++) {
            sum[0] += drive(operator, n);
        }
        return new WeakReference<>(guest);
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes;
        try (InputStream in = CodeReclaiming.class.getResourceAsStream("CodeReclaiming$Guest.class")) {
            bytes = in.readAllBytes();
        }
        List<WeakReference<Class<?>>> guests = new ArrayList<>();
        long[] sum = {0};
        for (int round = 1; round <= 200; round++) {
            guests.add(runGuest(bytes, sum));
            if (round % 20 == 0) {
                System.gc();
            }
        }
        System.gc();
        System.out.println(sum[0] + " " + (guests.stream().filter(guest -> guest.get() != null).count() < 10));
    }
}
