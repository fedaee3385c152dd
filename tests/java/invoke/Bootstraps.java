import java.lang.invoke.*;
import java.util.*;
import java.util.function.Consumer;
import org.objectweb.asm.*;

/** Call sites, dynamic constants and handle constants (JVMS 5.4.3.5 and 5.4.3.6), with their errors. */
public class Bootstraps implements Opcodes {
    static final String PREFIX = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Object;";
    static final String ANY = "Ljava/lang/Object;";
    static final Handle BOOTSTRAP =
        new Handle(H_INVOKESTATIC, "Bootstraps", "bootstrap", PREFIX + "[" + ANY + ")" + ANY, false);
    static int calls;

    /** The name says what to do. */
    public static Object bootstrap(MethodHandles.Lookup lookup, String name, Object type, Object... arguments)
        throws Exception {
        calls++;
        Object value = switch (name) {
            case "first" -> arguments[0];
            case "null" -> null;
            case "count" -> calls;
            case "exception" -> throw new Exception("call " + calls);
            case "linkage" -> throw new NoSuchFieldError("call " + calls);
            case "error" -> throw new AssertionError("call " + calls);
            default -> Arrays.deepToString(arguments) + " for " + type;
        };
        return type instanceof MethodType && value != null
            ? new ConstantCallSite(MethodHandles.constant(Object.class, value)) : value;
    }

    static ConstantDynamic constant(String name, String type, Object... arguments) {
        return new ConstantDynamic(name, type, BOOTSTRAP, arguments);
    }

    static Consumer<MethodVisitor> site(String name, Object... arguments) {
        return code -> code.visitInvokeDynamicInsn(name, Assembly.RESULT, BOOTSTRAP, arguments);
    }

    static Consumer<MethodVisitor> load(Object constant) {
        return code -> code.visitLdcInsn(constant);
    }

    static void pair(MethodVisitor code) {
        code.visitMethodInsn(INVOKESTATIC, "java/util/List", "of", "(" + ANY + ANY + ")Ljava/util/List;", true);
    }

    static void sites(Assembly classes) {
        Handle length = new Handle(H_INVOKEVIRTUAL, "java/lang/String", "length", "()I", false);
        classes.show("no arguments", site("list"));
        classes.show("arguments", site("list", 1, 2L, 3f, 4d, "five", Type.getType("[I"), Type.getType("(J)V"), length));
        classes.show("a lone null", site("list", constant("null", ANY)));
        classes.show("a lone array", site("list", new ConstantDynamic("array", "[I", new Handle(H_INVOKESTATIC,
            "Bootstraps", "array", PREFIX + ")[I", false))));
        classes.show("each site links apart", site("count").andThen(site("count")).andThen(Bootstraps::pair));
        for (String name : List.of("null", "exception", "linkage", "error")) {
            classes.show("site " + name, site(name));
            classes.show("constant " + name, load(constant(name, ANY)));
        }
        classes.show("missing argument", site("list", Type.getType("LMissing;")));
        classes.show("missing type", code -> code.visitInvokeDynamicInsn("list", "()LMissing;", BOOTSTRAP));
        classes.show("wrong type", code -> code.visitInvokeDynamicInsn("list", "()Ljava/lang/String;", BOOTSTRAP));
    }

    public static int[] array(MethodHandles.Lookup lookup, String name, Object type) {
        return new int[] {1, 2};
    }

    static void constants(Assembly classes) {
        Consumer<MethodVisitor> counted = load(constant("count", ANY));
        classes.show("a constant links once", counted.andThen(counted).andThen(Bootstraps::pair));
        classes.show("primitives as arguments", site("list", constant("first", "J", 7), constant("first", "D", 0.5f),
            constant("first", "B", 300), constant("first", "Z", 1), constant("first", "C", 65)));
        Object[][] primitives = {{"I", -5, "I"}, {"J", 1L << 40, "J"}, {"F", 1.5f, "F"}, {"D", -0.0, "D"}, {"S", -2, "I"}};
        for (Object[] row : primitives) {
            classes.show("constant " + row[0], load(constant("first", (String) row[0], row[1])).andThen(code ->
                code.visitMethodInsn(INVOKESTATIC, "java/lang/String", "valueOf", "(" + row[2] + ")Ljava/lang/String;",
                    false)));
        }
        classes.show("constant of another class", load(constant("first", "Ljava/lang/Integer;", "text")));
    }

    static void handles(Assembly classes) {
        classes.addClass("a/Holder", Assembly.OBJECT).naming(ACC_PUBLIC, "virtual").naming(ACC_PRIVATE, "secret")
            .naming(ACC_PUBLIC | ACC_STATIC, "shared").field(ACC_PUBLIC, "open", "I").field(ACC_PRIVATE, "shut", "I")
            .field(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "fixed", "J");
        classes.add(0, "a/Internal", Assembly.OBJECT);
        classes.addInterface("a/Face").naming(ACC_PUBLIC, "virtual").naming(ACC_PUBLIC | ACC_STATIC, "shared");
        for (int kind = H_GETFIELD; kind <= H_PUTSTATIC; kind++) {
            for (String field : List.of("open I", "shut I", "fixed J", "absent I")) {
                String[] parts = field.split(" ");
                classes.show(kind + " " + field, load(new Handle(kind, "a/Holder", parts[0], parts[1], false)));
            }
        }
        for (int kind : new int[] {H_INVOKEVIRTUAL, H_INVOKESTATIC, H_INVOKEINTERFACE}) {
            for (String owner : List.of("a/Holder", "a/Face")) {
                for (String name : List.of("virtual", "shared", "secret", "absent")) {
                    classes.show(kind + " " + owner + "." + name,
                        load(new Handle(kind, owner, name, Assembly.RESULT, kind == H_INVOKEINTERFACE)));
                }
            }
        }
        classes.show("constructor", load(new Handle(H_NEWINVOKESPECIAL, "a/Holder", "<init>", "()V", false)));
        classes.show("polymorphic",
            load(new Handle(H_INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invokeExact", "(I)J", false)));
        classes.show("inaccessible type", load(Type.getType("([La/Internal;)V")));
    }

    public static void main(String[] arguments) {
        Assembly classes = new Assembly();
        sites(classes);
        constants(classes);
        handles(classes);
    }
}
