#include "runtime/continuation.h"

#include "base/options.h"
#include "code/compiled_code.h"
#include "code/compiled_frame.h"
#include "gc/barrier.h"
#include "gc/host.h"
#include "model/library.h"
#include "runtime/call.h"
#include "runtime/objects.h"
#include "runtime/throw.h"

// The start of a chunk's long[]. After the frames' words come uint32_ts: the place among them of each root, then
// each lock's `is_nested`. The Object[] has the objects of the roots and locks, then those that are only kept alive.
typedef struct {
    uint32_t sweep_count; // when it was parked
    uint32_t root_count, lock_count, reference_count;
    VirtualWaiter *waiter; // or NULL
    Value words[];
} ParkedFrames;

Method *continuation_start_method, *continuation_yield_method;

// The library takes a chunk whose `sp` is 0 to be empty.
static uint32_t *word_count(const Object *chunk) { return &OBJECT_FIELD(uint32_t, chunk, offsets.chunk_word_count); }
static ParkedFrames *parked_frames(const Object *chunk) {
    return ARRAY_DATA(ParkedFrames, heap_load(chunk, offsets.chunk_words));
}

static bool is_pinned_by_monitor(const Thread *t, const Mount *mount) {
    return (t->lock_top != mount->lock_top && !mount->takes_locks) || t->native_locks.count != mount->native_lock_count;
}

PinReason continuation_pin_reason(const Thread *t, const Mount *mount) {
    for (const Mount *inner = t->mount; inner != mount->outer; inner = inner->outer)
        if (inner->pin_count)
            return PINNED_BY_REQUEST;
    if (is_pinned_by_monitor(t, mount))
        return PINNED_BY_MONITOR;
    const Mount *next = t->mount;
    for (const Value *frame = t->top; frame != mount->entry; frame = frame_caller(frame)) {
        if (frame == next->entry)
            next = next->outer;
        else if (frame->bits == FRAME_TAG_ENTRY)
            return PINNED_BY_NATIVE_FRAME;
    }
    return NOT_PINNED;
}

static void push_handle(Ref *slot, void *t) {
    handle_new(t, ref_object(*slot));
} // NOLINT(readability-non-const-parameter)

// An Object[] of all that the frame's code names. The code lasts as long as this does.
static Object *keeper_for(Thread *t, const Value *frame, CompiledCode *code) {
    Object *keeper = code_keeper(code);
    if (LIKELY(keeper))
        return keeper;
    HANDLE_SCOPE(t);
    const Ref *named = t->handle_top;
    compiled_frame_visit_metadata(frame, push_handle, t);
    int32_t count = (int32_t)(t->handle_top - named);
    TRY_OR_NULL(keeper = array_new(t, library.arrays[TYPE_REFERENCE], count));
    for (int32_t i = 0; i < count; i++)
        heap_store_element(keeper, i, ref_object(named[i]));
    return code_offer_keeper(code, keeper);
}

enum { USUAL_ROOTS = 128 };

typedef struct {
    Arena arena;
    const Value *top;
    LIST_OF(uint32_t) roots;
} RootSearch;

static void note_root(Ref *slot, void *context) { // NOLINT(readability-non-const-parameter)
    RootSearch *search = context;
    if (slot->bits)
        LIST_PUSH_IN(&search->arena, search->roots, (uint32_t)((const Value *)slot - search->top));
}

static void root_search_end(RootSearch *search) { arena_free(&search->arena); }

// Finds the roots, and makes a handle for each thing to keep alive. A collection moves no frame and changes no map.
static bool survey(Thread *t, RootSearch *search, PinReason *reason) {
    const Ref *first_kept = t->handle_top;
    for (Value *frame = t->top; frame != t->mount->entry;) {
        FrameKind kind = frame_kind(frame);
        const Object *kept = NULL;
        Value *caller;
        if (kind == FRAME_COMPILED) {
            CompiledFrame compiled = compiled_frame_at(frame);
            for (uint64_t word; (word = record_read_number(&compiled.site.roots));)
                note_root(&frame[word].ref, search);
            caller = compiled.slots + compiled.code->description.frame_words;
            TRY(kept = keeper_for(t, frame, compiled.code));
        } else if (kind == FRAME_ENTRY) {
            *reason = PINNED_BY_NATIVE_FRAME;
            return true;
        } else {
            if (kind == FRAME_INTERPRETED) {
                const Class *holder = ((InterpretedFrame *)frame)->method->holder;
                interpreted_frame_visit_roots((InterpretedFrame *)frame, note_root, search);
                kept = class_is_permanent(holder) ? NULL : class_mirror(holder);
            }
            caller = frame_caller(frame);
        }
        if (kept && (t->handle_top == first_kept || kept != ref_object(t->handle_top[-1])))
            handle_new(t, kept);
        frame = caller;
    }
    return true;
}

static bool reserve(Thread *t, Handle chunk, uint32_t offset, BasicType type, size_t length) {
    const Object *old = heap_load(deref(chunk), offset);
    if (old && (size_t)array_length(old) >= length && (size_t)array_length(old) <= 4 * length)
        return true;
    const Object *array = array_new(t, library.arrays[type], (int32_t)length);
    if (array)
        heap_store(deref(chunk), offset, array);
    return array;
}

