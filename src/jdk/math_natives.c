// math_natives.c: binds the methods of runtime/math.h.
#include "jdk/builtins.h"
#include "runtime/math.h"

#define AS_BUILTIN(name)                                        \
    BUILTIN(compute_##name) {                                   \
        result->d = math_##name(argument_double(arguments, 0)); \
        return true;                                            \
    }
MATH_UNARY_FUNCTIONS(AS_BUILTIN)

BUILTIN(compute_pow) {
    result->d = math_pow(argument_double(arguments, 0), argument_double(arguments, 2));
    return true;
}

BUILTIN(compute_fma) {
    result->d = math_fma(argument_double(arguments, 0), argument_double(arguments, 2), argument_double(arguments, 4));
    return true;
}

BUILTIN(compute_fma_float) {
    result->f =
        math_fma_float(argument_float(arguments, 0), argument_float(arguments, 1), argument_float(arguments, 2));
    return true;
}

#define AS_ENTRY(name) {"java/lang/Math", #name, NULL, compute_##name},
const BuiltinEntry math_builtins[] = {
    {"java/lang/Math", "pow", NULL, compute_pow},
    {"java/lang/Math", "fma", "(DDD)D", compute_fma},
    {"java/lang/Math", "fma", "(FFF)F", compute_fma_float},
    MATH_UNARY_FUNCTIONS(AS_ENTRY){0},
};
