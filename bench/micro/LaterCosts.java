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
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;

/** The same for foreign calls and virtual threads, on JDK 25. Virtual threads are timed by the whole process's CPU. */
public class LaterCosts {
    static {
        System.loadLibrary("NativeCosts");
    }

    static final FunctionDescriptor SUM = FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT);
    static final MethodHandle DOWN = link("sum", SUM), REPEAT = link("repeat", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT));
    static final MemorySegment NUMBERS = Arena.ofAuto().allocate(JAVA_LONG, 1000);
    static final int SPACING = 32; // keeps two turns out of one cache line
    static long total;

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

    /** Pairs of threads hand a turn to and fro. They keep the carriers busy, so that the kernel has none to wake. */
    static void takeTurns(int steps) throws InterruptedException {
        Thread[] threads = new Thread[100];
        AtomicIntegerArray turns = new AtomicIntegerArray(threads.length * SPACING);
        for (int i = 0; i < threads.length; i++) {
            int own = i, turn = i / 2 * SPACING;
            threads[i] = Thread.ofVirtual().unstarted(() -> {
                for (int step = own % 2; step < 2 * steps / threads.length; step += 2) {
                    while (turns.get(turn) != step) {
                        LockSupport.park();
                    }
                    turns.set(turn, step + 1);
                    LockSupport.unpark(threads[own ^ 1]);
                }
            });
        }
        for (Thread thread : threads) {
            thread.start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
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
        NativeCosts.measure("Virtual thread: park and unpark", 200_000, LaterCosts::takeTurns);
    }
}
