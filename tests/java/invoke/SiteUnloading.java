import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** The classes behind call sites last as long as their caller, and do not keep its loader alive. */
public class SiteUnloading {
    public static class Guest implements Callable<String> {
        static long total;

        public String call() throws Exception {
            Supplier<String> text = () -> total++ + " " + this.getClass().getName() + 1.5f;
            VarHandle counter = MethodHandles.lookup().findStaticVarHandle(Guest.class, "total", long.class);
            return text.get() + " " + (long) counter.getAndAdd(10L);
        }
    }

    static class Isolator extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static WeakReference<Object> visit(byte[] bytes) throws Exception {
        Isolator loader = new Isolator();
        Callable<?> guest = (Callable<?>) loader.define(bytes).getConstructor().newInstance();
        Object first = guest.call();
        System.gc();
        System.out.println(first + ", " + guest.call());
        return new WeakReference<>(loader);
    }

    public static void main(String[] arguments) throws Exception {
        byte[] bytes = SiteUnloading.class.getResourceAsStream("SiteUnloading$Guest.class").readAllBytes();
        List<WeakReference<Object>> loaders = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            loaders.add(visit(bytes));
        }
        System.gc();
        System.out.println(loaders.stream().filter(loader -> loader.get() != null).count() + " loaders are left");
    }
}
