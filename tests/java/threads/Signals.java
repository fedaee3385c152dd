// until: 21
// modes: mixed gc
import java.io.BufferedReader;
import java.util.concurrent.SynchronousQueue;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Java handlers for signals; shutdown hooks on SIGTERM; the thread dump on SIGQUIT. */
public class Signals {
    static class Child {
        public static void main(String[] args) throws Exception {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
            Object first = new int[0];
            Object second = Child.class;
            synchronized (first) {
                Threads.startUntil(Thread.State.BLOCKED, "rival", () -> {
                    synchronized (second) {
                        synchronized (first) {
                            System.out.println("unreachable");
                        }
                    }
                });
                Thread main = Thread.currentThread();
                Threads.start("herald", () -> {
                    Threads.await(() -> main.getState() == Thread.State.BLOCKED);
                    System.out.println("ready");
                });
                synchronized (second) {
                    System.out.println("unreachable");
                }
            }
        }
    }

    static void send(String signal, Process process) throws Exception {
        new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid()).start().waitFor();
    }

    static void printDump(BufferedReader lines) throws Exception {
        boolean wanted = false;
        for (String line = lines.readLine(); !line.startsWith("Found 1 deadlock"); line = lines.readLine()) {
            if (line.startsWith("\"")) {
                wanted = line.startsWith("\"main\"") || line.startsWith("\"rival\"");
            }
            if (wanted && line.matches(".*(State:|\t- |at Signals.Child.[a-z]|held by).*")) {
                System.out.println(line.replaceAll("0x\\p{XDigit}+|:\\d+", ""));
            }
        }
    }

    static void endChild(String signal, boolean withDump, String flag) throws Exception {
        Process child = Threads.startJava(flag, "Signals$Child");
        BufferedReader lines = child.inputReader();
        System.out.println(lines.readLine());
        if (withDump) {
            send("QUIT", child);
            printDump(lines);
        }
        send(signal, child);
        System.out.println(signal + ": " + lines.lines().filter(line -> line.contains("hook")).toList() + " " + child.waitFor());
    }

    public static void main(String[] args) throws Exception {
        SynchronousQueue<String> seen = new SynchronousQueue<>();
        SignalHandler handler = signal -> Threads.start("relay", () -> seen.put(signal + " " + signal.getNumber()));
        Signal user = new Signal("USR1");
        System.out.println(Signal.handle(user, handler) == SignalHandler.SIG_DFL);
        for (int i = 0; i < 2; i++) {
            Signal.raise(user);
            System.out.println(seen.take());
        }
        System.out.println(Signal.handle(user, SignalHandler.SIG_IGN) == handler);
        Show.value("unknown", () -> new Signal("NOTHING"));
        for (String name : new String[] {"QUIT", "SEGV", "KILL"}) {
            Show.value(name, () -> Signal.handle(new Signal(name), handler));
        }
        endChild("TERM", true, "-Xint");
        endChild("TERM", false, "-Xrs");
    }
}
