import static java.lang.StackWalker.Option.*;

import java.lang.invoke.*;
import java.util.*;
import java.util.function.Supplier;

/** StackWalker, across batches, collections and the frames that it hides. */
public class Walking {
    static final StackWalker WALKER = StackWalker.getInstance(RETAIN_CLASS_REFERENCE);

    static class Callee {
        static Class<?> caller() {
            return WALKER.getCallerClass();
        }
    }

    static <T> T below(int depth, Supplier<T> code) {
        return depth == 0 ? code.get() : below(depth - 1, code);
    }

    public static List<String> names(StackWalker walker) {
        return walker.walk(frames -> frames.map(StackWalker.StackFrame::getMethodName).toList());
    }

    public static void main(String[] arguments) throws Throwable {
        below(1, () -> {
            WALKER.forEach(frame -> System.out.println(frame + " " + frame.getDeclaringClass() + " "
                + frame.getMethodType() + " " + frame.getDescriptor() + " " + frame.getByteCodeIndex()));
            return null;
        });
        System.out.println("" + below(700, () -> WALKER.walk(frames -> frames.count())));
        System.out.println("" + below(40, () -> WALKER.walk(frames -> frames.skip(3).limit(20).peek(frame -> System.gc())
            .mapToInt(StackWalker.StackFrame::getLineNumber).sum())));
        System.out.println("" + below(20, () -> WALKER.walk(outer -> outer.mapToLong(
            frame -> WALKER.walk(inner -> inner.filter(f -> f.getMethodName().equals("below")).count())).sum())));
        for (Set<StackWalker.Option> options : List.of(Set.<StackWalker.Option>of(), Set.of(SHOW_REFLECT_FRAMES))) {
            System.out.println(
                Walking.class.getMethod("names", StackWalker.class).invoke(null, StackWalker.getInstance(options)));
        }
        System.out.println("" + below(0, () -> names(StackWalker.getInstance(SHOW_HIDDEN_FRAMES))));

        Show.value("direct", () -> Callee.caller());
        Show.value("reference", Callee::caller);
        Show.value("reflected", () -> Callee.class.getDeclaredMethod("caller").invoke(null));
        Show.value("handle", () -> MethodHandles.lookup()
            .findStatic(Callee.class, "caller", MethodType.methodType(Class.class)).invoke());
        try {
            WALKER.getCallerClass();
        } catch (IllegalCallerException expected) {
            System.out.println(expected);
        }
        Show.value("closed", () -> WALKER.walk(frames -> frames).count());
        java.lang.reflect.Method lookup = MethodHandles.class.getMethod("lookup");
        Set<Object> callers = new HashSet<>();
        for (int i = 0; i < 20; i++) {
            callers.add(lookup.invoke(null).toString());
        }
        System.out.println(callers);
    }
}
