// A throwable's backtrace is a long[] of TraceFrames. If any of their classes can be unloaded, it is an Object[]
// instead, of that array and then the mirrors.
#include "runtime/backtrace.h"
#include "base/options.h"
#include "gc/barrier.h"
#include "gc/host.h"
#include "model/library.h"
#include "runtime/objects.h"

_Static_assert(sizeof(TraceFrame) == sizeof(int64_t), "a frame is one element of a long[]");

// Most traces fit on the C stack.
enum { SMALL_TRACE = 128, RESERVED_TRACE = 32 };

static TraceFrame frame_of(const MethodWalk *walk) {
    return (TraceFrame){.method = meta_pointer(walk->method), .bci = (uint16_t)walk->bci};
}

// Stops at the first frame that is not one of the throwable's fillInStackTrace methods, followed by its constructors.
static bool skip_construction(MethodWalk *walk, const Class *thrown) {
    bool more = method_walk_next(walk);
    while (more && symbol_is(walk->method->name, TEXT("fillInStackTrace")) &&
           class_is_subtype(thrown, walk->method->holder))
        more = method_walk_next(walk);
    while (more && method_is_constructor(walk->method) && class_is_subtype(thrown, walk->method->holder))
        more = method_walk_next(walk);
    return more;
}

// A run of frames of one class needs its mirror once.
static const Class *class_to_keep(const TraceFrame *frames, uint32_t number) {
    const Class *holder = trace_frame_method(frames[number])->holder;
    if (class_is_permanent(holder) || (number > 0 && trace_frame_method(frames[number - 1])->holder == holder))
        return NULL;
    return holder;
}

static Object *backtrace_new(Thread *t, const TraceFrame *frames, uint32_t count) {
    Object *record = array_new(t, library.arrays[TYPE_LONG], (int32_t)count);
    TRY_OR_NULL(record);
    memcpy(ARRAY_DATA(TraceFrame, record), frames, count * sizeof(TraceFrame));
    int32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        kept += class_to_keep(frames, i) != NULL;
    if (kept == 0)
        return record;

    HANDLE_SCOPE(t);
    Handle held = handle_new(t, record);
    Object *keeper = array_new(t, library.arrays[TYPE_REFERENCE], kept + 1);
    TRY_OR_NULL(keeper);
    heap_store_element(keeper, 0, deref(held));
    for (uint32_t i = 0; i < count; i++) {
        const Class *cls = class_to_keep(frames, i);
        if (cls)
            heap_store_element(keeper, kept--, class_mirror(cls));
    }
    return keeper;
}

bool backtrace_fill(Thread *t, Handle throwable) {
    SCRATCH_ARENA(arena);
    TraceFrame small[SMALL_TRACE];
    LIST_OF(TraceFrame) frames = {.items = small, .capacity = SMALL_TRACE};
    uint32_t limit = options_trace_depth();
    MethodWalk walk = method_walk(t);
    bool more = skip_construction(&walk, object_class(deref(throwable)));
    bool top_is_hidden = more && method_is_hidden(walk.method);
    for (; more && frames.count < limit; more = method_walk_next(&walk))
        if (!method_is_hidden(walk.method))
            LIST_PUSH_IN(&arena, frames, frame_of(&walk));
    frames.items[0].is_below_hidden = top_is_hidden;

    Object *backtrace = backtrace_new(t, frames.items, frames.count);
    TRY(backtrace);
    heap_store(deref(throwable), offsets.throwable_backtrace, backtrace);
    OBJECT_FIELD(int32_t, deref(throwable), offsets.throwable_depth) = (int32_t)frames.count;
    return true;
}

bool backtrace_reserve(Thread *t, Handle throwable) {
    Object *keeper = array_new(t, library.arrays[TYPE_REFERENCE], 1 + RESERVED_TRACE);
    TRY(keeper);
    heap_store(deref(throwable), offsets.throwable_backtrace, keeper);
    const Object *record = array_new(t, library.arrays[TYPE_LONG], RESERVED_TRACE);
    heap_store_element(heap_load(deref(throwable), offsets.throwable_backtrace), 0, record);
    return record;
}

void backtrace_fill_reserved(const Thread *t, Object *throwable) {
    Object *keeper = heap_load(throwable, offsets.throwable_backtrace);
    TraceFrame *frames = ARRAY_DATA(TraceFrame, heap_load_element(keeper, 0));
    int32_t count = 0, limit = (int32_t)MIN(RESERVED_TRACE, options_trace_depth());
    for (MethodWalk walk = method_walk(t); count < limit && method_walk_next(&walk);) {
        if (method_is_hidden(walk.method))
            continue;
        frames[count++] = frame_of(&walk);
        heap_store_element(keeper, count, class_mirror(walk.method->holder));
    }
    OBJECT_FIELD(int32_t, throwable, offsets.throwable_depth) = count;
}

bool backtrace_frame(const Object *source, int32_t number, TraceFrame *frame) {
    const Object *record =
        class_is_array(object_class(source)) ? source : heap_load(source, offsets.throwable_backtrace);
    if (record && object_class(record) == library.arrays[TYPE_REFERENCE])
        record = heap_load_element(record, 0);
    if (!record || number >= array_length(record))
        return false;
    *frame = ARRAY_DATA(TraceFrame, record)[number];
    return true;
}

bool backtrace_top(const Object *throwable, Method **method, uint32_t *bci) {
    TraceFrame top;
    if (!backtrace_frame(throwable, 0, &top) || top.is_below_hidden)
        return false;
    *method = trace_frame_method(top);
    *bci = top.bci;
    return true;
}

void stack_capture(StackCapture *capture, MethodWalk walk, uint32_t max_depth) {
    while (capture->frames.count < max_depth && method_walk_next(&walk)) {
        LIST_PUSH(capture->frames, frame_of(&walk));
        const Class *cls = class_to_keep(capture->frames.items, capture->frames.count - 1);
        if (cls)
            LIST_PUSH(capture->mirrors, global_handle_new(GLOBAL_STRONG, class_mirror(cls)));
    }
}

void stack_capture_free(StackCapture *capture) {
    for (uint32_t i = 0; i < capture->mirrors.count; i++)
        global_handle_free(capture->mirrors.items[i]);
    LIST_FREE(capture->mirrors);
    LIST_FREE(capture->frames);
}
