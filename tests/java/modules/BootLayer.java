// modes: mixed gc
import java.lang.module.*;
import java.util.*;

/** The boot layer and the library's caches are the same under each module option, from an archive or not. */
public class BootLayer {
    static String describe(Module module) {
        StringBuilder text = new StringBuilder(module.getDescriptor().toNameAndVersion());
        text.append(module.getClassLoader() == null ? null : module.getClassLoader().getName());
        Set<String> facts = new TreeSet<>();
        for (Module other : ModuleLayer.boot().modules()) {
            facts.add(other.getName() + module.canRead(other));
        }
        for (String name : module.getPackages()) {
            facts.add(name + module.isExported(name) + module.isOpen(name, BootLayer.class.getModule()));
        }
        for (ModuleDescriptor.Requires requires : module.getDescriptor().requires()) {
            facts.add(requires.name() + requires.modifiers().contains(ModuleDescriptor.Requires.Modifier.MANDATED));
        }
        return text.append(facts).toString();
    }

    static void report() throws Exception {
        Set<String> modules = new TreeSet<>();
        ModuleLayer.boot().modules().forEach(module -> modules.add(describe(module)));
        Set<String> properties = new TreeSet<>(System.getProperties().stringPropertyNames());
        properties.removeIf(key -> !key.startsWith("jdk.module."));
        Module base = Object.class.getModule();
        System.out.println(List.of(modules.size(), modules.hashCode(), properties,
            base == ModuleLayer.boot().findModule("java.base").get(), base.getName() == "java.base",
            ModuleLayer.boot().parents().get(0) == ModuleLayer.empty(), List.of() == List.copyOf(new ArrayList<>()),
            ServiceLoader.load(java.nio.file.spi.FileSystemProvider.class).stream().count(),
            Integer.valueOf(127) == Integer.valueOf("127"), Integer.valueOf(200) == Integer.valueOf("200"),
            Locale.US == Locale.forLanguageTag("en-US"), Double.parseDouble("1.2345678901234567890123e-290")));
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 0) {
            report();
            return;
        }
        for (String options : List.of("-Xshare:auto", "-Xshare:off", "-esa",
                 "-Djava.lang.Integer.IntegerCache.high=500", "--add-opens=java.base/java.lang=ALL-UNNAMED",
                 "-esa --add-reads=java.logging=java.sql", "--add-reads=java.logging=java.sql --add-modules=java.sql",
                 "--add-modules=ALL-SYSTEM", "--limit-modules=java.logging", "--add-opens=java.base=ALL-UNNAMED")) {
            List<String> command = new ArrayList<>(List.of(options.split(" ")));
            command.add(0, System.getProperty("java.home") + "/bin/java");
            if (!System.getProperty("java.vm.name").startsWith("Tamp")) {
                command.add("-Xshare:off"); // HotSpot's archive holds copies of the modifiers' enum constants
            }
            command.addAll(List.of("-cp", System.getProperty("java.class.path"), "BootLayer", "report"));
            Process child = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
            System.out.print(options + ": " + new String(child.getInputStream().readAllBytes()));
            System.out.println("status " + child.waitFor());
        }
    }
}
