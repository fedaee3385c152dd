// since: 25
/** GetStringUTFLengthAsLong counts the bytes of modified UTF-8. */
public class JniLongLength {
    static native long length(String text);

    public static void main(String[] args) {
        System.loadLibrary("JniLongLength");
        for (String text : new String[] {"", "plain", "\0", "caf\u00e9", "\u20ac\ud83d\ude00", "\u00ff".repeat(100_000)}) {
            System.out.println(length(text));
        }
    }
}
