// unsafe_natives.c: jdk.internal.misc.Unsafe, and the two classes of the library that build on it in the VM.
// A place is an object and a byte offset in it, or null and an address. The library has checked the arguments of the
// natives whose names end in a digit. It never calls the writeback ones, since UnsafeConstants reports no support.
#include "code/frame.h"
#include "gc/barrier.h"
#include "jdk/builtins.h"
#include "os/fault.h"
#include "runtime/java_thread.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/objects.h"
#include "runtime/park.h"
#include "runtime/reflected.h"
#include "runtime/strings.h"
#include "runtime/throw.h"
#include "threads/safepoint.h"

// Slot 0 is the Unsafe itself, and a place takes three.
enum { FIRST = 1, PLACE_SLOTS = 3, AFTER_PLACE = FIRST + PLACE_SLOTS };

typedef struct {
    Object *object;
    size_t offset;
} Place;

static Place argument_place(Arguments arguments, int slot) {
    return (Place){argument_object(arguments, slot), (size_t)argument_long(arguments, slot + 1)};
}
static void *place_address(Place place) { return (void *)((uintptr_t)place.object + place.offset); }

static Value argument_value(Arguments arguments, int slot, BasicType type) {
    return arguments.first[-slot - (int)(type_slots(type) - 1)];
}

// Memory outside the heap may belong to a mapped file that has been cut short.
static ALWAYS_INLINE bool run_access(Thread *t, bool is_in_heap, void (*access)(void *context), void *context) {
    if (is_in_heap) {
        access(context);
        return true;
    }
    return os_access_guarded(access, context) ||
           throw_new(t, INTERNAL_ERROR, "a fault occurred in an unsafe memory access operation");
}

typedef struct {
    Place place;
    BasicType type;
    bool is_volatile;
    Value value, expected;
} Access;

static ALWAYS_INLINE void perform_get(void *context) {
    Access *access = context;
    access->value = object_read(access->place.object, access->place.offset, access->type, access->is_volatile);
}

static ALWAYS_INLINE void perform_put(void *context) {
    const Access *access = context;
    object_write(access->place.object, access->place.offset, access->type, access->is_volatile, access->value);
}

// Leaves what it found in `expected`.
static ALWAYS_INLINE void perform_exchange(void *context) {
    Access *access = context;
    Place place = access->place;
    if (access->type == TYPE_REFERENCE)
        access->expected.ref = object_ref(heap_compare_exchange(
            place.object, place.offset, value_object(access->expected), value_object(access->value)));
    else if (access->type == TYPE_INT)
        access->expected.i =
            __sync_val_compare_and_swap((int32_t *)place_address(place), access->expected.i, access->value.i);
    else
        access->expected.j =
            __sync_val_compare_and_swap((int64_t *)place_address(place), access->expected.j, access->value.j);
}

static ALWAYS_INLINE bool get(Thread *t, Arguments arguments, BasicType type, bool is_volatile, Value *result) {
    Access access = {argument_place(arguments, FIRST), type, is_volatile};
    TRY(run_access(t, access.place.object, perform_get, &access));
    *result = type == TYPE_BOOLEAN ? int_value(access.value.i != 0) : access.value;
    return true;
}

static ALWAYS_INLINE bool put(Thread *t, Arguments arguments, BasicType type, bool is_volatile) {
    Access access = {argument_place(arguments, FIRST), type, is_volatile, argument_value(arguments, AFTER_PLACE, type)};
    return run_access(t, access.place.object, perform_put, &access);
}

// The result is what was found or, with `wants_success`, whether that was the expected value.
static ALWAYS_INLINE bool exchange(Thread *t, Arguments arguments, BasicType type, bool wants_success, Value *result) {
    Value expected = argument_value(arguments, AFTER_PLACE, type);
    Value value = argument_value(arguments, AFTER_PLACE + (int)type_slots(type), type);
    Access access = {argument_place(arguments, FIRST), type, true, value, expected};
    TRY(run_access(t, access.place.object, perform_exchange, &access));
    if (wants_success)
        *result = int_value(access.expected.bits == expected.bits);
    else
        *result = type == TYPE_LONG ? access.expected : int_value(access.expected.i);
    return true;
}

#define ATOMIC_TYPES(X) X(Int, TYPE_INT) X(Long, TYPE_LONG) X(Reference, TYPE_REFERENCE)
#define ACCESS_TYPES(X)      \
    ATOMIC_TYPES(X)          \
    X(Boolean, TYPE_BOOLEAN) \
    X(Byte, TYPE_BYTE) X(Short, TYPE_SHORT) X(Char, TYPE_CHAR) X(Float, TYPE_FLOAT) X(Double, TYPE_DOUBLE)

