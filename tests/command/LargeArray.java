/** Fills two thirds of the heap with garbage, and then asks for half of it in one array. */
public class LargeArray {
    static byte[] last;

    public static void main(String[] args) {
        int heap = (int) Runtime.getRuntime().maxMemory();
        for (int i = 0; i < heap / 1500; i++) last = new byte[1000];
        last = null;
        System.out.println("allocated " + (new byte[heap / 2].length > 0));
    }
}
