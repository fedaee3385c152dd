#include "jit/x64/target.h"

#include <cpuid.h>

const Register argument_registers[REGISTER_ARGUMENT_SLOTS] = {RDI, RSI, RDX, RCX, R8, R9, RBX, RBP, R12, R13};

static CpuFeatures features;

static __attribute__((target("xsave"))) bool system_saves_wide_registers(void) {
    enum { SSE_AND_AVX_STATE = 6 };
    return (__builtin_ia32_xgetbv(0) & SSE_AND_AVX_STATE) == SSE_AND_AVX_STATE;
}

static void find_features(void) {
    unsigned eax, ebx, ecx, edx;
    if (__get_cpuid(1, &eax, &ebx, &ecx, &edx)) {
        features.has_sse41 = ecx & bit_SSE4_1;
        features.has_popcnt = ecx & bit_POPCNT;
        features.has_avx2 = (ecx & bit_OSXSAVE) && system_saves_wide_registers();
    }
    bool has_leaf_7 = __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx);
    features.has_avx2 &= has_leaf_7 && (ebx & bit_AVX2);
    if (has_leaf_7) {
        features.has_bmi1 = ebx & bit_BMI;
        features.has_bmi2 = ebx & bit_BMI2;
    }
    if (__get_cpuid(0x80000001, &eax, &ebx, &ecx, &edx))
        features.has_lzcnt = ecx & bit_LZCNT;
}

const CpuFeatures *cpu_features(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_features);
    return &features;
}

Register x64_next_argument(const Node *call, uint32_t index, ArgumentCursor *cursor) {
    ValueType type = call->inputs[index]->type;
    if (call->op == IR_CALL_LEAF)
        return value_is_float(type) ? XMM0 + cursor->floats++ : argument_registers[cursor->slots++];
    if (call->op == IR_CALL_RUNTIME)
        return argument_registers[++cursor->slots];
    if (call->op == IR_CALL_COMPUTED && index == call->input_count - 1U)
        return R11;
    cursor->slots += type == VALUE_I64 || type == VALUE_F64 ? 2 : 1;
    if (cursor->slots > REGISTER_ARGUMENT_SLOTS)
        return NO_REGISTER;
    bool is_in_vector = value_is_float(type) && call->op != IR_VECTOR_LOOP;
    return is_in_vector ? XMM0 + cursor->slots - 1 : argument_registers[cursor->slots - 1];
}
