#include "jit/helpers.h"
#include "gc/barrier.h"
#include "gc/heap.h"
#include "model/library.h"
#include "os/fault.h"
#include "runtime/linking.h"
#include "runtime/objects.h"
#include "runtime/throw.h"
#include "threads/safepoint.h"
#include <math.h>

void helper_throw(Thread *t, Ref exception) { throw_object(t, ref_object(exception)); }
void helper_throw_null_pointer(Thread *t) { throw_null_pointer(t); }
void helper_throw_division(Thread *t) { throw_division_by_zero(t); }
void helper_throw_array_index(Thread *t, int32_t index, int32_t length) { throw_array_index(t, index, length); }
void helper_throw_negative_size(Thread *t, int32_t length) { array_new(t, library.arrays[TYPE_INT], length); }

void helper_throw_class_cast(Thread *t, Ref object, const Class *target) {
    throw_class_cast(t, object_class(ref_object(object)), target);
}

void helper_throw_array_store(Thread *t, Ref object, UNUSED const Class *component) {
    throw_array_store(t, object_class(ref_object(object)));
}

void helper_initialize(Thread *t, Class *klass) {
    bool initialized = class_initialize(t, klass);
    ASSERT(initialized != exception_is_pending(t));
}

void helper_register_finalizer(Thread *t, Ref object) { object_register_finalizer(t, ref_object(object)); }

Ref helper_new_multi_array(Thread *t, Class *klass, int32_t dimensions) {
    int32_t lengths[UINT8_MAX];
    for (int32_t i = 0; i < dimensions; i++)
        lengths[i] = t->arguments[i].i;
    return object_ref(array_new_multi(t, klass, (uint32_t)dimensions, lengths));
}

Ref helper_clone(Thread *t, Ref object) {
    HANDLE_SCOPE(t);
    return object_ref(object_clone(t, handle_new(t, ref_object(object))));
}

void helper_array_copy(Thread *t, Ref source, int32_t source_index, Ref target, int32_t target_index, int32_t count) {
    array_copy(t, ref_object(source), source_index, ref_object(target), target_index, count);
}

Ref helper_try_new_array(Thread *t, const Class *component, int32_t length) {
    const Class *klass = LOAD_ACQUIRE(component->array_class);
    TRY_OR(klass && length >= 0, NULL_REF);
    size_t size = array_size(klass->element_type, length);
    TRY_OR(size <= (size_t)(t->tlab.end - t->tlab.top), NULL_REF);
    Array *array = heap_allocate(t, size);
    *array = (Array){{klass->index << HEADER_CLASS_SHIFT}, length};
    return object_ref(&array->object);
}

float helper_float_remainder(float x, float y) { return fmodf(x, y); }
double helper_double_remainder(double x, double y) { return fmod(x, y); }
int32_t helper_identity_hash(Ref object) { return object.bits ? heap_identity_hash(ref_object(object)) : 0; }

static uint8_t *bytes_of(Ref array) { return ARRAY_DATA(uint8_t, ref_object(array)); }

void helper_copy_primitives(Ref source, int32_t source_index, Ref target, int32_t target_index, int32_t count,
                            int32_t log2_size) {
    memmove(bytes_of(target) + ((size_t)target_index << log2_size),
            bytes_of(source) + ((size_t)source_index << log2_size), (size_t)count << log2_size);
}

void helper_copy_references(Ref source, int32_t source_index, Ref target, int32_t target_index, int32_t count) {
    heap_copy_elements(ref_object(source), source_index, ref_object(target), target_index, count);
}

// The first place below `count` where two arrays differ, or any later place. Arrays are padded to whole words.
static inline size_t first_difference(const uint8_t *a, const uint8_t *b, size_t count) {
    for (size_t at = 0; at < count; at += sizeof(uint64_t)) {
        uint64_t x = 0;
        uint64_t y = 0;
        memcpy(&x, a + at, sizeof x);
        memcpy(&y, b + at, sizeof y);
        if (x != y)
            return at + (size_t)__builtin_ctzll(x ^ y) / 8;
    }
    return count;
}

// The same for any length, with the C library's help where that pays.
static ALWAYS_INLINE size_t first_difference_of_many(const uint8_t *a, const uint8_t *b, size_t count) {
    enum { STRIDE = 256 };
    size_t at = 0;
    while (UNLIKELY(count - at >= STRIDE) && memcmp(a + at, b + at, STRIDE) == 0)
        at += STRIDE;
    return at + first_difference(a + at, b + at, count - at);
}

