/** Commits the fault against JNI's rules that its argument names; see misuse.c. */
public class Misuse {
    static int shared;
    int own;

    static void fail() {
        throw new IllegalStateException();
    }

    void take(long number, Object object) {}

    native void commit(String fault, int[] numbers);

    public static void main(String[] faults) {
        System.loadLibrary("misuse");
        for (String fault : faults) {
            int[] numbers = {1, 2, 3};
            new Misuse().commit(fault, numbers);
            System.out.println(fault + " " + numbers[0]);
        }
    }
}
