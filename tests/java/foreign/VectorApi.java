// since: 21
// flags: --add-modules=jdk.incubator.vector
// javac-flags: --add-modules=jdk.incubator.vector -nowarn
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** The vector API gives the right results through the library's own Java code. */
public class VectorApi {
    public static void main(String[] args) {
        int[] numbers = java.util.stream.IntStream.range(0, 64).toArray();
        int sum = 0;
        for (int i = 0; i < numbers.length; i += IntVector.SPECIES_PREFERRED.length()) {
            IntVector vector = IntVector.fromArray(IntVector.SPECIES_PREFERRED, numbers, i);
            sum += vector.mul(vector).reduceLanes(VectorOperators.ADD, vector.lt(50));
        }
        System.out.println(sum + " " + FloatVector.broadcast(FloatVector.SPECIES_256, 2).addIndex(1).sqrt());
    }
}