int32_t helper_bytes_equal(Ref a, Ref b, int32_t length) {
    enum { WORTH_A_LIBRARY_CALL = 48 };
    if (length >= WORTH_A_LIBRARY_CALL)
        return memcmp(bytes_of(a), bytes_of(b), (size_t)length) == 0;
    return first_difference(bytes_of(a), bytes_of(b), (size_t)length) >= (size_t)length;
}

typedef struct {
    const uint8_t *x, *y;
    size_t size, equal_bytes;
} Ranges;

static ALWAYS_INLINE void compare_ranges(void *context) {
    Ranges *ranges = context;
    const uint8_t *x = ranges->x, *y = ranges->y;
    size_t size = ranges->size, at = first_difference_of_many(x, y, align_down(size, sizeof(uint64_t)));
    while (at < size && x[at] == y[at])
        at++;
    ranges->equal_bytes = at;
}

// Memory outside the heap may belong to a mapped file that has been cut short.
static NO_INLINE size_t compare_outside_heap(Ranges ranges) {
    if (!os_access_guarded(compare_ranges, &ranges))
        thread_note_memory_fault(current_thread);
    return ranges.equal_bytes;
}

int32_t helper_mismatch(Ref a, int64_t a_offset, Ref b, int64_t b_offset, int32_t count, int32_t log2_size) {
    Ranges ranges = {(const uint8_t *)((uintptr_t)ref_object(a) + (uintptr_t)a_offset),
                     (const uint8_t *)((uintptr_t)ref_object(b) + (uintptr_t)b_offset), (size_t)count << log2_size};
    if (a.bits && b.bits)
        compare_ranges(&ranges);
    else
        ranges.equal_bytes = compare_outside_heap(ranges);
    return ranges.equal_bytes < ranges.size ? (int32_t)(ranges.equal_bytes >> log2_size) : -1;
}

static ALWAYS_INLINE int32_t character_at(const uint8_t *bytes, size_t at, bool is_wide) {
    return is_wide ? ((const uint16_t *)bytes)[at] : bytes[at];
}

static ALWAYS_INLINE int32_t compare_strings(Ref a, Ref b, bool is_wide) {
    int32_t a_length = array_length(ref_object(a));
    int32_t b_length = array_length(ref_object(b));
    size_t common = (size_t)MIN(a_length, b_length);
    size_t at = (is_wide ? first_difference_of_many : first_difference)(bytes_of(a), bytes_of(b), common);
    if (at >= common)
        return (a_length - b_length) >> is_wide;
    return character_at(bytes_of(a), at >> is_wide, is_wide) - character_at(bytes_of(b), at >> is_wide, is_wide);
}

int32_t helper_compare_latin1(Ref a, Ref b) { return compare_strings(a, b, false); }
int32_t helper_compare_utf16(Ref a, Ref b) { return compare_strings(a, b, true); }

// Four characters at a time, so that only one multiplication in four waits for the last.
static ALWAYS_INLINE int32_t hash_characters(const uint8_t *bytes, int32_t count, bool is_wide) {
#define CHARACTER(at) ((uint32_t)character_at(bytes, (size_t)(at), is_wide))
    uint32_t hash = 0;
    int32_t at = 0;
    for (; count - at >= 4; at += 4)
        hash = hash * (31 * 31 * 31 * 31) + (CHARACTER(at) * (31U * 31 * 31) + CHARACTER(at + 1) * (31U * 31) +
                                             CHARACTER(at + 2) * 31U + CHARACTER(at + 3));
    for (; at < count; at++)
        hash = hash * 31 + CHARACTER(at);
    return (int32_t)hash;
#undef CHARACTER
}

int32_t helper_hash_latin1(Ref bytes, int32_t count) { return hash_characters(bytes_of(bytes), count, false); }
int32_t helper_hash_utf16(Ref bytes, int32_t count) { return hash_characters(bytes_of(bytes), count, true); }

static int32_t index_in(Ref bytes, const uint8_t *found) { return found ? (int32_t)(found - bytes_of(bytes)) : -1; }

int32_t helper_find_byte(Ref bytes, int32_t from, int32_t end, int32_t wanted) {
    return index_in(bytes, memchr(bytes_of(bytes) + from, wanted, (size_t)(end - from)));
}

// The loops below go by blocks of this many elements, which the C compiler turns into vector instructions.
enum { LANES = 16 };
typedef uint8_t ByteBlock __attribute__((vector_size(LANES), aligned(1), may_alias));
typedef uint16_t CharBlock __attribute__((vector_size(2 * LANES), aligned(1), may_alias));
typedef uint64_t Word __attribute__((aligned(1), may_alias));

