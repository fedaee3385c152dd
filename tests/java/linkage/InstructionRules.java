import java.util.List;
import org.objectweb.asm.*;

/** The linking and run-time exceptions of instructions, and which of two comes first (JVMS 5.4.3, 5.4.4, 6.5). */
public class InstructionRules implements Opcodes {
    static final String OBJECT = Assembly.OBJECT, ANY = "Ljava/lang/Object;", TO_STRING = " toString ()Ljava/lang/String;";
    static final Assembly CLASSES = new Assembly();
    static int count;

    static void show(String... listings) {
        for (String listing : listings) {
            CLASSES.show(listing, Listing.of(listing));
        }
    }

    /** The code runs in a new class of the package b. `Self` stands for its name. */
    static void showIn(int flags, String parent, String face, String... listings) {
        for (String listing : listings) {
            String name = "b/Self" + ++count;
            CLASSES.add(ACC_PUBLIC | flags, name, parent, face).function("run", Listing.of(listing.replace("Self", name)));
            CLASSES.show(listing, name, "run");
        }
    }

    static void types() {
        CLASSES.add(0, "a/Internal", OBJECT);
        for (String type : List.of("a/Internal", "a/Missing")) {
            show("text x, checkcast " + type, "text x, instanceof [L" + type + ";, box I", "iconst_m1, anewarray " + type,
                "iconst_m1, multianewarray [[L" + type + "; 1", "aconst_null, instanceof " + type + ", box I");
        }
        show("iconst_0, iconst_m1, multianewarray [[[I 2", "iconst_m1, int -2, multianewarray [[I 2",
            "iconst_1, multianewarray [[I 1, iconst_0, aaload", "iconst_2, multianewarray [I 1, arraylength, box I");
        CLASSES.show("255 dimensions", Listing.of("iconst_1, ".repeat(255) + "multianewarray " + "[".repeat(255) + "J 255, arraylength, box I"));
    }

    static void fields() {
        CLASSES.addInterface("a/Far").writer.visitField(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "x", "I", null, 1);
        CLASSES.addInterface("a/Near", "a/Far");
        CLASSES.addInterface("a/Second").writer.visitField(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "x", "I", null, 2);
        CLASSES.addClass("a/Top", OBJECT).field(ACC_PUBLIC, "x", "I").field(ACC_PUBLIC, "y", "I").field(ACC_PUBLIC, "y", "J")
            .field(ACC_PUBLIC, "z", "Z").field(ACC_PUBLIC | ACC_VOLATILE, "v", "Z").field(ACC_PUBLIC, "c", "C")
            .field(ACC_PUBLIC, "odd", "La/Missing;").field(ACC_PUBLIC | ACC_FINAL, "fixed", "I");
        CLASSES.addClass("a/Lower", "a/Top", "a/Near", "a/Second").field(ACC_PRIVATE, "y", "I");
        show("getstatic a/Lower x I, box I", "make a/Lower, getfield a/Lower x I, box I", "make a/Lower, getfield a/Lower y I, box I",
            "make a/Lower, getfield a/Lower y J, box J", "make a/Top, getfield a/Top odd La/Missing;",
            "aconst_null, getfield a/Top absent", "aconst_null, iconst_0, putfield a/Top fixed I, aconst_null",
            "aconst_null, lconst_0, putfield a/Top y J, aconst_null", "iconst_0, putstatic a/Near x I, aconst_null");
        for (String field : List.of("z Z", "v Z", "c C")) {
            show("make a/Top, dup, int -2, putfield a/Top " + field + ", getfield a/Top " + field + ", box I");
        }
    }

    static void calls() {
        CLASSES.addInterface("a/Face").naming(ACC_PUBLIC, "byDefault").naming(ACC_PUBLIC | ACC_STATIC, "shared");
        CLASSES.addInterface("a/Subface", "a/Face");
        CLASSES.addClass("a/Base", OBJECT).naming(ACC_PUBLIC, "open").naming(ACC_PUBLIC | ACC_STATIC, "shared")
            .naming(ACC_PROTECTED, "guarded").naming(ACC_PROTECTED | ACC_STATIC, "guardedStatic").naming(ACC_PRIVATE, "secret")
            .method(ACC_PUBLIC | ACC_NATIVE | ACC_SYNCHRONIZED, "unbound", Assembly.RESULT, null);
        CLASSES.addClass("a/Middle", "a/Base").naming(ACC_PUBLIC, "open");
        CLASSES.addClass("a/Sibling", "a/Base", "a/Face");
        for (int flags : new int[] {ACC_SUPER, 0}) {
            showIn(flags, "a/Middle", "a/Face", "make Self, invokespecial a/Base open");
        }
        showIn(ACC_SUPER, "a/Middle", "a/Face", "aconst_null, invokespecial a/Base open", "aconst_null, invokespecial a/Base shared",
            "make Self, invokespecial a/Base secret", "make Self, invokespecial a/Base unbound", "make Self, invokespecial a/Base absent",
            "make Self, invokespecial Self byDefault", "make Self, invokespecial *a/Face shared", "make Self, invokespecial a/Face byDefault",
            "make Self, invokespecial *a/Middle open", "make Self, invokespecial *a/Face clone",
            "make Self, invokespecial *a/Face getClass ()Ljava/lang/Class;", "make Self, invokevirtual a/Base guarded",
            "make a/Sibling, invokevirtual a/Sibling guarded", "invokestatic a/Sibling guardedStatic");
        show("invokestatic *a/Subface shared", "invokestatic a/Middle shared", "aconst_null, invokeinterface a/Face byDefault",
            "aconst_null, invokeinterface a/Face shared", "make a/Sibling, invokeinterface a/Subface byDefault",
            "make a/Sibling, invokeinterface a/Face getClass ()Ljava/lang/Class;",
            "make a/Sibling, invokeinterface a/Face notify ()V, aconst_null",
            "make a/Base, invokeinterface a/Face getClass ()Ljava/lang/Class;", "invokestatic *a/Face" + TO_STRING);
        String array = "iconst_0, anewarray a/Base, ";
        show(array + "invokevirtual [La/Base; clone", array + "invokevirtual [Ljava/lang/Object; absent",
            array + "invokevirtual [La/Base; finalize ()V, aconst_null", array + "invokeinterface java/io/Serializable" + TO_STRING,
            array + "invokeinterface java/lang/Cloneable clone",
            "aconst_null, invokevirtual [La/Internal; clone", "invokestatic [I clone");
    }

