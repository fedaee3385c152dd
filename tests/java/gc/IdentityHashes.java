// tamp-flags: -XX:+VerifyHeap -XX:ParallelGCThreads=3
import java.util.Arrays;

/** Hashes, contents and locks survive moving, for objects with and without room for a hash. */
public class IdentityHashes {
    static Object garbage;

    static Object make(int i) {
        return switch (i % 6) {
            case 0 -> new Object();
            case 1 -> Integer.valueOf(1000 + i);
            case 2 -> filled(i % 19, (byte) i);
            case 3 -> new Object[] {"element"};
            case 4 -> i % 1000 == 4 ? filled(700_000 + i % 9, (byte) i) : Long.valueOf(1000L * i);
            default -> new StringBuilder().append(i);
        };
    }

    static byte[] filled(int length, byte value) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, value);
        return bytes;
    }

    static boolean isIntact(Object object, int i) {
        return i % 6 == 0 || (i % 6 == 5 ? object.toString().equals(make(i).toString())
                : Arrays.deepEquals(new Object[] {object}, new Object[] {make(i)}));
    }

    public static void main(String[] args) {
        Object[] objects = new Object[6000];
        int[] hashes = new int[objects.length];
        for (int i = 0; i < objects.length; i++) hashes[i] = System.identityHashCode(objects[i] = make(i));
        int mirrorHash = IdentityHashes.class.hashCode();
        synchronized (objects[5999]) {
            for (int round = 0; round < 3; round++) {
                for (int i = 0; i < 100; i++) garbage = new byte[60_000];
                for (int i = round; i < 5000; i += 7) objects[i] = null;
                System.gc();
                int wrong = 0;
                for (int i = 0; i < objects.length; i++) {
                    if (objects[i] == null) continue;
                    if (System.identityHashCode(objects[i]) != hashes[i] || !isIntact(objects[i], i)) wrong++;
                }
                System.out.println("wrong: " + wrong + ", locked: " + Thread.holdsLock(objects[5999]));
            }
        }
        System.out.println("mirror: " + (IdentityHashes.class.hashCode() == mirrorHash));
        System.out.println("distinct: " + (Arrays.stream(hashes).distinct().count() > hashes.length - 5));
        byte[] original = (byte[]) objects[5996], copy = original.clone();
        System.out.println("clone: " + Arrays.equals(original, copy) + " " + (copy.hashCode() != original.hashCode()));
    }
}
