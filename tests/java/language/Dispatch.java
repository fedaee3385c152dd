import java.util.List;

/** Virtual, interface, default and super calls, with arguments of every kind, as new receivers keep arriving. */
public class Dispatch {
    interface Named {
        default String name() { return secret() + kind(); }
        private String secret() { return "named "; }
        static String kind() { return "thing"; }
    }
    interface Loud extends Named { default String name() { return Named.super.name() + "!"; } }
    interface Quiet extends Named {}
    static class Plain implements Named {}
    static class Diamond extends Plain implements Quiet, Loud {}
    static class Own { public String name() { return "own"; } }
    static class ClassWins extends Own implements Loud {}
    abstract static class Partial implements Quiet { public abstract String name(); }
    static class Complete extends Partial { public String name() { return "complete"; } }
    static class Super extends Diamond { public String name() { return "super " + super.name(); } }

    static class Base {
        int field = 1;
        final String early = describe();
        String describe() { return "base"; }
        Number value() { return 1; }
        double mix(byte a, long b, float c, char d, double e, Object f, short g, long h, boolean i, double j, int k,
                float l, double m, double n, double o, double p, float q, String r, long s) {
            return a + b * c - d / e + f.hashCode() * g + h % k + (i ? j : l) + m * n - o / p + q * r.length() + s;
        }
    }

    static class Derived extends Base {
        int field = 2;
        @Override String describe() { return "derived, field " + field; }
        @Override Double value() { return 2.5; }
    }

    static int sumOfValues(Base receiver) {
        int sum = 0;
        for (int i = 0; i < 30_000; i++) {
            sum += receiver.value().intValue();
            if (i == 25_000) {
                receiver = Late.make();
            }
        }
        return sum;
    }

    static class Late extends Base {
        static Base make() { return new Late(); }
        @Override Number value() { return 100; }
    }

    public static void main(String[] args) {
        System.out.println(sumOfValues(new Base()));
        for (Named named : List.of(new Plain(), new Diamond(), new ClassWins(), new Complete(), new Super())) {
            System.out.println(named.name() + " " + named.equals(named) + " " + (named instanceof Loud));
        }
        Base base = new Derived();
        System.out.println(base.early + " " + base.value() + " " + base.field + " " + ((Derived) base).field);
        System.out.println(base.mix((byte) -1, 1L << 33, 0.5f, 'd', 8, 6, (short) -7, 88, false, 9, 10, 11.5f, 12, 13,
                14, 16, 17.25f, "eighteen", -19));
    }
}
