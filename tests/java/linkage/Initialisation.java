import java.util.*;
import java.util.concurrent.*;

/** When classes are initialised, in which order, by whom, and what a failure leaves (JVMS 5.5). */
public class Initialisation {
    static int note(String text) {
        System.out.println("  " + text);
        return 1;
    }

    static int fail(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        throw (RuntimeException) thrown;
    }

    interface Plain { int P = note("Plain"); }
    interface Top { int T = note("Top"); default void top() {} }
    interface Middle extends Top { int M = note("Middle"); }
    interface Bottom extends Middle { int B = note("Bottom"); private void bottom() {} }
    interface Parent { int P = note("Parent"); default void parent() {} }
    interface Child extends Parent { int C = note("Child"); }
    static class Base { static int value = note("Base"); }
    static class Derived extends Base implements Plain, Bottom { static int own = note("Derived"); }

    static class Hen { static int eggs = Egg.hens + 1; }
    static class Egg { static int hens = Hen.eggs + 10; }
    static class Outer { static final Inner FIRST = new Inner(); static int late = 5; }
    static class Inner extends Outer { static int seen = late; }

    static class Thrower { static int value = fail(new IllegalStateException("bad")); static void run() {} }
    static class ThrowersHeir extends Thrower { static int own = note("never"); }
    static class Erring { static int value = fail(new AssertionError("worse")); }
    interface Broken { int B = fail(new IllegalStateException("interface")); default void broken() {} }
    static class OfBroken implements Broken {}

    /** Its code runs, and is cached, while it is being initialised; that must not open it to others afterwards. */
    static class Leaky {
        static int value = 1;

        static {
            for (int i = 0; i < 3000; i++) {
                useLeaky();
            }
            fail(new IllegalStateException("late"));
        }

        static int get() {
            return value;
        }
    }

    static int useLeaky() {
        return Leaky.get() + Leaky.value + new Leaky().hashCode();
    }

    static final CountDownLatch STARTED = new CountDownLatch(1);

    /** The same for other threads, which must wait at each kind of use. */
    static class Slow {
        static int value = -1;

        static {
            for (int i = 0; i < 3000; i++) {
                useSlow(i % 3);
            }
            STARTED.countDown();
            java.util.concurrent.locks.LockSupport.parkNanos(100_000_000);
            value = 7;
        }

        final int copy = value;

        static int get() {
            return value;
        }
    }

    static int useSlow(int kind) {
        return kind == 0 ? Slow.value : kind == 1 ? Slow.get() : new Slow().copy;
    }

    static void race() throws Exception {
        List<FutureTask<String>> waiters = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            int kind = i % 3;
            waiters.add(new FutureTask<>(() -> {
                STARTED.await();
                Thread.currentThread().interrupt();
                return useSlow(kind) + " " + Thread.interrupted();
            }));
            new Thread(waiters.get(i)).start();
        }
        useSlow(0);
        for (FutureTask<String> waiter : waiters) {
            System.out.println(waiter.get());
        }
    }

    public static void main(String[] arguments) throws Exception {
        Show.value("arrays and literals", () -> new Derived[1][1].length + Derived.class.getName());
        Show.value("inherited field", () -> Derived.value);
        Show.value("instance", () -> new Derived() != null);
        Show.value("interface's field", () -> Child.C);
        Show.value("cycle", () -> Hen.eggs + " " + Egg.hens);
        Show.value("subclass first", () -> Inner.seen);
        for (int attempt = 0; attempt < 2; attempt++) {
            Show.value("heir", () -> ThrowersHeir.own);
            Show.action("exception", () -> Thrower.run());
            Show.value("error", () -> Erring.value);
            Show.value("interface", () -> new OfBroken());
            Show.value("by name", () -> Class.forName("Initialisation$Thrower"));
            Show.value("leaky", () -> useLeaky());
        }
        race();
    }
}
