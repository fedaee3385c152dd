import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** The same for foreign calls and virtual threads, on JDK 25. Virtual threads are timed by the whole process's CPU. */
public class LaterCosts {
    static {
        System.loadLibrary("NativeCosts");
    }

    static final FunctionDescriptor SUM = FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT);
    static final MethodHandle DOWN = link("sum", SUM), REPEAT = link("repeat", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT));
    static final MemorySegment NUMBERS = Arena.ofAuto().allocate(JAVA_LONG, 1000);
    static long total;
    static volatile int turn;

    static MethodHandle link(String name, FunctionDescriptor type) {
        return Linker.nativeLinker().downcallHandle(SymbolLookup.loaderLookup().findOrThrow(name), type);
    }

    static long sumOf(MemorySegment numbers) {
        long sum = 0;
        for (int i = 0; i < numbers.byteSize() / 8; i++) {
            sum += numbers.getAtIndex(JAVA_LONG, i);
        }
        return sum;
    }

    static void inVirtualThreads(int count, Runnable task) throws InterruptedException {
        CountDownLatch done = new CountDownLatch(count);
        Runnable counted = () -> {
            task.run();
            done.countDown();
        };
        for (int i = 0; i < count; i++) {
            Thread.startVirtualThread(counted);
        }
        done.await();
    }

    /** Two threads hand a turn to and fro, so each parks once in two steps. */
    static void takeTurns(int steps) throws InterruptedException {
        Thread[] pair = new Thread[2];
        turn = 0;
        for (int i = 0; i < 2; i++) {
            int own = i;
            pair[i] = Thread.ofVirtual().unstarted(() -> {
                for (int step = own; step < steps; step += 2) {
                    while (turn != step) {
                        LockSupport.park();
                    }
                    turn = step + 1;
                    LockSupport.unpark(pair[1 - own]);
                }
            });
        }
        pair[1].start();
        pair[0].start();
        pair[0].join();
        pair[1].join();
    }

    public static void main(String[] args) throws Throwable {
        MemorySegment up = Linker.nativeLinker().upcallStub(
                MethodHandles.lookup().findStatic(Integer.class, "sum", SUM.toMethodType()), SUM, Arena.global());
        NativeCosts.measure("Downcall", 1_000_000, n -> { while (n-- > 0) total += (int) DOWN.invokeExact(n, 1); });
        NativeCosts.measure("Upcall", 200_000, n -> { REPEAT.invokeExact(up, n); });
        NativeCosts.measure("Summing a MemorySegment of 1,000 longs", 10_000, n -> { while (n-- > 0) total += sumOf(NUMBERS); });
        NativeCosts.timesAllThreads = true;
        NativeCosts.measure("Virtual thread: start and end", 50_000, n -> inVirtualThreads(n, () -> {}));
        NativeCosts.measure("Virtual thread: yield", 200_000, n -> inVirtualThreads(100, () -> {
            for (int i = 0; i < n / 100; i++) {
                Thread.yield();
            }
        }));
        NativeCosts.measure("Virtual thread: park and unpark", 50_000, LaterCosts::takeTurns);
    }
}
