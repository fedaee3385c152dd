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

// The start of a chunk's long[]. After the frames' words come a bit for each, set if it is a root, and
// a byte for each lock's `is_nested`. The Object[] has the objects of the locks, those that are only kept alive, and
// those of the roots.
typedef struct {
    uint32_t sweep_count; // when it was parked
    uint32_t lock_count, first_root;
    bool has_waiter; // whose address ends the array
    Value words[];
} ParkedFrames;

enum { MAP_BITS = 64, USUAL_MAP_WORDS = 8 };

Method *continuation_start_method, *continuation_yield_method;

// The library takes a chunk whose `sp` is 0 to be empty.
static uint32_t *word_count(const Object *chunk) { return &OBJECT_FIELD(uint32_t, chunk, offsets.chunk_word_count); }
static ParkedFrames *parked_frames(const Object *chunk) {
    return ARRAY_DATA(ParkedFrames, heap_load(chunk, offsets.chunk_words));
}

static size_t map_words(size_t words) { return (words + MAP_BITS - 1) / MAP_BITS; }
static uint8_t *parked_nesting(ParkedFrames *parked, uint32_t words) {
    return (uint8_t *)(parked->words + words + map_words(words));
}
static VirtualWaiter **parked_waiter(ParkedFrames *parked, uint32_t words) {
    return (VirtualWaiter **)(parked_nesting(parked, words) + align_up(parked->lock_count, sizeof(Value)));
}

#define FOR_EACH_ROOT(place, map, words)                   \
    for (size_t part = 0; part < map_words(words); part++) \
        for (uint64_t rest = (map)[part], place;           \
             rest && (place = part * MAP_BITS + (size_t)__builtin_ctzll(rest), true); rest &= rest - 1)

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
static NO_INLINE Object *make_keeper(Thread *t, const Value *frame, CompiledCode *code) {
    Object *keeper;
    HANDLE_SCOPE(t);
    const Ref *named = t->handle_top;
    compiled_frame_visit_metadata(frame, push_handle, t);
    int32_t count = (int32_t)(t->handle_top - named);
    TRY_OR_NULL(keeper = array_new(t, library.arrays[TYPE_REFERENCE], count));
    for (int32_t i = 0; i < count; i++)
        heap_store_element(keeper, i, ref_object(named[i]));
    return code_offer_keeper(code, keeper);
}

typedef struct {
    const Value *top;
    uint64_t *map; // with a word to spare
    uint64_t usual_map[USUAL_MAP_WORDS];
} RootSearch;

static void note_root(Ref *slot, void *context) { // NOLINT(readability-non-const-parameter)
    RootSearch *search = context;
    size_t place = (size_t)((const Value *)slot - search->top);
    search->map[place / MAP_BITS] |= (uint64_t)1 << place % MAP_BITS;
}

static void root_search_end(RootSearch *search) {
    if (UNLIKELY(search->map != search->usual_map))
        free(search->map);
}

// An entry of CompiledCode.recent_roots is a call's return offset, and above that a bit for each word of the frame.
enum { OFFSET_BITS = 18, OFFSET_MASK = (1 << OFFSET_BITS) - 1 };

// Decoding a site's record takes longer than all else that is done for its frame.
static NO_INLINE Value *note_roots_by_record(RootSearch *search, Value *frame, CompiledCode **code) {
    CompiledFrame compiled = compiled_frame_at(frame);
    *code = compiled.code;
    uint64_t entry = frame->bits - (uintptr_t)compiled.code->space.start;
    bool fits = entry <= OFFSET_MASK && entry <= compiled.code->space.size && compiled.site.kind == SITE_CALL;
    for (uint64_t word; (word = record_read_number(&compiled.site.roots));) {
        note_root(&frame[word].ref, search);
        fits &= word < MAP_BITS - OFFSET_BITS;
        entry |= fits ? (uint64_t)1 << (word + OFFSET_BITS) : 0;
    }
    if (fits) {
        STORE_RELAXED(compiled.code->recent_roots[1], LOAD_RELAXED(compiled.code->recent_roots[0]));
        STORE_RELAXED(compiled.code->recent_roots[0], entry);
    }
    return compiled.slots + compiled.code->description.frame_words;
}

