/** Every int and long operator on the values where results wrap, trap or change sign. */
public class IntegerArithmetic {
    static final long[] EDGES = {0, 1, -1, 2, -2, 3, 7, -7, 31, 32, 33, 63, 64, 65, 127, 128, 255, 32767, 32768, 65535,
        Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 31, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE, 0x123456789abcdefL};
    static final String OPERATORS = "+-*/%&|^lru<=nbcskK";

    static int apply(char operator, int a, int b) {
        return switch (operator) {
            case '+' -> a + b;
            case '-' -> a - b;
            case '*' -> a * b;
            case '/' -> a / b;
            case '%' -> a % b;
            case '&' -> a & b;
            case '|' -> a | b;
            case '^' -> a ^ b;
            case 'l' -> a << b;
            case 'r' -> a >> b;
            case 'u' -> a >>> b;
            case '<' -> a < b ? 1 : a > b ? 2 : 3;
            case '=' -> a <= 0 ? (b >= 0 ? 1 : 2) : a != b ? 3 : 4;
            case 'n' -> -a;
            case 'b' -> (byte) (a + b);
            case 'c' -> (char) (a + b);
            case 's' -> (short) (a + b);
            case 'k' -> a / 7 ^ a / -1 ^ a / 8 ^ a / -16 ^ a / Integer.MIN_VALUE;
            default -> a % 10 + 31 * (a % 4) + a % -1 + a % Integer.MIN_VALUE;
        };
    }

    static long apply(char operator, long a, long b) {
        return switch (operator) {
            case '+' -> a + b;
            case '-' -> a - b;
            case '*' -> a * b;
            case '/' -> a / b;
            case '%' -> a % b;
            case '&' -> a & b;
            case '|' -> a | b;
            case '^' -> a ^ b;
            case 'l' -> a << b;
            case 'r' -> a >> b;
            case 'u' -> a >>> b;
            case '<' -> a < b ? 1 : a > b ? 2 : 3;
            case '=' -> a <= 0 ? (b >= 0 ? 1 : 2) : a != b ? 3 : 4;
            case 'n' -> -a;
            case 'b' -> (int) a + (long) (int) b;
            case 'c' -> (int) a & 0xffffffffL;
            case 's' -> (int) (a >>> 32) * b;
            case 'k' -> a / 7 ^ a / -1 ^ a / 8 ^ a / -16 ^ a / Long.MIN_VALUE;
            default -> a % 10 + 31 * (a % 4) + a % -1 + a % Long.MIN_VALUE;
        };
    }

    public static void main(String[] args) {
        for (char operator : OPERATORS.toCharArray()) {
            long ints = 0, longs = 0;
            for (long a : EDGES) {
                for (long b : EDGES) {
                    try {
                        longs = longs * 1000003 + apply(operator, a, b);
                        ints = ints * 1000003 + apply(operator, (int) a, (int) b);
                    } catch (ArithmeticException e) {
                        ints += e.getMessage().hashCode();
                    }
                }
            }
            System.out.println(operator + " " + ints + " " + longs);
        }
        int counter = Integer.MAX_VALUE - 200;
        counter += 127;
        counter += 128;
        counter -= 32768;
        counter = counter++ + ++counter;
        System.out.println(counter);
    }
}
