import java.util.*;
import org.objectweb.asm.*;

/** Which method a call resolves to and runs (JVMS 5.4.3.3, 5.4.3.4, 5.4.5, 5.4.6), over every small hierarchy. */
public class Selection implements Opcodes {
    static final int ABSENT = -1;
    static final Map<String, Integer> FLAGS = Map.of("-", ABSENT, "public", ACC_PUBLIC, "package", 0, "private",
        ACC_PRIVATE, "protected", ACC_PROTECTED, "static", ACC_PUBLIC | ACC_STATIC, "abstract", ACC_PUBLIC | ACC_ABSTRACT);

    static Assembly.Draft declare(Assembly.Draft draft, String kind) {
        return FLAGS.get(kind) == ABSENT ? draft : draft.naming(FLAGS.get(kind), "m");
    }

    static void addCall(Assembly.Draft caller, String function, String receiver, int opcode, String named,
        boolean isInterface) {
        caller.function(function, code -> {
            Assembly.construct(code, receiver);
            code.visitMethodInsn(opcode, named, "m", Assembly.RESULT, isInterface);
        });
    }

    static String brief(Assembly classes, String caller, String function) {
        try {
            return (String) classes.call(caller, function);
        } catch (Throwable thrown) {
            return thrown.getClass().getSimpleName().replaceAll("[a-z]", "");
        }
    }

    /** p/A, then B in the same or another package, then p/C. The caller is in p. */
    static void classes() {
        List<String> kinds = List.of("-", "public", "package", "private", "static", "abstract");
        for (String a : List.of("public", "protected", "package", "abstract")) {
            for (String middle : List.of("p/B", "q/B")) {
                for (String b : kinds) {
                    StringBuilder line = new StringBuilder(a + " " + middle + " " + b + ":");
                    for (String last : List.of("p/C", "q/C")) {
                        for (String c : List.of("-", "package", "private")) {
                            Assembly classes = new Assembly();
                            declare(classes.addClass("p/A", Assembly.OBJECT), a);
                            declare(classes.addClass(middle, "p/A"), b);
                            declare(classes.addClass(last, middle), c);
                            Assembly.Draft caller = classes.addClass("p/Caller", Assembly.OBJECT);
                            addCall(caller, "a", last, INVOKEVIRTUAL, "p/A", false);
                            addCall(caller, "b", last, INVOKEVIRTUAL, middle, false);
                            line.append(" " + brief(classes, "p/Caller", "a") + "," + brief(classes, "p/Caller", "b"));
                        }
                    }
                    System.out.println(line);
                }
            }
        }
    }

    /** C extends B and implements I and J. J may extend I. */
    static void interfaces() {
        List<String> kinds = List.of("-", "public", "abstract", "private", "static");
        for (String i : List.of("public", "abstract")) {
            for (String j : kinds) {
                for (boolean related : new boolean[] {false, true}) {
                    StringBuilder line = new StringBuilder(i + " " + j + (related ? " below:" : " beside:"));
                    for (String b : List.of("-", "public", "package", "protected", "private", "static", "abstract")) {
                        Assembly classes = new Assembly();
                        declare(classes.addInterface("I"), i);
                        declare(related ? classes.addInterface("J", "I") : classes.addInterface("J"), j);
                        declare(classes.addClass("B", Assembly.OBJECT), b);
                        classes.addClass("C", "B", "I", "J");
                        Assembly.Draft caller = classes.addClass("Caller", Assembly.OBJECT);
                        addCall(caller, "i", "C", INVOKEINTERFACE, "I", true);
                        addCall(caller, "j", "C", INVOKEINTERFACE, "J", true);
                        addCall(caller, "c", "C", INVOKEVIRTUAL, "C", false);
                        String outcomes = brief(classes, "Caller", "i") + "," + brief(classes, "Caller", "j") + ","
                            + brief(classes, "Caller", "c");
                        // For two defaults HotSpot's invokeinterface throws a subclass of the error that is specified.
                        boolean conflict = i.equals("public") && j.equals("public") && !related;
                        line.append(" " + (conflict ? outcomes.replace("AME", "ICCE") : outcomes));
                    }
                    System.out.println(line);
                }
            }
        }
    }

    /** invokespecial in C, which extends B, which extends A. C implements J, which extends I. */
    static void special() {
        for (String above : List.of("-", "public", "abstract")) {
            for (String below : List.of("-", "public", "abstract", "static")) {
                StringBuilder line = new StringBuilder("special " + above + " " + below + ":");
                for (String named : List.of("A", "B", "C", "J")) {
                    Assembly classes = new Assembly();
                    boolean isInterface = named.equals("J");
                    declare(classes.addClass("A", Assembly.OBJECT), isInterface ? "-" : above);
                    declare(classes.addClass("B", "A"), isInterface ? "-" : below);
                    declare(classes.addInterface("I"), isInterface ? above : "-");
                    declare(classes.addInterface("J", "I"), isInterface ? below : "-");
                    addCall(classes.addClass("C", "B", "J"), "run", "C", INVOKESPECIAL, named, isInterface);
                    line.append(" " + brief(classes, "C", "run"));
                }
                System.out.println(line);
            }
        }
    }

    public static void main(String[] arguments) {
        classes();
        interfaces();
        special();
    }
}
