// flags: -XX:-OmitStackTraceInFastThrow
// tamp-flags: -Xbatch -XX:CompileThreshold=200
import java.util.*;

/** A check that keeps failing in compiled code throws a new exception each time, complete in every way. */
public class FailingChecks {
    static Object[] texts = new String[1];
    static Object nothing, text = "text";

    static Object fail(int kind, int round) {
        return switch (kind) {
            case 0 -> nothing.toString();
            case 1 -> texts[round + 1];
            case 2 -> round % 2 == 0 ? (Integer) text : (Runnable) text;
            case 3 -> round / (texts.length - 1);
            default -> texts[0] = round;
        };
    }

    static RuntimeException caught(int kind, int round) {
        try {
            throw new AssertionError(fail(kind, round));
        } catch (RuntimeException e) {
            return e;
        }
    }

    /** Changes all that can be changed, which must not show in the next one. */
    static String describe(RuntimeException e) {
        String before = e + " " + e.getCause() + " " + e.getSuppressed().length + Arrays.toString(e.getStackTrace());
        e.initCause(new Error());
        e.addSuppressed(new Error());
        e.fillInStackTrace();
        return before + e + " " + e.getCause() + " " + e.getSuppressed().length + e.getStackTrace()[0];
    }

    public static void main(String[] args) {
        for (int kind : new int[] {0, 1, 2, 3, 4}) {
            Warm.up("kind " + kind, round -> describe(round % 3 == 0 ? caught(kind, round)
                : caught(kind, -2 - round)));
            System.out.println(describe(caught(kind, Integer.MIN_VALUE)));
        }
    }
}
