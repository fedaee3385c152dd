// since: 21
// modes: int
/** Loading an agent into a running JVM gives a warning, unless the command line has allowed it. */
public class AttachWarning {
    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            Agents.attachToSelf();
            return;
        }
        for (String flag : new String[] {"-Dnothing", "-XX:+EnableDynamicAgentLoading"}) {
            Process child = Threads.startJava(flag, "-Djdk.attach.allowAttachSelf", "AttachWarning", "child");
            String output = new String(child.getInputStream().readAllBytes());
            System.out.println(flag + ": " + output.contains("agentmain") + " " + output.contains("loaded dynamically"));
        }
    }
}
