// tamp-flags: -Xbatch -XX:CompileThreshold=200
import java.util.function.ToLongFunction;

/** Null checks that the hardware makes: the access has no effect, and the values around it survive. */
public class FaultingNullChecks {
    static class Node {
        Node next = this;
        int count = 1;
        boolean flag;
        double weight = 0.5;
        int[] items = {1, 2};
    }

    static int steps;

    static void check(String label, ToLongFunction<Node> access, Node broken) {
        Node whole = new Node();
        long sum = 0;
        for (int i = 0; i < 1000; i++) {
            sum += access.applyAsLong(whole);
        }
        Show.value(label + " " + sum, () -> access.applyAsLong(broken));
        System.out.println(steps + " " + access.applyAsLong(whole));
    }

    static long chase(Node node) {
        double share = steps * 0.25;
        long hops = 0;
        try {
            for (; hops < 3; hops++, share += 1.5) {
                node = node.next;
            }
            return hops;
        } catch (NullPointerException e) {
            return (long) (share * 1000) + hops;
        }
    }

    public static void main(String[] args) {
        Node last = new Node();
        last.next = null;
        last.items = null;
        check("load", node -> ++steps + node.count, null);
        check("second load", node -> node.count + node.next.count, last);
        check("store", node -> node.count = ++steps, null);
        check("update", node -> { node.next.count += 3; return steps++; }, last);
        check("reference store", node -> (node.next.next = node).count, last);
        check("comparison", node -> node.flag ? 1 : 2, null);
        check("float operand", node -> (long) (steps * node.weight), null);
        check("length", node -> node.items[steps++ & 1], last);
        check("class", node -> node.next.getClass().getName().length(), last);
        check("handler", FaultingNullChecks::chase, last);
    }
}
