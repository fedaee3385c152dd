/** Prints what a piece of code returns or throws, for comparing two JVMs. */
public final class Show {
    public interface Value {
        Object get() throws Throwable;
    }

    public interface Action {
        void run() throws Throwable;
    }

    private Show() {}

    /** Prints the result, or the exception with its message and causes. */
    public static void value(String label, Value code) {
        print(label, code, true);
    }

    public static void action(String label, Action code) {
        print(label, () -> {
            code.run();
            return "done";
        }, true);
    }

    /** Leaves out exceptions' messages, for those that hold an address or that no two JVMs word alike. */
    public static void kind(String label, Value code) {
        print(label, code, false);
    }

    private static void print(String label, Value code, boolean withMessages) {
        StringBuilder line = new StringBuilder(label).append(": ");
        try {
            line.append(code.get());
        } catch (Throwable thrown) {
            line.append("throws");
            for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
                line.append(' ').append(withMessages ? cause.toString() : cause.getClass().getName());
            }
        }
        System.out.println(line);
    }
}
