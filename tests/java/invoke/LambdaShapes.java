import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Seeded call sites of LambdaMetafactory, legal or not, over pairs of types: each links, converts or fails alike. */
public class LambdaShapes implements Opcodes {
    static final Map<Class<?>, Object> SAMPLES = new LinkedHashMap<>();
    static final Handle FACTORY = new Handle(H_INVOKESTATIC, "java/lang/invoke/LambdaMetafactory", "metafactory",
        MethodType.methodType(CallSite.class, MethodHandles.Lookup.class, String.class, MethodType.class,
            MethodType.class, MethodHandle.class, MethodType.class).descriptorString(), false);
    static final Random RANDOM = new Random(17);

    static {
        for (Object box : List.of(true, 'c', (byte) -2, (short) -3, 4, 5L << 33, 6.5f, 7.25)) {
            SAMPLES.put(box.getClass(), box);
            SAMPLES.put(MethodType.methodType(box.getClass()).unwrap().returnType(), box);
        }
        SAMPLES.put(Object.class, 8);
        SAMPLES.put(Number.class, 9.5);
        SAMPLES.put(Comparable.class, 'd');
        SAMPLES.put(String.class, "text");
    }

    static final List<Class<?>> TYPES = List.copyOf(SAMPLES.keySet());

    /** Mostly a type that converts to the other, since most pairs do not. */
    static Class<?> near(Class<?> type) {
        return switch (RANDOM.nextInt(8)) {
            case 0, 1 -> TYPES.get(RANDOM.nextInt(TYPES.size()));
            case 2 -> MethodType.methodType(type).wrap().returnType();
            case 3 -> MethodType.methodType(type).unwrap().returnType();
            case 4 -> Object.class;
            default -> type;
        };
    }

    static Class<?> erased(Class<?> type) {
        return RANDOM.nextInt(10) == 0 ? near(type) : type.isPrimitive() || RANDOM.nextBoolean() ? type : Object.class;
    }

    /** The implementation returns its argument, having captured a long. */
    static String attempt(Assembly classes, int number) {
        Class<?> type = TYPES.get(RANDOM.nextInt(TYPES.size()));
        MethodType dynamic = MethodType.methodType(RANDOM.nextInt(12) == 0 ? void.class : near(type), near(type));
        MethodType declared = MethodType.methodType(erased(dynamic.returnType()), erased(dynamic.parameterType(0)));
        String face = "Face" + number, host = "Host" + number;
        String implementation = MethodType.methodType(type, long.class, type).descriptorString();
        classes.addInterface(face).method(ACC_PUBLIC | ACC_ABSTRACT, "apply", declared.descriptorString(), null);
        classes.addClass(host, Assembly.OBJECT).method(ACC_PRIVATE | ACC_STATIC, "body", implementation, code -> {
            code.visitVarInsn(Type.getType(type).getOpcode(ILOAD), 2);
            code.visitInsn(Type.getType(type).getOpcode(IRETURN));
        }).function("make", code -> {
            code.visitInsn(LCONST_1);
            code.visitInvokeDynamicInsn("apply", "(J)L" + face + ";", FACTORY,
                Type.getType(declared.descriptorString()), new Handle(H_INVOKESTATIC, host, "body", implementation, false),
                Type.getType(dynamic.descriptorString()));
        });
        String outcome;
        try {
            Object lambda = classes.call(host, "make");
            Object result = classes.loadClass(face).getMethods()[0].invoke(lambda, SAMPLES.get(dynamic.parameterType(0)));
            outcome = result == null ? "null" : result.getClass().getSimpleName().concat(" ").concat(result.toString());
        } catch (InvocationTargetException thrown) {
            outcome = thrown.getCause().getClass().getName();
        } catch (Throwable thrown) {
            outcome = thrown.getClass().getName();
        }
        return String.join(" ", type.getSimpleName(), dynamic.toString(), declared.toString(), outcome);
    }

    interface Wide {
        Object get();
    }

    interface Narrow {
        String get();
    }

    interface Both extends Wide, Narrow {}

    static void describe(Object lambda) throws Exception {
        Class<?> cls = lambda.getClass();
        TreeSet<String> members = new TreeSet<>();
        for (Method method : cls.getDeclaredMethods()) {
            members.add(method.getModifiers() + " " + method.getReturnType() + " " + method.getName());
            if (method.getName().equals("writeReplace")) {
                method.setAccessible(true);
                members.add(method.invoke(lambda).toString());
            }
        }
        for (Field field : cls.getDeclaredFields()) {
            members.add(field.getModifiers() + " " + field.getType() + " " + field.getName());
        }
        System.out.println(cls.getName().replaceAll("(\\$\\d+)?/0x\\p{XDigit}+", "") + " " + cls.getModifiers() + " "
            + List.of(cls.getInterfaces()) + " " + cls.getDeclaredConstructors()[0].getModifiers() + " " + members + " "
            + (cls.getProtectionDomain() == LambdaShapes.class.getProtectionDomain()));
    }

    private String own() {
        return "own";
    }

    static Narrow constant() {
        return () -> "constant";
    }

    public static void main(String[] arguments) throws Exception {
        Assembly classes = new Assembly();
        for (int i = 0, count = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 300; i < count; i++) {
            System.out.println(attempt(classes, i));
        }
        double captured = arguments.length;
        describe(constant());
        describe((Both) () -> "" + captured + arguments);
        describe((Narrow & java.io.Serializable) new LambdaShapes()::own);
        describe((Wide & java.io.Serializable & Cloneable) StringBuilder::new);
        describe((Wide & java.io.Serializable) List.of(captured)::size);
        describe((Wide & java.io.Serializable) new ArrayDeque<>()::stream);
        System.out.println(constant() == constant());
    }
}
