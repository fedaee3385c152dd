import java.lang.invoke.*;

/** A hot loop sees each new target of a call site at once. */
public class CallSites {
    static final MutableCallSite MUTABLE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    static final VolatileCallSite VOLATILE = new VolatileCallSite(MethodHandles.constant(int.class, 0));
    static final SwitchPoint SWITCH = new SwitchPoint();
    static final MethodHandle FIRST = MUTABLE.dynamicInvoker(), SECOND = VOLATILE.dynamicInvoker();
    static final MethodHandle THIRD =
        SWITCH.guardWithTest(MethodHandles.constant(int.class, 1), MethodHandles.constant(int.class, 1000));

    static void retarget(int round) {
        MUTABLE.setTarget(MethodHandles.constant(int.class, round));
        VOLATILE.setTarget(MethodHandles.constant(int.class, round * 10));
        if (round == 3) {
            SwitchPoint.invalidateAll(new SwitchPoint[] {SWITCH});
        }
    }

    public static void main(String[] arguments) throws Throwable {
        long total = 0;
        for (int i = 1; i <= 100_000; i++) {
            total += (int) FIRST.invokeExact() + (int) SECOND.invokeExact() + (int) THIRD.invokeExact();
            if (i % 20_000 == 0) {
                System.out.println(total);
                retarget(i / 20_000);
            }
        }
    }
}
