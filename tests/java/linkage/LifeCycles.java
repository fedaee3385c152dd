import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.Consumer;
import org.objectweb.asm.*;

/** Loading, linking and initialising (JVMS 5.3 to 5.5): what starts each, what a failure leaves, and what racing threads see. */
public class LifeCycles implements Opcodes {
    static final String OBJECT = Assembly.OBJECT, ANY = "Ljava/lang/Object;";
    static final int SHARED = ACC_PUBLIC | ACC_STATIC, THREADS = 4;
    static final CyclicBarrier TOGETHER = new CyclicBarrier(THREADS);

    public static void note(Object text) {
        System.out.println("  " + text);
    }

    static Consumer<MethodVisitor> noting(String listing) {
        return Listing.of(listing + ", invokestatic LifeCycles note (" + ANY + ")V, return");
    }

    static Assembly.Draft announce(Assembly.Draft draft, String name) {
        return draft.method(ACC_STATIC, "<clinit>", "()V", noting("text " + name));
    }

    static void triggers() {
        for (String listing : List.of("new Abstract", "getstatic Child own", "aconst_null, getfield Child shared",
                 "aconst_null, dup, putstatic Child fixed", "aconst_null, dup, putstatic Child shared", "getstatic Child constant",
                 "invokestatic Child inherited", "invokestatic Child virtual", "aconst_null, invokevirtual Child virtual",
                 "invokestatic *Subface shared", "new Child, pop, aconst_null", "text x, instanceof Child, box I")) {
            Assembly classes = new Assembly();
            announce(classes.add(ACC_PUBLIC | ACC_ABSTRACT, "Abstract", OBJECT), "Abstract").naming(SHARED, "inherited");
            announce(classes.addInterface("Face"), "Face").naming(ACC_PUBLIC, "virtual").field(SHARED | ACC_FINAL, "constant", ANY);
            announce(classes.addInterface("Subface", "Face"), "Subface").naming(SHARED, "shared");
            announce(classes.addClass("Child", "Abstract", "Subface"), "Child").field(ACC_PUBLIC, "own", ANY)
                .field(SHARED, "shared", ANY).field(SHARED | ACC_FINAL, "fixed", ANY);
            classes.show(listing, Listing.of(listing.equals("new Abstract") ? listing + ", aconst_null" : listing));
        }
    }

    static void initialisers() {
        for (int version : new int[] {V1_6, V1_7}) {
            for (int flags : new int[] {0, ACC_STATIC | ACC_PRIVATE | ACC_PUBLIC | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT}) {
                Assembly classes = new Assembly().version(version);
                classes.addClass("Odd", OBJECT).method(flags, "<clinit>", "()V", noting("text ran"));
                classes.show("initialiser " + version + " " + flags, Listing.of("make Odd"));
            }
        }
        Assembly classes = new Assembly();
        classes.addClass("Parent", OBJECT).method(ACC_STATIC, "<clinit>", "()V", noting("getstatic Child number I, box I"));
        ClassWriter child = classes.addClass("Child", "Parent").writer;
        child.visitField(SHARED, "number", "I", null, 7);
        child.visitField(ACC_PUBLIC | ACC_FINAL, "own", "I", null, 8);
        child.visitField(SHARED, "text", "Ljava/lang/String;", null, "constant");
        classes.show("constants come before the superclass", Listing.of("make Child, getfield Child own I, box I"));
        Show.value("interned", () -> classes.loadClass("Child").getField("text").get(null) == "constant");
        for (String type : List.of("Z", "B", "C", "S")) {
            classes.addClass("Narrow" + type, OBJECT).writer.visitField(SHARED, "value", type, null, 0x1_8183);
            classes.show("constant " + type, Listing.of("getstatic Narrow" + type + " value " + type + ", box I"));
        }
    }

