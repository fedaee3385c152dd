// modes: int comp
import org.objectweb.asm.Opcodes;

/** Very deep and very tangled hierarchies work when there is stack enough, and throw when there isn't. */
public class DeepHierarchies implements Opcodes {
    static Assembly chain(int depth) {
        Assembly assembly = new Assembly();
        assembly.addClass("C0", Assembly.OBJECT).naming(ACC_PUBLIC, "name");
        for (int i = 1; i <= depth; i++) {
            assembly.addClass("C" + i, "C" + (i - 1)).naming(ACC_PUBLIC, "name").field(0, "f", "Ljava/lang/Object;");
        }
        return assembly;
    }

    static Object use(Assembly assembly, String name, String root) throws ReflectiveOperationException {
        Object instance = assembly.loadClass(name).getConstructor().newInstance();
        System.gc();
        return assembly.loadClass(root).getMethod("name").invoke(instance);
    }

    /** Each interface extends both of the level before, so there are 2^levels paths to the root. */
    static Assembly lattice(int levels) {
        Assembly assembly = new Assembly();
        assembly.addInterface("A0").naming(ACC_PUBLIC, "name");
        assembly.addInterface("B0");
        for (int i = 1; i <= levels; i++) {
            assembly.addInterface("A" + i, "A" + (i - 1), "B" + (i - 1));
            assembly.addInterface("B" + i, "A" + (i - 1), "B" + (i - 1));
        }
        assembly.addClass("Leaf", Assembly.OBJECT, "A" + levels);
        return assembly;
    }

    public static void main(String[] args) throws InterruptedException {
        int depth = args.length > 0 ? Integer.parseInt(args[0]) : 1500, levels = args.length > 1 ? Integer.parseInt(args[1]) : 12;
        Thread roomy = new Thread(null, () -> Show.value("chain", () -> use(chain(depth), "C" + depth, "C0")), "roomy", 256 << 20);
        roomy.start();
        roomy.join();
        Thread cramped = new Thread(null, () -> Show.kind("cramped", () -> use(chain(5000), "C5000", "C0")), "cramped", 256 << 10);
        cramped.start();
        cramped.join();
        Show.value("lattice", () -> use(lattice(levels), "Leaf", "A0"));
    }
}
