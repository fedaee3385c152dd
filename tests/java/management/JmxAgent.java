// modes: mixed
import com.sun.tools.attach.VirtualMachine;
import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** A JMX client reaches a child VM whose agent was started by a property, or by attaching. */
public class JmxAgent {
    static class Child {
        public static void main(String[] args) throws Exception {
            System.out.println("ready");
            System.in.read();
        }
    }

    static void connect(String property) throws Exception {
        Process child = Threads.startJava(property, "-Djava.rmi.server.hostname=127.0.0.1", "JmxAgent$Child");
        System.out.println(child.inputReader().readLine());
        VirtualMachine vm = VirtualMachine.attach(Long.toString(child.pid()));
        System.out.println(vm.getAgentProperties().containsKey("com.sun.management.jmxremote.localConnectorAddress"));
        try (JMXConnector connector = JMXConnectorFactory.connect(new JMXServiceURL(vm.startLocalManagementAgent()))) {
            RuntimeMXBean runtime = ManagementFactory.getPlatformMXBean(connector.getMBeanServerConnection(), RuntimeMXBean.class);
            System.out.println(runtime.getPid() == child.pid());
        }
        child.getOutputStream().close();
        System.out.println(child.waitFor());
    }

    public static void main(String[] args) throws Exception {
        connect("-Dcom.sun.management.jmxremote");
        connect("-Dunrelated");
    }
}
