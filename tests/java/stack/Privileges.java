// until: 21
// flags: -Djava.security.manager=allow
import java.security.*;
import java.util.*;

/** AccessController and SecurityManager see the right frames, also once those are compiled. */
@SuppressWarnings("removal")
public class Privileges {
    static final Permission GUARDED = new RuntimePermission("guarded");

    /** Loaded again into a domain that lacks the permission. */
    public static class Untrusted implements java.util.function.BiFunction<Boolean, PrivilegedAction<?>, Object> {
        public Object apply(Boolean privileged, PrivilegedAction<?> action) {
            return privileged ? AccessController.doPrivileged(action) : action.run();
        }
    }

    static class Isolator extends ClassLoader {
        Object make(ProtectionDomain domain) throws Exception {
            byte[] bytes = getResourceAsStream("Privileges$Untrusted.class").readAllBytes();
            return defineClass(null, bytes, 0, bytes.length, domain).getConstructor().newInstance();
        }
    }

    static class Inspector extends SecurityManager {
        public List<Class<?>> context() {
            return List.of(getClassContext());
        }
    }

    static boolean allowed() {
        try {
            AccessController.checkPermission(GUARDED);
            return true;
        } catch (AccessControlException denied) {
            return false;
        }
    }

    static boolean allowedInNewThread() {
        boolean[] answer = {false};
        Thread thread = new Thread(() -> answer[0] = allowed());
        thread.start();
        try {
            thread.join();
        } catch (InterruptedException unexpected) {
            throw new AssertionError(unexpected);
        }
        return answer[0];
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] arguments) throws Exception {
        ProtectionDomain nothing = new ProtectionDomain(null, new Permissions());
        AccessControlContext restricted = new AccessControlContext(new ProtectionDomain[] {nothing});
        var untrusted = (java.util.function.BiFunction<Boolean, PrivilegedAction<?>, Object>) new Isolator().make(nothing);
        Inspector inspector = new Inspector();
        System.out.println(Inspector.class.getMethod("context").invoke(inspector));
        Policy.setPolicy(new Policy() {
            @Override
            public boolean implies(ProtectionDomain domain, Permission permission) {
                return true;
            }
        });
        System.setSecurityManager(inspector);

        PrivilegedAction<Boolean> check = Privileges::allowed;
        Set<List<Object>> outcomes = new HashSet<>();
        for (int i = 0; i < 1500; i++) {
            outcomes.add(List.of(allowed(), untrusted.apply(false, check), untrusted.apply(true, check),
                untrusted.apply(false, () -> AccessController.doPrivileged(check)),
                AccessController.doPrivileged(check, restricted),
                untrusted.apply(false, () -> AccessController.doPrivileged(check, null, GUARDED)),
                untrusted.apply(false, () -> AccessController.doPrivileged(check, null, new RuntimePermission("other")))));
        }
        System.out.println(outcomes);
        System.out.println(allowedInNewThread() + " " + untrusted.apply(false, Privileges::allowedInNewThread));
    }
}
