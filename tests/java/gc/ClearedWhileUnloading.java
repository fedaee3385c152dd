import java.lang.ref.*;
import java.util.*;

/** Clearing a reference to a dead object must not bring it back after its class has been unloaded. */
public class ClearedWhileUnloading {
    public static class Doomed extends WeakReference<Object> {
        public Doomed() { super(new Object()); }
    }

    static class Definer extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    public static void main(String[] arguments) throws Exception {
        byte[] bytes = Doomed.class.getResourceAsStream("ClearedWhileUnloading$Doomed.class").readAllBytes();
        int cleared = 0;
        for (int round = 0; round < 6; round++) {
            List<Reference<Object>> references = referencesToInstances(bytes, 4000);
            Thread collector = new Thread(System::gc);
            collector.start();
            // The references are cleared a few at a time, for as long as the collection lasts.
            for (int i = 0; i < references.size() && collector.isAlive(); i++) {
                references.get(i * 37 % references.size()).clear();
                for (long start = System.nanoTime(); System.nanoTime() - start < 5000;) Thread.onSpinWait();
            }
            collector.join();
            references.forEach(Reference::clear);
            for (Reference<Object> reference : references) cleared += reference.get() == null ? 1 : 0;
        }
        System.out.println(cleared + " cleared");
    }

    static List<Reference<Object>> referencesToInstances(byte[] bytes, int count) throws Exception {
        var constructor = new Definer().define(bytes).getConstructor();
        Object[] instances = new Object[count];
        List<Reference<Object>> references = new ArrayList<>();
        for (int i = 0; i < count; i++) references.add(new WeakReference<>(instances[i] = constructor.newInstance()));
        Reference.reachabilityFence(instances);
        return references;
    }
}
