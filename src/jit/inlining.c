// inlining.c: which calls are inlined. Sizes of methods are in bytes of bytecode, and budgets in nodes made so far.
#include "base/options.h"
#include "jit/builder.h"

enum {
    TRIVIAL_SIZE = 10, // no larger than the call
    SMALL_SIZE = 35,
    MEDIUM_SIZE = 100,
    HOT_SIZE = 325,
    LARGE_CODE_BYTES = 2500, // a method that compiled to more than this has little to gain
    MAX_DEPTH = 15,
    MAX_FORCED_DEPTH = 100,
    HOT_BUDGET = 6000,
    SMALL_BUDGET = 12000,
    FORCED_BUDGET = 60000,
};

// In calls for each entry to the compiled code.
static const float SMALL_FREQUENCY = 0.005F, MEDIUM_FREQUENCY = 0.08F, HOT_FREQUENCY = 0.25F;

// Plumbing and lambdas call themselves on other objects, so they may come up more often in one chain.
static const char *depth_objection(const Builder *b, const Method *callee, bool is_forced) {
    uint32_t depth = 0;
    uint32_t activations = 0;
    for (const Scope *scope = b->scope; scope; scope = scope->caller) {
        depth++;
        activations += scope->method == callee;
    }
    if (depth >= MAX_FORCED_DEPTH || (!is_forced && b->scope->depth >= MAX_DEPTH))
        return "too deep";
    return !is_forced && activations > 1 ? "recursive" : NULL;
}

// A new object may turn out not to escape, and calls on it or on a constant need no guess.
bool inlining_passes_known_object(const Call *call) {
    for (uint32_t i = 0; i < call->count; i++) {
        const Node *argument = call->arguments[i];
        if (argument->op == IR_NEW || (argument->op == IR_NEW_ARRAY && argument->inputs[0]->op == IR_CONSTANT) ||
            (argument->op == IR_OBJECT && argument->object->klass->is_hidden))
            return true;
    }
    return false;
}

static const char *size_objection(const Builder *b, const Call *call, const Method *callee, float frequency) {
    uint32_t size = method_code_info(callee).length;
    uint32_t nodes = b->graph->node_count;
    if (class_is_subtype(callee->holder, library.classes.Throwable) && method_is_constructor(callee))
        return "makes an exception";
    if (nodes > (size <= TRIVIAL_SIZE ? FORCED_BUDGET : size <= SMALL_SIZE ? SMALL_BUDGET : HOT_BUDGET))
        return "the caller is large already";
    if (size <= TRIVIAL_SIZE)
        return NULL;
    if (size > HOT_SIZE)
        return "too large";
    if (frequency < (size <= SMALL_SIZE ? SMALL_FREQUENCY : size <= MEDIUM_SIZE ? MEDIUM_FREQUENCY : HOT_FREQUENCY))
        return "too cold for its size";
    uint32_t code_limit = inlining_passes_known_object(call) ? 3 * LARGE_CODE_BYTES : LARGE_CODE_BYTES;
    return broker_code_size(callee) > code_limit ? "its own code is large" : NULL;
}

const char *inlining_objection(Builder *b, const Call *call, Method *callee, float frequency) {
    if (callee->kind != METHOD_BYTECODE)
        return "no bytecode";
    if (!options.inline_calls || !broker_may_compile(callee) ||
        (callee->annotations & (ANNOTATION_DONT_INLINE | ANNOTATION_RESERVED_STACK)))
        return "not allowed";
    if (!broker_has_run(callee))
        return "never called";
    bool is_forced = (callee->annotations & (ANNOTATION_FORCE_INLINE | ANNOTATION_LAMBDA_FORM)) &&
                     b->graph->node_count < FORCED_BUDGET;
    const char *objection = depth_objection(b, callee, is_forced);
    if (!objection && !is_forced)
        objection = size_objection(b, call, callee, frequency);
    return objection ? objection : build_shape(b, callee)->refusal;
}
