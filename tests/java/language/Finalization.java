// tamp-flags: -Xbatch -XX:CompileThreshold=200
// exports: java.base/jdk.internal.misc
import java.io.*;
import java.lang.invoke.*;
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;
import jdk.internal.misc.Unsafe;

/** An object is finalized once if Object's constructor has run on it or it is a clone, and else never (JLS 12.6.1). */
public class Finalization {
    static final int ROUNDS = 600;
    static final AtomicInteger FINALIZED = new AtomicInteger();

    static native Object allocate(Class<?> type);

    static native void construct(Object object, Class<?> type);

    static int failIf(boolean condition) {
        if (condition) {
            throw new IllegalStateException();
        }
        return 0;
    }

    static class Root {
        Root(int unused) {}
    }

    static class Base extends Root {
        Base(int failure) {
            super(failIf(failure == 1));
            failIf(failure == 2);
        }
    }

    static class Mortal extends Base implements Cloneable {
        Mortal(int failure) {
            super(failure);
        }

        @Override
        protected void finalize() {
            FINALIZED.incrementAndGet();
        }

        Object copy() throws CloneNotSupportedException {
            return clone();
        }
    }

    static class Saved implements Serializable {
        @Override
        protected void finalize() {
            FINALIZED.incrementAndGet();
        }
    }

    /** Keeps the verifier from loading Mortal before the constructors above it have been compiled. */
    static Object make(int failure) {
        return new Mortal(failure);
    }

    static void count(String label, Show.Value maker) throws Throwable {
        for (int i = 0; i < ROUNDS; i++) {
            try {
                maker.get();
            } catch (IllegalStateException expected) {
                continue;
            }
        }
        // A phantom reference is cleared only after finalization, so by then the others have been found too.
        for (int i = 0; i < 2; i++) {
            Reference<?> last = new PhantomReference<>(new Object() {
                @Override
                protected void finalize() {
                    Thread.yield();
                }
            }, null);
            while (!last.refersTo(null)) {
                System.gc();
                System.runFinalization();
            }
        }
        System.out.println(label + ": " + FINALIZED.getAndSet(0));
    }

    static final MethodHandle CONSTRUCTOR;

    static {
        try {
            CONSTRUCTOR = MethodHandles.lookup().findConstructor(Saved.class, MethodType.methodType(void.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("Finalization");
        count("no finalizer yet", () -> new Base(0));
        count("constructed", () -> make(0));
        count("its superclass", () -> new Base(0));
        count("failed in an argument", () -> new Mortal(failIf(true)));
        count("failed before Object's constructor", () -> make(1));
        count("failed after it", () -> make(2));
        count("allocateInstance", () -> Unsafe.getUnsafe().allocateInstance(Mortal.class));
        count("its clone", () -> ((Mortal) Unsafe.getUnsafe().allocateInstance(Mortal.class)).copy());
        count("original and clone", () -> new Mortal(0).copy());
        count("reflection", () -> Saved.class.getDeclaredConstructor().newInstance());
        count("handle", () -> (Saved) CONSTRUCTOR.invokeExact());
        MethodHandle failing = MethodHandles.lookup().findConstructor(Mortal.class, MethodType.methodType(void.class, int.class));
        count("failing handle", () -> failing.invoke(1));
        count("AllocObject", () -> allocate(Saved.class));
        for (Class<?> type : List.of(Saved.class, Object.class)) {
            count("AllocObject, then the constructor of " + type.getName(), () -> {
                construct(allocate(Saved.class), type);
                return null;
            });
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(allocate(Saved.class));
        }
        count("deserialized", () -> new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject());
    }
}