#define AS_ACCESSORS(Name, type)                                                   \
    BUILTIN(get_##Name) { return get(t, arguments, type, false, result); }         \
    BUILTIN(get_volatile_##Name) { return get(t, arguments, type, true, result); } \
    BUILTIN(put_##Name) { return put(t, arguments, type, false); }                 \
    BUILTIN(put_volatile_##Name) { return put(t, arguments, type, true); }
#define AS_ATOMICS(Name, type)                                                             \
    BUILTIN(compare_and_set_##Name) { return exchange(t, arguments, type, true, result); } \
    BUILTIN(compare_and_exchange_##Name) { return exchange(t, arguments, type, false, result); }
ACCESS_TYPES(AS_ACCESSORS)
ATOMIC_TYPES(AS_ATOMICS)

BUILTIN(get_uncompressed_object) {
    *result = object_value(*(Object **)argument_long(arguments, FIRST));
    return true;
}

BUILTIN(ordering_fence) {
    atomic_thread_fence(memory_order_acq_rel);
    return true;
}

BUILTIN(full_fence) {
    atomic_thread_fence(memory_order_seq_cst);
    return true;
}

BUILTIN(allocate_memory) {
    result->j = (intptr_t)malloc((size_t)argument_long(arguments, FIRST));
    return true;
}

BUILTIN(reallocate_memory) {
    result->j = (intptr_t)realloc((void *)argument_long(arguments, FIRST), (size_t)argument_long(arguments, FIRST + 2));
    return true;
}

BUILTIN(free_memory) {
    free((void *)argument_long(arguments, FIRST));
    return true;
}

typedef struct {
    Place source, target;
    size_t bytes;
    int32_t operand; // the byte to fill with, or the size of the elements to swap
} Bulk;

static void perform_fill(void *context) {
    const Bulk *bulk = context;
    memset(place_address(bulk->target), bulk->operand, bulk->bytes);
}

static void perform_copy(void *context) {
    const Bulk *bulk = context;
    memmove(place_address(bulk->target), place_address(bulk->source), bulk->bytes);
}

static ALWAYS_INLINE void copy_swapped_elements(const Bulk *bulk, size_t size) {
    const uint8_t *source = place_address(bulk->source);
    uint8_t *target = place_address(bulk->target);
    bool runs_backwards = (uintptr_t)target - (uintptr_t)source < bulk->bytes;
    for (size_t done = 0; done < bulk->bytes; done += size) {
        size_t at = runs_backwards ? bulk->bytes - size - done : done;
        uint64_t element = 0;
        memcpy(&element, source + at, size);
        element = __builtin_bswap64(element);
        memcpy(target + at, (uint8_t *)&element + sizeof element - size, size);
    }
}

static void perform_swapped_copy(void *context) {
    const Bulk *bulk = context;
    switch (bulk->operand) {
    case sizeof(uint16_t): copy_swapped_elements(bulk, sizeof(uint16_t)); break;
    case sizeof(uint32_t): copy_swapped_elements(bulk, sizeof(uint32_t)); break;
    default: copy_swapped_elements(bulk, sizeof(uint64_t));
    }
}

BUILTIN(set_memory) {
    Bulk bulk = {.target = argument_place(arguments, FIRST),
                 .bytes = (size_t)argument_long(arguments, AFTER_PLACE),
                 .operand = argument_int(arguments, AFTER_PLACE + 2)};
    return run_access(t, bulk.target.object, perform_fill, &bulk);
}

static Bulk copy_arguments(Arguments arguments) {
    return (Bulk){argument_place(arguments, FIRST), argument_place(arguments, AFTER_PLACE),
                  (size_t)argument_long(arguments, AFTER_PLACE + PLACE_SLOTS)};
}

BUILTIN(copy_memory) {
    Bulk bulk = copy_arguments(arguments);
    return run_access(t, bulk.source.object && bulk.target.object, perform_copy, &bulk);
}

BUILTIN(copy_swap_memory) {
    Bulk bulk = copy_arguments(arguments);
    bulk.operand = (int32_t)argument_long(arguments, AFTER_PLACE + PLACE_SLOTS + 2);
    return run_access(t, bulk.source.object && bulk.target.object, perform_swapped_copy, &bulk);
}

static Class *argument_class(Arguments arguments) { return mirror_class(argument_object(arguments, FIRST)); }

static const Field *argument_field(Thread *t, Arguments arguments, bool wants_static) {
    const Field *field = reflected_field(argument_object(arguments, FIRST));
    if (field_is_static(field) == wants_static)
        return field;
    throw_plain(t, ILLEGAL_ARGUMENT_EXCEPTION);
    return NULL;
}

static bool field_offset(const Field *field, Value *result) {
    TRY(field);
    result->j = field->offset;
    return true;
}

BUILTIN(object_field_offset) { return field_offset(argument_field(t, arguments, false), result); }
BUILTIN(static_field_offset) { return field_offset(argument_field(t, arguments, true), result); }

BUILTIN(named_field_offset) {
    BUFFER(name);
    string_append_utf8(&name, argument_object(arguments, FIRST + 1));
    return field_offset(class_declared_field(argument_class(arguments), buffer_text(&name), NO_TEXT), result) ||
           throw_plain(t, INTERNAL_ERROR);
}

BUILTIN(static_field_base) {
    const Field *field = argument_field(t, arguments, true);
    TRY(field);
    *result = object_value(class_mirror(field->holder));
    return true;
}

BUILTIN(should_be_initialized) {
    const Class *cls = argument_class(arguments);
    *result = int_value(cls->kind == CLASS_INSTANCE && !class_is_initialized(cls));
    return true;
}

BUILTIN(ensure_class_initialized) {
    Class *cls = argument_class(arguments);
    return cls->kind != CLASS_INSTANCE || class_initialize(t, cls);
}

// HotSpot names an exception class that doesn't exist.
static bool require_array_class(Thread *t, const Class *cls) {
    return class_is_array(cls) || throw_new(t, NO_CLASS_DEF_FOUND_ERROR, "java/lang/InvalidClassException");
}

BUILTIN(array_base_offset) {
    *result = int_value(ARRAY_DATA_OFFSET);
    return require_array_class(t, argument_class(arguments));
}

BUILTIN(array_index_scale) {
    const Class *cls = argument_class(arguments);
    TRY(require_array_class(t, cls));
    *result = int_value(1 << type_log2_size(cls->element_type));
    return true;
}

BUILTIN(allocate_instance) {
    if (!argument_object(arguments, FIRST))
        return throw_plain(t, NULL_POINTER_EXCEPTION);
    *result = object_value(object_new_checked(t, argument_class(arguments)));
    return result->ref.bits;
}

BUILTIN(throw_exception) {
    const Object *exception = argument_object(arguments, FIRST);
    return exception ? throw_object(t, exception) : throw_plain(t, NULL_POINTER_EXCEPTION);
}

BUILTIN(define_class) {
    enum { NAME = FIRST, BYTES, START, LENGTH, LOADER, DOMAIN };
    const Object *array = argument_object(arguments, BYTES);
    int32_t start = argument_int(arguments, START), length = argument_int(arguments, LENGTH);
    if (start < 0 || length > array_length(array) - start)
        return throw_plain(t, ARRAY_INDEX_EXCEPTION);
    BUFFER(bytes); // the array may move
    BUFFER(dotted);
    BUFFER(name);
    buffer_append(&bytes, (Text){ARRAY_DATA(char, array) + start, (uint32_t)length});
    ClassDefinition definition = {.loader = loader_of(argument_object(arguments, LOADER)),
                                  .bytes = {(const uint8_t *)buffer_string(&bytes), (uint32_t)length},
                                  .protection_domain = argument_handle(arguments, DOMAIN)};
    if (argument_object(arguments, NAME)) {
        string_append_utf8(&dotted, argument_object(arguments, NAME));
        buffer_append_replacing(&name, buffer_text(&dotted), '.', '/');
        definition.name = buffer_text(&name);
    }
    const Class *cls = class_define(t, &definition);
    TRY(cls);
    *result = object_value(class_mirror(cls));
    return true;
}

BUILTIN(get_load_average) {
    *result = int_value(
        getloadavg(ARRAY_DATA(double, argument_object(arguments, FIRST)), argument_int(arguments, FIRST + 1)));
    return true;
}

BUILTIN(park_thread) { return park(t, argument_int(arguments, FIRST), argument_long(arguments, FIRST + 1)); }

BUILTIN(unpark_thread) {
    const Object *object = argument_object(arguments, FIRST);
    Thread *thread = object ? java_thread_of(object) : NULL;
    if (thread)
        unpark(thread);
    return true;
}

static bool is_inside_access(const Thread *thread, const Class *scoped_memory_access) {
    enum { DEEPEST_ACCESS = 10 }; // frames from one of that class's accessors to the load or store itself
    MethodWalk walk = method_walk(thread);
    for (int depth = 0; depth < DEEPEST_ACCESS && method_walk_next(&walk); depth++) {
        if (walk.method->holder != scoped_memory_access)
            continue;
        Text name = symbol_text(walk.method->name), suffix = TEXT("Internal");
        if (name.length > suffix.length &&
            text_equals(text_slice(name, name.length - suffix.length, name.length), suffix))
            return true;
    }
    return false;
}

typedef struct {
    const Class *scoped_memory_access;
    bool is_inside;
} AccessProbe;

static void probe_for_access(Thread *target, void *context) {
    AccessProbe *probe = context;
    probe->is_inside = is_inside_access(target, probe->scoped_memory_access);
    // A compiled loop may have checked the scope once, before it began.
    if (target->top && frame_kind(target->top) == FRAME_COMPILED)
        target->must_deoptimize = true;
}

// The scope already refuses new accesses, so it is enough to see each thread outside any access once.
BUILTIN(close_scope) {
    AccessProbe probe = {object_class(argument_object(arguments, 0))};
    LIST_OF(Thread *) remaining = {0};
    threads_lock(t);
    for (Thread *thread = threads_first(); thread; thread = thread->next)
        if (thread != t)
            LIST_PUSH(remaining, thread);
    threads_unlock();
    for (uint32_t i = 0; i < remaining.count; i++)
        while (handshake(t, remaining.items[i], probe_for_access, &probe) && probe.is_inside)
            os_thread_yield();
    LIST_FREE(remaining);
    *result = int_value(true);
    return true;
}

// The compiler has no intrinsics for the vector API, and with this answer the library picks its smallest shape.
BUILTIN(get_max_lane_count) {
    *result = int_value(-1);
    return true;
}

BUILTIN(get_cpu_features) { return builtin_return(t, string_new(t, TEXT("")), result); }

#define UNSAFE "jdk/internal/misc/Unsafe"
#define AS_ACCESSOR_ROWS(Name, type)                                                                      \
    {UNSAFE, "get" #Name, NULL, get_##Name}, {UNSAFE, "get" #Name "Volatile", NULL, get_volatile_##Name}, \
        {UNSAFE, "put" #Name, NULL, put_##Name}, {UNSAFE, "put" #Name "Volatile", NULL, put_volatile_##Name},
#define AS_ATOMIC_ROWS(Name, type)                                 \
    {UNSAFE, "compareAndSet" #Name, NULL, compare_and_set_##Name}, \
        {UNSAFE, "compareAndExchange" #Name, NULL, compare_and_exchange_##Name},

const BuiltinEntry unsafe_builtins[] = {
    {UNSAFE, "getUncompressedObject", NULL, get_uncompressed_object},
    {UNSAFE, "loadFence", NULL, ordering_fence},
    {UNSAFE, "storeFence", NULL, ordering_fence},
    {UNSAFE, "fullFence", NULL, full_fence},
    {UNSAFE, "allocateMemory0", NULL, allocate_memory},
    {UNSAFE, "reallocateMemory0", NULL, reallocate_memory},
    {UNSAFE, "freeMemory0", NULL, free_memory},
    {UNSAFE, "setMemory0", NULL, set_memory},
    {UNSAFE, "copyMemory0", NULL, copy_memory},
    {UNSAFE, "copySwapMemory0", NULL, copy_swap_memory},
    {UNSAFE, "objectFieldOffset0", NULL, object_field_offset},
    {UNSAFE, "objectFieldOffset1", NULL, named_field_offset},
    {UNSAFE, "staticFieldOffset0", NULL, static_field_offset},
    {UNSAFE, "staticFieldBase0", NULL, static_field_base},
    {UNSAFE, "shouldBeInitialized0", NULL, should_be_initialized},
    {UNSAFE, "ensureClassInitialized0", NULL, ensure_class_initialized},
    {UNSAFE, "arrayBaseOffset0", NULL, array_base_offset},
    {UNSAFE, "arrayIndexScale0", NULL, array_index_scale},
    {UNSAFE, "allocateInstance", NULL, allocate_instance},
    {UNSAFE, "throwException", NULL, throw_exception},
    {UNSAFE, "defineClass0", NULL, define_class},
    {UNSAFE, "getLoadAverage0", NULL, get_load_average},
    {UNSAFE, "park", NULL, park_thread},
    {UNSAFE, "unpark", NULL, unpark_thread},
    {"jdk/internal/misc/ScopedMemoryAccess", "closeScope0", NULL, close_scope},
    {"jdk/internal/vm/vector/VectorSupport", "getMaxLaneCount", NULL, get_max_lane_count},
    {"jdk/internal/vm/vector/VectorSupport", "getCPUFeatures", NULL, get_cpu_features},
    ACCESS_TYPES(AS_ACCESSOR_ROWS) ATOMIC_TYPES(AS_ATOMIC_ROWS){0},
};
