import org.objectweb.asm.ClassWriter;

/** Who may use which class and member: packages, subclasses, nests, sealed classes and modules (JVMS 5.4.4). */
public class AccessControl extends ClassMaker {
    static final int[] LEVELS = {ACC_PUBLIC, ACC_PROTECTED, 0, ACC_PRIVATE};

    /** Lets a new class with that name and superclass call each of p.Owner's static methods. */
    void tryMembers(String caller, String superclass) {
        for (int level : LEVELS) {
            runMethod(publicClass(caller + level, superclass),
                    code -> code.visitMethodInsn(INVOKESTATIC, "p/Owner", "m" + level, GIVES_OBJECT, false));
            Show.kind(caller + " to level " + level, () -> run(caller.replace('/', '.') + level));
        }
    }

    void members() {
        ClassWriter owner = publicClass("p/Owner", OBJECT);
        for (int level : LEVELS) {
            saying(owner, level | ACC_STATIC, "m" + level, "allowed");
        }
        tryMembers("p/Neighbour", OBJECT);
        tryMembers("q/Subclass", "p/Owner");
        tryMembers("q/Stranger", OBJECT);

        Class<?> loaded = loadNow("p.Owner");
        new AccessControl() {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                return name.equals("p.Owner") ? loaded : super.findClass(name);
            }
        }.tryMembers("p/InAnotherLoader", OBJECT);
    }

    Class<?> loadNow(String name) {
        try {
            return loadClass(name);
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    void classes() {
        define(V17, 0, "p/Hidden", OBJECT);
        publicClass("q/ExtendsHidden", "p/Hidden");
        probe("hidden class", code -> construct(code, "p/Hidden"));
        probe("array of it", code -> {
            code.visitInsn(ICONST_1);
            code.visitTypeInsn(ANEWARRAY, "[Lp/Hidden;");
        });
        Show.kind("hidden superclass", () -> loadClass("q.ExtendsHidden"));
        probe("not exported", code -> code.visitMethodInsn(INVOKESTATIC, "jdk/internal/misc/VM", "getRuntimeArguments",
                "()[Ljava/lang/String;", false));
    }

    void nests() {
        ClassWriter host = publicClass("Host", OBJECT);
        host.visitNestMember("Member");
        host.visitNestMember("p/Abroad");
        host.visitNestMember("Orphan");
        saying(host, ACC_PRIVATE, "secret", "the secret");
        for (String name : new String[] {"Member", "Impostor", "p/Abroad", "Orphan"}) {
            ClassWriter member = publicClass(name, OBJECT);
            member.visitNestHost(name.equals("Orphan") ? "Missing" : "Host");
            runMethod(member, code -> {
                construct(code, "Host");
                code.visitMethodInsn(INVOKEVIRTUAL, "Host", "secret", GIVES_OBJECT, false);
            });
            Show.kind(name, () -> run(name.replace('/', '.')));
            Show.kind("  host", () -> loadClass(name.replace('/', '.')).getNestHost());
        }
    }

    void sealed() {
        for (ClassWriter sealed : new ClassWriter[] {publicClass("p/Sealed", OBJECT), publicInterface("p/Shut")}) {
            sealed.visitPermittedSubclass("p/Listed");
            sealed.visitPermittedSubclass("q/ListedAbroad");
            sealed.visitPermittedSubclass("q/NotPublic");
        }
        publicClass("p/Listed", "p/Sealed", "p/Shut");
        publicClass("q/ListedAbroad", "p/Sealed");
        define(V17, 0, "q/NotPublic", "p/Sealed");
        publicClass("p/Unlisted", "p/Sealed");
        publicInterface("p/UnlistedFace", "p/Shut");
        for (String name : "p.Listed q.ListedAbroad q.NotPublic p.Unlisted p.UnlistedFace".split(" ")) {
            Show.kind(name, () -> loadClass(name));
        }
    }

    public static void main(String[] args) {
        new AccessControl().members();
        new AccessControl().classes();
        new AccessControl().nests();
        new AccessControl().sealed();
    }
}
