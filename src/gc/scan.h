// scan.h: the loops over an object's reference slots. Each collector inlines them with its own visitor.
#pragma once

#include "model/shape.h"
#include "threads/thread.h"
#ifdef __SSE2__
#include <emmintrin.h>
#endif

static ALWAYS_INLINE void scan_slots(Ref *slot, const Ref *end, RefVisitor *visit, void *context) {
    for (; slot < end; slot++)
        visit(slot, context);
}

enum { GROUP_SLOTS = 16, STREAM_PREFETCH_BYTES = 2048 };

// GROUP_SLOTS slots, of which the null ones may be left out.
static ALWAYS_INLINE void scan_group(Ref *group, RefVisitor *visit, void *context) {
#ifdef __SSE2__
    const __m128i *quarters = (const __m128i *)group, zero = _mm_setzero_si128();
    __m128i low = _mm_packs_epi32(_mm_loadu_si128(quarters), _mm_loadu_si128(quarters + 1));
    __m128i high = _mm_packs_epi32(_mm_loadu_si128(quarters + 2), _mm_loadu_si128(quarters + 3));
    // Packing saturates, so only a null becomes a zero byte.
    uint32_t nulls = (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_packs_epi16(low, high), zero));
    for (uint32_t present = nulls ^ UINT16_MAX; present; present &= present - 1)
        visit(group + __builtin_ctz(present), context);
#else
    scan_slots(group, group + GROUP_SLOTS, visit, context);
#endif
}

// For a stretch that may be long, and mostly null. Null slots may be left out.
static ALWAYS_INLINE void scan_elements(Ref *slot, const Ref *end, RefVisitor *visit, void *context) {
    for (; end - slot >= GROUP_SLOTS; slot += GROUP_SLOTS) {
        __builtin_prefetch((uint8_t *)slot + STREAM_PREFETCH_BYTES);
        scan_group(slot, visit, context);
    }
    scan_slots(slot, end, visit, context);
}

// For a shape without SHAPE_OVERFLOW.
static ALWAYS_INLINE void scan_runs(Object *object, Shape shape, RefVisitor *visit, void *context) {
    for (uint64_t runs = shape.bits >> SHAPE_RUNS_SHIFT; runs; runs >>= SHAPE_RUN_BITS) {
        Ref *slot = (Ref *)object + (runs & UINT8_MAX), *end = slot + (runs >> 8 & UINT8_MAX);
        do
            visit(slot, context);
        while (++slot < end);
    }
}

// For anything but an array. Leaves out the slot `except`, which may be NULL.
static ALWAYS_INLINE void scan_fields(Object *object, Shape shape, const Ref *except, RefVisitor *visit,
                                      void *context) {
    const FieldLayout *layout = object_class(object)->layout;
    for (const Span *run = layout->runs; run < layout->runs + layout->run_count; run++)
        for (Ref *slot = &OBJECT_FIELD(Ref, object, run->start); slot < &OBJECT_FIELD(Ref, object, run->end); slot++)
            if (slot != except)
                visit(slot, context);
    if (shape_kind(shape) == SHAPE_MIRROR) {
        Ref *statics = &OBJECT_FIELD(Ref, object, layout_size(layout));
        scan_slots(statics, statics + OBJECT_FIELD(uint32_t, object, offsets.mirror_static_reference_count), visit,
                   context);
    }
}

// Every slot of any object, a referent too. Null slots may be left out.
static ALWAYS_INLINE void scan_object(Object *object, Shape shape, RefVisitor *visit, void *context) {
    if (LIKELY(!(shape.bits & SHAPE_OVERFLOW) && shape_kind(shape) <= SHAPE_REFERENCE))
        scan_runs(object, shape, visit, context);
    else if (shape_kind(shape) == SHAPE_REFERENCE_ARRAY)
        scan_elements(ARRAY_DATA(Ref, object), ARRAY_DATA(Ref, object) + array_length(object), visit, context);
    else if (shape_kind(shape) != SHAPE_PRIMITIVE_ARRAY)
        scan_fields(object, shape, NULL, visit, context);
}
