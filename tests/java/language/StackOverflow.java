import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;

/** A full stack throws however the recursion goes, releases its monitors, and leaves the thread usable. */
public class StackOverflow {
    static final Object LOCK = new Object();
    static int unwound;

    static long plain(long a, double b, Object c) {
        return plain(a + 1, b * 2, c) + a;
    }

    static synchronized void locking(int depth) {
        synchronized (LOCK) {
            locking(depth + 1);
        }
    }

    static int counting() {
        try {
            return counting() + 1;
        } catch (StackOverflowError e) {
            return 0;
        } finally {
            unwound++;
        }
    }

    public static void reflecting(Method self) throws Throwable {
        try {
            self.invoke(null, self);
        } catch (java.lang.reflect.InvocationTargetException e) {
            throw e.getCause();
        }
    }

    static void handling(MethodHandle self) throws Throwable {
        self.invokeExact(self);
    }

    static int bounded(int depth) {
        return depth == 0 ? 0 : bounded(depth - 1) + 1;
    }

    static void overflow(String label, Show.Action recursion) {
        try {
            recursion.run();
        } catch (Throwable e) {
            System.out.println(label + " " + e.getClass().getName() + " " + bounded(1000));
        }
    }

    public static void main(String[] args) throws Exception {
        Method method = StackOverflow.class.getMethod("reflecting", Method.class);
        MethodHandle handle = MethodHandles.lookup().findStatic(StackOverflow.class, "handling",
                MethodType.methodType(void.class, MethodHandle.class));
        new java.lang.reflect.InvocationTargetException(null); // loads the class while there is room
        Runnable all = () -> {
            overflow("plain", () -> plain(0, 1, LOCK));
            overflow("locking", () -> locking(0));
            System.out.println(Thread.holdsLock(LOCK) + " " + Thread.holdsLock(StackOverflow.class));
            overflow("reflecting", () -> reflecting(method));
            overflow("handling", () -> handling(handle));
            unwound = 0;
            System.out.println(counting() + 1 == unwound);
        };
        all.run();
        Thread small = new Thread(null, all, "small", 256 << 10);
        small.start();
        small.join();
        Thread large = new Thread(null, () -> System.out.println(bounded(200_000)), "large", 64 << 20);
        large.start();
        large.join();
    }
}