// Gives the caller's frame.
static Value *note_compiled_roots(RootSearch *search, Value *frame, CompiledCode **code) {
    *code = code_cache_owner((const uint8_t *)frame->bits - 1);
    for (size_t i = 0; *code && i < COUNT_OF((*code)->recent_roots); i++) {
        uint64_t entry = LOAD_RELAXED((*code)->recent_roots[i]), roots = entry >> OFFSET_BITS;
        if ((entry & OFFSET_MASK) != frame->bits - (uintptr_t)(*code)->space.start)
            continue;
        size_t place = (size_t)(frame - search->top);
        search->map[place / MAP_BITS] |= roots << place % MAP_BITS;
        search->map[place / MAP_BITS + 1] |= roots >> 1 >> (MAP_BITS - 1 - place % MAP_BITS);
        return frame + 1 + (*code)->description.frame_words;
    }
    return note_roots_by_record(search, frame, code);
}

// Finds the roots, and makes a handle for each thing to keep alive. A collection moves no frame and changes no map.
static bool survey(Thread *t, RootSearch *search, PinReason *reason) {
    const Object *previous = NULL;
    for (Value *frame = t->top, *end = t->mount->entry, *caller; frame != end; frame = caller) {
        const Object *kept = NULL;
        if (frame->bits == FRAME_TAG_INTERPRETED) {
            const InterpretedFrame *interpreted = (InterpretedFrame *)frame;
            const Method *method = interpreted->method;
            if (method != continuation_yield_method) {
                interpreted_frame_visit_roots(interpreted, note_root, search);
                kept = class_is_permanent(method->holder) ? NULL : class_mirror(method->holder);
            }
            caller = frame + interpreted->caller_distance;
        } else if (frame->bits == FRAME_TAG_ENTRY) {
            *reason = PINNED_BY_NATIVE_FRAME;
            return true;
        } else if (frame->bits == (uintptr_t)compiled_return_stub) {
            caller = frame + ((LinkFrame *)frame)->caller_distance;
        } else {
            CompiledCode *code;
            caller = note_compiled_roots(search, frame, &code);
            kept = code_keeper(code);
            if (UNLIKELY(!kept)) {
                TRY(kept = make_keeper(t, frame, code));
                previous = NULL; // it may have moved
            }
        }
        if (kept && kept != previous)
            handle_new(t, previous = kept);
    }
    return true;
}

static ALWAYS_INLINE bool reserve(Thread *t, Handle chunk, uint32_t offset, BasicType type, size_t length) {
    const Object *old = heap_load(deref(chunk), offset);
    if (old && (size_t)array_length(old) >= length && (size_t)array_length(old) <= 4 * length)
        return true;
    const Object *array = array_new(t, library.arrays[type], (int32_t)length);
    if (array)
        heap_store(deref(chunk), offset, array);
    return array;
}

static bool freeze(Thread *t, Mount *mount, VirtualWaiter *waiter, PinReason *reason) {
    Value *top = t->top;
    uint32_t words = (uint32_t)(mount->entry - top), locks = (uint32_t)(t->lock_top - mount->lock_top);
    ON_SCOPE_EXIT(root_search_end) RootSearch search;
    search.top = top;
    search.map = map_words(words) < USUAL_MAP_WORDS ? memset(search.usual_map, 0, sizeof search.usual_map)
                                                    : memory_allocate((map_words(words) + 1) * sizeof(uint64_t));
    HANDLE_SCOPE(t);
    const Ref *kept = t->handle_top;
    for (uint32_t i = 0; i < locks; i++)
        handle_new(t, ref_object(mount->lock_top[i].object));
    TRY(survey(t, &search, reason));
    if (*reason)
        return true;
    uint32_t first_root = (uint32_t)(t->handle_top - kept), references = first_root;
    for (size_t i = 0; i < map_words(words); i++)
        references += (uint32_t)__builtin_popcountll(search.map[i]);
    size_t bytes = sizeof(ParkedFrames) + (words + map_words(words) + !!waiter) * sizeof(Value) + locks;
    if (!deref(mount->chunk))
        handle_set(mount->chunk, object_new(t, library.classes.StackChunk));
    TRY(deref(mount->chunk) &&
        reserve(t, mount->chunk, offsets.chunk_words, TYPE_LONG, align_up(bytes, sizeof(Value)) / sizeof(Value)) &&
        reserve(t, mount->chunk, offsets.chunk_references, TYPE_REFERENCE, references));

    Object *chunk = deref(mount->chunk), *objects = heap_load(chunk, offsets.chunk_references);
    ParkedFrames *parked = parked_frames(chunk);
    *parked = (ParkedFrames){code_sweep_count, locks, first_root, waiter};
    *word_count(chunk) = words;
    memcpy(parked->words, top, words * sizeof(Value));
    for (size_t i = 0; i < map_words(words); i++)
        parked->words[words + i].bits = search.map[i];
    for (uint32_t i = 0; i < locks; i++)
        parked_nesting(parked, words)[i] = (uint8_t)mount->lock_top[i].is_nested;
    if (waiter)
        *parked_waiter(parked, words) = waiter;
    t->lock_top = mount->lock_top;
    int32_t index = 0;
    for (; index < (int32_t)first_root; index++)
        heap_store_element(objects, index, ref_object(kept[index]));
    FOR_EACH_ROOT(place, search.map, words)
    heap_store_element(objects, index++, ref_object(top[place].ref));
    ((InterpretedFrame *)top)->caller_distance = words;
    return true;
}

