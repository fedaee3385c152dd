import java.nio.ByteBuffer;

/** Native code works on arrays, strings and direct buffers, and holds references across collections. */
public class JniData {
    static native void arrays();

    static native void strings(String wide);

    static native ByteBuffer buffers(ByteBuffer direct, ByteBuffer onHeap);

    static native void references(Object argument);

    public static void main(String[] args) {
        System.loadLibrary("JniData");
        arrays();
        strings("a\0\u00e9\u20ac\ud83d\ude00z");
        ByteBuffer direct = ByteBuffer.allocateDirect(16).put(3, (byte) 42);
        ByteBuffer made = buffers(direct, ByteBuffer.allocate(8));
        System.out.println(made + " " + (char) made.get(1) + " " + direct.get(4));
        references("argument");
    }
}
