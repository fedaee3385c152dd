#include "jit/x64/target.h"

#include <sys/platform/x86.h>

const Register argument_registers[REGISTER_ARGUMENT_SLOTS] = {RDI, RSI, RDX, RCX, R8, R9, RBX, RBP, R12, R13};

static CpuFeatures features;

// The C library has asked the CPU already, and GLIBC_TUNABLES can hide features from both.
static void find_features(void) {
    bool has_sse42 = CPU_FEATURE_ACTIVE(SSE4_2);
    features = (CpuFeatures){.has_sse41 = CPU_FEATURE_ACTIVE(SSE4_1),
                             .has_popcnt = CPU_FEATURE_ACTIVE(POPCNT),
                             .has_lzcnt = CPU_FEATURE_ACTIVE(LZCNT),
                             .has_bmi1 = CPU_FEATURE_ACTIVE(BMI1),
                             .has_bmi2 = CPU_FEATURE_ACTIVE(BMI2),
                             .has_avx2 = CPU_FEATURE_ACTIVE(AVX2),
                             .has_fma = CPU_FEATURE_ACTIVE(FMA),
                             .has_adx = CPU_FEATURE_ACTIVE(ADX) && CPU_FEATURE_ACTIVE(BMI2),
                             .has_avx512 = CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512BW) &&
                                           CPU_FEATURE_ACTIVE(AVX512DQ) && CPU_FEATURE_ACTIVE(AVX512_VBMI2),
                             .has_wide_carryless = CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(VPCLMULQDQ),
                             .has_aes = has_sse42 && CPU_FEATURE_ACTIVE(AES),
                             .has_carryless = has_sse42 && CPU_FEATURE_ACTIVE(PCLMULQDQ),
                             .has_sha = has_sse42 && CPU_FEATURE_ACTIVE(SHA)};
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
