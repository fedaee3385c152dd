// since: 25
// modes: int
// flags: --enable-native-access=ALL-UNNAMED
// tamp-flags: -XX:ReservedCodeCacheSize=64k
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;

/**
 * A full code cache refuses an upcall stub with OutOfMemoryError, and has room again once stubs are freed.
 * It is only interpreted, since compiled code would compete for that room.
 */
public class UpcallsRunOut {
    static final Linker LINKER = Linker.nativeLinker();
    static final FunctionDescriptor TYPE = FunctionDescriptor.of(ValueLayout.JAVA_INT);

    static MemorySegment stub(Arena arena) {
        return LINKER.upcallStub(MethodHandles.constant(int.class, 42), TYPE, arena);
    }

    static boolean runsOut() {
        try (Arena arena = Arena.ofConfined()) {
            for (int i = 0; i < 10_000; i++) {
                stub(arena);
            }
            return false;
        } catch (OutOfMemoryError expected) {
            return expected.getMessage().contains("upcall stub");
        }
    }

    public static void main(String[] args) throws Throwable {
        boolean hasSmallCache = System.getProperty("java.vm.name").startsWith("Tamp");
        System.out.println(!hasSmallCache || runsOut());
        System.out.println((int) LINKER.downcallHandle(stub(Arena.global()), TYPE).invokeExact());
    }
}
