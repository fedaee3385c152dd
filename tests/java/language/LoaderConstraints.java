import java.util.Set;

/** Two loaders must agree on the classes in the signatures through which they meet (JVMS 5.3.4). */
public class LoaderConstraints extends ClassMaker {
    static final String GIVES_TOKEN = "()LToken;";

    /** Has a Token of its own, and takes the other names listed from the library. */
    static class Client extends ClassMaker {
        final ClassLoader library;
        final Set<String> shared;

        Client(ClassLoader library, String... shared) {
            this.library = library;
            this.shared = Set.of(shared);
            publicClass("Token", OBJECT);
            runMethod(publicClass("Caller", OBJECT), code -> {
                code.visitMethodInsn(INVOKESTATIC, "Library", "nothing", GIVES_TOKEN, false);
            });
            runMethod(publicClass("Reader", OBJECT), code -> code.visitFieldInsn(GETSTATIC, "Library", "f", "LToken;"));
            givingNull(publicClass("Overrider", "Library"), ACC_PUBLIC, "token");
            givingNull(publicClass("Implementer", OBJECT, "Source"), ACC_PUBLIC, "token");
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            return shared.contains(name) ? library.loadClass(name) : super.findClass(name);
        }
    }

    static void givingNull(org.objectweb.asm.ClassWriter owner, int access, String name) {
        method(owner, access, name, GIVES_TOKEN, code -> {
            code.visitInsn(ACONST_NULL);
            code.visitInsn(ARETURN);
        });
    }

    LoaderConstraints() {
        publicClass("Token", OBJECT);
        var library = publicClass("Library", OBJECT);
        library.visitField(ACC_PUBLIC | ACC_STATIC, "f", "LToken;", null, null);
        givingNull(library, ACC_PUBLIC | ACC_STATIC, "nothing");
        givingNull(library, ACC_PUBLIC, "token");
        givingNull(publicInterface("Source"), ACC_PUBLIC | ACC_ABSTRACT, "token");
    }

    static void meet(String label, Client client) throws Exception {
        Class.forName("Token", false, client.library);
        Class.forName("Token", false, client);
        Show.kind(label + " call", () -> client.run("Caller"));
        Show.kind(label + " field", () -> client.run("Reader"));
        Show.kind(label + " override", () -> Class.forName("Overrider", true, client));
        Show.kind(label + " implement", () -> Class.forName("Implementer", true, client));
    }

    public static void main(String[] args) throws Exception {
        meet("agreeing", new Client(new LoaderConstraints(), "Library", "Source", "Token"));
        meet("differing", new Client(new LoaderConstraints(), "Library", "Source"));

        Client early = new Client(new LoaderConstraints(), "Library");
        Show.kind("call before either is loaded", () -> early.run("Caller"));
        Show.kind("first Token", () -> Class.forName("Token", false, early.library));
        Show.kind("second Token", () -> Class.forName("Token", false, early));
    }
}
