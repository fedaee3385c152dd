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

// Whether the method is one of these, and so is run as a native one.
bool math_replaces(const Method *method);
