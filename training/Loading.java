import java.io.File;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.ServiceLoader;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** Jars, files, class loading and reflection. */
final class Loading {
    private static final String[] CLASSES = {"Training", "Loading", "Text", "Containers", "Services"};

    private final File jar = new File(System.getProperty("java.class.path"));

    void run(int round) throws Exception {
        loadClasses(round);
        readFiles();
        reflect(round % 2 == 0 ? String.class : Containers.Item.class);
    }

    private void loadClasses(int round) throws Exception {
        URL[] path = {jar.getParentFile().toURI().toURL(), jar.toURI().toURL()};
        try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            for (String name : CLASSES) {
                Training.sink = loader.loadClass(name).getDeclaredMethods();
            }
            Training.sink = loader.getResource("Text.class");
            Training.sink = ServiceLoader.load(Runnable.class, loader).findFirst();
        }
        for (String name : new String[] {"java.util.List", "java.sql.Date", "absent.Name" + round}) {
            try {
                Training.sink = Class.forName(name);
            } catch (ClassNotFoundException absent) {
                Training.sink = absent.getStackTrace();
            }
        }
    }

    private void readFiles() throws Exception {
        try (JarFile file = new JarFile(jar)) {
            Training.sink = file.getManifest().getMainAttributes().getValue("Main-Class");
            for (JarEntry entry : Collections.list(file.entries())) {
                try (InputStream contents = file.getInputStream(file.getEntry(entry.getName()))) {
                    Training.sink = contents.readAllBytes();
                }
            }
        }
        Path path = jar.getCanonicalFile().toPath().resolve("..").resolve(jar.getName()).normalize();
        Training.sink = Files.exists(path) ? Files.readAllBytes(path) : null;
        Training.sink = URI.create(path.toUri().toString()).resolve("other/file.txt").toURL().toExternalForm();
    }

    private static void reflect(Class<?> type) throws Exception {
        for (Method method : type.getMethods()) {
            Training.sink = method.getGenericParameterTypes();
            Training.sink = method.getAnnotations();
        }
        for (Field field : type.getDeclaredFields()) {
            Training.sink = field.getGenericType().getTypeName() + type.getSimpleName();
        }
        Training.sink = String.class.getMethod("length").invoke(type.getName());
        Training.sink = StringBuilder.class.getConstructor().newInstance();
        Class<?>[] interfaces = {Runnable.class};
        ((Runnable) Proxy.newProxyInstance(Loading.class.getClassLoader(), interfaces, (p, m, a) -> null)).run();
    }
}
