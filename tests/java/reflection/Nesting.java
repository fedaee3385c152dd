import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** Names, modifiers and relatives of nested, sealed, hidden, array and primitive classes. */
public class Nesting implements Opcodes {
    private static final class Member {
        protected interface Deeper {}
    }

    sealed interface Shape permits Circle, Square {}

    record Circle() implements Shape {}

    enum Square implements Shape { ONE { } }

    static final Object IN_INITIALIZER = new Object() {};

    static String names(Class<?>[] classes) {
        return classes == null ? "none" : Stream.of(classes).map(Class::getName).sorted().toList().toString();
    }

    static void describe(Class<?> type) {
        System.out.println(type.getName() + " '" + type.getSimpleName() + "' " + type.getCanonicalName() + " "
                + type.getModifiers() + " extends " + type.getSuperclass() + List.of(type.getInterfaces()));
        System.out.println("  " + List.of(type.isInterface(), type.isArray(), type.isPrimitive(), type.isHidden(),
                type.isMemberClass(), type.isLocalClass(), type.isAnonymousClass(), type.isEnum(), type.isSealed()));
        System.out.println("  in " + type.getDeclaringClass() + ", " + type.getEnclosingClass() + ", "
                + type.getEnclosingMethod() + "; has " + names(type.getDeclaredClasses()));
        System.out.println("  nest " + type.getNestHost() + " of " + type.getNestMembers().length + "; permits "
                + names(type.getPermittedSubclasses()) + "; signers " + type.getSigners());
    }

    static void describeBrokenRelatives() throws Exception {
        ClassMaker maker = new ClassMaker();
        ClassWriter outer = maker.publicClass("Outer", ClassMaker.OBJECT);
        List.of("Missing", "Stranger", "Outer$Inner").forEach(outer::visitNestMember);
        List.of("Missing", "Stranger").forEach(outer::visitPermittedSubclass);
        maker.publicClass("Stranger", ClassMaker.OBJECT);
        ClassWriter inner = maker.publicClass("Outer$Inner", ClassMaker.OBJECT);
        inner.visitNestHost("Outer");
        inner.visitInnerClass("Outer$Inner", "Outer", "Inner", ACC_PRIVATE | ACC_STATIC);
        inner.visitField(0, "gone", "LMissing;", null, null);
        Show.value("nest", () -> names(maker.loadClass("Outer").getNestMembers()));
        Show.value("permitted", () -> names(maker.loadClass("Outer").getPermittedSubclasses()));
        Show.value("disowned", () -> maker.loadClass("Outer$Inner").getDeclaringClass());
        Show.value("missing type", () -> maker.loadClass("Outer$Inner").getDeclaredFields());
        maker.publicClass("Outer$1", ClassMaker.OBJECT).visitOuterClass("Missing", null, null);
        Show.action("without InnerClasses", () -> describe(maker.loadClass("Outer$1")));
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        Stream.of(Nesting.class, Member.class, Member.Deeper[][].class, Shape.class, Circle.class, Square.ONE.getClass(),
                Local.class, IN_INITIALIZER.getClass(), Map.Entry.class, Object.class, long[].class, int.class, void.class)
                .forEach(Nesting::describe);
        describeBrokenRelatives();

        ClassWriter writer = new ClassMaker().publicClass("Secret", ClassMaker.OBJECT);
        Class<?> hidden = MethodHandles.lookup()
                .defineHiddenClass(writer.toByteArray(), true, MethodHandles.Lookup.ClassOption.NESTMATE).lookupClass();
        System.out.println(hidden.getName().replaceAll("0x\\p{XDigit}+", "N") + " " + hidden.isHidden() + " "
                + hidden.arrayType().isHidden() + " " + hidden.getNestHost() + " " + hidden.getCanonicalName());
        Show.kind("by name", () -> Class.forName(hidden.getName()));
        Show.value("ordinary", () -> MethodHandles.lookup().defineClass(writer.toByteArray()));
        for (String name : List.of("[[I", "[Ljava.lang.String;", "[LMissing;", "int", "java/lang/String", "[V", "")) {
            Show.value("forName " + name, () -> Class.forName(name));
        }
        Show.value("assignable from null", () -> Object.class.isAssignableFrom(null));
        System.out.println(List.of(Object.class.isAssignableFrom(int.class), int.class.isAssignableFrom(int.class),
                long.class.isAssignableFrom(int.class), Object.class.isAssignableFrom(Runnable.class),
                Cloneable.class.isInstance(args), int.class.isInstance(1), Object.class.isInstance(null)));
        System.out.println(Nesting[].class.getProtectionDomain() == Nesting.class.getProtectionDomain());
    }
}
