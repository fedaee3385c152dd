#include "jit/compiler.h"
#include "base/log.h"
#include "base/options.h"
#include "jit/backend.h"
#include "jit/broker.h"
#include "jit/build.h"
#include "jit/evidence.h"
#include "jit/graph.h"
#include "jit/passes.h"
#include "os/machine.h"
#include "runtime/counters.h"
#include "threads/safepoint.h"

// Each round of escape analysis frees the objects that only those of the last round held.
enum { MAX_ESCAPE_ROUNDS = 5 };

static void tidy(Graph *graph, const char *after_pass) {
    dead_code_remove(graph);
    if (TAMP_CHECKED)
        ir_check(graph, after_pass);
}

static void optimise(Graph *graph) {
    tidy(graph, "building");
    for (int round = 0; options.escape_analysis && round < MAX_ESCAPE_ROUNDS && escape_replace_objects(graph);
         round++) {
        tidy(graph, "escape analysis");
        simplify(graph);
        tidy(graph, "simplifying");
    }
    simplify(graph);
    if (options.optimize_loops && loops_optimise(graph)) {
        tidy(graph, "loop optimisation");
        simplify(graph);
    }
    tidy(graph, "simplifying");
    if (simplify_divisions(graph))
        tidy(graph, "expanding divisions");
    finish_graph(graph);
    if (options.optimize_loops && graph->loops.count)
        inner_loops_finish(graph);
    if (TAMP_CHECKED)
        ir_check(graph, "finishing");
}

// As HotSpot prints it: java.lang.String::hashCode
static void append_name(Buffer *name, const Method *method) {
    class_append_name(name, method->holder);
    buffer_format(name, "::%s", method->name->chars);
}

static void report(CompileTask task, uint32_t number, const char *name, const char *outcome) {
    BUFFER(line);
    buffer_format(&line, "%7lld %4u %c     %s", (long long)(os_uptime_nanos() / 1000000), number,
                  task.osr_bci == NOT_OSR ? ' ' : '%', name);
    if (task.osr_bci != NOT_OSR)
        buffer_format(&line, " @ %d", task.osr_bci);
    log_print(stdout, "%s (%u bytes)%s%s\n", buffer_string(&line), method_code_info(task.method).length,
              outcome ? "   COMPILE SKIPPED: " : "", outcome ? outcome : "");
}

static bool is_excluded(uint32_t number, const Method *method) {
    return number < options.first_compilation || (options.last_compilation >= 0 && number > options.last_compilation) ||
           !broker_may_compile(method);
}

static MachineCode *generate(Graph *graph, const char *name) {
    optimise(graph);
    if (options.print_ir && strstr(name, options.print_ir)) {
        BUFFER(text);
        ir_print(graph, &text);
        log_print(stdout, "IR of %s\n%s", name, buffer_string(&text));
    }
    return backend_generate(graph);
}

static CompiledCode *build_and_install(Broker *broker, CompileTask task, const char *name, const char **refusal) {
    Thread *t = broker->thread;
    Graph *graph = broker->graph;
    if (task.osr_bci == NOT_OSR && broker_current_version(broker, task.method) != task.method) {
        *refusal = "an agent has replaced it";
        return NULL;
    }
    *refusal = build_graph(graph, task.osr_locks);
    if (*refusal)
        return NULL;
    thread_enter_safe(t);
    MachineCode *code = generate(graph, name);
    thread_leave_safe(t);
    if (!code) {
        *refusal = "the back end can't express it";
        return NULL;
    }
    return backend_install(t, graph, code, broker->objects.items, broker->dependencies.items,
                           broker->dependencies.count);
}

static CompileResult compile_named(Thread *t, CompileTask task, const char *name, const char **refusal) {
    HANDLE_SCOPE(t);
    SCRATCH_ARENA(arena);
    Broker broker = {.thread = t};
    evidence_begin(&arena);
    broker.graph = graph_new(&arena, &broker, task.method, task.osr_bci);
    CompiledCode *code = build_and_install(&broker, task, name, refusal);
    evidence_end(code, broker.dependencies.items, broker.dependencies.count);
    if (code && options.print_code && strstr(name, options.print_code))
        backend_print(code, name);
    return code ? COMPILE_INSTALLED : *refusal ? COMPILE_REFUSED : COMPILE_STALE;
}

CompileResult compile(Thread *t, CompileTask task) {
    int64_t start = os_monotonic_nanos();
    uint32_t number = (uint32_t)++vm_counters.compilations;
    BUFFER(name);
    append_name(&name, task.method);
    if (is_excluded(number, task.method))
        return COMPILE_REFUSED;
    if (options.print_compilation)
        report(task, number, buffer_string(&name), NULL);
    LOG(LOG_JIT_INLINING, "%u %s", number, buffer_string(&name));
    const char *refusal = NULL;
    CompileResult result = compile_named(t, task, buffer_string(&name), &refusal);
    if (refusal && options.print_compilation)
        report(task, number, buffer_string(&name), refusal);
    vm_counters.compile_nanos += os_monotonic_nanos() - start;
    return result;
}
