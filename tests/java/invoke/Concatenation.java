import java.lang.invoke.*;
import java.util.*;
import org.objectweb.asm.*;

/** The call sites of StringConcatFactory. */
public class Concatenation implements Opcodes {
    static final Handle FACTORY = new Handle(H_INVOKESTATIC, "java/lang/invoke/StringConcatFactory",
        "makeConcatWithConstants", MethodType.methodType(CallSite.class, MethodHandles.Lookup.class, String.class,
            MethodType.class, String.class, Object[].class).descriptorString(), false);

    record Noisy(String text) {
        @Override
        public String toString() {
            System.out.println("asked for ".concat(String.valueOf(text)));
            return text;
        }
    }

    static void print(String text) {
        System.out.println(Arrays.toString(text.chars().toArray()).concat(" ")
            .concat(String.valueOf(text.equals(new String(text.toCharArray())))));
    }

    static void ints(Assembly classes, int count, String recipe, Object... constants) {
        List<Object> arguments = new ArrayList<>(List.of(constants));
        arguments.add(0, recipe);
        classes.show("recipe", code -> {
            for (int i = 0; i < count; i++) {
                code.visitLdcInsn(i);
            }
            code.visitInvokeDynamicInsn("any", "(" + "I".repeat(count) + ")Ljava/lang/String;", FACTORY,
                arguments.toArray());
        });
    }

    public static void main(String[] arguments) {
        boolean flag = true;
        byte small = -128;
        short medium = -300;
        char narrow = '\u00e9', wide = '\u20ac';
        int number = Integer.MIN_VALUE;
        long big = Long.MIN_VALUE;
        float single = 1e-5f;
        double real = Double.NaN;
        String none = null, empty = "", text = "text";
        print("" + flag + small + medium + narrow + number + big + single + real + none);
        print(real + "|" + big + wide + single);
        print("\u00ff\0" + number);
        print("\u0100" + text + "\ud83d\ude00\ud83d");
        print("\1" + text + "\2" + number + "\1\2");
        print(empty + empty);
        System.out.println((text + empty) == text);
        System.out.println(new Noisy("a") + "," + new Noisy(null) + new Noisy("c"));

        Assembly classes = new Assembly();
        ints(classes, 0, "");
        ints(classes, 0, "\2\2", "", "constant");
        ints(classes, 1, "\2\1\2", 1.5, Type.getType("[I"));
        ints(classes, 1, "\1\1");
        ints(classes, 2, "\1");
        ints(classes, 1, "\1\2");
        ints(classes, 1, "\1", "unused");
        ints(classes, 201, "\1".repeat(201));
        classes.show("missing type", code -> {
            code.visitInsn(ACONST_NULL);
            code.visitInvokeDynamicInsn("any", "(LMissing;)Ljava/lang/String;", FACTORY, "\1");
        });
    }
}
