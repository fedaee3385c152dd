// modes: int mixed comp gc
import java.lang.invoke.*;
import java.lang.reflect.Array;
import java.util.zip.CRC32;

/** Work that goes into the VM is tried at every depth, from a full stack upwards, until there is room for it. */
public class StackEdge {
    static class Recursive {
        static final int VALUE = forever(0);
    }

    static int forever(int depth) {
        return forever(depth + 1) + 1;
    }

    static Object retry(Show.Value work) throws Throwable {
        try {
            return retry(work);
        } catch (StackOverflowError | InternalError full) { // later JDKs wrap an overflow in their own reflective calls
            return work.get();
        }
    }

    /** The first run initialises the library's classes, since an initialiser that overflows fails for good. */
    static void atTheEdge(String label, Show.Value work) {
        Show.value(label, work);
        Show.value("  at the edge", () -> retry(work));
    }

    static Object loadAndRun() throws Throwable {
        Assembly assembly = new Assembly();
        assembly.addClass("Base", Assembly.OBJECT);
        assembly.addClass("Derived", "Base").function("run", code -> code.visitLdcInsn("loaded"));
        return assembly.call("Derived", "run");
    }

    static void all() {
        Show.kind("initialiser", () -> Recursive.VALUE);
        Show.kind("  again", () -> Recursive.VALUE);
        atTheEdge("native", () -> {
            CRC32 sum = new CRC32();
            sum.update(new byte[100]);
            return sum.getValue() + StrictMath.sin(1);
        });
        atTheEdge("arrays", () -> Array.getLength(Array.newInstance(StackEdge.class, 2, 2, 2)));
        atTheEdge("trace", () -> new Throwable().getStackTrace()[0].getClassName());
        atTheEdge("walk", () -> StackWalker.getInstance().walk(frames -> frames.findFirst().isPresent()));
        atTheEdge("loading", StackEdge::loadAndRun);
        atTheEdge("handle", () -> MethodHandles.lookup().findStatic(Math.class, "abs", MethodType.methodType(int.class, int.class)).invoke(-3));
        Object monitor = new Object();
        atTheEdge("monitor", () -> {
            synchronized (monitor) {
                monitor.notifyAll();
                return monitor.toString().isEmpty();
            }
        });
        System.out.println(Thread.holdsLock(monitor));
    }

    public static void main(String[] args) throws InterruptedException {
        Thread thread = new Thread(null, StackEdge::all, "small", 256 << 10);
        thread.start();
        thread.join();
    }
}
