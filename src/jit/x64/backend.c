#include "jit/backend.h"

#include "archive/identity.h"
#include "jit/x64/generate.h"
#include "runtime/assumptions.h"

// A loop's code makes no stack check, so its frame must fit in the slack.
enum { LARGEST_LOOP_FRAME_WORDS = JAVA_STACK_SLACK / 2 / sizeof(Value) };

struct MachineCode {
    Assembler assembler;
    CodeDescription description;
    uint32_t size;
};

bool backend_supports(IrOp op) {
    switch (op) {
    case IR_FLOOR:
    case IR_CEIL:
    case IR_RINT: return cpu_features()->has_sse41;
    case IR_VECTOR_LOOP: return cpu_features()->has_avx2;
    case IR_FMA: return cpu_features()->has_fma;
    case IR_BIT_COUNT: return cpu_features()->has_popcnt;
    case IR_LEADING_ZEROS: return cpu_features()->has_lzcnt;
    case IR_TRAILING_ZEROS: return cpu_features()->has_bmi1;
    default: return true;
    }
}

uint64_t backend_environment(void) { return archive_checksum(cpu_features(), sizeof(CpuFeatures), 0); }

static bool has_atomics(const Graph *graph) {
    FOR_EACH_BLOCK(block, graph->blocks) {
        for (const Node *node = block->first; node; node = node->next)
            if (node->op == IR_EXCHANGE || node->op == IR_FETCH_ADD || node->op == IR_COMPARE_EXCHANGE ||
                (node->op == IR_FENCE && node->number == FENCE_FULL))
                return true;
    }
    return false;
}

MachineCode *backend_generate(Graph *graph) {
    Arena *arena = graph->arena;
    Lir lir = {.graph = graph, .arena = arena};
    x64_lower(&lir);
    lir_find_liveness(&lir);
    lir_allocate_registers(&lir);
    lir_assign_slots(&lir);
    lir_take_shortcuts(&lir);
    lir_lay_out(&lir);
    if (graph->osr_bci != NOT_OSR && MAX(lir.slot_count, lir.interpreted_words) > LARGEST_LOOP_FRAME_WORDS)
        return NULL;

    MachineCode *machine_code = ARENA_NEW(arena, MachineCode);
    machine_code->assembler.arena = arena;
    Emitter emitter = {.a = &machine_code->assembler, .lir = &lir, .describer = {.lir = &lir, .writer.arena = arena}};
    emitter.has_atomics = has_atomics(graph);
    machine_code->size = x64_generate(&emitter);
    machine_code->description = emitter.describer.description;
    return machine_code;
}

CompiledCode *backend_install(Thread *t, Graph *graph, MachineCode *machine_code, const Handle *objects,
                              const Dependency *dependencies, uint32_t dependency_count) {
    if (code_sweep_is_due())
        code_sweep(t);
    LOCKED(&class_hierarchy_lock);
    for (uint32_t i = 0; i < dependency_count; i++)
        TRY_OR_NULL(assumption_holds(&dependencies[i], objects));
    CompiledCode *code = code_new(&machine_code->description, machine_code->size, objects, graph->objects.count);
    TRY_OR_NULL(code);
    asm_copy(&machine_code->assembler, code_cache_writable(&code->space), code->space.start, code->space.objects);
    code_publish(code, dependencies, dependency_count);
    return code;
}
