/** Native code calls methods and constructors in every form, and reads and writes fields of every type. */
public class JniCalls implements Comparable<JniCalls> {
    boolean instanceBoolean;
    static boolean staticBoolean;
    byte instanceByte;
    static byte staticByte;
    char instanceChar;
    static char staticChar;
    short instanceShort;
    static short staticShort;
    int instanceInt;
    static int staticInt;
    long instanceLong;
    static long staticLong;
    float instanceFloat;
    static float staticFloat;
    double instanceDouble;
    static double staticDouble;
    Object instanceObject;
    static Object staticObject;
    final String made;

    JniCalls(int number, double fraction, String text) { made = number + " " + fraction + " " + text; }

    boolean change(boolean v) { return !v; }
    byte change(byte v) { return (byte) (v + 2); }
    char change(char v) { return (char) (v + 2); }
    short change(short v) { return (short) (v + 2); }
    int change(int v) { return v + 2; }
    long change(long v) { return v + 2; }
    float change(float v) { return v * 2; }
    double change(double v) { return v * 2; }
    Object change(Object v) { return "base " + v; }
    void change() { System.out.println("base"); }

    static boolean fixed(boolean v) { return !v; }
    static byte fixed(byte v) { return (byte) (v + 5); }
    static char fixed(char v) { return (char) (v + 5); }
    static short fixed(short v) { return (short) (v + 5); }
    static int fixed(int v) { return v + 5; }
    static long fixed(long v) { return v + 5; }
    static float fixed(float v) { return v * 5; }
    static double fixed(double v) { return v * 5; }
    static Object fixed(Object v) { return "static " + v; }
    static void fixed() { System.out.println("static"); }

    static void fail() { throw new IllegalStateException("from Java"); }
    private String secret() { return "private"; }
    @Override public int compareTo(JniCalls other) { return 7; }
    @Override public String toString() { return "made " + made; }

    static class Derived extends JniCalls {
        Derived() { super(0, 0, "derived"); }

        boolean change(boolean v) { return v; }
        byte change(byte v) { return (byte) (v + 3); }
        char change(char v) { return (char) (v + 3); }
        short change(short v) { return (short) (v + 3); }
        int change(int v) { return v + 3; }
        long change(long v) { return v + 3; }
        float change(float v) { return v * 3; }
        double change(double v) { return v * 3; }
        Object change(Object v) { return "derived " + v; }
        void change() { System.out.println("derived"); }
        String secret() { return "not an override"; }
    }

    static native void exercise(JniCalls receiver);

    public static void main(String[] args) {
        System.loadLibrary("JniCalls");
        Derived receiver = new Derived();
        exercise(receiver);
        System.out.println(receiver.instanceByte + " " + receiver.instanceDouble + " " + staticLong + " " + staticObject);
    }
}
