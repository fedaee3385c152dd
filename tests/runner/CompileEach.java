import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/** For each folder named, runs javac on its javac.arguments and writes javac.errors, which is empty on success. */
class CompileEach {
    public static void main(String[] folders) throws Exception {
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        for (String folder : folders) {
            String[] arguments = Files.readAllLines(Path.of(folder, "javac.arguments")).toArray(String[]::new);
            StringWriter messages = new StringWriter();
            PrintWriter out = new PrintWriter(messages, true);
            boolean compiled = javac.run(out, out, arguments) == 0;
            Files.writeString(Path.of(folder, "javac.errors"), compiled ? "" : "it does not compile\n" + messages);
        }
    }
}
