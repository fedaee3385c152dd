import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Answers each argument with one line: a fact about the VM, or else the system property of that name. */
public class Report {
    static Object answer(String question) throws Exception {
        return switch (question) {
            case "heap" -> Runtime.getRuntime().maxMemory() >> 20;
            case "processors" -> Runtime.getRuntime().availableProcessors();
            case "arguments" -> ManagementFactory.getRuntimeMXBean().getInputArguments();
            case "assertions" -> Report.class.desiredAssertionStatus() + " " + String.class.desiredAssertionStatus();
            case "loader" -> Report.class.getClassLoader();
            case "direct" -> ByteBuffer.allocateDirect(2 << 20).capacity();
            case "opened" -> String.class.getDeclaredField("value").trySetAccessible();
            case "collect" -> collect();
            case "fill" -> fill();
            case "dropped" -> defineClasses(false);
            case "kept" -> defineClasses(true);
            case "child" -> child();
            case "files" -> ManagementFactory.getPlatformMXBean(UnixOperatingSystemMXBean.class).getMaxFileDescriptorCount();
            default -> System.getProperty(question);
        };
    }

    static String collect() {
        for (int i = 0; i < 10; i++) {
            System.gc();
        }
        return "collected";
    }

    static String fill() {
        try {
            for (List<long[]> kept = new ArrayList<>();;) {
                kept.add(new long[10_000]);
            }
        } catch (OutOfMemoryError e) {
            return e.getMessage();
        }
    }

    static String defineClasses(boolean keep) throws Exception {
        byte[] bytes = Report.class.getResourceAsStream("Report.class").readAllBytes();
        List<Class<?>> kept = new ArrayList<>();
        try {
            for (int i = 0; i < 5000; i++) {
                Class<?> copy = MethodHandles.lookup().defineHiddenClass(bytes, false).lookupClass();
                kept.add(keep ? copy : null);
            }
            return "defined";
        } catch (OutOfMemoryError e) {
            kept.clear();
            return e.getMessage();
        }
    }

    static String child() throws Exception {
        ProcessBuilder builder = new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-server", "-cp",
                System.getProperty("java.class.path"), "Report", "java.vm.name");
        builder.environment().clear();
        return new String(builder.start().getInputStream().readAllBytes()).trim();
    }

    public static void main(String[] questions) throws Exception {
        for (String question : questions) {
            System.out.println(answer(question));
        }
    }
}
