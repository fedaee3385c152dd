import java.util.Random;

/** Shows Tamp at work: its small objects, its compiler and, with -Xlog:gc, its collector. It runs on any JVM. */
public class Tour {
    record Point(int x, int y, int z) {}

    record Tree(Tree left, Tree right) {
        static Tree of(int depth) {
            return depth == 0 ? new Tree(null, null) : new Tree(of(depth - 1), of(depth - 1));
        }

        int size() {
            return left == null ? 1 : 1 + left.size() + right.size();
        }
    }

    public static void main(String[] args) {
        System.out.printf("%s %s, running Java %s%n", System.getProperty("java.vm.name"),
                System.getProperty("java.vm.version"), System.getProperty("java.version"));
        showObjectSize();
        showCompiler();
        showCollector();
    }

    static long liveBytes() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    static void showObjectSize() {
        System.out.println("\n1. Objects: a million points of three ints each");
        Point[] points = new Point[1_000_000];
        long before = liveBytes();
        for (int i = 0; i < points.length; i++) {
            points[i] = new Point(i, i, i);
        }
        long bytes = liveBytes() - before;
        System.out.printf("   %.0f bytes a point, 12 of them data%n", (double) bytes / (points[999_999].x() + 1));
    }

    static int editDistance(byte[] a, byte[] b) {
        int[] row = new int[b.length + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (byte letter : a) {
            int diagonal = row[0]++;
            for (int j = 0; j < b.length; j++) {
                int replaced = diagonal + (letter == b[j] ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replaced, Math.min(row[j], diagonal) + 1);
            }
        }
        return row[b.length];
    }

    static void showCompiler() {
        System.out.println("\n2. The compiler: the same edit distance, again and again");
        byte[] a = new byte[80], b = new byte[80];
        new Random(1).nextBytes(a);
        new Random(2).nextBytes(b);
        for (int call = 1; call <= 10_000; call++) {
            long start = System.nanoTime();
            int distance = editDistance(a, b);
            long micros = (System.nanoTime() - start) / 1000;
            if (call == 1 || call == 100 || call == 10_000) {
                System.out.printf("   call %5d gives %d in %4d microseconds%n", call, distance, micros);
            }
        }
    }

    static void showCollector() {
        System.out.println("\n3. The collector: short-lived trees beside one that stays");
        Tree kept = Tree.of(18);
        long nodes = 0, start = System.nanoTime();
        for (int i = 0; i < 2000; i++) {
            nodes += Tree.of(12).size();
        }
        System.out.printf("   %,d nodes made in %d ms; the kept tree still has %,d%n", nodes,
                (System.nanoTime() - start) / 1_000_000, kept.size());
    }
}
