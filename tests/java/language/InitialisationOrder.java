import java.util.concurrent.CountDownLatch;

/** What starts a class's initialisation, in which order, and what a failed or running one looks like (JVMS 5.5). */
public class InitialisationOrder {
    static int note(String name) {
        System.out.println("initialising " + name);
        return 1;
    }

    interface Plain { int PLAIN = note("Plain"); }
    interface Inherited { int INHERITED = note("Inherited"); default void inherited() {} }
    interface Defaults extends Inherited { int DEFAULTS = note("Defaults"); default void own() {} }
    interface Alone extends Inherited { int ALONE = note("Alone"); }
    static class Parent { static int field = note("Parent"); static void method() {} }
    static class Child extends Parent implements Plain, Defaults {
        static final String CONSTANT = "constant";
        static int own = note("Child");
    }

    static class Ping { static int value = Pong.value + 1; }
    static class Pong { static int value = Ping.value + 10; }

    static class Broken { static int value = 1 / (note("Broken") - 1); static int get() { return value; } }
    static class BrokenChild extends Broken {}
    static class Fatal { static int value = fail(); static int fail() { throw new AssertionError("as it is"); } }

    static final CountDownLatch STARTED = new CountDownLatch(1);

    static class Slow {
        static int value;

        static int get() { return value; }

        static {
            // Calls from the initialising thread must not open the way for other threads.
            for (int i = 0; i < 20_000; i++) {
                value += get();
            }
            STARTED.countDown();
            Show.action("sleeping", () -> Thread.sleep(100));
            value = 42;
        }
    }

    public static void main(String[] args) throws Exception {
        Object nothing = new Child[1][1];
        System.out.println(Child.CONSTANT + " " + Child.class.getName() + " " + (nothing instanceof Child));
        Show.value("interface alone", () -> Alone.ALONE);
        Show.action("inherited static", () -> Child.method());
        Show.value("new", () -> new Child() != null);
        Show.value("interface field", () -> Child.PLAIN);
        Show.value("cycle", () -> Ping.value + " " + Pong.value);

        Show.value("failing", () -> Broken.get());
        Show.value("failed before", () -> Broken.get());
        Show.kind("its subclass", () -> new BrokenChild());
        Show.value("an Error is not wrapped", () -> Fatal.value);

        Thread initialiser = new Thread(Slow::get);
        initialiser.start();
        STARTED.await();
        System.out.println(Slow.get());
    }
}
