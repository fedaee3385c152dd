import java.io.*;
import java.math.*;
import java.nio.*;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.regex.*;
import java.util.stream.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** Prints the time of small tasks with strings, collections, big numbers and calls, in microseconds. */
public class LibraryCosts extends Kernels {
    static final Random random = new Random(1);
    static int[] ints = random.ints(1000).toArray();
    static List<Integer> boxes = Arrays.stream(ints).boxed().collect(Collectors.toList());
    static String[] words = Arrays.stream(ints).mapToObj(x -> Integer.toString(x >>> 12, 36)).toArray(String[]::new);
    static String text = String.join(" ", words), wide = text.replace('a', '\u03b1'), sameWide = new String(wide.toCharArray());
    static byte[] bytes = text.getBytes();
    static Object sink;

    static long keep(Object object) {
        sink = object;
        return 0;
    }

    static void strings() {
        measure("StringBuilder", () -> { StringBuilder b = new StringBuilder(); for (int i = 0; i < 1000; i++) b.append(words[i]).append(' ').append(i); return keep(b.toString()); });
        measure("StringBuilder chains", () -> { for (int i = 0; i < 1000; i++) keep(new StringBuilder().append("key.").append(words[i]).append(i).toString()); return 0; });
        measure("Concatenation", () -> { for (int i = 0; i < 1000; i++) keep("key." + words[i] + ':' + i); return 0; });
        measure("charAt", () -> { int c = 0; for (int i = 0; i < text.length(); i++) if (text.charAt(i) == ' ') c++; return c; });
        measure("indexOf a char", () -> { int c = 0; for (int i = 0; (i = text.indexOf(' ', i) + 1) > 0;) c++; return c; });
        measure("indexOf a string", () -> text.indexOf("zzz z") + text.indexOf("a "+ "b!"));
        measure("contains, short", () -> { int c = 0; for (String w : words) if (w.contains("ab") || w.startsWith("c") || w.endsWith("zz")) c++; return c; });
        measure("indexOf in UTF-16", () -> wide.indexOf('!') + wide.indexOf("zzz z") + wide.indexOf("\u03b1\u03b1!"));
        measure("Compare UTF-16", () -> wide.compareTo(sameWide) + (wide.equals(sameWide) ? 1 : 0));
        measure("split and substring", () -> keep(text.split(" ")));
        measure("Case and replace", () -> keep(text.toUpperCase().replace("A", "--")));
        measure("UTF-8", () -> keep(new String(wide.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8)) + keep(new String(text.getBytes())));
        measure("Parse and print", () -> { long s = 0; for (int i = 0; i < 200; i++) s += Integer.parseInt(Integer.toString(ints[i])) + Double.parseDouble(Double.toString(ints[i] / 7.)); return s; });
        measure("String.format", () -> { for (int i = 0; i < 50; i++) keep(String.format("%s=%5d", words[i], i)); return 0; });
        Pattern pattern = Pattern.compile("\\b([a-f]\\w*)(\\d+)\\b");
        measure("Regex", () -> pattern.matcher(text).results().count());
        measure("Switch on strings", () -> { int s = 0; for (String w : words) s += switch (w) { case "abc" -> 1; case "if", "else" -> 2; default -> 3; }; return s; });
        measure("Base64", () -> keep(Base64.getDecoder().decode(Base64.getEncoder().encode(bytes))));
        measure("Arrays.equals", () -> Arrays.equals(bytes, bytes.clone()) && Arrays.equals(wide.toCharArray(), sameWide.toCharArray()) ? 1 : 0);
    }

    record Point(int x, int y) {}

