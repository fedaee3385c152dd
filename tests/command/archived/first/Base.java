package parts;

public class Base {
    protected int inherited = 10;

    protected int weight() {
        return 100;
    }
}
