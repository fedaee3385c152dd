// since: 25
// flags: --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;

/** Downcalls and upcalls with every way of passing a value: registers, the stack, structs, varargs and the heap. */
public class ForeignCalls {
    static final Linker LINKER = Linker.nativeLinker();
    static final Arena ARENA = Arena.ofShared();
    static final MemoryLayout MIXED = MemoryLayout.structLayout(JAVA_INT, JAVA_FLOAT, JAVA_DOUBLE);
    static final MemoryLayout LARGE = MemoryLayout.structLayout(MemoryLayout.sequenceLayout(5, JAVA_LONG));
    static final FunctionDescriptor PAIR = FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_LONG), JAVA_FLOAT);
    static final FunctionDescriptor MANY = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_BYTE, JAVA_FLOAT, JAVA_SHORT,
            JAVA_DOUBLE, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE,
            JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_FLOAT, JAVA_INT);

    static MethodHandle down(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(SymbolLookup.loaderLookup().or(LINKER.defaultLookup()).findOrThrow(name), type, options);
    }

    static MemorySegment up(String name, FunctionDescriptor type) throws Exception {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(ForeignCalls.class, name, type.toMethodType()), type, ARENA);
    }

    static double many(byte a, float b, short c, double d, int e, long f, long g, long h, long i, double j, double k,
            double l, double m, double n, double o, float p, int q) {
        System.gc();
        System.out.println(List.of(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q));
        return -0.5;
    }

    static MemorySegment pair(float x) {
        return ARENA.allocateFrom(JAVA_LONG, Double.doubleToLongBits(x * 2), 9);
    }

    static int compare(MemorySegment first, MemorySegment second) {
        return Integer.compare(first.reinterpret(4).get(JAVA_INT, 0), second.reinterpret(4).get(JAVA_INT, 0));
    }

    static MemorySegment visit(MemorySegment argument) {
        System.out.println("on a daemon thread: " + Thread.currentThread().isDaemon());
        return argument;
    }

    static String longs(Object segment) {
        return Arrays.toString(((MemorySegment) segment).toArray(JAVA_LONG));
    }

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("ForeignCalls");
        System.out.println(down("many", MANY).invoke((byte) -1, 2, (short) -3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6, 7.5f, -8));
        System.out.println(down("negated", FunctionDescriptor.of(JAVA_BYTE, JAVA_BYTE)).invoke((byte) 5));
        System.out.println(longs(down("pair", PAIR).invoke(ARENA, 0.5f)));
        System.out.println(longs(down("twice", FunctionDescriptor.of(MIXED, MIXED))
                .invoke(ARENA, ARENA.allocateFrom(JAVA_LONG, 0x3fc0000000000003L, 0x4000000000000000L))));
        System.out.println(longs(down("reversed", FunctionDescriptor.of(LARGE, LARGE))
                .invoke(ARENA, ARENA.allocateFrom(JAVA_LONG, 1, 2, 3, 4, 5))));

        MemorySegment text = ARENA.allocate(64), state = ARENA.allocate(Linker.Option.captureStateLayout());
        down("sprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_DOUBLE, JAVA_INT), Linker.Option.firstVariadicArg(2))
                .invoke(text, ARENA.allocateFrom("%.2f and %d"), 2.5, -4);
        System.out.println(text.getString(0));
        down("fail_with", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno")).invoke(state, 42);
        System.out.println("errno " + state.get(JAVA_INT, 0));
        MethodHandle length = down("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS), Linker.Option.critical(true));
        System.out.println(length.invoke(MemorySegment.ofArray("on the heap\0".getBytes()).asSlice(3)) + " " + length.invoke(text));

        MemorySegment numbers = ARENA.allocateFrom(JAVA_INT, new java.util.Random(1).ints(500).toArray());
        down("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
                .invoke(numbers, 500, 4, up("compare", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS)));
        System.out.println(Arrays.hashCode(numbers.toArray(JAVA_INT)));
        System.out.println(down("call_many", FunctionDescriptor.of(JAVA_DOUBLE, ADDRESS)).invoke(up("many", MANY)));
        System.out.println(down("call_pair", FunctionDescriptor.of(JAVA_DOUBLE, ADDRESS)).invoke(up("pair", PAIR)));
        down("on_new_thread", FunctionDescriptor.ofVoid(ADDRESS)).invoke(up("visit", FunctionDescriptor.of(ADDRESS, ADDRESS)));
        ARENA.close();
        Show.value("closed", () -> length.invoke(text));
    }
}
