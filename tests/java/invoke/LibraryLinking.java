// tamp-flags: -XX:-UseDirectLinking

/** The same sites, linked by the library's bootstrap methods. */
public class LibraryLinking {
    public static void main(String[] arguments) throws Exception {
        Lambdas.main(arguments);
        Concatenation.main(arguments);
        RecordMethods.main(arguments);
    }
}
