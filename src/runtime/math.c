#include "runtime/math.h"

#include <math.h>

#define AS_DEFINITION(name) \
    double math_##name(double x) { return name(x); }
MATH_UNARY_FUNCTIONS(AS_DEFINITION)

double math_pow(double x, double y) {
    if (y == 2)
        return x * x;
    // C says that these are 1.
    return fabs(x) == 1 && !isfinite(y) ? NAN : pow(x, y);
}

double math_fma(double x, double y, double z) { return fma(x, y, z); }
float math_fma_float(float x, float y, float z) { return fmaf(x, y, z); }

#define AS_NAME(name) #name,

void *strict_math_natives[STRICT_MATH_COUNT];

void math_note_native(const Method *method, void *function) {
    static const char *const names[] = {STRICT_MATH_NATIVES(AS_NAME)};
    if (!symbol_is(method->holder->name, TEXT("java/lang/StrictMath")))
        return;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(method->name->chars, names[i]) == 0)
            STORE_RELEASE(strict_math_natives[i], function);
}

double math_call_strict(void *function, double x, double y) {
    return ((double (*)(void *, void *, double, double))function)(NULL, NULL, x, y);
}

bool math_replaces(const Method *method) {
    static const char *const names[] = {MATH_UNARY_FUNCTIONS(AS_NAME) "pow", "fma"};
    TRY((method->annotations & ANNOTATION_INTRINSIC_CANDIDATE) &&
        symbol_is(method->holder->name, TEXT("java/lang/Math")));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(method->name->chars, names[i]) == 0)
            return true;
    return false;
}
