// exports: java.base/jdk.internal.access
// exports: java.base/jdk.internal.reflect
import java.util.List;
import jdk.internal.access.SharedSecrets;
import jdk.internal.reflect.ConstantPool;

/** The library's view of a constant pool: each entry through the accessors of its kind. */
public class PoolAccess {
    static class Sample {
        static long count = 1L << 40;

        static Object[] constants() {
            return new Object[] {1 << 20, 1.5f, 2.5, "text", count, List.of()};
        }
    }

    static Object entry(ConstantPool pool, int index) {
        return switch (pool.getTagAt(index)) {
            case UTF8 -> pool.getUTF8At(index);
            case INTEGER -> pool.getIntAt(index);
            case FLOAT -> pool.getFloatAt(index);
            case LONG -> pool.getLongAt(index);
            case DOUBLE -> pool.getDoubleAt(index);
            case STRING -> pool.getStringAt(index);
            case CLASS -> pool.getClassAt(index) + " " + pool.getClassAtIfLoaded(index);
            case FIELDREF -> pool.getFieldAt(index) + " " + pool.getFieldAtIfLoaded(index) + pool.getClassRefIndexAt(index);
            case METHODREF, INTERFACEMETHODREF -> pool.getMethodAt(index) + " " + pool.getMethodAtIfLoaded(index)
                    + List.of(pool.getMemberRefInfoAt(index)) + pool.getNameAndTypeRefIndexAt(index);
            case NAMEANDTYPE -> List.of(pool.getNameAndTypeRefInfoAt(index));
            default -> pool.getTagAt(index);
        };
    }

    public static void main(String[] args) {
        Sample.constants(); // HotSpot crashes on the pool of a class that is not linked
        ConstantPool pool = SharedSecrets.getJavaLangAccess().getConstantPool(Sample.class);
        for (int index = 0; index <= pool.getSize(); index++) {
            int at = index;
            Show.value("#" + index, () -> entry(pool, at));
        }
        Show.value("wrong kind", () -> pool.getLongAt(1));
        System.out.println(SharedSecrets.getJavaLangAccess().getConstantPool(int[].class));
    }
}
