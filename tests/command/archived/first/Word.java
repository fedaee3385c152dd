package parts;

/** The tests make other versions of this class by replacing the text in its file. */
public class Word implements java.util.function.Supplier<String> {
    @Override
    public String get() {
        return "word000";
    }
}
