// modes: mixed comp satb traversal
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Arrays;

/**
 * A thread reads many references while collections clear them. One that has given null never gives
 * anything else, what one gives is whole, and one whose referent is held is never cleared.
 */
public class WeakRaces {
    static final int COUNT = 20_000, COLLECTIONS = 12;

    record Payload(int number, int[] data, String name) {
        Payload(int number) {
            this(number, new int[] {number}, ("name" + number % 100).intern());
        }

        boolean isWhole(int expected) {
            return number == expected && data[0] == expected && name.equals("name" + number % 100);
        }
    }

    static final class Finalizable {
        final Payload payload = new Payload(7);

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            if (!payload.isWhole(7)) fault = "a finalizer saw a damaged object";
        }
    }

    static volatile String fault = "none";
    static volatile boolean isDone;

    static void read() {
        Reference<?>[] references = new Reference<?>[COUNT];
        Arrays.setAll(references, i -> new WeakReference<>(new Payload(i)));
        Payload[] held = new Payload[COUNT];
        boolean[] wasCleared = new boolean[COUNT];
        for (int pass = 0; !isDone; pass++) {
            if (pass % 8 == 0) new Finalizable();
            // From the other end than the collector, and from the same.
            for (int step = 0; step < COUNT; step++) {
                int i = pass % 2 == 0 ? step : COUNT - 1 - step;
                Payload payload = (Payload) references[i].get();
                if (payload != null && wasCleared[i]) fault = "a cleared reference came back";
                if (payload != null && !payload.isWhole(i)) fault = "a referent is damaged";
                if (held[i] != null && held[i] != payload) fault = "a held referent was cleared";
                held[i] = (i + pass) % 16 == 0 ? payload : null;
                if (wasCleared[i]) references[i] = new WeakReference<>(new Payload(i));
                wasCleared[i] = payload == null && !wasCleared[i];
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread reader = new Thread(WeakRaces::read);
        reader.setUncaughtExceptionHandler((thread, e) -> fault = e.toString());
        reader.start();
        for (int i = 0; i < COLLECTIONS; i++) {
            Thread.sleep(10);
            System.gc();
        }
        isDone = true;
        reader.join();
        System.out.println("fault: " + fault);
    }
}
