import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.IntSupplier;

/** Method.invoke and Constructor.newInstance: conversions, selection and failures, before and after inflation. */
public class Invocation {
    interface Greeter {
        default String greet() {
            return "default";
        }
    }

    abstract static class Base implements Greeter {
        Base() {}

        abstract char letter();
    }

    static class Derived extends Base {
        Derived(long size) {
            if (size < 0) {
                throw new IllegalStateException("negative");
            }
        }

        @Override
        char letter() {
            return 'd';
        }

        @Override
        public String greet() {
            return "overridden";
        }
    }

    static class Broken {
        static int value = Integer.parseInt("broken");

        static void run() {}
    }

    static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, CharSequence text) {
        return List.of(z, b, c, s, i, j, f, d) + " " + text;
    }

    static Object call(Class<?> type, String name, Object receiver, Object... arguments) throws Exception {
        for (Method method : type.getDeclaredMethods()) {
            if (method.getName().equals(name)) {
                return method.invoke(receiver, arguments);
            }
        }
        throw new NoSuchMethodException(name);
    }

    public static void main(String[] args) throws Exception {
        Class<?> self = Invocation.class;
        byte b = -3;
        Show.value("exact", () -> call(self, "all", null, true, b, 'c', (short) 4, 5, 6L, 7f, 8d, "nine"));
        Show.value("widened", () -> call(self, "all", "ignored", false, b, 'c', b, 'd', -5, Long.MAX_VALUE, 0.1f, null));
        Show.value("narrowed", () -> call(self, "all", null, true, b, b, b, b, b, b, b, ""));
        Show.value("null for a primitive", () -> call(self, "all", null, null, b, 'c', b, b, b, b, b, ""));
        Show.value("wrong class", () -> call(self, "all", null, true, b, 'c', b, b, b, b, b, 1));
        Show.value("too few", () -> call(self, "all", null, (Object[]) null));

        Derived derived = Derived.class.getDeclaredConstructor(long.class).newInstance('a');
        Show.value("abstract", () -> call(Base.class, "letter", derived));
        Show.value("interface", () -> call(Greeter.class, "greet", derived));
        Show.value("default", () -> call(Greeter.class, "greet", new Greeter() {}));
        Show.kind("no receiver", () -> call(Base.class, "letter", null));
        Show.value("wrong receiver", () -> call(Base.class, "letter", ""));
        Show.value("constructor throws", () -> Derived.class.getDeclaredConstructor(long.class).newInstance(-1));
        Show.value("abstract class", () -> Base.class.getDeclaredConstructor().newInstance());
        Show.value("initialiser throws", () -> call(Broken.class, "run", null));
        Show.kind("polymorphic", () -> call(MethodHandle.class, "invokeExact", MethodHandles.zero(int.class), (Object) null));

        Method sum = Math.class.getMethod("addExact", long.class, long.class);
        Object total = 0;
        for (int i = 0; i < 100; i++) {
            total = sum.invoke(null, total, i);
        }
        System.out.println("inflated: " + total);
        IntSupplier proxy = (IntSupplier) Proxy.newProxyInstance(self.getClassLoader(), new Class<?>[] {IntSupplier.class},
                (target, method, arguments) -> method.getName().length());
        System.out.println("proxy: " + proxy.getAsInt());
    }
}
