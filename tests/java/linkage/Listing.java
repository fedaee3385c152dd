import java.util.function.Consumer;
import org.objectweb.asm.*;

/** Straight-line code from text: instructions are parted by commas, and their operands by spaces. */
final class Listing implements Opcodes {
    private Listing() {}

    /** `make C` constructs, `box T` makes a string of a primitive, and `*` before a call's class marks an interface. */
    static Consumer<MethodVisitor> of(String text) {
        return code -> {
            for (String line : text.split(", ")) {
                emit(code, line.split(" "));
            }
        };
    }

    private static void emit(MethodVisitor code, String[] words) {
        switch (words[0]) {
            case "make" -> Assembly.construct(code, words[1]);
            case "text" -> code.visitLdcInsn(words[1]);
            case "int" -> code.visitLdcInsn(Integer.decode(words[1]));
            case "box" -> code.visitMethodInsn(INVOKESTATIC, "java/lang/String", "valueOf",
                "(" + words[1] + ")Ljava/lang/String;", false);
            default -> emit(code, opcode(words[0]), words);
        }
    }

    private static void emit(MethodVisitor code, int opcode, String[] words) {
        if (words.length == 1) {
            code.visitInsn(opcode);
        } else if (opcode >= GETSTATIC && opcode <= PUTFIELD) {
            code.visitFieldInsn(opcode, words[1], words[2], words.length > 3 ? words[3] : "Ljava/lang/Object;");
        } else if (opcode >= INVOKEVIRTUAL && opcode <= INVOKEINTERFACE) {
            code.visitMethodInsn(opcode, words[1].replace("*", ""), words[2],
                words.length > 3 ? words[3] : Assembly.RESULT, opcode == INVOKEINTERFACE || words[1].startsWith("*"));
        } else if (opcode == MULTIANEWARRAY) {
            code.visitMultiANewArrayInsn(words[1], Integer.parseInt(words[2]));
        } else if (opcode < NEW) {
            code.visitVarInsn(opcode, Integer.parseInt(words[1]));
        } else {
            code.visitTypeInsn(opcode, words[1]);
        }
    }

    private static int opcode(String name) {
        try {
            return Opcodes.class.getField(name.toUpperCase(java.util.Locale.ROOT)).getInt(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(name, e);
        }
    }
}
