import java.util.*;

/** The equals, hashCode and toString that records get from ObjectMethods. */
public class RecordMethods {
    record Empty() {}

    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, List<?> list) {}

    record Letters(char[] letters) {}

    public static void main(String[] arguments) {
        record Local<T>(T value) {}
        List<Object> all = new ArrayList<>(List.of(new Empty(), new Empty(), new Local<>(null), new Local<>(new Local<>(1))));
        for (int changed = -2; changed < 10; changed++) {
            all.add(new All(changed == 0, (byte) (changed == 1 ? -1 : 1), changed == 2 ? 'x' : 'y',
                (short) (changed == 3 ? -300 : 3), changed == 4 ? -4 : 4, changed == 5 ? 5L << 32 : 0,
                changed == 6 ? -0f : 0f, changed == 7 ? 7 : Double.NaN, changed == 8 ? null : new String("text"),
                changed == 9 ? List.of() : List.of(9)));
        }
        for (Object record : all) {
            StringBuilder matches = new StringBuilder().append(record.equals(null) ? 1 : 0).append(' ');
            all.forEach(other -> matches.append(record.equals(other) ? 1 : 0));
            System.out.println(record + " " + record.hashCode() + " " + matches);
        }
        Letters letters = new Letters(new char[] {'a'});
        System.out.println(letters.toString().startsWith("Letters[letters=[C@") + " "
            + letters.equals(new Letters(new char[] {'a'})) + " " + letters.equals(new Letters(letters.letters())));
    }
}