    static void failedLinks() {
        Assembly classes = new Assembly();
        announce(classes.addClass("Bad", OBJECT), "never").method(SHARED, "bad", "()I", Listing.of("return")).field(SHARED, "field", ANY);
        classes.addInterface("BadFace").method(SHARED, "bad", "()I", Listing.of("return"));
        classes.addClass("Heir", "Bad");
        classes.addClass("Sound", OBJECT).naming(SHARED, "shared").naming(ACC_PUBLIC, "virtual").field(SHARED, "field", ANY);
        classes.addClass("BadHeir", "Sound").method(SHARED, "bad", "()I", Listing.of("return"));
        classes.addClass("Doer", OBJECT, "BadFace");
        classes.addClass("Needy", OBJECT).method(SHARED, "widen", "(LLate;)Ljava/lang/Number;", Listing.of("aload 0, areturn"));
        for (String listing : List.of("make Bad", "make Heir", "make Doer", "iconst_0, anewarray Bad", "text x, checkcast Bad",
                 "getstatic Bad field", "getstatic Bad absent", "invokestatic Bad absent", "invokestatic BadHeir shared",
                 "getstatic BadHeir field", "aconst_null, invokevirtual BadHeir virtual", "make Needy")) {
            String name = "User" + Math.abs(listing.hashCode());
            classes.addClass(name, OBJECT).function("run", Listing.of(listing));
            for (int i = 0; i < 2; i++) {
                System.out.println(listing + ": " + Assembly.outcome(() -> classes.call(name, "run")).split("\n")[0]);
            }
        }
        Show.kind("a handle links the class that it names", () -> MethodHandles.lookup().findStatic(classes.loadClass("BadHeir"), "shared",
            MethodType.genericMethodType(0)));
        classes.addClass("Late", "java/lang/Number");
        classes.show("once its class is there", Listing.of("make Needy"));
    }

    /** Counts the different outcomes. */
    static void race(String label, Show.Value work) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        Map<String, Integer> outcomes = new TreeMap<>();
        for (Future<String> one : pool.invokeAll(Collections.<Callable<String>>nCopies(THREADS, () -> Assembly.outcome(work).split("\n")[0]))) {
            outcomes.merge(one.get(), 1, Integer::sum);
        }
        pool.shutdown();
        System.out.println(label + ": " + (label.startsWith("one ") ? outcomes.values() : outcomes));
    }

    static class Doomed {
        static int value;

        static {
            java.util.concurrent.locks.LockSupport.parkNanos(50_000_000);
            value = 1 / value;
        }
    }

    /** Every thread is inside at once, and each has its own answer. */
    public static Object bootstrap(MethodHandles.Lookup lookup, String name, Object type) throws Exception {
        int number = TOGETHER.await();
        if (name.equals("failing")) {
            throw new LinkageError("number " + number);
        }
        return type instanceof MethodType ? new ConstantCallSite(MethodHandles.constant(Object.class, number)) : number;
    }

    static void races() throws Exception {
        race("failing initialiser", () -> Doomed.value);
        Handle bootstrap = new Handle(H_INVOKESTATIC, "LifeCycles", "bootstrap",
            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;" + ANY + ")" + ANY, false);
        Assembly classes = new Assembly();
        classes.addClass("Racer", OBJECT).function("site", code -> code.visitInvokeDynamicInsn("any", Assembly.RESULT, bootstrap))
            .function("failingSite", code -> code.visitInvokeDynamicInsn("failing", Assembly.RESULT, bootstrap))
            .function("constant", code -> code.visitLdcInsn(new ConstantDynamic("any", ANY, bootstrap)))
            .function("failingConstant", code -> code.visitLdcInsn(new ConstantDynamic("failing", ANY, bootstrap)));
        for (String function : List.of("site", "failingSite", "constant", "failingConstant")) {
            race("one outcome of " + function, () -> classes.call("Racer", function));
        }
    }

    /** The constant's bootstrap method loads the constant. */
    static void cycle() {
        Assembly classes = new Assembly();
        String type = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)" + ANY;
        Consumer<MethodVisitor> load = code -> code.visitLdcInsn(new ConstantDynamic("self", ANY, new Handle(H_INVOKESTATIC, "Cycle", "make", type, false)));
        classes.addClass("Cycle", OBJECT).function("run", load).method(SHARED, "make", type, load.andThen(Listing.of("areturn")));
        Show.kind("a constant that needs itself", () -> classes.call("Cycle", "run"));
    }

    public static void main(String[] arguments) throws Exception {
        triggers();
        initialisers();
        failedLinks();
        races();
        cycle();
    }
}