    /** The verifier takes any object for an interface, so the receiver is checked as the call is made. */
    static void privateInterfaceMethods() {
        for (String call : List.of("invokespecial *", "invokeinterface ")) {
            for (String receiver : List.of("make a/Own", "text x", "aconst_null")) {
                Assembly classes = new Assembly();
                classes.addClass("a/Own", OBJECT, "a/Shy").naming(ACC_PUBLIC, "secret");
                classes.addInterface("a/Shy").naming(ACC_PRIVATE, "secret")
                    .method(ACC_STATIC | ACC_PRIVATE, "ask", "(La/Shy;)" + ANY, Listing.of("aload 0, " + call + "a/Shy secret, areturn"))
                    .function("run", Listing.of(receiver + ", invokestatic *a/Shy ask (La/Shy;)" + ANY));
                classes.show(call + " on " + receiver, "a/Shy", "run");
            }
        }
    }

    static void polymorphicCalls() {
        String type = "java/lang/invoke/MethodHandle";
        String handle = "make a/Base, invokevirtual a/Base getClass ()Ljava/lang/Class;, invokestatic " + type
            + "s zero (Ljava/lang/Class;)L" + type + ";, invokevirtual " + type;
        show(handle + " invokeExact", handle + " invoke", handle + " invokeExact ()La/Base;", handle + " invoke ()La/Missing;",
            handle + " invoke ()La/Internal;", handle + " invokeBasic", handle + " invokeWithArguments",
            "aconst_null, invokevirtual " + type + " invokeExact", "aconst_null, invokevirtual " + type + " invoke ()La/Missing;",
            "aconst_null, invokestatic " + type + " linkToStatic (" + ANY + ")" + ANY,
            "aconst_null, invokevirtual java/lang/invoke/VarHandle get");
    }

    static void handleConstants() {
        CLASSES.add(ACC_PUBLIC | ACC_ABSTRACT, "a/Abstract", OBJECT);
        for (Handle handle : List.of(new Handle(H_INVOKESPECIAL, "a/Base", "open", Assembly.RESULT, false),
                 new Handle(H_INVOKESPECIAL, "a/Sibling", "open", Assembly.RESULT, false),
                 new Handle(H_INVOKESPECIAL, "a/Face", "byDefault", Assembly.RESULT, true),
                 new Handle(H_INVOKEVIRTUAL, "a/Base", "guarded", Assembly.RESULT, false),
                 new Handle(H_NEWINVOKESPECIAL, "a/Abstract", "<init>", "()V", false),
                 new Handle(H_NEWINVOKESPECIAL, "a/Base", "<init>", "(I)V", false))) {
            String name = "b/Self" + ++count;
            CLASSES.addClass(name, "a/Middle", "a/Face").function("run", code -> code.visitLdcInsn(handle));
            CLASSES.show(handle.toString(), name, "run");
        }
    }

    /** Each handler gives what it caught and its own number. The last instruction of its range throws. `null` covers all. */
    static void handlers(String... caught) {
        CLASSES.version(V1_5).show("catching " + java.util.Arrays.toString(caught), code -> {
            Label start = new Label(), end = new Label(), last = new Label();
            List<Label> handlers = java.util.stream.Stream.generate(Label::new).limit(caught.length).toList();
            for (int i = 0; i < caught.length; i++) {
                code.visitTryCatchBlock(start, caught[i] == null ? last : end, handlers.get(i), caught[i]);
            }
            code.visitLabel(start);
            Listing.of("iconst_0, iconst_0, idiv").accept(code);
            code.visitLabel(end);
            for (int i = 0; i < caught.length; i++) {
                Listing.of("aconst_null, areturn").accept(code);
                code.visitLabel(handlers.get(i));
                Listing.of("invokevirtual " + OBJECT + TO_STRING + ", text #" + i
                    + ", invokevirtual java/lang/String concat (Ljava/lang/String;)Ljava/lang/String;, areturn").accept(code);
            }
            code.visitLabel(last);
            code.visitInsn(ACONST_NULL);
        });
    }

    public static void main(String[] arguments) {
        types();
        fields();
        calls();
        privateInterfaceMethods();
        polymorphicCalls();
        handleConstants();
        CLASSES.add(0, "a/InternalError", "java/lang/Error");
        handlers("java/lang/Error", "java/lang/Exception", "java/lang/ArithmeticException");
        handlers("java/lang/ArithmeticException", "a/InternalError");
        handlers("a/InternalError", "java/lang/ArithmeticException");
        handlers("a/InternalError", "java/lang/LinkageError");
        handlers("java/lang/LinkageError", "a/InternalError");
        handlers("a/InternalError", "java/lang/LinkageError", null);
    }
}
