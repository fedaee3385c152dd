// math.h: the methods of java.lang.Math that the C library computes in place of their bytecode.
// They are within the errors that Math allows. Interpreted and compiled code both use them, so results never change
// as a program warms up.
#pragma once

#include "model/class.h"

#define MATH_UNARY_FUNCTIONS(X) X(sin) X(cos) X(tan) X(log) X(exp)

#define AS_PROTOTYPE(name) double math_##name(double x);
MATH_UNARY_FUNCTIONS(AS_PROTOTYPE)
#undef AS_PROTOTYPE
double math_pow(double x, double y);
double math_fma(double x, double y, double z);
float math_fma_float(float x, float y, float z);

// JDK 17 has these natives in StrictMath, and Math calls them. They use neither their JNIEnv nor their class, so once
// one is bound, compiled code can call it as a leaf.
#define STRICT_MATH_NATIVES(X) \
    X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(atan2) X(log) X(log10) X(log1p) X(expm1) X(sinh) X(cosh) X(tanh)
#define AS_STRICT_NUMBER(name) STRICT_MATH_##name,
enum { STRICT_MATH_NATIVES(AS_STRICT_NUMBER) STRICT_MATH_COUNT };
#undef AS_STRICT_NUMBER
extern void *strict_math_natives[STRICT_MATH_COUNT];
// For any native method, as it is bound.
void math_note_native(const Method *method, void *function);
// A function of one argument ignores the second.
double math_call_strict(void *function, double x, double y);

// Whether the method is one of the first kind, and so is run as a native one.
bool math_replaces(const Method *method);
