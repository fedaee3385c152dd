// status: 7
/** Shutdown hooks run on System.exit, finally blocks do not, and the status reaches the caller. */
public class ExitStatus {
    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        try {
            System.out.println("exiting");
            System.exit(7);
        } finally {
            System.out.println("finally");
        }
    }
}
