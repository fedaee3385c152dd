import java.lang.module.*;
import java.lang.ref.WeakReference;
import java.util.*;
import org.objectweb.asm.*;

/** Reads and exports between modules made at run time, and what is left when their loaders go. */
public class Layers implements Opcodes {
    static ModuleLayer.Controller define(ClassLoader loader, ModuleDescriptor... descriptors) {
        Map<String, ModuleReference> found = new HashMap<>();
        for (ModuleDescriptor descriptor : descriptors) {
            found.put(descriptor.name(), new ModuleReference(descriptor, null) {
                @Override
                public ModuleReader open() {
                    throw new UnsupportedOperationException();
                }
            });
        }
        ModuleFinder finder = new ModuleFinder() {
            public Optional<ModuleReference> find(String name) {
                return Optional.ofNullable(found.get(name));
            }

            public Set<ModuleReference> findAll() {
                return new HashSet<>(found.values());
            }
        };
        Configuration modules = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), found.keySet());
        return ModuleLayer.defineModules(modules, List.of(ModuleLayer.boot()), name -> loader);
    }

    static void reach(Assembly classes, String... targets) {
        for (String target : targets) {
            classes.show(target, code -> code.visitLdcInsn(Type.getObjectType(target)));
        }
    }

    static void access() throws Exception {
        Assembly classes = new Assembly();
        ModuleLayer.Controller layer = define(classes,
            ModuleDescriptor.newModule("user").exports("probe").requires("library").requires("wide").build(),
            ModuleDescriptor.newModule("library").version("1.2").exports("api").exports("friend", Set.of("user"))
                .exports("other", Set.of("stranger")).packages(Set.of("inner")).build(),
            ModuleDescriptor.newOpenModule("wide").packages(Set.of("opened")).build(),
            ModuleDescriptor.newModule("stranger").exports("far").build());
        String[] targets = {"api/A", "friend/A", "other/A", "inner/A", "opened/A", "far/A", "loose/A"};
        for (String name : targets) {
            classes.addClass(name, Assembly.OBJECT);
        }
        reach(classes, targets);
        reach(classes, "java/sql/Date");
        classes.show("cast", code -> {
            Assembly.construct(code, "api/A");
            code.visitTypeInsn(CHECKCAST, "friend/A");
        });
        Module user = layer.layer().findModule("user").get();
        layer.addReads(user, classes.loadClass("far.A").getModule()).addReads(user, classes.getUnnamedModule());
        layer.addExports(classes.loadClass("api.A").getModule(), "inner", user);
        reach(classes, "far/A", "loose/A", "inner/A", "other/A");
        Show.value("module again", () -> define(classes, ModuleDescriptor.newModule("user").build()));
        for (String taken : List.of("api", "loose")) {
            Show.value("package again", () -> define(classes, ModuleDescriptor.newModule("late").exports(taken).build()));
        }
    }

    /** A module that was granted access dies. Later ones, which may take its memory, are granted nothing. */
    static void unloading() throws Exception {
        Assembly lasting = new Assembly();
        ModuleLayer.Controller host = define(lasting, ModuleDescriptor.newModule("host").packages(Set.of("kept")).build());
        lasting.addClass("kept/A", Assembly.OBJECT);
        Module hostModule = host.layer().findModule("host").get();
        for (int round = 0; round < 6; round++) {
            Assembly guest = new Assembly("guest", lasting);
            if (round % 2 == 0) {
                host.addExports(hostModule, "kept", guest.getUnnamedModule());
            }
            reach(guest, "kept/A");
            WeakReference<Object> loader = new WeakReference<>(guest);
            guest = null;
            System.gc();
            System.out.println("gone: " + (loader.get() == null));
        }
    }

    public static void main(String[] arguments) throws Exception {
        access();
        unloading();
    }
}
