// javac-flags: -parameters
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Fields, methods, parameters and record components, with their signatures and annotations. */
public class Members {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Note {
        String value() default "none";
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Constants {
        int whole() default -1;

        long wide() default 1L << 40;

        float single() default 1.5f;

        double[] several() default {0.25, -0.0};

        Class<?> type() default int[].class;

        ElementType choice() default ElementType.FIELD;
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Use {}

    @Note("class")
    abstract static class Sample<T extends Comparable<T>> implements Comparable<@Use T> {
        @Note public static final int CONSTANT = 1;
        protected transient volatile Map<String, @Use T> table;
        private long[][] grid;

        public Sample(@Note("first") T first, final int... rest) throws Exception {}

        private Sample() {}

        @Note("method") public abstract <E extends Error> @Use List<T> all(double weight) throws E, InterruptedException;

        static synchronized native void bare();

        @Override
        public int compareTo(T other) {
            return 0;
        }
    }

    record Point<T>(@Note("x") int x, @Use List<T> labels) {}

    static String describe(Executable executable) {
        StringBuilder text = new StringBuilder(executable.toGenericString());
        text.append(' ').append(executable.getModifiers()).append(List.of(executable.getAnnotations()));
        text.append(' ').append(executable.getAnnotatedReturnType());
        for (Parameter parameter : executable.getParameters()) {
            text.append(" (").append(parameter).append(List.of(parameter.getAnnotations())).append(')');
        }
        return executable instanceof Method method
                ? text + Arrays.deepToString(new Object[] {method.getDefaultValue()}) : text.toString();
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> type : List.of(Sample.class, Point.class, Constants.class, Runnable.class, int[].class, void.class)) {
            System.out.println(type.toGenericString() + List.of(type.getAnnotations()) + List.of(type.getAnnotatedInterfaces()));
            for (Field field : type.getDeclaredFields()) {
                System.out.println("  " + field.toGenericString() + List.of(field.getAnnotations()) + field.getAnnotatedType());
            }
            Stream.concat(Stream.of(type.getDeclaredMethods()), Stream.of(type.getDeclaredConstructors()))
                    .map(Members::describe).sorted().forEach(line -> System.out.println("  " + line));
            System.out.println("  public: " + type.getFields().length + " " + type.getMethods().length + " "
                    + type.getConstructors().length + ", record: " + type.isRecord());
        }
        for (RecordComponent component : Point.class.getRecordComponents()) {
            System.out.println(component + " " + component.getGenericSignature() + " " + component.getAccessor()
                    + List.of(component.getAnnotations()) + component.getAnnotatedType());
        }
        System.out.println("names are interned: " + (Sample.class.getField("CONSTANT").getName() == "CONSTANT"));
        Field x = Point.class.getDeclaredField("x");
        x.setAccessible(true);
        Show.action("a record's field is final", () -> x.setInt(new Point<>(1, null), 2));
        System.out.println(Stream.of(Throwable.class, Module.class, Class.class, Thread.class, Integer.class)
                .map(type -> type.getDeclaredFields().length).toList());
    }
}
