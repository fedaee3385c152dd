// javac-flags: -source 17 -target 17 -nowarn
// modes: mixed
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** -javaagent: transforming classes as they load and again later, the JDK's own too; search paths; native prefixes. */
public class Transforming {
    static class Subject {
        static String text() {
            return "plain";
        }
    }

    static class Wrapped {
        static native int answer();
    }

    public static class Counter {
        public static int calls;

        public static void count() {
            calls++;
        }
    }

    static class Child {
        static final Instrumentation AGENT = Agents.instrumentation;

        static native int fromAgent();

        static native int registerAnswer(Class<?> wrapped);

        static ClassFileTransformer appending(String suffix) {
            return Agents.transformerOf("Transforming$Subject", bytes -> Agents.editStrings(bytes, text -> text + suffix));
        }

        static void order() throws Exception {
            ClassFileTransformer again = appending(", again");
            AGENT.addTransformer(again, true);
            AGENT.addTransformer(appending(", once"));
            System.out.println(Subject.text());
            AGENT.addTransformer(appending(", later"), true);
            AGENT.retransformClasses(Subject.class);
            System.out.println(Subject.text());
            AGENT.removeTransformer(again);
            AGENT.retransformClasses(Subject.class);
            System.out.println(Subject.text());
        }

        static void libraryClass() throws Exception {
            try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(Path.of("boot.jar")))) {
                jar.putNextEntry(new JarEntry("Transforming$Counter.class"));
                jar.write(Agents.bytesOf("Transforming$Counter"));
            }
            AGENT.appendToBootstrapClassLoaderSearch(new JarFile("boot.jar"));
            AGENT.addTransformer(Agents.transformerOf("java/util/Optional", bytes -> Agents.edit(bytes, node ->
                node.methods.stream().filter(method -> method.name.equals("isEmpty")).forEach(method ->
                    method.instructions.insert(new MethodInsnNode(Opcodes.INVOKESTATIC, "Transforming$Counter", "count", "()V"))))), true);
            Optional<String> optional = Optional.of("present");
            AGENT.retransformClasses(Optional.class, Object.class, String.class);
            int before = Counter.calls;
            boolean isEmpty = optional.isEmpty();
            int counted = Counter.calls - before;
            System.out.println(isEmpty + " " + counted + " " + Counter.class.getClassLoader());
        }

        static void nativePrefix() {
            ClassFileTransformer wrapping = Agents.transformerOf("Transforming$Wrapped", bytes -> Agents.edit(bytes, node -> {
                node.methods.get(1).name = "wrapped_answer";
                MethodNode wrapper = new MethodNode(Opcodes.ACC_STATIC, "answer", "()I", null, null);
                wrapper.instructions.add(new MethodInsnNode(Opcodes.INVOKESTATIC, node.name, "wrapped_answer", "()I"));
                wrapper.instructions.add(new InsnNode(Opcodes.INEG));
                wrapper.instructions.add(new InsnNode(Opcodes.IRETURN));
                node.methods.add(wrapper);
            }));
            AGENT.addTransformer(wrapping);
            AGENT.setNativeMethodPrefix(wrapping, "wrapped_");
            System.loadLibrary("Transforming");
            System.out.println(Wrapped.answer());
            System.out.println(registerAnswer(Wrapped.class) + " " + Wrapped.answer());
        }

        public static void main(String[] args) throws Exception {
            System.out.println(fromAgent());
            order();
            libraryClass();
            nativePrefix();
            Runnable lambda = () -> {};
            System.out.println(AGENT.isModifiableClass(lambda.getClass()) + " " + AGENT.isModifiableClass(int.class) + " "
                + (AGENT.getObjectSize(new long[10]) - AGENT.getObjectSize(new long[0])) + " "
                + Arrays.asList(AGENT.getAllLoadedClasses()).containsAll(Arrays.asList(Subject.class, int[].class, lambda.getClass())) + " "
                + Arrays.asList(AGENT.getInitiatedClasses(Child.class.getClassLoader())).contains(Subject.class) + " "
                + Arrays.asList(AGENT.getInitiatedClasses(null)).contains(Subject.class));
        }
    }

    public static void main(String[] args) throws Exception {
        String folder = System.getProperty("java.library.path");
        Process child = Threads.startJava("-Xshare:off", "-Djava.library.path=" + folder, "-javaagent:" + Agents.writeJar() + "=given",
            "-agentpath:" + folder + "/libTransforming.so=native", "Transforming$Child");
        child.getInputStream().transferTo(System.out);
        System.out.println(child.waitFor());
    }
}
