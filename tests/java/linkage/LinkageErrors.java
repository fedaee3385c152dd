import java.util.*;
import java.util.function.Consumer;
import org.objectweb.asm.*;

/** The errors of loading, resolving and calling (JVMS 5.3.5, 5.4.3, 6.5), with their messages. Each is tried twice. */
public class LinkageErrors implements Opcodes {
    static final String OBJECT = Assembly.OBJECT, RESULT = Assembly.RESULT, ANY = "Ljava/lang/Object;";
    static final Assembly CLASSES = new Assembly();

    static Consumer<MethodVisitor> call(String receiver, int opcode, String owner, String name, boolean isInterface) {
        return code -> {
            if (receiver == null) {
                code.visitInsn(ACONST_NULL);
            } else if (opcode != INVOKESTATIC) {
                Assembly.construct(code, receiver);
            }
            code.visitMethodInsn(opcode, owner, name, RESULT, isInterface);
        };
    }

    static Consumer<MethodVisitor> field(int opcode, String owner, String name) {
        return code -> {
            code.visitLdcInsn("stored");
            if (opcode == GETFIELD || opcode == PUTFIELD) {
                Assembly.construct(code, owner);
            }
            if (opcode == PUTFIELD || opcode == PUTSTATIC) {
                code.visitInsn(ACONST_NULL);
            }
            code.visitFieldInsn(opcode, owner, name, ANY);
        };
    }

    static void load(String name) {
        CLASSES.show(name, code -> code.visitLdcInsn(Type.getObjectType(name)));
    }

    static void loading() {
        CLASSES.add(ACC_PUBLIC | ACC_FINAL, "a/Final", OBJECT);
        CLASSES.add(0, "a/Internal", OBJECT);
        CLASSES.add(ACC_INTERFACE | ACC_ABSTRACT, "a/InternalFace", OBJECT);
        CLASSES.addClass("a/Firm", OBJECT).naming(ACC_PUBLIC | ACC_FINAL, "m");
        ClassWriter sealed = CLASSES.addClass("a/Sealed", OBJECT).writer;
        sealed.visitPermittedSubclass("a/Permitted");
        CLASSES.addInterface("a/SealedFace").writer.visitPermittedSubclass("a/Permitted");
        CLASSES.addClass("a/Permitted", "a/Sealed", "a/SealedFace");
        CLASSES.addClass("b/OfFinal", "a/Final");
        CLASSES.addClass("b/OfInternal", "a/Internal");
        CLASSES.addClass("b/OfInternalFace", OBJECT, "a/InternalFace");
        CLASSES.addClass("b/OfInterface", "java/lang/Runnable");
        CLASSES.addClass("b/WithClass", OBJECT, "a/Firm");
        CLASSES.addClass("b/OfMissing", "a/Missing");
        CLASSES.addClass("b/OfFirm", "a/Firm").naming(ACC_PUBLIC, "m");
        CLASSES.addClass("b/OfSealed", "a/Sealed");
        CLASSES.addClass("b/OfSealedFace", OBJECT, "a/SealedFace");
        CLASSES.addClass("b/Hen", "b/Egg");
        CLASSES.addClass("b/Egg", "b/Hen");
        CLASSES.addInterface("b/Ring", "b/Ring");
        for (String name : List.of("a/Missing", "[[La/Missing;", "a/Internal", "[La/Internal;", "a/Permitted",
                 "b/OfFinal", "b/OfInternal", "b/OfInternalFace", "b/OfInterface", "b/WithClass", "b/OfMissing",
                 "b/OfFirm", "b/OfSealed", "b/OfSealedFace", "b/Hen", "b/Ring")) {
            load(name);
        }
        CLASSES.addClass("probe/Early", OBJECT).function("run", code -> Assembly.construct(code, "a/Late"));
        CLASSES.show("before it exists", "probe/Early", "run");
        CLASSES.addClass("a/Late", OBJECT);
        load("a/Late");
        CLASSES.show("the failure stands", "probe/Early", "run");
        for (int opcode : new int[] {CHECKCAST, INSTANCEOF}) {
            CLASSES.show("null needs no class", code -> {
                code.visitInsn(ACONST_NULL);
                code.visitTypeInsn(opcode, "a/Missing");
                code.visitLdcInsn("passed");
            });
        }
        for (String name : List.of("java/lang/Number", "java/lang/Runnable")) {
            CLASSES.show("new " + name, code -> Assembly.construct(code, name));
        }
    }

