// tamp-flags: -Xbatch -XX:CompileThreshold=200
/** Compiles a call whose receiver is declared as a class that is loaded but not linked, and that overrides the method. */
public class UnlinkedOverride {
    static class Base { int answer() { return 1; } }
    static class Derived extends Base { int answer() { return 2; } }

    static Derived derived;

    static int ask(Base base) { return base == null ? 0 : base.answer(); }

    /** Verifying this loads Derived. */
    static int askDerived() { return ask(derived); }

    public static void main(String[] args) {
        Base base = new Base();
        int sum = 0;
        for (int i = 0; i < 3000; i++) {
            sum += ask(base) + askDerived();
        }
        derived = new Derived();
        System.out.println(sum + " " + askDerived());
    }
}
