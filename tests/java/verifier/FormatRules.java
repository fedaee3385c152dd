// modes: int mixed
import java.util.*;
import java.util.function.Consumer;
import org.objectweb.asm.*;

/** The rules of the file format (JVMS 4.1 to 4.8) and the static constraints on code (4.9.1), broken in turn. */
public class FormatRules implements Opcodes {
    static final String OBJECT = Assembly.OBJECT;
    static final int FACE = ACC_INTERFACE | ACC_ABSTRACT;

    static byte[] write(int version, int flags, String name, String parent, Consumer<ClassWriter> members, String... faces) {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(version, flags, name, null, parent, faces);
        members.accept(writer);
        return writer.toByteArray();
    }

    static byte[] write(int version, Consumer<ClassWriter> members) {
        return write(version, ACC_PUBLIC, "C", OBJECT, members);
    }

    static String link(byte[] bytes) {
        try {
            new Assembly().define(bytes).getConstructors();
            return "ok";
        } catch (LinkageError error) {
            return error.toString().substring("java.lang.".length()).split("\n|: wrong attribute size|: access beyond")[0]; // JDKs differ there
        }
    }

    static void show(String label, byte[] bytes) {
        System.out.println(label + ": " + link(bytes));
    }

    static void show(String label, Consumer<ClassWriter> members) {
        for (int version : new int[] {V1_4, V17}) {
            show(label + " " + version, write(version, members));
        }
    }

    static void method(ClassWriter owner, int flags, String name, String type, boolean hasCode) {
        MethodVisitor code = owner.visitMethod(flags, name, type, null, null);
        if (hasCode) {
            code.visitInsn(ACONST_NULL);
            code.visitInsn(ATHROW);
            code.visitMaxs(1, 300);
        }
    }

    /** Tries no flag, each one, and each pair, on top of `base`. */
    static void flagPairs(String label, int base, java.util.function.IntFunction<byte[]> maker) {
        StringBuilder line = new StringBuilder(label + ":");
        for (int first = 0; first <= 16; first++) {
            line.append(' ');
            for (int second = first; second <= 16; second++) {
                line.append(link(maker.apply((base | 1 << first | 1 << second) & 0xffff)).charAt(0));
            }
        }
        System.out.println(line);
    }

    static void flags() {
        for (int version : new int[] {V1_4, V1_6, V1_8, V17}) {
            flagPairs(version + " class", 0, flags -> write(version, flags, "C", OBJECT, owner -> {}));
            for (int kind : new int[] {0, FACE}) {
                flagPairs(version + " field of " + kind, kind == 0 ? 0 : ACC_PUBLIC | ACC_STATIC,
                    flags -> write(version, kind, "C", OBJECT, owner -> owner.visitField(flags, "f", "I", null, null)));
                for (String name : List.of("m", "<init>")) {
                    flagPairs(version + " " + name + " of " + kind, kind == 0 ? 0 : ACC_PUBLIC, flags -> write(version, kind, "C", OBJECT,
                        owner -> method(owner, flags, name, "()V", (flags & (ACC_ABSTRACT | ACC_NATIVE)) == 0)));
                }
            }
        }
    }

    static void header() {
        for (int version : new int[] {44, 45 | 9 << 16, V11 | 1 << 16, V12 | 1 << 16, V12 | V_PREVIEW, V11 | V_PREVIEW, 200}) {
            show("version " + version, write(version, owner -> {}));
        }
        show("no superclass", write(V17, 0, "C", null, owner -> {}));
        show("array as superclass", write(V17, 0, "C", "[I", owner -> {}));
        show("array as this class", write(V17, 0, "[LC;", OBJECT, owner -> {}));
        show("interface with a superclass", write(V17, FACE, "C", "java/lang/Number", owner -> {}));
        show("array as interface", write(V17, 0, "C", OBJECT, owner -> {}, "[I"));
        show("interface twice", write(V17, 0, "C", OBJECT, owner -> {}, "java/lang/Runnable", "java/lang/Runnable"));
        byte[] plain = write(V17, owner -> owner.newUTF8("zz"));
        show("a byte too many", Arrays.copyOf(plain, plain.length + 1));
        for (int bad : new int[] {0, 0x80, 0xc2, 0xf0}) {
            byte[] bytes = plain.clone();
            bytes[new String(plain, java.nio.charset.StandardCharsets.ISO_8859_1).indexOf("zz")] = (byte) bad;
            show("text with " + bad, bytes);
        }
        plain[0] = 0;
        show("magic", plain);
    }

