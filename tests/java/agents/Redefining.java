// javac-flags: -source 17 -target 17 -nowarn
// flags: -Djdk.attach.allowAttachSelf
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Every kind of call reaches a redefined method, also from compiled code, while running frames keep the old one. */
public class Redefining {
    static class Subject implements Supplier<String> {
        static int calls;

        static String fixed() {
            return "old static";
        }

        @Override
        public synchronized String get() {
            calls++;
            return "old virtual";
        }

        String lambda() {
            Supplier<String> inner = () -> "old lambda";
            return inner.get() + calls / 1_000_000_000;
        }

        static String running(Show.Action meanwhile) throws Throwable {
            meanwhile.run();
            try {
                throw new IllegalStateException("old frame");
            } catch (IllegalStateException e) {
                return e.getMessage() + " at line " + e.getStackTrace()[0].getLineNumber() + ", " + fixed();
            }
        }
    }

    static class Heir extends Subject {}

    static final byte[] ORIGINAL = Agents.bytesOf("Redefining$Subject");
    static Instrumentation instrumentation;

    static void redefine(byte[] bytes) throws Exception {
        instrumentation.redefineClasses(new ClassDefinition(Subject.class, bytes));
    }

    static void rename(String word) throws Exception {
        redefine(Agents.editStrings(ORIGINAL, text -> text.replace("old", word)));
    }

    static String hot(Supplier<String> supplier) {
        String last = null;
        for (int i = 0; i < 30_000; i++) {
            last = i % 2 == 0 ? Subject.fixed() : supplier.get();
        }
        return last + ", " + Subject.fixed();
    }

    static void refuse(String label, Consumer<ClassNode> change) {
        Show.action(label, () -> redefine(Agents.edit(ORIGINAL, change)));
    }

    static void refusals() {
        refuse("field", node -> node.fields.add(new FieldNode(0, "added", "I", null, null)));
        refuse("added", node -> node.methods.add(new MethodNode(Opcodes.ACC_NATIVE, "added", "()V", null, null)));
        refuse("removed", node -> node.methods.remove(1));
        refuse("modifiers", node -> node.methods.get(1).access |= Opcodes.ACC_PUBLIC);
        refuse("final", node -> node.access |= Opcodes.ACC_FINAL);
        refuse("interfaces", node -> node.interfaces.clear());
        refuse("nest", node -> node.nestHostClass = "Agents");
        refuse("name", node -> node.name = "Other");
        refuse("unverifiable", node -> node.methods.get(1).instructions.insert(new InsnNode(Opcodes.RETURN)));
        Assembly old = new Assembly().version(Opcodes.V1_5);
        Class<?> target = old.define(old.addClass("Old", Assembly.OBJECT).function("run", code -> code.visitLdcInsn("first")).writer.toByteArray());
        for (Object result : new Object[] {"second", 3}) {
            byte[] bytes = old.addClass("Old", Assembly.OBJECT).function("run", code -> code.visitLdcInsn(result)).writer.toByteArray();
            Show.kind("without stack maps", () -> {
                instrumentation.redefineClasses(new ClassDefinition(target, bytes));
                return old.call("Old", "run");
            });
        }
        Show.action("damaged", () -> redefine(java.util.Arrays.copyOf(ORIGINAL, 100)));
        Show.action("array", () -> instrumentation.retransformClasses(int[].class));
    }

    static void whileAnotherThreadSpins() throws Exception {
        Thread spinner = Threads.start("spinner", () -> {
            while (!Subject.fixed().startsWith("last")) {
                Thread.onSpinWait();
            }
        });
        for (int i = 0; i < 5; i++) {
            Thread.sleep(20);
            rename("round" + i);
        }
        rename("last");
        spinner.join();
    }

    public static void main(String[] args) throws Throwable {
        Subject subject = new Heir();
        Method reflected = Subject.class.getDeclaredMethod("fixed");
        MethodHandle handle = MethodHandles.lookup().findVirtual(Subject.class, "get", MethodType.methodType(String.class));
        System.out.println(hot(subject) + ", " + subject.lambda());
        instrumentation = Agents.attachToSelf();
        for (String word : new String[] {"new", "newer"}) {
            System.out.println(Subject.running(() -> rename(word)));
            System.gc();
            System.out.println(hot(subject) + ", " + subject.lambda() + ", " + reflected.invoke(null) + ", " + (String) handle.invokeExact(subject));
        }
        System.out.println(Subject.calls + " " + Subject.class.getDeclaredMethod("fixed"));
        refusals();
        System.out.println(hot(subject));
        whileAnotherThreadSpins();
        System.out.println(Subject.fixed());
    }
}
