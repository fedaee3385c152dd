import org.objectweb.asm.Opcodes;

/** Initialises a class, and looks for a field in it, where 2^40 paths lead to one interface. */
public class Lattice implements Opcodes {
    public static void main(String[] args) throws ReflectiveOperationException {
        Assembly assembly = DeepHierarchies.lattice(40);
        System.out.println(DeepHierarchies.use(assembly, "Leaf", "A0"));
        assembly.show("field", code -> code.visitFieldInsn(GETSTATIC, "Leaf", "absent", "Ljava/lang/Object;"));
    }
}
