import java.lang.ref.WeakReference;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.jar.*;
import org.objectweb.asm.*;

/** Has a given number of one kind of thing at once, and checks that each works. Arguments: the kind and the number. */
public class Scale implements Opcodes {
    static void require(boolean holds) {
        if (!holds) {
            throw new AssertionError();
        }
    }

    static Object create(ClassLoader loader, String name) throws ReflectiveOperationException {
        return loader.loadClass(name).getConstructor().newInstance();
    }

    @SuppressWarnings("deprecation")
    static void classes(int count, int classesInLoader) throws ReflectiveOperationException {
        List<Object> kept = new ArrayList<>();
        Assembly loader = null;
        for (int i = 0; i < count; i++) {
            loader = i % classesInLoader == 0 ? new Assembly() : loader;
            loader.addClass("p" + i / 10 + "/C" + i, Assembly.OBJECT, "java/io/Serializable").naming(ACC_PUBLIC, "name" + i);
            require(Package.getPackage("p" + i / 10) == null);
            kept.add(create(loader, "p" + i / 10 + ".C" + i));
        }
        System.gc();
        require(kept.get(count - 1).getClass().getMethod("name" + (count - 1)).invoke(kept.get(count - 1)) != null);
        kept.clear();
        System.gc();
    }

    static void jars(int count) throws Exception {
        URL[] path = new URL[count];
        for (int i = 0; i < count; i++) {
            Path file = Path.of(i + ".jar");
            try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file))) {
                jar.putNextEntry(new JarEntry("C" + i + ".class"));
                jar.write(new Assembly().addClass("C" + i, Assembly.OBJECT).writer.toByteArray());
            }
            path[i] = file.toUri().toURL();
        }
        // The library searches the jars in turn for each class, so the number of classes stays the same.
        ClassLoader loader = new URLClassLoader(path);
        for (int i = 1; i <= 100; i++) {
            create(loader, "C" + (count * i / 100 - 1));
        }
    }

    static void members(int count) throws Exception {
        Assembly assembly = new Assembly();
        for (String name : List.of("Wide", "Wider")) {
            Assembly.Draft draft = assembly.addClass(name, name.equals("Wide") ? Assembly.OBJECT : "Wide");
            for (int i = 0; i < count; i++) {
                draft.naming(ACC_PUBLIC, "m" + i).field(0, "m" + i, "Ljava/lang/Object;");
            }
        }
        Object wider = create(assembly, "Wider");
        for (var method : assembly.loadClass("Wide").getDeclaredMethods()) {
            require(method.invoke(wider).equals("Wider"));
        }
    }

    static void hierarchy(int depth) throws Exception {
        Assembly assembly = new Assembly();
        assembly.addInterface("I0").naming(ACC_PUBLIC, "name");
        assembly.addClass("C0", Assembly.OBJECT, "I0");
        for (int i = 1; i <= depth; i++) {
            assembly.addClass("C" + i, "C" + (i - 1));
            assembly.loadClass("C" + i).getConstructor().newInstance();
        }
        require(assembly.loadClass("I0").getMethod("name").invoke(create(assembly, "C" + depth)).equals("I0"));
    }

    static void bytecodes(int bytes) throws Throwable {
        for (int round = 0; round < 5; round++) {
            Assembly assembly = new Assembly().version(V1_5);
            assembly.addClass("Long", Assembly.OBJECT).function("run", code -> {
                code.visitMethodInsn(INVOKESTATIC, "java/lang/System", "nanoTime", "()J", false);
                code.visitInsn(L2I);
                code.visitVarInsn(ISTORE, 0);
                for (int i = 0; i < bytes / 10; i++) {
                    Label skip = new Label();
                    code.visitVarInsn(ILOAD, 0);
                    code.visitIntInsn(BIPUSH, 1 + i % 100);
                    code.visitInsn(IAND);
                    code.visitJumpInsn(IFEQ, skip);
                    code.visitIincInsn(0, 1 + i % 7);
                    code.visitLabel(skip);
                }
                code.visitLdcInsn("done");
            });
            for (int i = 0; i < 1000; i++) {
                require(assembly.call("Long", "run").equals("done"));
            }
        }
    }

    static void threads(int count) throws InterruptedException {
        CountDownLatch started = new CountDownLatch(count), release = new CountDownLatch(1);
        List<Thread> threads = new ArrayList<>();
        int[] finished = {0};
        for (int i = 0; i < count; i++) {
            threads.add(Threads.start("t" + i, () -> {
                started.countDown();
                release.await();
                synchronized (finished) {
                    finished[0]++;
                }
            }));
        }
        started.await();
        System.gc();
        require(Thread.getAllStackTraces().size() > count);
        release.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
        require(finished[0] == count);
    }

    static void strings(int count) {
        List<WeakReference<String>> weak = new ArrayList<>();
        Map<String, Integer> strong = new IdentityHashMap<>();
        for (int i = 0; i < count; i++) {
            String text = ("s" + i).intern();
            weak.add(new WeakReference<>(text));
            strong.put(text, i);
        }
        System.gc();
        for (int i = 0; i < count; i++) {
            require(weak.get(i).get() == ("s" + i).intern() && strong.get(weak.get(i).get()) == i);
        }
    }

    static void heap(int megabytes) {
        long[][] blocks = new long[megabytes * 64][];
        for (int i = 0; i < blocks.length; i++) {
            blocks[i] = new long[2047];
            blocks[i][i % 2047] = i;
        }
        blocks[0] = null; // so that all the rest may move
        System.gc();
        for (int i = 1; i < blocks.length; i++) {
            require(blocks[i][i % 2047] == i);
        }
    }

    public static void main(String[] args) throws Throwable {
        int count = Integer.parseInt(args[1]);
        switch (args[0]) {
            case "classes" -> classes(count, count);
            case "loaders" -> classes(count, 1);
            case "jars" -> jars(count);
            case "members" -> members(count);
            case "hierarchy" -> hierarchy(count);
            case "bytecodes" -> bytecodes(count);
            case "threads" -> threads(count);
            case "strings" -> strings(count);
            default -> heap(count);
        }
        System.out.println(Files.readString(Path.of("/proc/self/status")).replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1"));
    }
}
