import java.nio.file.Path;

/** FatalError prints its message and aborts the process. */
public class JniFatalError {
    static native void giveUp();

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            System.loadLibrary("JniFatalError");
            giveUp();
            return;
        }
        Process child = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.library.path=" + System.getProperty("java.library.path"),
                "-cp", System.getProperty("java.class.path"), "JniFatalError", "child").start();
        System.out.println(child.inputReader().readLine());
        System.out.println(child.waitFor());
    }
}
