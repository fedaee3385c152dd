import org.objectweb.asm.Opcodes;

/** Asking for a local class's declaring class checks its enclosing class, although the answer is null. */
public class LocalClasses implements Opcodes {
    public static void main(String[] args) {
        Assembly assembly = new Assembly();
        assembly.addClass("Silent", Assembly.OBJECT);
        assembly.addClass("Agreeing", Assembly.OBJECT).writer.visitInnerClass("Agreeing$1", null, null, 0);
        for (String outer : new String[] {"Agreeing", "Silent", "Missing"}) {
            Assembly.Draft local = assembly.addClass(outer + "$1", Assembly.OBJECT);
            local.writer.visitOuterClass(outer, null, null);
            local.writer.visitInnerClass(outer + "$1", null, null, 0);
            Show.value(outer, () -> assembly.loadClass(outer + "$1").getDeclaringClass());
        }
    }
}
