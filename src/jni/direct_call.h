// direct_call.h: calling a C function whose type is known only at run time, without libffi.
// By the System V ABI for x86-64, integers and floats fill their own registers, a float is the low half of one,
// surplus arguments are ignored, and BothResults comes back in the two registers that results use.
#pragma once

#include <jni.h>

#ifdef __x86_64__
enum { DIRECT_INTEGERS = 8, DIRECT_FLOATS = 8 };
#else
enum { DIRECT_INTEGERS = 0, DIRECT_FLOATS = 0 };
#endif

typedef struct {
    jlong integer;
    jdouble floating;
} BothResults;

// The last two integers go on the stack. The function may be variadic.
static inline BothResults direct_call(void *function, const jvalue w[8], const jvalue f[8]) {
    typedef BothResults Function(jlong, ...);
    return ((Function *)function)(w[0].j, w[1].j, w[2].j, w[3].j, w[4].j, w[5].j, w[6].j, w[7].j, f[0].d, f[1].d,
                                  f[2].d, f[3].d, f[4].d, f[5].d, f[6].d, f[7].d);
}
