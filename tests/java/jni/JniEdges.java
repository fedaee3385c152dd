/** What JNI's functions answer to odd names, inherited members, and exceptions that are hard to make. */
public class JniEdges {
    interface Face {
        int CONSTANT = Integer.parseInt("3");

        static void helper() {}
        default int given() { return 1; }
        int required();
        private int hidden() { return 9; }
    }

    abstract static class Base implements Face {
        static void shared() {}
    }

    static class Derived extends Base {
        public int required() { return 2; }
    }

    static class Broken {
        static int value = 1 / Integer.parseInt("0");
    }

    static class Shy extends Exception {
        private Shy(String message) { super(message); }
    }

    static class Failing extends Exception {
        Failing(String message) { throw new IllegalStateException("from the constructor"); }
    }

    static native void names();

    static native void members(Derived object);

    static native void failures(Object unlocked);

    public static void main(String[] args) {
        System.loadLibrary("JniEdges");
        names();
        members(new Derived());
        failures(new Object());
    }
}
