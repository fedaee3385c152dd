// flags: -Xmx128m -Dgiven=1
// modes: int mixed gc
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.RuntimeMBeanException;

/** The runtime's beans and flags, and every attribute of the platform server. */
public class PlatformServer {
    static void readEverything(MBeanServer server) throws Exception {
        for (ObjectName name : server.queryNames(new ObjectName("java.lang:*"), null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) {
                        System.out.println(name + " " + attribute.getName() + " " + e);
                    }
                }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println(runtime.getInputArguments().contains("-Dgiven=1") + " " + runtime.getManagementSpecVersion() + " "
            + runtime.getName().startsWith(ProcessHandle.current().pid() + "@") + " "
            + (Math.abs(runtime.getStartTime() + runtime.getUptime() - System.currentTimeMillis()) < 2000));
        long loaded = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
        Class.forName("java.util.BitSet");
        System.out.println(ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount() > loaded);

        HotSpotDiagnosticMXBean diagnostic = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String flag : new String[] {"UseCompressedOops", "ObjectAlignmentInBytes", "MaxHeapSize", "MaxRAMPercentage", "Nothing"}) {
            Show.value(flag, () -> diagnostic.getVMOption(flag).getValue());
        }
        System.out.println(diagnostic.getVMOption("MaxHeapSize").getOrigin());
        Show.action("set", () -> diagnostic.setVMOption("MaxHeapSize", "1"));
        diagnostic.setVMOption("HeapDumpPath", "elsewhere");
        diagnostic.setVMOption("PrintConcurrentLocks", "true");
        System.out.println(diagnostic.getVMOption("HeapDumpPath") + " " + diagnostic.getVMOption("PrintConcurrentLocks"));

        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        readEverything(server);
        ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
        String dump = (String) server.invoke(commands, "threadPrint", new Object[] {new String[] {"-l"}}, new String[] {String[].class.getName()});
        System.out.println(dump.contains("PlatformServer.main(") + " " + dump.contains("Locked ownable synchronizers"));
        System.out.println(((String) server.invoke(commands, "vmSystemProperties", null, null)).contains("given=1"));
    }
}
