// tamp-flags: -XX:+VerifyHeap
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Every way of storing a young object in an old one is seen by the next young collection. */
public class OldToYoung {
    static Object inStatic, garbage;
    Object plain, reflected, exchanged;

    static Object fresh(int round) {
        return new StringBuilder().append(round);
    }

    public static void main(String[] args) throws Exception {
        VarHandle handle = MethodHandles.lookup().findVarHandle(OldToYoung.class, "exchanged", Object.class);
        OldToYoung holder = new OldToYoung();
        Object[] array = new Object[200_000];
        AtomicReferenceArray<Object> atomics = new AtomicReferenceArray<>(1000);
        System.gc();
        for (int round = 0; round < 3; round++) {
            inStatic = fresh(round);
            holder.plain = fresh(round);
            OldToYoung.class.getDeclaredField("reflected").set(holder, fresh(round));
            handle.compareAndSet(holder, holder.exchanged, fresh(round));
            array[199_999] = fresh(round);
            Array.set(array, 70_000, fresh(round));
            Object[] source = new Object[400];
            source[399] = fresh(round);
            System.arraycopy(source, 0, array, 140_000, source.length);
            source = null;
            atomics.getAndSet(999, fresh(round));
            for (int i = 0; i < 200; i++) garbage = new byte[60_000];
            Object[] seen = {
                inStatic, holder.plain, holder.reflected, holder.exchanged,
                array[199_999], array[70_000], array[140_399], atomics.get(999)
            };
            System.out.println(java.util.Arrays.toString(seen));
        }
    }
}
