// javac-flags: -g:lines
import java.util.*;
import java.util.function.*;
import org.objectweb.asm.*;

/** Helpful NullPointerException messages, for a class without names of locals and for one with them. */
public class NullMessages implements Opcodes {
    static NullMessages nothing;
    static int[][][][][][][] deep = new int[1][1][1][1][1][1][];
    static int zero;
    NullMessages next;
    long wide;
    int[] numbers;

    static NullMessages find(Object key, String[] names, StringBuilder text, List<String> list, long n) {
        return null;
    }

    static int index() {
        return 0;
    }

    void parameters(long a, NullMessages first, double b, NullMessages second, int which) {
        switch (which) {
            case 0 -> first.wide = 1;
            case 1 -> (second = first).wide++;
            case 2 -> {
                second = first;
                second.wide++;
            }
            case 3 -> next.numbers[which]++;
            case 4 -> (a > 0 ? first : second).wide++;
            case 5 -> {
                if (a > 0) {
                    first = null;
                }
                first.wide++;
            }
            case 6 -> {
                if (a > 0) {
                    first = null;
                } else {
                    zero = 0;
                }
                first.wide++;
            }
            case 7 -> {
                try {
                    first = null;
                    throw new IllegalStateException();
                } catch (IllegalStateException e) {
                    first.wide++;
                }
            }
            case 8 -> {
                for (int i = 0; i < 2; i++) {
                    (i == 0 ? this : second).wide++;
                }
            }
            default -> first.parameters(a > 0 ? 1 : 2, null, 0, null, 0);
        }
    }

    static void arrays() {
        Show.value("int", () -> ((int[]) null)[0]);
        Show.value("boolean", () -> ((boolean[]) null)[0]);
        Show.value("char", () -> ((char[]) null)[0] = 'x');
        Show.value("double", () -> ((double[]) null)[0] = 1);
        Show.value("object", () -> ((Object[]) null)[0] = "");
        Show.value("length", () -> new NullMessages().numbers.length);
        Show.value("too deep", () -> deep[0][0][0][0][0][0][0]);
        int[] indexes = {0};
        Object[][] table = new Object[40000][1];
        Show.value("indexes", () -> table[indexes[zero]][index()].hashCode());
        Show.value("constants", () -> table[300][zero + zero].toString());
        Show.value("large constant", () -> table[39999][0].toString());
        Show.value("fresh", () -> (new Object[1])[0].toString());
    }

    static void assembled() {
        Assembly assembly = new Assembly();
        assembly.show("named local", code -> {
            Label start = new Label(), end = new Label();
            code.visitInsn(ACONST_NULL);
            code.visitVarInsn(ASTORE, 300);
            code.visitLabel(start);
            code.visitVarInsn(ALOAD, 300);
            code.visitLabel(end);
            code.visitInsn(DUP);
            code.visitInsn(MONITOREXIT);
            code.visitLocalVariable("lock", "Ljava/lang/Object;", null, start, end, 300);
        });
        assembly.show("shuffled", code -> {
            code.visitFieldInsn(GETSTATIC, "java/lang/String", "CASE_INSENSITIVE_ORDER", "Ljava/util/Comparator;");
            code.visitInsn(ACONST_NULL);
            code.visitInsn(LCONST_0);
            code.visitInsn(DUP2_X2);
            code.visitInsn(POP2);
            code.visitInsn(SWAP);
            code.visitInsn(POP);
            code.visitInsn(ATHROW);
            code.visitFrame(F_SAME1, 0, null, 1, new Object[] {NULL});
        });
    }

    public static void main(String[] args) {
        for (int i = 0; i <= 9; i++) {
            int which = i;
            Show.action("parameters " + i, () -> new NullMessages().parameters(1, null, 2, null, which));
        }
        arrays();
        NullMessages ring = new NullMessages();
        ring.next = ring;
        Show.value("static", () -> nothing.wide);
        Show.value("chain", () -> ring.next.next.next.next.next.next.numbers[0]);
        Show.value("result", () -> find(null, null, null, null, 0).next);
        Show.value("cast", () -> ((CharSequence) (Object) nothing).length());
        Show.value("unboxing", () -> new HashMap<String, Integer>().get("") + 1);
        Show.value("string", () -> System.getProperty("absent").equals(ring));
        Show.action("monitor", () -> {
            synchronized (nothing) {
                zero = 0;
            }
        });
        Show.value("explicit", () -> Objects.requireNonNull(nothing));
        Show.value("made", () -> new NullPointerException().getMessage());
        Show.value("reflected", () -> NullPointerException.class.getConstructor().newInstance().getMessage());
        Show.action("native", () -> System.arraycopy(null, 0, null, 0, 0));
        Function<String, Integer> length = String::length;
        Show.value("hidden frame", () -> length.apply(null));
        assembled();
    }
}
