import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.objectweb.asm.Type;

/** What the VM asks of a loader, what it remembers, and what it does with wrong answers. */
public class ClassLoaders extends ClassMaker {
    final List<String> requests = new ArrayList<>();

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        requests.add(name);
        return switch (name) {
            case "Null" -> null;
            case "Swapped" -> String.class;
            case "Throwing" -> throw new IllegalStateException("from the loader");
            default -> super.findClass(name);
        };
    }

    void wrongAnswers() {
        for (String name : List.of("Null", "Swapped", "Throwing", "Absent")) {
            probe(name, code -> code.visitLdcInsn(Type.getObjectType(name)));
            Show.kind("  forName", () -> Class.forName(name, false, this));
        }
        publicClass("Absent", OBJECT);
        Show.kind("the failure stays with the reference", () -> run("Probe3"));
        probe("a new reference succeeds", code -> code.visitLdcInsn(Type.getObjectType("Absent")));
        System.out.println(requests);
    }

    void definitions() throws Exception {
        byte[] bytes = publicClass("Twice", OBJECT).toByteArray();
        Show.value("wrong name", () -> defineClass("Other", bytes, 0, bytes.length));
        Show.kind("cut short", () -> defineClass(null, bytes, 0, bytes.length - 1));
        Show.value("first", () -> defineClass(null, bytes, 0, bytes.length));
        Show.kind("second", () -> defineClass(null, bytes, 0, bytes.length));
        Class<?> array = Class.forName("[[LTwice;", false, this);
        System.out.println(array + " " + (array.getClassLoader() == this) + " " + requests);
        for (String name : List.of("[I", "[V", "[", "I", "java/lang/String", "[Ljava.lang.String", "")) {
            Show.kind("forName " + name, () -> Class.forName(name));
        }
    }

    void racingThreads() {
        for (int i = 0; i < 40; i++) {
            publicClass("Level" + i, i == 0 ? OBJECT : "Level" + (i - 1));
        }
        IntStream.range(0, 400).parallel().forEach(i -> {
            try {
                Class.forName("Level" + (39 - i % 40), true, this);
            } catch (ClassNotFoundException e) {
                throw new AssertionError(e);
            }
        });
        System.out.println(requests.size() + " requests");
    }

    public static void main(String[] args) throws Exception {
        new ClassLoaders().wrongAnswers();
        new ClassLoaders().definitions();
        new ClassLoaders().racingThreads();
    }
}
