import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/** Creating, indexing, storing into and casting arrays, and the order of their checks. */
public class ArrayChecks {
    static int zero = 0, minusOne = -1;

    static void fillPastTheEnd(long[] values, int from, int to, int step) {
        for (int i = from; i != to; i += step) {
            values[i] = i;
        }
    }

    public static void main(String[] args) {
        Show.value("negative", () -> new int[minusOne]);
        Show.value("negative objects", () -> new String[minusOne]);
        Show.value("negative below empty", () -> new int[zero][minusOne]);
        Show.kind("too long", () -> new long[Integer.MAX_VALUE]);
        Show.value("partial", () -> Arrays.deepToString(new char[2][1][]));
        Show.value("full", () -> Arrays.deepToString(new double[2][zero + 2][1]));
        Show.value("below", () -> (new byte[3])[minusOne]);
        Show.value("above", () -> (new short[3])[3]);
        Show.value("far", () -> (new double[3])[Integer.MIN_VALUE]);

        Object[] numbers = new Number[1], nested = new Comparable<?>[1][];
        Show.value("subclass", () -> numbers[0] = 1.5);
        Show.value("null", () -> numbers[0] = null);
        Show.value("wrong class", () -> numbers[0] = "text");
        Show.value("index before class", () -> numbers[1] = "text");
        Show.value("value before index", () -> numbers[1] = 1 / zero);
        Show.value("covariant", () -> (nested[0] = new String[0]) != null);
        Show.value("primitive", () -> nested[0] = new int[0]);
        Show.value("cast", () -> (String[]) numbers);

        long[] values = new long[5];
        Show.action("up", () -> fillPastTheEnd(values, 3, 9, 1));
        Show.action("down", () -> fillPastTheEnd(values, 2, -5, -1));
        System.out.println(Arrays.toString(values));

        for (Object array : List.of(new int[0], new int[0][], new String[0], new Runnable[0][], new Object[0])) {
            System.out.println(array.getClass().getName() + " " + (array instanceof Object[]) + " "
                    + (array instanceof Cloneable[]) + " " + (array instanceof CharSequence[]) + " "
                    + (array instanceof Object[][]) + " " + (array instanceof Serializable));
        }
        int[][] rows = {{1}, {2}};
        int[][] copy = rows.clone();
        System.out.println((copy != rows) + " " + (copy[1] == rows[1]));
        byte[] bytes = {(byte) 200};
        char[] chars = {(char) -1};
        System.out.println(bytes[0] + " " + (bytes[0] >>>= 1) + " " + (int) chars[0] + " " + (int) ++chars[0]);
    }
}
