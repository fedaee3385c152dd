// exports: java.base/jdk.internal.misc
import java.util.Arrays;
import jdk.internal.misc.Unsafe;

/** Loads, stores and atomics of every type: in fields, statics, arrays and outside the heap. */
public class Accesses {
    static final Unsafe U = Unsafe.getUnsafe();
    static long shared = 5;
    static Object sharedObject = "static";

    long room;
    int number;
    Object reference;

    static void everyType(Object base, long offset) {
        U.putLong(base, offset, 0x8182838485868788L);
        System.out.println(U.getByte(base, offset) + " " + U.getShort(base, offset) + " " + (int) U.getChar(base, offset)
            + " " + U.getInt(base, offset) + " " + U.getLong(base, offset) + " " + U.getFloat(base, offset) + " "
            + U.getDouble(base, offset) + " " + U.getBoolean(base, offset));
        System.out.println(U.getByteVolatile(base, offset) + " " + U.getShortVolatile(base, offset) + " "
            + (int) U.getCharVolatile(base, offset) + " " + U.getIntVolatile(base, offset) + " "
            + U.getLongVolatile(base, offset) + " " + U.getFloatVolatile(base, offset) + " "
            + U.getDoubleVolatile(base, offset) + " " + U.getBooleanVolatile(base, offset));
        Runnable[] stores = {
            () -> U.putBoolean(base, offset, true), () -> U.putBooleanVolatile(base, offset, false),
            () -> U.putByte(base, offset, (byte) -2), () -> U.putByteVolatile(base, offset, (byte) 3),
            () -> U.putShort(base, offset, (short) -4), () -> U.putShortVolatile(base, offset, (short) 5),
            () -> U.putChar(base, offset, '\uffee'), () -> U.putCharVolatile(base, offset, 'x'),
            () -> U.putInt(base, offset, -6), () -> U.putIntVolatile(base, offset, 7),
            () -> U.putFloat(base, offset, -1.5f), () -> U.putFloatVolatile(base, offset, 2.5f),
            () -> U.putDouble(base, offset, -3.5), () -> U.putDoubleVolatile(base, offset, 4.5),
            () -> U.putLongVolatile(base, offset, -8), () -> U.getAndAddLong(base, offset, 1L << 40),
            () -> U.getAndAddInt(base, offset, -1), () -> U.getAndSetByte(base, offset + 1, (byte) 9),
        };
        for (Runnable store : stores) {
            store.run();
            System.out.print(Long.toHexString(U.getLong(base, offset)) + " ");
        }
        U.putLong(base, offset, -1);
        System.out.println(U.compareAndSetInt(base, offset, 0, 1) + " " + U.compareAndSetInt(base, offset, -1, -2) + " "
            + U.compareAndExchangeInt(base, offset, 0, 1) + " " + U.compareAndSetLong(base, offset, 0xfffffffeL, 1) + " "
            + U.compareAndExchangeLong(base, offset, -2, 1L << 50) + " " + U.getLong(base, offset));
    }

    static void references(Object base, long offset) {
        System.gc();
        Object young = new StringBuilder("young");
        Object before = U.getReference(base, offset);
        System.out.println(U.compareAndSetReference(base, offset, young, null) + " "
            + U.compareAndExchangeReference(base, offset, before, young));
        young = null;
        for (int i = 0; i < 2000; i++) {
            sharedGarbage = new byte[10_000];
        }
        System.out.println(U.getAndSetReference(base, offset, "next") + " " + U.getReferenceVolatile(base, offset));
        U.putReference(base, offset, null);
        U.putReferenceVolatile(base, offset, "last");
    }

    static Object sharedGarbage;

    static void bulk() {
        long memory = U.allocateMemory(16);
        U.setMemory(memory, 16, (byte) 7);
        memory = U.reallocateMemory(memory, 100_000);
        byte[] bytes = new byte[24];
        long start = Unsafe.ARRAY_BYTE_BASE_OFFSET;
        U.copyMemory(null, memory, bytes, start + 1, 3);
        System.out.println(Arrays.toString(bytes));
        for (int size = 2; size <= 8; size *= 2) {
            for (int shift : new int[] {-size, 0, size}) {
                for (int i = 0; i < bytes.length; i++) {
                    bytes[i] = (byte) i;
                }
                U.copySwapMemory(bytes, start + Math.max(-shift, 0), bytes, start + Math.max(shift, 0), 16, size);
                System.out.println(Arrays.toString(bytes));
            }
        }
        everyType(null, memory);
        U.freeMemory(memory);
        Show.kind("too much", () -> U.allocateMemory(1L << 60));
    }

    public static void main(String[] args) throws Exception {
        Accesses object = new Accesses();
        everyType(object, U.objectFieldOffset(Accesses.class, "room"));
        everyType(new long[2], Unsafe.ARRAY_LONG_BASE_OFFSET + Unsafe.ARRAY_LONG_INDEX_SCALE);
        var field = Accesses.class.getDeclaredField("shared");
        everyType(U.staticFieldBase(field), U.staticFieldOffset(field));
        System.out.println(object.room + " " + shared);
        references(object, U.objectFieldOffset(Accesses.class.getDeclaredField("reference")));
        Object[] array = new Object[1000];
        references(array, Unsafe.ARRAY_OBJECT_BASE_OFFSET + 999L * Unsafe.ARRAY_OBJECT_INDEX_SCALE);
        field = Accesses.class.getDeclaredField("sharedObject");
        references(U.staticFieldBase(field), U.staticFieldOffset(field));
        System.out.println(object.reference + " " + array[999] + " " + sharedObject);
        bulk();

        long offset = U.objectFieldOffset(Accesses.class, "number");
        Threads.inParallel(4, number -> {
            for (int i = 0; i < 20_000; i++) {
                U.getAndAddInt(object, offset, 1);
            }
        });
        System.out.println(object.number);
    }
}