static bool freeze(Thread *t, Mount *mount, VirtualWaiter *waiter, PinReason *reason) {
    uint32_t usual_roots[USUAL_ROOTS];
    ON_SCOPE_EXIT(root_search_end) RootSearch search = {.top = t->top, .roots = {usual_roots, 0, USUAL_ROOTS}};
    HANDLE_SCOPE(t);
    const Ref *kept = t->handle_top;
    uint32_t locks = (uint32_t)(t->lock_top - mount->lock_top);
    for (uint32_t i = 0; i < locks; i++)
        handle_new(t, ref_object(mount->lock_top[i].object));
    TRY(survey(t, &search, reason));
    if (*reason)
        return true;
    uint32_t words = (uint32_t)(mount->entry - t->top), roots = search.roots.count;
    uint32_t references = roots + (uint32_t)(t->handle_top - kept);
    if (!deref(mount->chunk))
        handle_set(mount->chunk, object_new(t, library.classes.StackChunk));
    TRY(deref(mount->chunk) &&
        reserve(t, mount->chunk, offsets.chunk_words, TYPE_LONG,
                sizeof(ParkedFrames) / sizeof(Value) + words + (roots + locks + 1) / 2) &&
        reserve(t, mount->chunk, offsets.chunk_references, TYPE_REFERENCE, references));

    Object *chunk = deref(mount->chunk), *objects = heap_load(chunk, offsets.chunk_references);
    ParkedFrames *parked = parked_frames(chunk);
    *parked = (ParkedFrames){code_sweep_count, roots, locks, references, waiter};
    *word_count(chunk) = words;
    memcpy(parked->words, t->top, words * sizeof(Value));
    uint32_t *numbers = memcpy(parked->words + words, search.roots.items, roots * sizeof(uint32_t));
    for (uint32_t i = 0; i < locks; i++)
        numbers[roots + i] = mount->lock_top[i].is_nested;
    t->lock_top = mount->lock_top;
    for (uint32_t i = 0; i < references; i++)
        heap_store_element(objects, (int32_t)i,
                           ref_object(i < roots ? t->top[search.roots.items[i]].ref : kept[i - roots]));
    ((InterpretedFrame *)t->top)->caller_distance = words;
    return true;
}

// Replaces the frames below the entry by the parked ones.
static VirtualWaiter *thaw(Thread *t, const Mount *mount) {
    Object *chunk = deref(mount->chunk), *objects = heap_load(chunk, offsets.chunk_references);
    const ParkedFrames *parked = parked_frames(chunk);
    uint32_t words = *word_count(chunk);
    Value *top = memcpy(mount->entry - words, parked->words, words * sizeof(Value));
    const uint32_t *places = (const uint32_t *)(parked->words + words);
    for (uint32_t i = 0; i < parked->root_count; i++)
        top[places[i]].ref = object_ref(heap_load_element(objects, (int32_t)i));
    REQUIRE(t->lock_top + parked->lock_count <= t->lock_end);
    for (uint32_t i = parked->root_count; i < parked->root_count + parked->lock_count; i++)
        *t->lock_top++ = (LockEntry){object_ref(heap_load_element(objects, (int32_t)i)), places[i]};
    for (uint32_t i = 0; i < parked->reference_count; i++)
        heap_store_element(objects, (int32_t)i, NULL);
    *word_count(chunk) = 0;
    t->top = top;
    if (UNLIKELY(parked->sweep_count != code_sweep_count))
        for (Value *frame = top; frame != mount->entry; frame = frame_caller(frame))
            if (frame_kind(frame) == FRAME_COMPILED)
                code_redirect_if_invalid(frame);
    return parked->waiter;
}

bool continuation_suspend(Thread *t, VirtualWaiter *waiter) {
    PinReason reason = NOT_PINNED;
    if (freeze(t, t->mount, waiter, &reason))
        return reason == NOT_PINNED;
    exception_take(t);
    return false;
}

bool continuation_yield(Thread *t, PinReason *reason) {
    Mount *mount = t->mount;
    *reason = NOT_PINNED;
    if (mount->must_thaw) {
        mount->must_thaw = false;
        VirtualWaiter *waiter = thaw(t, mount);
        return !waiter || virtual_monitor_resume(t, waiter);
    }
    if (t->lock_is_owed) {
        virtual_monitor_pay(t);
        return true;
    }
    bool may_be_pinned = mount->pin_count || is_pinned_by_monitor(t, mount);
    if (may_be_pinned)
        *reason = continuation_pin_reason(t, mount);
    return may_be_pinned || freeze(t, mount, NULL, reason);
}

// To resume, the yielding method is called afresh, and swaps its own frame for the parked ones before it returns.
bool continuation_run(Thread *t, Handle continuation, Handle chunk, bool is_virtual_thread) {
    Mount mount = {.outer = t->mount,
                   .continuation = continuation,
                   .chunk = chunk,
                   .entry = (Value *)((EntryFrame *)frame_stack_end(t) - 1),
                   .lock_top = t->lock_top,
                   .takes_locks = is_virtual_thread && options.jdk_version >= 25 && t->lock_top == t->lock_base,
                   .native_lock_count = t->native_locks.count,
                   .must_thaw = deref(chunk) && *word_count(deref(chunk))};
    if (mount.must_thaw && (uintptr_t)(mount.entry - *word_count(deref(chunk))) < t->stack_floor)
        return throw_stack_overflow(t);
    const Value *walk_limit = t->walk_limit;
    t->mount = &mount;
    if (is_virtual_thread)
        t->walk_limit = mount.entry;
    bool returned = call_method(t, mount.must_thaw ? continuation_yield_method : continuation_start_method,
                                (Value[]){object_value(deref(continuation)), {0}}, NULL);
    t->mount = mount.outer;
    t->walk_limit = walk_limit;
    return returned;
}

Value *continuation_copy_frames(const Object *chunk) {
    uint32_t words = chunk ? *word_count(chunk) : 0;
    TRY_OR_NULL(words);
    Value *copy = memory_allocate(words * sizeof(Value) + sizeof(EntryFrame));
    *(EntryFrame *)(copy + words) = (EntryFrame){FRAME_TAG_ENTRY, 0};
    return memcpy(copy, parked_frames(chunk)->words, words * sizeof(Value));
}
