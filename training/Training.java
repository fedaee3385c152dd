/** Uses the parts of the class library that most programs do. What it loads and runs hot becomes the base layer. */
public final class Training {
    private static final int ROUNDS = 300;

    public static void main(String[] arguments) throws Exception {
        Loading loading = new Loading();
        for (int round = 0; round < ROUNDS; round++) {
            loading.run(round);
            Text.run(round);
            Containers.run(round);
            Services.run(round);
        }
    }

    /** Keeps a result from being optimised away. */
    static volatile Object sink;
}
