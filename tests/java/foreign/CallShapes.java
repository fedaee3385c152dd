import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;

/** Foreign calls in a loop that gets compiled, by the part of the API that JDK 21 and 25 share. */
class CallShapes {
    static final Linker LINKER = Linker.nativeLinker();
    static final MemorySegment TEXT = Arena.global().allocate(64), FORMAT = Arena.global().allocate(16);
    static final MemorySegment STATE = Arena.global().allocate(Linker.Option.captureStateLayout());
    static final MethodHandle ABSOLUTE = down("labs", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
    static final MethodHandle SCALE = down("ldexpf", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT, JAVA_INT));
    static final MethodHandle CLOSE =
            down("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno"));
    static final MethodHandle PRINT = down("sprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT, JAVA_DOUBLE),
            Linker.Option.firstVariadicArg(2));
    static final MethodHandle STEP = roundTrip("step", FunctionDescriptor.of(JAVA_BYTE, JAVA_INT), Arena.global());
    static final MethodHandle SPREAD = roundTrip("spread", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_LONG, JAVA_FLOAT, JAVA_INT,
            JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_BYTE, JAVA_DOUBLE), Arena.global());
    static final int ROUNDS = 8000;
    static Rule rule = new Rule();

    static class Rule {
        int sign() {
            return 1;
        }
    }

    static class LaterRule extends Rule {
        static Rule make() {
            return new LaterRule();
        }

        @Override
        int sign() {
            return -1;
        }
    }

    static MethodHandle down(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().find(name).orElseThrow(), type, options);
    }

    /** A downcall to an upcall of the method. */
    static MethodHandle roundTrip(String name, FunctionDescriptor type, Arena arena) {
        try {
            MethodHandle method = MethodHandles.lookup().findStatic(CallShapes.class, name, type.toMethodType());
            return LINKER.downcallHandle(LINKER.upcallStub(method, type, arena), type);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    /** In time it invalidates the code that is waiting for its result. */
    static byte step(int round) {
        if (round == ROUNDS - 10) {
            rule = LaterRule.make();
            System.gc();
        }
        return (byte) round;
    }

    static double spread(long a, float b, int c, int d, int e, int f, int g, byte h, double i) {
        return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i;
    }

    static MemorySegment same(MemorySegment pair) {
        return pair;
    }

    static double round(int i) throws Throwable {
        int[] own = {rule.sign()};
        double sum = (byte) STEP.invokeExact(i) * rule.sign() + own[0];
        sum += (long) ABSOLUTE.invokeExact(-((long) i << 32)) + (float) SCALE.invokeExact(-1.5f, i % 4);
        sum += (double) SPREAD.invokeExact(-1L, 0.5f, i, -3, 4, 5, -6, (byte) -7, 0.25);
        sum += (int) CLOSE.invokeExact(STATE, -1) * STATE.get(JAVA_INT, 0);
        return sum + (int) PRINT.invokeExact(TEXT, FORMAT, -i, 0.5) + TEXT.get(JAVA_BYTE, 1);
    }

    static void run() throws Throwable {
        FORMAT.copyFrom(MemorySegment.ofArray("%d %.1f".getBytes()));
        double sum = 0;
        for (int i = 0; i < ROUNDS; i++) {
            sum += round(i);
        }
        System.out.println((long) sum);

        for (MemoryLayout first : List.of(JAVA_LONG, JAVA_DOUBLE)) {
            for (MemoryLayout second : List.of(JAVA_LONG, JAVA_DOUBLE)) {
                try (Arena arena = Arena.ofConfined()) {
                    MemoryLayout pair = MemoryLayout.structLayout(first, second);
                    MemorySegment sent = arena.allocate(pair).copyFrom(MemorySegment.ofArray(new long[] {-3, 1L << 60}));
                    MethodHandle call = roundTrip("same", FunctionDescriptor.of(pair, pair), arena);
                    System.out.println(sent.mismatch((MemorySegment) call.invokeExact((SegmentAllocator) arena, sent)));
                }
            }
        }
    }
}
