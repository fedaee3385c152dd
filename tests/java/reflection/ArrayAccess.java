import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;

/** java.lang.reflect.Array: every conversion between element types, and every refusal. */
public class ArrayAccess {
    public static void main(String[] args) {
        List<Object> values = List.of(true, (byte) -1, 'c', (short) -2, -3, 1L << 50, 0.5f, 0.1, "text");
        for (Class<?> type : List.of(boolean.class, byte.class, char.class, short.class, int.class, long.class,
                float.class, double.class, String.class)) {
            Object array = Array.newInstance(type, 2);
            for (Object value : values) {
                Show.value(type + " from " + value, () -> {
                    Array.set(array, 1, value);
                    return Array.get(array, 1);
                });
            }
            Show.action("  set null", () -> Array.set(array, 0, null));
            Show.value("  getBoolean", () -> Array.getBoolean(array, 1));
            Show.value("  getShort", () -> Array.getShort(array, 1));
            Show.value("  getLong", () -> Array.getLong(array, 1));
            Show.value("  getDouble", () -> Array.getDouble(array, 1));
            Show.action("  setChar", () -> Array.setChar(array, 0, 'x'));
            Show.value("  getFloat", () -> Array.getFloat(array, 0));
            Show.value("  past the end", () -> Array.get(array, 2));
        }
        Show.kind("null", () -> Array.getLength(null));
        Show.value("not an array", () -> Array.getLength(""));
        Show.value("negative", () -> Array.newInstance(int.class, -1));
        Show.value("void", () -> Array.newInstance(void.class, 1));
        Show.value("several", () -> Arrays.deepToString((Object[]) Array.newInstance(long[].class, 2, 1)));
        Show.value("negative inside", () -> Array.newInstance(int.class, 0, -2));
        Show.value("no dimensions", () -> Array.newInstance(int.class, new int[0]));
        Class<?> deepest = Array.newInstance(int.class, new int[255]).getClass();
        Show.value("too deep", () -> Array.newInstance(deepest, 1));
    }
}
