// tamp-flags: -XX:+VerifyHeap
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;

/** Each kind of reference is cleared and enqueued when it should be, and no sooner. */
public class References {
    static final CountDownLatch finalized = new CountDownLatch(1);
    static volatile Object held;

    static class Phoenix {
        final int[] data = {1, 2, 3};

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            held = this;
            finalized.countDown();
        }
    }

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        held = new Phoenix();
        WeakReference<Object> weak = new WeakReference<>(held, queue);
        PhantomReference<Object> phantom = new PhantomReference<>(held, queue);
        SoftReference<Object> soft = new SoftReference<>(new int[100]);
        System.gc();
        System.out.println("held: " + (weak.get() == held) + " " + phantom.refersTo(held) + " " + queue.poll());

        held = null;
        System.gc();
        finalized.await();
        System.out.println("weak goes first: " + (queue.remove() == weak) + " " + weak.get());
        System.out.println("revived: " + ((Phoenix) held).data[2] + " " + phantom.refersTo(held));

        held = null;
        System.out.println("phantom goes last: " + (awaitOne(queue) == phantom) + " " + phantom.refersTo(null));
        System.out.println("soft stays: " + (soft.get() != null));
        soft.clear();
        System.out.println("cleared: " + soft.get());

        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        Map<Object, Integer> map = new WeakHashMap<>();
        Object[] keys = new Object[1000];
        for (int i = 0; i < 2 * keys.length; i++) map.put(keys[i / 2] = new Object(), i);
        System.gc();
        cleaned.await();
        while (map.size() > keys.length) Thread.sleep(1);
        System.out.println("weak map: " + map.size() + " " + map.get(keys[7]));
        Reference.reachabilityFence(keys);
    }

    /** The finalizer's thread may hold the object a little longer. */
    static Reference<?> awaitOne(ReferenceQueue<Object> queue) throws InterruptedException {
        for (;;) {
            System.gc();
            Reference<?> reference = queue.remove(20);
            if (reference != null) return reference;
        }
    }
}