    static void members() {
        CLASSES.addInterface("a/Constants").field(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "inherited", ANY)
            .naming(ACC_PUBLIC | ACC_STATIC, "ofInterface").naming(ACC_PUBLIC, "byDefault").naming(ACC_PRIVATE, "secret");
        CLASSES.addClass("a/Holder", OBJECT, "a/Constants").field(ACC_PUBLIC, "open", ANY)
            .field(ACC_PUBLIC | ACC_STATIC, "shared", ANY).field(ACC_PRIVATE, "secret", ANY)
            .field(ACC_PROTECTED, "guarded", ANY).field(0, "local", ANY).field(ACC_PUBLIC | ACC_FINAL, "fixed", ANY)
            .naming(ACC_PUBLIC, "open").naming(ACC_PUBLIC | ACC_STATIC, "shared").naming(ACC_PRIVATE, "secret")
            .naming(ACC_PROTECTED, "guarded").naming(0, "local");
        for (String name : List.of("open", "shared", "secret", "guarded", "local", "fixed", "inherited", "absent")) {
            for (int opcode = GETSTATIC; opcode <= PUTFIELD; opcode++) {
                CLASSES.show(opcode + " " + name, field(opcode, "a/Holder", name));
            }
        }
        for (String name : List.of("open", "shared", "secret", "guarded", "local", "ofInterface", "absent")) {
            CLASSES.show("virtual " + name, call("a/Holder", INVOKEVIRTUAL, "a/Holder", name, false));
            CLASSES.show("static " + name, call("", INVOKESTATIC, "a/Holder", name, false));
        }
        for (String name : List.of("ofInterface", "byDefault", "secret", "absent")) {
            CLASSES.show("interface " + name, call("a/Holder", INVOKEINTERFACE, "a/Constants", name, true));
            CLASSES.show("interface's static " + name, call("", INVOKESTATIC, "a/Constants", name, true));
        }
        CLASSES.show("interface as class", call("a/Holder", INVOKEVIRTUAL, "a/Constants", "byDefault", false));
        CLASSES.show("class as interface", call("a/Holder", INVOKEINTERFACE, "a/Holder", "open", true));
        CLASSES.show("static of interface as class", call("", INVOKESTATIC, "a/Constants", "ofInterface", false));
        CLASSES.show("static of class as interface", call("", INVOKESTATIC, "a/Holder", "shared", true));
        CLASSES.show("not an implementor", call(OBJECT, INVOKEINTERFACE, "a/Constants", "byDefault", true));
        CLASSES.show("linking comes before null", call(null, INVOKEVIRTUAL, "a/Holder", "absent", false));
        CLASSES.show("Object's protected method", call("a/Holder", INVOKEINTERFACE, "a/Constants", "clone", true));
        CLASSES.show("Object's method, not an implementor", code -> {
            code.visitLdcInsn("text");
            code.visitMethodInsn(INVOKEINTERFACE, "a/Constants", "toString", "()Ljava/lang/String;", true);
        });
        CLASSES.show("constructors are not inherited", code -> {
            code.visitTypeInsn(NEW, "java/lang/Integer");
            code.visitInsn(DUP);
            code.visitMethodInsn(INVOKESPECIAL, "java/lang/Integer", "<init>", "()V", false);
        });
        for (int version : new int[] {V1_8, V9}) {
            String name = "a/Setter" + version;
            CLASSES.version(version).addClass(name, OBJECT).field(ACC_FINAL, "own", ANY)
                .field(ACC_FINAL | ACC_STATIC, "shared", ANY).function("own", field(PUTFIELD, name, "own"))
                .function("shared", field(PUTSTATIC, name, "shared"));
            CLASSES.show("own final", name, "own");
            CLASSES.show("own static final", name, "shared");
        }
        CLASSES.version(V17);
    }

    static void selecting() {
        CLASSES.addInterface("s/Promise").naming(ACC_PUBLIC | ACC_ABSTRACT, "m");
        CLASSES.addInterface("s/Left").naming(ACC_PUBLIC, "m");
        CLASSES.addInterface("s/Right").naming(ACC_PUBLIC, "m");
        CLASSES.add(ACC_PUBLIC | ACC_ABSTRACT, "s/Partial", OBJECT, "s/Promise").naming(ACC_PUBLIC | ACC_ABSTRACT, "m");
        CLASSES.addClass("s/Empty", OBJECT, "s/Promise");
        CLASSES.addClass("s/Unfinished", "s/Partial").function("run", call("s/Unfinished", INVOKESPECIAL, "s/Partial", "m", false));
        CLASSES.addClass("s/Both", OBJECT, "s/Left", "s/Right");
        CLASSES.addClass("s/Shy", OBJECT, "s/Promise").naming(ACC_PROTECTED, "m");
        CLASSES.addClass("s/Native", OBJECT).method(ACC_PUBLIC | ACC_NATIVE, "m", RESULT, null);
        for (String receiver : List.of("s/Empty", "s/Unfinished", "s/Shy")) {
            CLASSES.show("interface " + receiver, call(receiver, INVOKEINTERFACE, "s/Promise", "m", true));
        }
        for (String receiver : List.of("s/Empty", "s/Unfinished", "s/Both", "s/Native")) {
            CLASSES.show("virtual " + receiver, call(receiver, INVOKEVIRTUAL, receiver, "m", false));
        }
        CLASSES.show("abstract super", "s/Unfinished", "run");
        CLASSES.addInterface("s/Lower", "s/Left");
        CLASSES.addClass("s/Skipper", OBJECT, "s/Lower").function("run", call("s/Skipper", INVOKESPECIAL, "s/Left", "m", true));
        System.out.println(Assembly.outcome(() -> CLASSES.call("s/Skipper", "run")).split(":")[0]);
    }

    static void nests() {
        ClassWriter host = CLASSES.addClass("n/Host", OBJECT).naming(ACC_PRIVATE, "secret").writer;
        Map<String, String> claims = new TreeMap<>(Map.of("n/Member", "n/Host", "n/Unlisted", "n/Host", "o/Foreign",
            "n/Host", "n/Orphan", "n/Missing"));
        host.visitNestMember("n/Member");
        host.visitNestMember("o/Foreign");
        claims.forEach((name, claimed) -> {
            CLASSES.addClass(name, OBJECT).function("run", call("n/Host", INVOKEVIRTUAL, "n/Host", "secret", false))
                .writer.visitNestHost(claimed);
            CLASSES.show(name, name, "run");
            Show.value("host", () -> CLASSES.loadClass(name.replace('/', '.')).getNestHost());
        });
    }

    public static void main(String[] arguments) {
        loading();
        members();
        selecting();
        nests();
    }
}
