// tamp-flags: -Xbatch -XX:CompileThreshold=200
/** Exceptions pass through inlined frames, handlers and monitors, first as a surprise and then as a habit. */
public class Throws {
    static final Throws LOCK = new Throws();
    static int finished;

    static int raise(int kind) {
        switch (kind) {
            case 1: throw new IllegalStateException();
            case 2: throw new UnsupportedOperationException();
            case 3: throw new AssertionError();
            case 4: return new int[kind - 5].length;
            default: return kind;
        }
    }

    synchronized int locked(int kind) {
        try {
            return raise(kind);
        } catch (IllegalStateException e) {
            return Thread.holdsLock(this) ? -1 : -100;
        } finally {
            finished++;
        }
    }

    static long outer(int kind, long kept) {
        try {
            synchronized (Throws.class) {
                return kept + LOCK.locked(kind);
            }
        } catch (UnsupportedOperationException | NegativeArraySizeException e) {
            return Thread.holdsLock(LOCK) || Thread.holdsLock(Throws.class) ? -200 : kept * 2;
        }
    }

    synchronized String reenter(int depth, int kind) {
        synchronized (Throws.class) {
            return depth == 0 ? "" + raise(kind) : reenter(depth - 1, kind) + Thread.holdsLock(this) + Thread.holdsLock(Throws.class);
        }
    }

    static int retry(int failures) {
        for (int attempt = 0;; attempt++) {
            try {
                return raise(attempt < failures ? 1 : 0) + attempt;
            } catch (IllegalStateException e) {
                finished += 2;
            }
        }
    }

    static String where(int kind) {
        try {
            return "" + outer(kind, 1);
        } catch (AssertionError e) {
            StringBuilder frames = new StringBuilder();
            for (int i = 0; i < 4; i++) {
                frames.append(e.getStackTrace()[i]).append(' ');
            }
            return frames.toString();
        }
    }

    public static void main(String[] args) {
        for (int kinds : new int[] {1, 2, 3, 4, 5, 5}) {
            Warm.up(kinds + " kinds", i -> outer(i % kinds, i));
        }
        Warm.up("reentrant", i -> LOCK.reenter(i % 4, i / 400) + Thread.holdsLock(LOCK));
        Warm.up("retry", i -> retry(i % 3));
        Warm.up("traces", i -> where(i % 4));
        System.out.println(where(3) + finished + " " + Thread.holdsLock(LOCK));
    }
}
