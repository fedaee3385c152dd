import java.util.Locale;
import java.util.SplittableRandom;

/**
 * Keeps changing a large heap that is nearly all pointers: a forest of binary trees whose nodes
 * also point at the roots of other trees.
 *
 * <p>Usage: ChangingGraph [millionNodes=44] [changesPerSecond=100000] [seconds=45]
 *
 * <p>Each change replaces a small subtree by a copy with new cross links, and builds a second copy
 * that dies at once. A node takes 24 bytes on Tamp, so the default is 1 GB. Changes come at a
 * fixed rate, so that every collector has the same to do in the same time.
 */
public class ChangingGraph {
    static final int DEPTH = 12, CHANGED_DEPTH = 4;

    static final class Node {
        int number;
        Node left, right, parent, other;
    }

    static final SplittableRandom random = new SplittableRandom(1);
    static Node[] roots;
    static Node scratch;

    public static void main(String[] args) throws InterruptedException {
        long nodes = (args.length > 0 ? Long.parseLong(args[0]) : 44) * 1_000_000;
        long rate = args.length > 1 ? Long.parseLong(args[1]) : 100_000;
        long changes = rate * (args.length > 2 ? Long.parseLong(args[2]) : 45);
        roots = new Node[(int) (nodes >> DEPTH + 1)];
        for (int i = 0; i < roots.length; i++) roots[i] = build(null, 1, DEPTH);

        long start = System.nanoTime();
        for (long i = 0; i < changes; i++) {
            while (i % 1000 == 0 && System.nanoTime() - start < i * 1e9 / rate) Thread.sleep(1);
            change();
        }
        double millis = (System.nanoTime() - start) / 1e6;
        for (Node root : roots) verify(root, null, 1, DEPTH);
        System.out.printf(Locale.ROOT, "changes=%d elapsed_ms=%.0f%n", changes, millis);
    }

    static Node build(Node parent, int number, int depth) {
        Node node = new Node();
        node.number = number;
        node.parent = parent;
        node.other = roots[random.nextInt(roots.length)];
        if (depth > 0) {
            node.left = build(node, 2 * number, depth - 1);
            node.right = build(node, 2 * number + 1, depth - 1);
        }
        return node;
    }

    static void change() {
        Node node = roots[random.nextInt(roots.length)];
        for (int depth = DEPTH; depth > CHANGED_DEPTH + 1; depth--) {
            node = random.nextBoolean() ? node.left : node.right;
        }
        if (random.nextBoolean()) {
            node.left = build(node, node.left.number, CHANGED_DEPTH);
        } else {
            node.right = build(node, node.right.number, CHANGED_DEPTH);
        }
        scratch = build(node, 1, CHANGED_DEPTH);
    }

    static void verify(Node node, Node parent, int number, int depth) {
        if (node.number != number || node.parent != parent || (node.other != null && node.other.number != 1)) {
            System.err.println("FAILED: node " + number + " is damaged");
            System.exit(1);
        }
        if (depth > 0) {
            verify(node.left, node, 2 * number, depth - 1);
            verify(node.right, node, 2 * number + 1, depth - 1);
        }
    }
}