    static void members() {
        for (String name : List.of("", "a.b", "a;", "[a", "a/b", "<a>", "a-b", "<init>", "<clinit>")) {
            show("field " + name, owner -> owner.visitField(0, name, "I", null, null));
            show("method " + name, owner -> method(owner, 0, name, "()I", true));
            show("class " + name, owner -> owner.newClass(name));
            show("reference to " + name, owner -> owner.newMethod("D", name, name.equals("<clinit>") ? "()V" : "()I", false));
        }
        for (String type : List.of("V", "[V", "L;", "La", "La.b;", "La//b;", "II", "()V", "[".repeat(255) + "I", "[".repeat(256) + "I")) {
            show("field type " + type, owner -> owner.visitField(0, "f", type, null, null));
        }
        for (int flags : new int[] {0, ACC_STATIC}) {
            show("255 slots " + flags, owner -> method(owner, flags, "m", "(" + "J".repeat(127) + "I)V", true));
        }
        show("void parameter", owner -> method(owner, 0, "m", "(V)V", true));
        show("initialiser with a parameter", owner -> method(owner, ACC_STATIC, "<clinit>", "(I)V", true));
        show("no code", owner -> method(owner, 0, "m", "()V", false));
        show("native with code", owner -> method(owner, ACC_NATIVE, "m", "()V", true));
        show("method twice", owner -> List.of(0, ACC_STATIC).forEach(flags -> method(owner, flags, "m", "()V", true)));
        show("field twice", owner -> List.of(0, ACC_STATIC).forEach(flags -> owner.visitField(flags, "f", "I", null, null)));
        for (String type : List.of("I", "J", "Ljava/lang/Object;", "[I")) {
            show("text as constant " + type, owner -> owner.visitField(ACC_STATIC, "f", type, null, "text"));
        }
        show("constant of an instance", owner -> owner.visitField(0, "f", "I", null, "text"));
        for (int kind = 0; kind <= 10; kind++) {
            for (String name : List.of("m", "<init>")) {
                int chosen = kind;
                show("handle " + kind + " " + name, write(V17, owner -> owner.newHandle(chosen, "D", name, "()V", false)));
            }
        }
        show("method type", owner -> owner.newMethodType("()V"));
        show("field type as method type", write(V17, owner -> owner.newMethodType("I")));
        show("module entry", write(V17, owner -> owner.newModule("m")));
    }

    static Attribute raw(String name, byte[] body) {
        return new Attribute(name) {
            @Override
            protected ByteVector write(ClassWriter owner, byte[] code, int length, int stack, int locals) {
                return new ByteVector().putByteArray(body, 0, body.length);
            }
        };
    }

    /** Each is tried with bodies of 0, 2 and 4 zeros, and twice with 2. */
    static void attributes() {
        for (String name : ("ConstantValue Code Exceptions InnerClasses EnclosingMethod Synthetic Signature SourceFile "
                 + "SourceDebugExtension Deprecated RuntimeVisibleAnnotations RuntimeInvisibleAnnotations RuntimeVisibleTypeAnnotations "
                 + "RuntimeVisibleParameterAnnotations AnnotationDefault BootstrapMethods MethodParameters NestHost NestMembers Record "
                 + "PermittedSubclasses Module Unknown").split(" ")) {
            StringBuilder line = new StringBuilder(name + ":");
            for (int place = 0; place < 3; place++) {
                for (int version : new int[] {V1_4, V17}) {
                    line.append(' ');
                    for (int[] sizes : new int[][] {{0}, {2}, {4}, {2, 2}}) {
                        int chosen = place;
                        line.append(link(write(version, owner -> {
                            Consumer<Attribute> add = chosen == 0 ? owner::visitAttribute
                                : chosen == 1 ? owner.visitField(ACC_STATIC, "f", "I", null, null)::visitAttribute
                                : owner.visitMethod(ACC_NATIVE, "m", "()V", null, null)::visitAttribute;
                            Arrays.stream(sizes).forEach(size -> add.accept(raw(name, new byte[size])));
                        })).charAt(0));
                    }
                }
            }
            System.out.println(line);
        }
    }

    /** In hexadecimal, with two operands and two locals. A capital stands for a pool index. An attribute is `name=body`. */
    static void code(String label, String code, String handler, String... attributes) {
        for (int version : new int[] {V1_5, V17}) {
            show(label + " " + version, write(version, owner -> {
                Map<String, Integer> pool = Map.of("I", owner.newConst(1), "J", owner.newConst(1L), "K", owner.newClass("C"),
                    "A", owner.newClass("[I"), "W", owner.newClass("[".repeat(255) + "I"), "F", owner.newField("C", "f", "I"),
                    "M", owner.newMethod("C", "m", "()V", false), "N", owner.newMethod("C", "<init>", "()V", false),
                    "R", owner.newMethod("java/lang/Runnable", "run", "()V", true), "T", owner.newUTF8("J"));
                java.util.function.Function<String, byte[]> parse = text -> HexFormat.of().parseHex(java.util.regex.Pattern.compile("[A-Z]")
                    .matcher(text.replace(" ", "")).replaceAll(letter -> String.format("%04x", pool.get(letter.group()))));
                String body = String.format("0002 0002 %08x %s %04x %s %04x", parse.apply(code).length, code, handler.isEmpty() ? 0 : 1, handler,
                    attributes.length);
                for (String attribute : attributes) {
                    String[] parts = attribute.split("=");
                    body += String.format("%04x %08x %s", owner.newUTF8(parts[0]), parse.apply(parts[1]).length, parts[1]);
                }
                owner.visitMethod(ACC_STATIC, "m", "()V", null, null).visitAttribute(raw("Code", parse.apply(body)));
            }));
        }
    }

