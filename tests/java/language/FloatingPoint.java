/** Signed zeros, NaN, infinities, subnormals, and conversions that saturate or round. */
public class FloatingPoint {
    static final double[] EDGES = {0.0, -0.0, 1, -1, 0.1, -2.5, 3.5, Double.NaN, Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY, Double.MIN_VALUE, Double.MAX_VALUE, Float.MIN_VALUE, Float.MAX_VALUE, 0x1p31, -0x1p31,
        0x1p31 - 0.5, 0x1p63, -0x1p63, -0x1p64, 16777217};

    static int order(double a, double b) {
        return (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a == b ? 4 : 0) | (!(a >= b) ? 8 : 0) | (!(a > b) ? 16 : 0);
    }

    static int order(float a, float b) {
        return (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a != b ? 4 : 0) | (a >= b ? 8 : 0) | (a > b ? 16 : 0);
    }

    static long sum(double... values) {
        long sum = 0;
        for (double value : values) {
            sum = (Long.rotateLeft(sum, 7) ^ Double.doubleToLongBits(value)) * 31;
        }
        return sum;
    }

    public static void main(String[] args) {
        for (double a : EDGES) {
            float x = (float) a;
            long pairs = 0;
            for (double b : EDGES) {
                float y = (float) b;
                pairs = pairs * 31 + sum(a + b, a - b, a * b, a / b, a % b, a * b + a, Math.min(a, b), Math.max(a, b));
                pairs = pairs * 31 + sum(x + y, x - y, x * y, x / y, x % y, Math.min(x, y), order(a, b), order(x, y));
            }
            long single = sum(-a, -x, 0 - a, a + 0, a * 0, a / 3, Math.abs(a), Math.sqrt(a), Math.rint(a),
                    Math.floor(a), Math.ceil(a), Math.round(a), StrictMath.log(a), StrictMath.sin(a));
            System.out.println(a + " " + x + " " + (int) a + " " + (long) a + " " + (int) x + " " + (long) x + " "
                    + (short) a + " " + (int) (char) x + " " + single + " " + pairs);
        }
        // The second would come out wrong if it were rounded to a double first.
        for (long value : new long[] {Long.MAX_VALUE, (1L << 60) + (1L << 36) + 1, 16777217, Integer.MIN_VALUE}) {
            System.out.println((float) value + " " + (double) value + " " + (float) (int) value);
        }
    }
}