// Gives the number of the chunk's references that are in use.
static ALWAYS_INLINE int32_t unpack(const Object *chunk, Value *top, LockEntry *locks) {
    const Object *objects = heap_load(chunk, offsets.chunk_references);
    ParkedFrames *parked = parked_frames(chunk);
    uint32_t words = *word_count(chunk);
    memcpy(top, parked->words, words * sizeof(Value));
    for (uint32_t i = 0; i < parked->lock_count; i++)
        locks[i] = (LockEntry){object_ref(heap_load_element(objects, (int32_t)i)), parked_nesting(parked, words)[i]};
    int32_t index = (int32_t)parked->first_root;
    FOR_EACH_ROOT(place, &parked->words[words].bits, words)
    top[place].bits = object_ref(heap_load_element(objects, index++)).bits;
    return index;
}

static VirtualWaiter *waiter_of(const Object *chunk) {
    ParkedFrames *parked = parked_frames(chunk);
    return parked->has_waiter ? *parked_waiter(parked, *word_count(chunk)) : NULL;
}

// Replaces the frames below the entry by the parked ones.
static VirtualWaiter *thaw(Thread *t, const Mount *mount) {
    Object *chunk = deref(mount->chunk), *objects = heap_load(chunk, offsets.chunk_references);
    const ParkedFrames *parked = parked_frames(chunk);
    VirtualWaiter *waiter = waiter_of(chunk);
    REQUIRE(t->lock_top + parked->lock_count <= t->lock_end);
    t->top = mount->entry - *word_count(chunk);
    for (int32_t i = unpack(chunk, t->top, t->lock_top); i-- > 0;)
        heap_store_element(objects, i, NULL);
    t->lock_top += parked->lock_count;
    *word_count(chunk) = 0;
    if (UNLIKELY(parked->sweep_count != code_sweep_count))
        for (Value *frame = t->top; frame != mount->entry; frame = frame_caller(frame))
            if (frame_kind(frame) == FRAME_COMPILED)
                code_redirect_if_invalid(frame);
    return waiter;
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
    bool returned = call_method_with_slots(t, mount.must_thaw ? continuation_yield_method : continuation_start_method,
                                           (Value[]){object_value(deref(continuation)), {0}}, NULL);
    t->mount = mount.outer;
    t->walk_limit = walk_limit;
    return returned;
}

bool continuation_copy(const Object *chunk, ParkedCopy *copy) {
    *copy = (ParkedCopy){0};
    uint32_t words = chunk ? *word_count(chunk) : 0;
    TRY(words);
    uint32_t lock_count = parked_frames(chunk)->lock_count;
    Value *top = memory_allocate(words * sizeof(Value) + sizeof(EntryFrame) + lock_count * sizeof(LockEntry));
    EntryFrame *entry = (EntryFrame *)(top + words);
    LockEntry *locks = (LockEntry *)(entry + 1);
    *entry = (EntryFrame){FRAME_TAG_ENTRY, 0};
    unpack(chunk, top, locks);
    Value *first = ((InterpretedFrame *)top)->method == continuation_yield_method ? frame_caller(top) : top;
    *copy = (ParkedCopy){{{.frame = first}, locks, locks + lock_count}, waiter_of(chunk), top};
    return true;
}

static const Mount *virtual_mount(const Thread *thread) {
    const Mount *mount = thread->mount;
    while (mount && mount->entry != thread->walk_limit)
        mount = mount->outer;
    return mount;
}

StackPart continuation_own_part(const Thread *thread) {
    const Mount *mount = virtual_mount(thread);
    if (!mount)
        return (StackPart){method_walk(thread), thread->lock_base, thread->lock_top};
    // The entry frame's caller is the native method that runs continuations, which traces leave out.
    return (StackPart){{.frame = frame_caller(frame_caller(mount->entry))}, thread->lock_base, mount->lock_top};
}

bool continuation_carried_part(const Thread *thread, StackPart *part) {
    const Mount *mount = virtual_mount(thread);
    TRY(mount && !mount->must_thaw && thread->current_object.bits != thread->object.bits);
    *part = (StackPart){method_walk(thread), mount->lock_top, thread->lock_top};
    return true;
}
