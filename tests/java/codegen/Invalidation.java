// tamp-flags: -Xbatch -XX:CompileThreshold=200 -XX:BackEdgeThreshold=2000
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.util.function.IntSupplier;

/** Breaks what compiled code assumed while its frames wait for a result, an exception, a lock or the next trip. */
public class Invalidation {
    static final int ROUNDS = 3000;

    abstract static class Shape { abstract int sides(); }
    static class Triangle extends Shape { int sides() { return 3; } }
    static class Square extends Shape { int sides() { return 4; } }

    static class Plain { long weight() { return 1L << 40; } }
    static class Heavy extends Plain { long weight() { return 1L << 50; } }

    interface Named { String name(); }
    static class First implements Named { public String name() { return "first"; } }
    static class Second implements Named { public String name() { return "second"; } }

    static class Quiet { int volume() { return 0; } }
    static class Loud extends Quiet { int volume() { return 11; } }

    static class Running { boolean goesOn() { return true; } }
    static class Stopped extends Running { boolean goesOn() { return false; } }

    static Shape shape = new Triangle();
    static Plain plain = new Plain();
    static Named named = new First();
    static Quiet quiet = new Quiet();
    static volatile Running running = new Running();
    static volatile long trips;
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();

    /** Reflection keeps the class from being linked before this call. */
    @SuppressWarnings("unchecked")
    static <T> T make(String name) {
        try {
            return (T) Class.forName("Invalidation$" + name).getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static double recurse(int depth, double share, boolean changes) {
        if (depth == 0) {
            shape = changes ? make("Square") : shape;
            return share;
        }
        int[] kept = {depth, shape.sides()};
        return share * kept[1] + recurse(depth - 1, share / 2, changes) + kept[0] * shape.sides();
    }

    static void fail(int depth, boolean changes) {
        if (depth > 0) {
            fail(depth - 1, changes);
        }
        plain = changes ? make("Heavy") : plain;
        throw new IllegalStateException();
    }

    static long handle(boolean changes) {
        long before = plain.weight();
        try {
            fail(5, changes);
            return 0;
        } catch (IllegalStateException e) {
            return before + plain.weight();
        }
    }

    static synchronized String underLocks(Object shared, IntSupplier action) {
        Object local = new Object();
        synchronized (local) {
            synchronized (shared) {
                return named.name() + action.getAsInt() + named.name() + Thread.holdsLock(shared);
            }
        }
    }

    static int enter(Object lock) {
        int before = quiet.volume();
        synchronized (lock) {
            return before * 100 + quiet.volume();
        }
    }

    static void whileBlocked() throws InterruptedException {
        Object lock = new Object();
        for (int i = 0; i < ROUNDS; i++) {
            enter(lock);
        }
        Thread blocked = new Thread(() -> System.out.println("entered " + enter(lock)));
        synchronized (lock) {
            blocked.start();
            while (blocked.getState() != Thread.State.BLOCKED) {
                Thread.sleep(1);
            }
            quiet = make("Loud");
        }
        blocked.join();
    }

    static void whileLooping() throws InterruptedException {
        Thread looping = new Thread(() -> {
            while (running.goesOn()) {
                trips++;
            }
        });
        looping.start();
        while (trips < 200_000) {
            Thread.sleep(1);
        }
        running = make("Stopped");
        looping.join();
        System.out.println("stopped");
    }

    static int retarget(int depth, boolean changes) throws Throwable {
        if (depth == 0 && changes) {
            SITE.setTarget(MethodHandles.constant(int.class, 100).asType(MethodType.methodType(int.class)));
        }
        return depth == 0 ? 0 : (int) INVOKER.invokeExact() + retarget(depth - 1, changes) + (int) INVOKER.invokeExact();
    }

    public static void main(String[] args) throws Throwable {
        Object shared = new Object();
        IntSupplier[] actions = {() -> 1, () -> 2, () -> 3, () -> (named = make("Second")).hashCode() * 0};
        for (int i = 0; i <= ROUNDS; i++) {
            boolean changes = i == ROUNDS;
            String line = recurse(9, 1, changes) + " " + handle(changes) + " " + retarget(6, changes) + " "
                + underLocks(shared, actions[changes ? 3 : i % 3]);
            if (i >= ROUNDS - 1) {
                System.out.println(line);
            }
        }
        System.out.println(Thread.holdsLock(shared) + " " + Thread.holdsLock(Invalidation.class));
        whileBlocked();
        whileLooping();
    }
}