    static void collections() {
        measure("Sort ints", () -> { int[] a = ints.clone(); Arrays.sort(a); return a[0]; });
        measure("Sort strings", () -> { String[] a = words.clone(); Arrays.sort(a); return keep(a); });
        measure("Sort by a comparator", () -> { List<Integer> a = new ArrayList<>(boxes); a.sort(Comparator.comparingInt(x -> x >> 4)); return keep(a); });
        measure("ArrayList", () -> { List<Integer> a = new ArrayList<>(); for (int x : ints) a.add(x); long s = 0; for (int x : a) s += x; return s; });
        measure("ArrayList: iterate", () -> { long s = 0; for (int x : boxes) s += x; return s; });
        measure("ArrayList: copy", () -> { for (int i = 1; i < 200; i++) keep(boxes.subList(0, i & 15).toArray(new Integer[0])); return 0; });
        measure("Arrays.copyOf", () -> { for (int i = 1; i < 1000; i++) keep(Arrays.copyOf(words, i & 15)); return 0; });
        measure("HashMap of words", () -> { Map<String, Integer> m = new HashMap<>(); for (String w : words) m.merge(w, 1, Integer::sum); return m.size(); });
        measure("HashSet of records", () -> { Set<Point> s = new HashSet<>(); for (int x : ints) s.add(new Point(x & 31, x >>> 27)); return s.size(); });
        measure("IdentityHashMap", () -> { Map<Object, Object> m = new IdentityHashMap<>(); for (String w : words) m.put(w, w); return m.size(); });
        measure("TreeMap", () -> { TreeMap<Integer, Integer> m = new TreeMap<>(); for (Integer x : boxes) m.put(x, x); return m.firstKey(); });
        measure("ConcurrentHashMap", () -> { Map<Integer, Integer> m = new ConcurrentHashMap<>(); for (Integer x : boxes) m.computeIfAbsent(x, y -> y); return m.size(); });
        measure("PriorityQueue", () -> { Queue<Integer> q = new PriorityQueue<>(); q.addAll(boxes); long s = 0; while (!q.isEmpty()) s += q.poll(); return s; });
        measure("ArrayDeque", () -> { Deque<Integer> q = new ArrayDeque<>(); for (Integer x : boxes) { q.add(x); if (x < 0) q.poll(); } return q.size(); });
        measure("BitSet", () -> { BitSet s = new BitSet(); for (int x : ints) s.set(x >>> 18); return s.stream().sum(); });
        measure("IntStream", () -> IntStream.range(0, 1000).filter(x -> x % 3 == 0).mapToLong(x -> x * x).sum());
        measure("groupingBy", () -> keep(Arrays.stream(words).collect(Collectors.groupingBy(w -> w.charAt(0), Collectors.counting()))));
        ThreadLocal<int[]> local = ThreadLocal.withInitial(() -> new int[1]);
        measure("ThreadLocal", () -> { for (int i = 0; i < 1000; i++) local.get()[0]++; return 0; });
        measure("StringBuffer and Vector", () -> { StringBuffer b = new StringBuffer(); Vector<String> v = new Vector<>(); for (String w : words) { b.append('x').append('y'); v.add(w); } return b.length(); });
        measure("Data streams", () -> {
            var bytes = new ByteArrayOutputStream();
            var out = new DataOutputStream(bytes);
            for (int x : ints) out.writeInt(x);
            var in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
            long s = 0;
            while (in.available() > 0) s += in.readInt();
            return s;
        });
        ByteBuffer buffer = ByteBuffer.allocateDirect(8000);
        measure("ByteBuffer in order", () -> { buffer.clear(); for (int x : ints) buffer.putLong(x); buffer.flip(); long s = 0; while (buffer.hasRemaining()) s += buffer.getInt(); return s; });
        measure("Dates", () -> { long s = System.currentTimeMillis(); for (int i = 0; i < 200; i++) s += LocalDate.ofEpochDay(ints[i] >> 16).plusMonths(i).getDayOfWeek().ordinal(); return s; });
        measure("currentTimeMillis", () -> { long s = 0; for (int i = 0; i < 200; i++) s += System.currentTimeMillis(); return s; });
    }

