// since: 25
/** Scoped values follow a virtual thread across parking, and survive a stack overflow. */
public class ScopedValues {
    static final ScopedValue<String> NAME = ScopedValue.newInstance();

    static int rebindForever(int depth) {
        return ScopedValue.where(NAME, "deep").call(() -> rebindForever(depth + 1));
    }

    public static void main(String[] args) throws Exception {
        Thread.ofVirtual().start(() -> ScopedValue.where(NAME, "outer").run(() -> {
            ScopedValue.where(NAME, "inner").run(() -> {
                Show.action("sleep", () -> Thread.sleep(2));
                System.out.println(NAME.get());
            });
            Show.kind("overflow", () -> rebindForever(0));
            System.out.println(NAME.get());
        })).join();
        System.out.println(NAME.isBound());
    }
}