// All ones in those characters, among the next LANES bytes, that equal the one given.
static ALWAYS_INLINE ByteBlock matches(const uint8_t *text, int32_t character, bool is_wide) {
    typedef uint16_t HalfBlock __attribute__((vector_size(LANES), aligned(1), may_alias));
    return is_wide ? (ByteBlock)(*(const HalfBlock *)text == (uint16_t)character)
                   : (ByteBlock)(*(const ByteBlock *)text == (uint8_t)character);
}

// Blocks in which no place has both the first and the last character are skipped.
static ALWAYS_INLINE int32_t find_string(const uint8_t *text, int32_t from, int32_t end, bool is_wide,
                                         const uint8_t *wanted, int32_t count, bool wanted_is_wide) {
    typedef uint64_t WordBlock __attribute__((vector_size(LANES)));
    int32_t first = character_at(wanted, 0, wanted_is_wide),
            last = character_at(wanted, (size_t)count - 1, wanted_is_wide);
    int32_t block = LANES >> is_wide, limit = end - count + 1;
    for (int32_t at = from; at < limit;) {
        for (; limit - at >= block; at += block) {
            WordBlock both = (WordBlock)(matches(text + ((size_t)at << is_wide), first, is_wide) &
                                         matches(text + ((size_t)(at + count - 1) << is_wide), last, is_wide));
            if (both[0] | both[1])
                break;
        }
        for (int32_t stop = at + MIN(block, limit - at); at < stop; at++) {
            int32_t same = 0;
            while (same < count && character_at(text, (size_t)at + (size_t)same, is_wide) ==
                                       character_at(wanted, (size_t)same, wanted_is_wide))
                same++;
            if (same == count)
                return at;
        }
    }
    return -1;
}

int32_t helper_find_latin1(Ref text, int32_t from, int32_t end, Ref wanted, int32_t count) {
    return find_string(bytes_of(text), from, end, false, bytes_of(wanted), count, false);
}

int32_t helper_find_utf16(Ref text, int32_t from, int32_t end, Ref wanted, int32_t count) {
    return find_string(bytes_of(text), from, end, true, bytes_of(wanted), count, true);
}

int32_t helper_find_latin1_in_utf16(Ref text, int32_t from, int32_t end, Ref wanted, int32_t count) {
    return find_string(bytes_of(text), from, end, true, bytes_of(wanted), count, false);
}

int32_t helper_find_char(Ref text, int32_t from, int32_t end, int32_t wanted) {
    return wanted == (uint16_t)wanted
               ? find_string(bytes_of(text), from, end, true, (const uint8_t *)&(uint16_t){(uint16_t)wanted}, 1, true)
               : -1;
}

int32_t helper_count_positives(Ref bytes, int32_t from, int32_t count) {
    const uint8_t *source = bytes_of(bytes) + from;
    const uint64_t sign_bits = 0x8080808080808080;
    int32_t done = 0;
    for (; count - done >= LANES; done += LANES) {
        const Word *words = (const Word *)(source + done);
        if ((words[0] | words[1]) & sign_bits)
            break;
    }
    if (count - done >= LANES / 2 && !(*(const Word *)(source + done) & sign_bits))
        done += LANES / 2;
    while (done < count && source[done] <= INT8_MAX)
        done++;
    return done;
}

void helper_inflate(Ref bytes, int32_t from, Ref chars, int32_t to, int32_t count) {
    const uint8_t *source = bytes_of(bytes) + from;
    uint16_t *target = ARRAY_DATA(uint16_t, ref_object(chars)) + to;
    int32_t done = 0;
    for (; count - done >= LANES; done += LANES)
        *(CharBlock *)(target + done) = __builtin_convertvector(*(const ByteBlock *)(source + done), CharBlock);
    for (; done < count; done++)
        target[done] = source[done];
}

int32_t helper_compress(Ref chars, int32_t from, Ref bytes, int32_t to, int32_t count, int32_t limit) {
    const uint16_t *source = ARRAY_DATA(uint16_t, ref_object(chars)) + from;
    uint8_t *target = bytes_of(bytes) + to;
    uint64_t excess = (uint64_t)(UINT16_MAX - limit) * 0x0001000100010001; // the limit is one less than a power of two
    int32_t done = 0;
    for (; count - done >= LANES; done += LANES) {
        const Word *words = (const Word *)(source + done);
        if ((words[0] | words[1] | words[2] | words[3]) & excess)
            break;
        *(ByteBlock *)(target + done) = __builtin_convertvector(*(const CharBlock *)(source + done), ByteBlock);
    }
    for (; done < count && source[done] <= limit; done++)
        target[done] = (uint8_t)source[done];
    return done;
}
