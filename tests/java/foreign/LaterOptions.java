// since: 25
// flags: --illegal-native-access=deny --sun-misc-unsafe-memory-access=deny --finalization=disabled
// javac-flags: -nowarn
import java.lang.foreign.MemorySegment;
import java.lang.ref.PhantomReference;
import java.lang.reflect.Field;

/** The options that JDK 21 and 25 added reach the library. */
public class LaterOptions {
    @Override
    protected void finalize() {
        System.out.println("finalized");
    }

    public static void main(String[] args) throws Exception {
        Show.kind("native access", () -> MemorySegment.NULL.reinterpret(1));
        Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Show.kind("memory access", () -> ((sun.misc.Unsafe) field.get(null)).allocateMemory(0));
        PhantomReference<Object> phantom = new PhantomReference<>(new LaterOptions(), null);
        System.gc();
        System.out.println("gone in one collection: " + phantom.refersTo(null));
    }
}