    static void numbers() throws Exception {
        BigInteger big = new BigInteger(2048, random), modulus = new BigInteger(1024, random).setBit(0);
        measure("BigInteger: factorial", () -> { BigInteger p = BigInteger.ONE; for (int i = 1; i < 300; i++) p = p.multiply(BigInteger.valueOf(i)); return keep(p); });
        measure("BigInteger: add and shift", () -> { BigInteger p = big; for (int i = 1; i < 100; i++) p = p.add(big).shiftLeft(3).shiftRight(2); return keep(p); });
        measure("BigInteger: divide", () -> keep(big.multiply(big).divide(modulus).toString()));
        measure("BigInteger: modPow", () -> keep(big.modPow(modulus, modulus)));
        measure("BigDecimal", () -> { BigDecimal s = BigDecimal.ZERO; for (int x : ints) s = s.add(BigDecimal.valueOf(x, 2).multiply(BigDecimal.valueOf(107, 2)).setScale(2, RoundingMode.HALF_UP)); return keep(s); });
        for (String name : List.of("MD5", "SHA-1", "SHA-512", "SHA3-256")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            measure(name, () -> keep(digest.digest(bytes)));
        }
        Cipher cipher = Cipher.getInstance("AES/CBC/PKCS5Padding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"), new IvParameterSpec(new byte[16]));
        measure("AES-CBC", () -> keep(cipher.doFinal(bytes)));
        measure("Adler32", () -> { Adler32 sum = new Adler32(); sum.update(bytes); return sum.getValue(); });
        measure("Random", () -> { double s = 0; for (int i = 0; i < 1000; i++) s += random.nextInt(100) + ThreadLocalRandom.current().nextDouble(); return (long) s; });
    }

    interface Shape { double area(); }
    record Square(double side) implements Shape { public double area() { return side * side; } }
    record Circle(double radius) implements Shape { public double area() { return radius * radius * Math.PI; } }
    record Strip(double length) implements Shape { public double area() { return length; } }
    record Tree(Tree left, Tree right) {
        static Tree of(int depth) { return depth == 0 ? new Tree(null, null) : new Tree(of(depth - 1), of(depth - 1)); }
        int size() { return left == null ? 1 : 1 + left.size() + right.size(); }
    }
    record Pair(double x, double y) { Pair plus(Pair o) { return new Pair(x + o.x, y + o.y); } }

    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    static int queens(int row, int[] columns) {
        if (row == columns.length) return 1;
        int count = 0;
        next:
        for (int column = 0; column < columns.length; column++) {
            for (int r = 0; r < row; r++) if (columns[r] == column || Math.abs(columns[r] - column) == row - r) continue next;
            columns[row] = column;
            count += queens(row + 1, columns);
        }
        return count;
    }

    static final RuntimeException STOP = new RuntimeException();

    static int leave(int depth) {
        if (depth == 0) throw STOP;
        return leave(depth - 1) + 1;
    }

    static void control() {
        measure("Recursion", () -> fibonacci(18));
        measure("Queens", () -> queens(0, new int[7]));
        measure("Trees", () -> Tree.of(10).size());
        measure("Temporary objects", () -> { Pair p = new Pair(0, 0); for (int x : ints) p = p.plus(new Pair(x, 1)); return (long) p.x; });
        measure("Small arrays", () -> { for (int i = 0; i < 1000; i++) keep(new int[i & 31]); return keep(new int[20][20]); });
        Shape[] shapes = Arrays.stream(ints).mapToObj(x -> x % 3 == 0 ? new Square(x) : x > 0 ? new Circle(x) : new Strip(x)).toArray(Shape[]::new);
        measure("Three receivers", () -> { double s = 0; for (Shape shape : shapes) s += shape.area(); return (long) s; });
        Object[] mixed = Arrays.stream(ints).mapToObj(x -> List.of("", 1, boxes, shapes[0], ints).get((x >>> 1) % 5)).toArray();
        measure("instanceof", () -> { int s = 0; for (Object o : mixed) s += o instanceof Shape ? 1 : o instanceof Collection ? 2 : o instanceof Number ? 3 : 4; return s; });
        measure("Switch in a loop", () -> {
            int a = 1, b = 2;
            for (int x : ints)
                switch (x & 7) {
                    case 0 -> a += b;
                    case 1 -> b ^= a;
                    case 2 -> a *= 3;
                    case 3 -> b -= x;
                    case 4 -> a >>= 1;
                    case 5 -> b++;
                    default -> a--;
                }
            return a + b;
        });
        measure("A kept exception", () -> { int s = 0; for (int i = 0; i < 100; i++) try { s += leave(i & 7); } catch (RuntimeException e) { s++; } return s; });
        measure("Failing checks", () -> { int s = 0; for (int i = 0; i < 100; i++) try { s += ints[i * 20] + ((String) mixed[i]).length(); } catch (RuntimeException e) { s++; } return s; });
    }

    public static void main(String[] args) throws Exception {
        strings();
        collections();
        numbers();
        control();
    }
}
