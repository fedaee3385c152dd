// tamp-flags: -Xbatch
// modes: mixed comp
/** The first exception that an inlined method catches leaves its callers' locals, operands and objects as they were. */
public class InlinedCatch {
    record Pair(int first, int second) {}

    static String name = "kept";

    static int first(Object array) {
        try {
            return java.lang.reflect.Array.getInt(array, 0);
        } catch (IllegalArgumentException e) {
            return -1;
        }
    }

    static int sum(Object array, int base) {
        Pair pair = new Pair(base, 2);
        String label = name;
        return base + first(array) + pair.first() * pair.second() + label.length();
    }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            total += sum(new int[] {7}, i);
        }
        System.out.println(total + " " + sum("x", 1000));
    }
}