    static void instructions() {
        String[] cases = {"sound:b1", "empty:", "too long:" + "00".repeat(65535) + "b1", "breakpoint:ca b1", "unknown:e0 b1", "impdep:ff b1",
            "cut short:b1 11 00", "jump outside:a7 0010", "jump backwards outside:a7 ffff", "jump into an instruction:a7 0001",
            "jump into wide:a7 0004 c4 15 0000 b1", "wide of another:c4 60 0000 b1", "local too high:03 36 02 b1", "long in the last local:09 40 b1",
            "iinc too high:84 02 01 b1", "too many operands:03 03 03 b1", "too few:57 b1", "ldc of a long:13 J b1", "ldc2 of an int:14 I b1",
            "ldc of a field:13 F b1", "ldc of nothing:12 00 b1", "ldc past the pool:13 7fff b1", "field of a method:b2 M b1", "call of a field:b8 F b1",
            "virtual of an interface:01 b6 R b1", "interface of a class:01 b9 M 0100 b1", "static of an interface:b8 R b1", "static constructor:b8 N b1",
            "virtual constructor:01 b6 N b1", "sound interface:01 b9 R 0100 b1", "wrong count:01 b9 R 0200 b1", "no count:01 b9 R 0000 b1",
            "fourth byte:01 b9 R 0101 b1", "dynamic of a method:ba M 0000 b1", "new array:bb A b1", "new int:bb I b1", "cast to a field:01 c0 F b1",
            "array type 3:03 bc 03 b1", "array type 12:03 bc 0c b1", "256 dimensions:03 bd W b1", "no dimensions:c5 A 00 b1",
            "too many dimensions:03 03 c5 A 02 b1", "dimensions of a class:03 c5 K 01 b1", "jsr_w:c9 00000006 b1 4b a9 00",
            "recursive subroutine:a8 0004 b1 4b a8 ffff a9 00", "loading a return address:a8 0004 b1 4b 2a b1", "ret of an int:03 3b a9 00",
            "low above high:03 aa 0000 0000000f 00000001 00000000 b1", "negative pairs:03 ab 0000 0000000b ffffffff b1",
            "unsorted keys:03 ab 0000 0000001b 00000002 00000002 0000001b 00000001 0000001b b1", "padding:03 ab 0101 0000000b 00000000 b1"};
        for (String one : cases) {
            code(one.split(":")[0], one.substring(one.indexOf(':') + 1), "");
        }
        for (String handler : List.of("0000 0000 0003 0000", "0000 0005 0003 0000", "0000 0003 0004 0000", "0001 0003 0003 0000",
                 "0000 0001 0003 0000", "0000 0003 0001 0000", "0000 0003 0003 I", "0000 0003 0003 K")) {
            code("handler " + handler, "10 00 b1 b1", handler);
        }
    }

    /** The code jumps from 0 to 3, and has a two-byte instruction there. */
    static void tables() {
        String map = "StackMapTable=", lines = "LineNumberTable=", locals = "LocalVariableTable=", types = "LocalVariableTypeTable=";
        String local = locals + "0001 0000 0006 T T 0000";
        for (String attributes : List.of(map + "0001 03", map + "0000", map + "0001 04", map + "0001 3f", map + "0002 03", map + "0001 03 00",
                 map + "0001 80", map + "0001 fb 0003", map + "0001 fa 0003", map + "0001 fe 0003 00 00 00", map + "0001 fc 0003 09",
                 map + "0001 43 07 I", map + "0001 43 08 0000", map + "0001 ff 0003 0000 0003 01 01 01", map + "0001 03," + map + "0001 03",
                 lines + "0001 0006 0001", lines + "0002 0000 0001", local, local + "," + local, locals + "0001 0000 0007 T T 0000",
                 locals + "0001 0004 0002 T T 0000", locals + "0001 0000 0006 T T 0001", locals + "0001 0000 0006 I T 0000",
                 types + "0001 0000 0006 T T 0000", local + "," + types + "0001 0000 0003 T T 0000")) {
            code(attributes, "a7 0003 10 00 b1", "", (attributes.startsWith(map) ? attributes : attributes + "," + map + "0001 03").split(","));
        }
    }

    public static void main(String[] args) {
        flags();
        header();
        members();
        attributes();
        instructions();
        tables();
    }
}
