import java.io.IOException;
import java.lang.reflect.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.Stream;
import java.util.zip.*;

/**
 * Loads, verifies and reflects on every class of the modules and jars that the arguments name, and prints a checksum
 * of all that reflection says about each. With -Ddetail=CLASS it prints that class's description instead.
 */
public class RealClasses {
    static final Path IMAGE = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules");

    /** Prefers its own jar to the others, which hold other versions of the same classes. */
    static class JarLoader extends URLClassLoader {
        JarLoader(URL jar, ClassLoader others) {
            super(new URL[] {jar}, others);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            boolean isOwn = !name.startsWith("java.") && findResource(name.replace('.', '/') + ".class") != null;
            return loaded != null ? loaded : isOwn ? findClass(name) : super.loadClass(name, resolve);
        }
    }

    /** Each jar gets its own. A shared one would be bound by earlier loaders' constraints, until those are unloaded. */
    static class Dependencies extends ClassLoader {
        final URLClassLoader jars;

        Dependencies(URLClassLoader jars) {
            super(getPlatformClassLoader());
            this.jars = jars;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            try (var file = jars.getResourceAsStream(name.replace('.', '/') + ".class")) {
                if (file == null) {
                    throw new ClassNotFoundException(name);
                }
                byte[] bytes = file.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    /** Which class is found missing first depends on the order of methods, so only the kind of error is kept. */
    static String attempt(Show.Value question) {
        try {
            Object answer = question.get();
            return answer instanceof Object[] array ? Arrays.deepToString(array) : String.valueOf(answer);
        } catch (Throwable thrown) {
            return thrown.getClass().getName();
        }
    }

    static <T> List<String> sorted(T[] items, Function<T, String> describe) {
        return Arrays.stream(items).map(describe).sorted().toList();
    }

    /** An annotation lists its defaults in the unspecified order of its methods. */
    static String annotations(Supplier<Object> source) {
        return sorted(attempt(source::get).split("[(), ]+"), word -> word).toString();
    }

    static String describe(Field field) {
        return String.join(" ", attempt(field::toGenericString), "" + field.getModifiers(), annotations(field::getDeclaredAnnotations),
            annotations(() -> field.getAnnotatedType().getAnnotations()), "\n");
    }

    /** HotSpot ignores the MethodParameters of the classes that it loads before Parameter, and String has some. */
    static int modifiers(Parameter parameter) {
        return parameter.getDeclaringExecutable().getDeclaringClass() == String.class ? 0 : parameter.getModifiers();
    }

    static String describe(Executable method) {
        return String.join(" ", method.toString(), attempt(method::toGenericString), "" + method.getModifiers(),
            attempt(() -> Arrays.stream(method.getParameters()).map(p -> p.getName() + modifiers(p)).toList()),
            annotations(method::getDeclaredAnnotations), annotations(method::getParameterAnnotations),
            annotations(() -> method.getAnnotatedReturnType().getAnnotations()),
            annotations(() -> method instanceof Method plain ? new Object[] {plain.getDefaultValue()} : null), "\n");
    }

    static String describe(Class<?> type) {
        List<Show.Value> questions = List.of(type::toGenericString, type::getModifiers, type::getSimpleName, type::getCanonicalName,
            type::getGenericSuperclass, type::getGenericInterfaces, type::getDeclaringClass, type::getEnclosingClass,
            type::getEnclosingMethod, type::getEnclosingConstructor, type::getDeclaredClasses, type::getNestHost,
            type::getNestMembers, type::getPermittedSubclasses, type::getRecordComponents,
            () -> annotations(type::getDeclaredAnnotations),
            () -> Arrays.stream(type.getDeclaredFields()).map(RealClasses::describe).toList(),
            () -> sorted(type.getDeclaredMethods(), RealClasses::describe),
            () -> sorted(type.getDeclaredConstructors(), RealClasses::describe));
        return String.join("\n", questions.stream().map(RealClasses::attempt).toList());
    }

    static void survey(String source, Stream<String> files, ClassLoader loader) {
        String detail = System.getProperty("detail");
        for (String file : files.filter(name -> name.endsWith(".class") && !name.startsWith("META-INF/")).sorted().toList()) {
            String name = file.substring(0, file.length() - ".class".length()).replace('/', '.');
            if (detail != null && !detail.equals(name)) {
                continue;
            }
            System.out.println(source + " " + name + " " + attempt(() -> {
                Class<?> type = Class.forName(name, false, loader);
                type.getConstructors();
                if (Class.forName("jdk.internal.event.Event").isAssignableFrom(type)) {
                    return "linked"; // Flight Recorder adds members to these
                }
                return detail != null ? describe(type) : Integer.toHexString(describe(type).hashCode());
            }));
        }
    }

    static URL url(String path) {
        try {
            return Path.of(path).toUri().toURL();
        } catch (MalformedURLException e) {
            throw new IllegalArgumentException(e);
        }
    }

    public static void main(String[] args) throws IOException {
        String[] sources = args.length > 0 ? args : new String[] {"jdk.httpserver", "/usr/share/java/asm.jar"};
        URL[] jars = Arrays.stream(sources).filter(source -> source.endsWith(".jar")).map(RealClasses::url).toArray(URL[]::new);
        URLClassLoader allJars = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader());
        for (String source : sources) {
            if (source.endsWith(".jar")) {
                try (ZipFile jar = new ZipFile(source); JarLoader loader = new JarLoader(url(source), new Dependencies(allJars))) {
                    survey(source, jar.stream().map(ZipEntry::getName), loader);
                }
            } else {
                Path module = IMAGE.resolve(source);
                try (Stream<Path> files = Files.walk(module)) {
                    survey(source, files.map(file -> module.relativize(file).toString()), ClassLoader.getSystemClassLoader());
                }
            }
        }
    }
}
