// since: 21
// exports: java.base/jdk.internal.vm
import java.lang.ref.WeakReference;
import java.util.List;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

/** Yielding, nesting and pinning, and parked frames whose code or class changes meanwhile. */
public class Continuations {
    static final ContinuationScope OUTER = new ContinuationScope("outer"), INNER = new ContinuationScope("inner");

    static class Shape {
        int sides() {
            return 3;
        }
    }

    static class Square extends Shape {
        @Override
        int sides() {
            return 4;
        }
    }

    static class Initializer {
        static {
            Show.value("under a native frame", () -> Continuation.yield(OUTER));
        }
    }

    static Shape shape = new Shape();
    static long total;

    static void step() {
        Continuation.yield(OUTER);
        total += shape.sides();
    }

    static WeakReference<Object> parkHolding() {
        Object[] held = {new Object()};
        WeakReference<Object> weak = new WeakReference<>(held[0]);
        Continuation holder = new Continuation(OUTER, () -> {
            Object local = held[0];
            held[0] = null;
            Continuation.yield(OUTER);
            System.out.println(local);
        });
        holder.run();
        System.gc();
        System.out.println("kept while parked: " + (weak.get() != null) + " " + holder.isDone());
        return weak;
    }

    public static void main(String[] args) throws Exception {
        Continuation counter = new Continuation(OUTER, () -> {
            while (shape != null) {
                step();
            }
        });
        for (int i = 0; i < 30_000; i++) {
            counter.run();
        }
        shape = (Shape) Class.forName("Continuations$Square").getDeclaredConstructor().newInstance();
        System.gc();
        Thread other = new Thread(counter::run);
        other.start();
        other.join();
        System.out.println(total + " " + List.of(counter.getStackTrace()).toString().contains("step"));

        WeakReference<Object> weak = parkHolding();
        System.gc();
        System.out.println("gone with the continuation: " + (weak.get() == null));

        Continuation outer = new Continuation(OUTER, () -> {
            Continuation inner = new Continuation(INNER, () -> {
                Continuation.yield(INNER);
                System.out.println("inner again");
                Continuation.yield(OUTER);
                throw new IllegalStateException("from inside");
            });
            inner.run();
            System.out.println("inner yielded");
            Show.action("resumed", inner::run);
            new Initializer();
            Continuation.pin();
            Show.value("pinned " + Continuation.isPinned(OUTER), () -> Continuation.yield(OUTER));
            Continuation.unpin();
            Show.kind("too often", () -> {
                Continuation.unpin();
                return null;
            });
        });
        while (!outer.isDone()) {
            System.out.println("running outer");
            outer.run();
        }
    }
}
