// queue.c: decides when to compile, and runs the compiler's thread, which starts with the first request.
#include "base/options.h"
#include "jit/archived_code.h"
#include "jit/compiler.h"
#include "jit/ir.h"
#include "os/machine.h"
#include "os/sync.h"
#include "runtime/transitions.h"
#include "threads/safepoint.h"

// Method.compile_state
enum { METHOD_QUEUED = 1, LOOP_QUEUED = 2, METHOD_REFUSED = 4, LOOP_REFUSED = 8 };

enum {
    BACK_EDGES_PER_CALL = 8,
    // Each compilation after these doubles the wait for the next, which ends any loop of deoptimisation.
    FREE_RECOMPILATIONS = 8,
    MAX_DOUBLINGS = 16,
    FIRST_CALL_COMPILATIONS = 3, // under -Xcomp
    TICK_SHIFT = 22,             // Method.warm_since counts in ticks of about 4 ms
    PATIENCE_TICKS = 64,
    LUKEWARM_DIVISOR = 8,
    COMPILER_STACK_BYTES = 8 * MB,
};

typedef struct {
    CompileTask task;
    Handle mirror; // keeps the class loaded
    uint64_t heat; // when it was queued
} Request;

static struct {
    Mutex lock;
    Condition has_work, has_finished;
    LIST_OF(Request) requests;
    bool is_open, has_thread;
} queue;

bool compile_at_first_call;

static uint64_t heat_of(const Method *method) {
    return (uint64_t)method->invocations + method->back_edges / BACK_EDGES_PER_CALL;
}
static uint8_t queued_bit(CompileTask task) { return task.osr_bci == NOT_OSR ? METHOD_QUEUED : LOOP_QUEUED; }

// The method that the interpreter has spent most on since it was queued. Needs the lock.
static Request take_hottest(void) {
    uint32_t hottest = 0;
    int64_t best = INT64_MIN;
    for (uint32_t i = 0; i < queue.requests.count; i++) {
        int64_t gain = (int64_t)(heat_of(queue.requests.items[i].task.method) - queue.requests.items[i].heat);
        hottest = gain > best ? i : hottest;
        best = MAX(gain, best);
    }
    Request request = queue.requests.items[hottest];
    queue.requests.items[hottest] = queue.requests.items[--queue.requests.count];
    return request;
}

// Needs the lock.
static void note_result(Request request, CompileResult result) {
    Method *method = request.task.method;
    method->compile_state &= (uint8_t)~queued_bit(request.task);
    if (result == COMPILE_REFUSED)
        method->compile_state |= request.task.osr_bci == NOT_OSR ? METHOD_REFUSED : LOOP_REFUSED;
    if (result == COMPILE_STALE)
        method->invocations = method->back_edges = 0;
    method->recompilations += method->recompilations < UINT8_MAX;
    condition_broadcast(&queue.has_finished);
}

static void run_compiler(UNUSED void *argument) {
    Thread *t = thread_attach(0);
    REQUIRE(t);
    t->is_internal = true;
    for (;;) {
        mutex_lock(&queue.lock);
        while (!queue.requests.count)
            thread_wait(t, &queue.has_work, &queue.lock, WAIT_FOREVER);
        Request request = take_hottest();
        mutex_unlock(&queue.lock);

        CompileResult result = compile(t, request.task);

        mutex_lock(&queue.lock);
        note_result(request, result);
        mutex_unlock(&queue.lock);
        global_handle_free(request.mirror);
    }
}

static bool is_wanted(CompileTask task) {
    bool is_loop = task.osr_bci != NOT_OSR;
    return !(task.method->compile_state & (is_loop ? LOOP_QUEUED | LOOP_REFUSED : METHOD_QUEUED | METHOD_REFUSED)) &&
           (is_loop || !task.method->compiled);
}

static void request_compilation(Thread *t, CompileTask task) {
    if (!is_wanted(task))
        return;
    LOCKED(&queue.lock);
    queue.has_thread = queue.has_thread || os_thread_start("Compiler", COMPILER_STACK_BYTES, run_compiler, NULL);
    if (!queue.has_thread || !is_wanted(task))
        return;
    Method *method = task.method;
    method->compile_state |= queued_bit(task);
    LIST_PUSH(queue.requests,
              ((Request){task, global_handle_new(GLOBAL_STRONG, class_mirror(method->holder)), heat_of(method)}));
    condition_signal(&queue.has_work);
    while ((!options.background_compilation || compile_at_first_call) && (method->compile_state & queued_bit(task)))
        thread_wait(t, &queue.has_finished, &queue.lock, WAIT_FOREVER);
}

static uint64_t scaled(const Method *method, int64_t threshold) {
    return (uint64_t)threshold << MIN(MAX(method->recompilations - FREE_RECOMPILATIONS, 0), MAX_DOUBLINGS);
}

void compiled_start(UNUSED Thread *t) {
    queue.is_open = options.use_compiler;
    compile_at_first_call = queue.is_open && !options.use_interpreter;
}

void compiled_method_is_first_called(Thread *t, Method *method) { archived_code_try(t, method, NOT_A_LOOP); }

// A method that is called at a low rate would stay interpreted for long, so in time it is taken with a thinner profile.
static bool has_waited(Method *method) {
    uint16_t now = (uint16_t)(os_uptime_nanos() >> TICK_SHIFT) | 1;
    if (!method->warm_since)
        method->warm_since = now;
    return options.background_compilation && (uint16_t)(now - method->warm_since) >= PATIENCE_TICKS;
}

void compiled_method_is_hot(Thread *t, Method *method) {
    if (archived_code_try(t, method, NOT_A_LOOP) != ARCHIVED_NONE || !queue.is_open)
        return;
    uint64_t threshold = scaled(method, options.compile_threshold);
    if ((compile_at_first_call && method->recompilations < FIRST_CALL_COMPILATIONS) || heat_of(method) >= threshold ||
        (has_waited(method) && heat_of(method) >= threshold / LUKEWARM_DIVISOR))
        request_compilation(t, (CompileTask){method, NOT_OSR, 0});
}

bool compiled_enter_loop(Thread *t, Transfer *transfer) {
    const InterpretedFrame *frame = (const InterpretedFrame *)t->top;
    Method *method = frame->method;
    uint32_t bci = frame_bci(frame);
    TRY(queue.is_open && frame->depth == 0);
    if (method->invocations > 1)
        compiled_method_is_hot(t, method);
    // A method that is called often gets its code soon enough, and a short loop is not worth its own.
    uint64_t threshold = scaled(method, compile_at_first_call ? BACK_EDGE_PERIOD : options.loop_threshold);
    bool is_long =
        method->back_edges / BACK_EDGE_PERIOD >= method->invocations || !(method->compile_state & METHOD_QUEUED);
    if (archived_code_try(t, method, (int32_t)bci) == ARCHIVED_NONE && method->back_edges >= threshold && is_long &&
        !code_for_loop(method, bci))
        request_compilation(
            t, (CompileTask){method, (int32_t)bci, frame->lock_count + (method->flags & ACC_SYNCHRONIZED ? 1U : 0)});
    const CompiledCode *code = code_for_loop(method, bci);
    TRY(code);
    *transfer = compiled_take_over_loop(t, code);
    return true;
}
