import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.util.Random;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;

public class Workload {
    private static final String SOURCE = """
            import java.util.*;
            import java.util.stream.*;

            class Part%1$d<T extends Comparable<T>> implements Iterable<T> {
                private final Map<String, List<T>> groups = new TreeMap<>();

                public Iterator<T> iterator() { return groups.values().stream().flatMap(List::stream).iterator(); }

                String %3$sName(Part%2$d<Integer> other) {
                    int unused = 0;
                    StringBuilder text = new StringBuilder("%4$s");
                    for (Integer value : other) {
                        switch (value %% 3) {
                            case 0: text.append(value); break;
                            case 1: text.insert(0, groups.size()); break;
                            default: try { text.setLength(value); } catch (RuntimeException e) { return e.toString(); }
                        }
                    }
                    return text + groups.entrySet().stream().filter(entry -> !entry.getValue().isEmpty())
                            .map(entry -> entry.getKey() + Collections.max(entry.getValue()))
                            .collect(Collectors.joining(", "));
                }
            }
            """;

    public static void main(String[] args) throws Exception {
        Harness harness = new Harness(args);
        int count = harness.size(5, 250);
        Random random = new Random(5);
        try (Harness.Scratch scratch = new Harness.Scratch()) {
            for (int i = 0; i < count; i++) {
                String text = SOURCE.formatted(i, random.nextInt(count), Harness.word(random), Harness.words(random, 9));
                Files.writeString(scratch.path().resolve("Part" + i + ".java"), text);
            }
            String[] command = {"-11", "-proc:none", "-d", "none", scratch.path().toString()};
            harness.run(() -> {
                StringWriter log = new StringWriter();
                boolean compiled = BatchCompiler.compile(command, new PrintWriter(log), new PrintWriter(log), null);
                Harness.check(compiled, log.toString());
                return "warnings=" + (log.toString().split("WARNING in").length - 1);
            });
        }
    }
}
