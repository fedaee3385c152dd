/** Handlers, finally blocks, resources and monitors while exceptions pass through. */
public class ExceptionFlow {
    static final Object LOCK = new Object();

    record Resource(String name) implements AutoCloseable {
        @Override
        public void close() {
            throw new IllegalStateException("closing " + name);
        }
    }

    @SuppressWarnings("finally")
    static int overridden() {
        try {
            throw new Error();
        } finally {
            return 2;
        }
    }

    static long localsSurvive(int[] divisors) {
        long sum = 0;
        double half = 0.5;
        for (int i = 0; i <= divisors.length; i++) {
            int progress = 1;
            try {
                int divisor = divisors[i];
                progress = 2;
                sum += 1000L + 100 / divisor;
                progress = 3;
            } catch (ArithmeticException | IndexOutOfBoundsException e) {
                half *= 3;
                continue;
            } finally {
                sum = sum * 10 + progress;
            }
            sum++;
        }
        return sum + (long) (half * 100);
    }

    static synchronized void throwWhileLocked(int depth) {
        synchronized (LOCK) {
            if (depth == 0) {
                throw new UnsupportedOperationException("at the bottom");
            }
            try {
                throwWhileLocked(depth - 1);
            } catch (IllegalArgumentException wrongKind) {
                System.out.println("caught by the wrong handler");
            }
        }
    }

    public static void main(String[] args) {
        System.out.println(overridden() + " " + localsSurvive(new int[] {5, 0, 7}));
        Show.action("unwinding", () -> throwWhileLocked(20));
        System.out.println(Thread.holdsLock(LOCK) + " " + Thread.holdsLock(ExceptionFlow.class));
        Show.kind("null", () -> {
            throw null;
        });
        Show.action("wait without the lock", LOCK::wait);
        Show.value("cast", () -> (String) LOCK);
        try (Resource first = new Resource("first"); Resource second = new Resource("second")) {
            throwWhileLocked(1);
        } catch (RuntimeException e) {
            e.printStackTrace(System.out);
        }
    }
}
