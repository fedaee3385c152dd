// The timer's signal notes the program counter and asks the thread to poll, and the thread walks its own stack there.
// So the leaf of a stack is exact, and the Java frames under it are those of a moment later.
#include "tools/profiler.h"

#include "base/log.h"
#include "base/options.h"
#include "code/compiled_code.h"
#include "code/frame.h"
#include "os/fault.h"
#include "os/memory.h"
#include "os/profile_timer.h"
#include "threads/safepoint.h"
#include <errno.h>
#include <inttypes.h>

enum { INTERVAL_MICROS = 2000, MAX_FRAMES = 512, MAX_PENDING = 8, MAX_OUTSIDE_SAMPLES = 1 << 24 };

typedef struct {
    uint64_t count;
    char text[];
} Stack;

static FILE *output;
static Mutex lock;
static Table stacks;
// Of the threads that run no Java.
static uintptr_t *outside_samples;
static atomic_uint outside_count;

// Past MAX_PENDING, the samples that are kept stand for the others too.
static _Thread_local struct {
    uintptr_t counters[MAX_PENDING];
    atomic_uint count;
} pending;

static void note_sample(uintptr_t pc) {
    Thread *t = current_thread;
    if (t && !t->is_internal) {
        pending.counters[pending.count++ % MAX_PENDING] = pc;
        STORE_RELAXED(t->stack_limit, UINTPTR_MAX);
    } else if (outside_count < MAX_OUTSIDE_SAMPLES) {
        outside_samples[outside_count++ % MAX_OUTSIDE_SAMPLES] = pc;
    }
}

static bool has_text(const void *stack, const void *text) { return strcmp(((const Stack *)stack)->text, text) == 0; }

static void count_stack(const Buffer *text, uint64_t count) {
    uint32_t hash = text_hash(buffer_text(text));
    LOCKED(&lock);
    Stack *stack = table_find(&stacks, hash, has_text, buffer_string(text));
    if (!stack) {
        stack = memory_allocate(sizeof *stack + text->length + 1);
        memcpy(stack->text, buffer_string(text), text->length);
        table_add(&stacks, hash, stack);
    }
    stack->count += count;
}

// `mark` is what flame graph tools colour by.
static void append_method(Buffer *text, const Method *method, const char *mark) {
    if (text->length > 0)
        buffer_append_char(text, ';');
    size_t start = text->length;
    class_append_name(text, method->holder);
    buffer_format(text, ".%s%s", method->name->chars, mark);
    for (char *at = text->chars + start; *at; at++)
        if (*at == ';' || (uint8_t)*at <= ' ')
            *at = '_';
}

static void append_function(Buffer *text, uintptr_t pc) {
    if (text->length > 0)
        buffer_append_char(text, ';');
    if (!os_append_function_name(text, pc))
        buffer_append(text, TEXT("[stub]"));
}

typedef struct {
    const Method *method;
    const char *mark;
    bool is_physical;
} SampledFrame;

static uint32_t walk_frames(const Thread *t, SampledFrame *frames) {
    uint32_t count = 0;
    const Value *previous = NULL;
    for (MethodWalk walk = method_walk(t); count < MAX_FRAMES && method_walk_next(&walk); previous = walk.frame) {
        if (walk.frame == previous)
            frames[count - 1] = (SampledFrame){frames[count - 1].method, "_[i]", false};
        bool is_compiled = frame_kind(walk.frame) == FRAME_COMPILED;
        frames[count++] = (SampledFrame){walk.method, is_compiled ? "_[j]" : "_[0]", true};
    }
    return count;
}

static void count_sample(const SampledFrame *frames, uint32_t count, uintptr_t pc, uint64_t weight) {
    const CompiledCode *code = code_cache_owner((const void *)pc);
    const Method *leaf = code ? code->description.method : NULL;
    uint32_t first = 0; // frames above the sampled method were called after the sample
    for (uint32_t i = count; leaf && i-- > 0;)
        if (frames[i].is_physical && frames[i].method == leaf)
            first = i + 1;
    BUFFER(text);
    for (uint32_t i = count; i-- > first;)
        append_method(&text, frames[i].method, frames[i].mark);
    if (leaf)
        append_method(&text, leaf, "_[j]");
    else
        append_function(&text, pc);
    count_stack(&text, weight);
}

static void take_samples(Thread *t) {
    uint32_t total = atomic_exchange(&pending.count, 0), kept = MIN(total, MAX_PENDING);
    if (total == 0)
        return;
    SampledFrame *frames = memory_allocate(MAX_FRAMES * sizeof *frames);
    uint32_t count = walk_frames(t, frames);
    for (uint32_t i = 0; i < kept; i++)
        count_sample(frames, count, pending.counters[i], total / kept + (i < total % kept));
    free(frames);
}

bool profiler_start(Buffer *error) {
    if (!options.profile_file)
        return true;
    output = fopen(options.profile_file, "we");
    outside_samples = output ? os_reserve(MAX_OUTSIDE_SAMPLES * sizeof *outside_samples) : NULL;
    thread_poll_action = take_samples;
    if (outside_samples && os_profile_timer_start(INTERVAL_MICROS, note_sample))
        return true;
    buffer_format(error, "Cannot write the profile %s: %s", options.profile_file, strerror(errno));
    return false;
}

void profiler_finish(void) {
    if (!output)
        return;
    os_profile_timer_stop();
    for (uint32_t i = 0; i < MIN(outside_count, MAX_OUTSIDE_SAMPLES); i++) {
        BUFFER(text);
        buffer_append(&text, TEXT("[VM]"));
        append_function(&text, outside_samples[i]);
        count_stack(&text, 1);
    }
    uint32_t cursor = 0;
    for (const Stack *stack; (stack = table_next(&stacks, &cursor));)
        (void)fprintf(output, "%s %" PRIu64 "\n", stack->text, stack->count);
    if (fclose(output) != 0)
        log_error("Cannot write the profile %s: %s.", options.profile_file, strerror(errno));
    output = NULL;
}
