import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** An agent that hands its Instrumentation to the test, and ways to edit class files. */
public final class Agents {
    public static volatile Instrumentation instrumentation;

    private Agents() {}

    public static void premain(String settings, Instrumentation given) {
        System.out.println("premain " + settings);
        instrumentation = given;
    }

    public static void agentmain(String settings, Instrumentation given) {
        System.out.println("agentmain " + settings);
        instrumentation = given;
    }

    /** The jar has only a manifest, since this class is on the class path. */
    public static String writeJar() throws IOException {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.putValue("Manifest-Version", "1.0");
        attributes.putValue("Premain-Class", "Agents");
        attributes.putValue("Agent-Class", "Agents");
        attributes.putValue("Can-Redefine-Classes", "true");
        attributes.putValue("Can-Retransform-Classes", "true");
        attributes.putValue("Can-Set-Native-Method-Prefix", "true");
        Path jar = Path.of("agent.jar").toAbsolutePath();
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return jar.toString();
    }

    /** Needs -Djdk.attach.allowAttachSelf. */
    public static Instrumentation attachToSelf() throws Exception {
        VirtualMachine self = VirtualMachine.attach(Long.toString(ProcessHandle.current().pid()));
        self.loadAgent(writeJar(), "attached");
        self.detach();
        return instrumentation;
    }

    public static byte[] bytesOf(String name) {
        try (var stream = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            return stream.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The result has a new constant pool, in which every index differs. */
    public static byte[] edit(byte[] bytes, Consumer<ClassNode> change) {
        ClassNode node = new ClassNode();
        new ClassReader(bytes).accept(node, 0);
        change.accept(node);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.newConst("shifts the pool by some entries, " + bytes.length);
        node.accept(writer);
        return writer.toByteArray();
    }

    public static byte[] editStrings(byte[] bytes, UnaryOperator<String> change) {
        return edit(bytes, node -> {
            for (MethodNode method : node.methods) {
                for (AbstractInsnNode instruction : method.instructions) {
                    if (instruction instanceof LdcInsnNode load && load.cst instanceof String text) {
                        load.cst = change.apply(text);
                    }
                }
            }
        });
    }

    public static ClassFileTransformer transformerOf(String name, UnaryOperator<byte[]> change) {
        return new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String seen, Class<?> cls, ProtectionDomain domain, byte[] bytes) {
                return name.equals(seen) ? change.apply(bytes) : null;
            }
        };
    }
}
