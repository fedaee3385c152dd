package parts;

/** The same class after a change that moves its subclasses' fields and methods. */
public class Base {
    protected long added = 7;
    protected Object reference = this;
    protected int inherited = 20;

    protected int first() {
        return 1000;
    }

    protected int weight() {
        return first() + (int) added;
    }
}
