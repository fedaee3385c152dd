import java.util.Arrays;
import java.util.Locale;
import java.util.Random;

/**
 * Times System.gc() on a tree of objects of six classes, each extending the last by an int and a reference. Shows what
 * a collector pays for each run of references, and for finding them.
 *
 * <p>Usage: DeepHierarchy [millionObjects=8] [rounds=5]
 */
public class DeepHierarchy {
    static class A { int a; A left; }
    static class B extends A { int b; A right; }
    static class C extends B { int c; A third; }
    static class D extends C { int d; A fourth; }
    static class E extends D { int e; A fifth; }
    static class F extends E { A sixth; }

    static final Random random = new Random(1);
    static A root;

    static A build(int count) {
        if (count == 0) return null;
        if (count == 1) return new A();
        B node = switch (random.nextInt(5)) {
            case 0 -> new B();
            case 1 -> new C();
            case 2 -> new D();
            case 3 -> new E();
            default -> new F();
        };
        node.left = build(count / 2);
        node.right = build(count - 1 - count / 2);
        return node;
    }

    static int count(A node) {
        return node == null ? 0 : 1 + count(node.left) + (node instanceof B inner ? count(inner.right) : 0);
    }

    public static void main(String[] args) {
        int objects = (args.length > 0 ? Integer.parseInt(args[0]) : 8) * 1_000_000;
        double[] millis = new double[args.length > 1 ? Integer.parseInt(args[1]) : 5];
        root = build(objects);
        for (int round = 0; round < millis.length; round++) {
            long start = System.nanoTime();
            System.gc();
            millis[round] = (System.nanoTime() - start) / 1e6;
        }
        if (count(root) != objects) {
            System.err.println("FAILED: objects were lost");
            System.exit(1);
        }
        Arrays.sort(millis);
        System.out.printf(Locale.ROOT, "objects=%d median_ms=%.0f%n", objects, millis[millis.length / 2]);
    }
}
