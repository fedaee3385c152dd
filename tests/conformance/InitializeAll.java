import java.io.IOException;
import java.net.URI;
import java.nio.file.*;
import java.util.stream.Stream;

/** Initialises every class of java.base that can be, so that -XX:+CompileAllAtExit finds them. */
public class InitializeAll {
    public static void main(String[] args) throws IOException {
        Path module = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base");
        try (Stream<Path> files = Files.walk(module)) {
            for (String file : files.map(path -> module.relativize(path).toString()).filter(name -> name.endsWith(".class")).toList()) {
                try {
                    Class.forName(file.replace(".class", "").replace('/', '.'), true, null);
                } catch (ClassNotFoundException | Error refusal) {
                    System.out.println("not initialised: " + file + ": " + refusal);
                }
            }
        }
    }
}
