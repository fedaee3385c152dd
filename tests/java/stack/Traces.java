import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import org.objectweb.asm.Opcodes;

/** What a stack trace holds and leaves out. */
public class Traces {
    static class Custom extends RuntimeException {
        Custom() {
            this(0);
        }

        Custom(int unused) {}

        @Override
        public Throwable fillInStackTrace() {
            return super.fillInStackTrace();
        }
    }

    static class Maker {
        final Throwable made = new Custom();
    }

    static class Initialised {
        static final Throwable MADE = new Throwable();
    }

    public static Throwable make() {
        return new Throwable();
    }

    static Throwable descend(int depth) {
        return depth == 0 ? make() : descend(depth - 1);
    }

    static void print(String label, StackTraceElement[] trace) {
        System.out.println(label);
        for (StackTraceElement element : trace) {
            System.out.println("  " + element + " " + element.getClassLoaderName() + " " + element.getModuleVersion());
        }
    }

    static void print(String label, Throwable thrown) {
        print(label, thrown.getStackTrace());
    }

    static void keepsItsClasses() throws Throwable {
        Assembly classes = new Assembly();
        classes.addClass("Passing", Assembly.OBJECT).function("run",
            code -> code.visitMethodInsn(Opcodes.INVOKESTATIC, "Traces", "make", "()Ljava/lang/Throwable;", false));
        Throwable thrown = (Throwable) classes.call("Passing", "run");
        WeakReference<Object> loader = new WeakReference<>(classes);
        classes = null;
        System.gc();
        System.out.println("loader lives: " + (loader.get() != null) + " in " + thrown.getStackTrace()[1]);
    }

    static void ofAnotherThread() throws InterruptedException {
        CountDownLatch done = new CountDownLatch(1);
        Thread waiter = new Thread() {
            @Override
            public void run() {
                try {
                    done.await();
                } catch (InterruptedException unexpected) {
                    throw new AssertionError(unexpected);
                }
            }
        };
        waiter.start();
        while (waiter.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        print("waiting", waiter.getStackTrace());
        done.countDown();
        waiter.join();
        print("ended", waiter.getStackTrace());
    }

    public static void main(String[] arguments) throws Throwable {
        print("constructors", new Maker().made);
        print("initialiser", Initialised.MADE);
        print("refilled", descend(2).fillInStackTrace());
        print("lambda", java.util.Optional.of(1).map(depth -> descend(depth)).get());
        print("reflection", (Throwable) Traces.class.getMethod("make").invoke(null));
        print("handle", (Throwable) MethodHandles.lookup()
            .findStatic(Traces.class, "make", MethodType.methodType(Throwable.class)).invokeExact());
        try {
            System.arraycopy(new int[1], 0, new int[1], 0, 2);
        } catch (RuntimeException thrown) {
            print("native", thrown);
        }
        for (int depth : new int[] {120, 130, 1021, 1022, 3000}) {
            StackTraceElement[] trace = descend(depth).getStackTrace();
            System.out.println(trace.length + " " + trace[trace.length - 1]);
        }
        keepsItsClasses();
        ofAnotherThread();
    }
}
