// layout.c: tries a few orders for a class's fields, and keeps the smallest; among those, the one with fewest runs.
#include "model/layout.h"
#include "base/options.h"
#include "model/shape.h"
#include "os/memory.h"

enum { CONTENDED_PADDING = 128 }; // two cache lines, as processors fetch them in pairs

const FieldLayout layout_empty = {.end = sizeof(Object)};

typedef LIST_OF(Span) Spans;

typedef struct {
    Arena *arena;
    uint32_t end;
    Spans runs, gaps;
} Draft;

typedef enum {
    REFERENCES_FIRST,
    REFERENCES_LAST,
    REFERENCES_IN_GAPS, // may split a run, but is never larger than the others
} Order;

typedef enum { GROUP_ORDINARY, GROUP_CONTENDED, GROUP_STATIC } Group;

static Group field_group(const Field *field) {
    if (field_is_static(field))
        return GROUP_STATIC;
    return field->annotations & ANNOTATION_CONTENDED ? GROUP_CONTENDED : GROUP_ORDINARY;
}

static void spans_remove(Spans *spans, uint32_t at) {
    memmove(&spans->items[at], &spans->items[at + 1], (--spans->count - at) * sizeof(Span));
}

// Keeps the list in order, and merges spans that touch.
static void spans_add(Arena *arena, Spans *spans, Span span) {
    if (span.start == span.end)
        return;
    LIST_PUSH_IN(arena, *spans, span);
    uint32_t at = spans->count - 1;
    for (; at > 0 && spans->items[at - 1].start > span.start; at--)
        spans->items[at] = spans->items[at - 1];
    spans->items[at] = span;
    for (uint32_t i = MIN(at + 1, spans->count - 1); i > 0 && i >= at; i--)
        if (spans->items[i - 1].end == spans->items[i].start) {
            spans->items[i - 1].end = spans->items[i].end;
            spans_remove(spans, i);
        }
}

static uint32_t append(Draft *draft, uint32_t size) {
    uint32_t offset = (uint32_t)align_up(draft->end, size);
    spans_add(draft->arena, &draft->gaps, (Span){draft->end, offset});
    draft->end = offset + size;
    return offset;
}

// Takes the smallest gap that fits, or else appends.
static uint32_t fit(Draft *draft, uint32_t size) {
    uint32_t best = 0, best_size = UINT32_MAX;
    for (uint32_t i = 0; i < draft->gaps.count; i++) {
        Span gap = draft->gaps.items[i];
        if (align_up(gap.start, size) + size <= gap.end && gap.end - gap.start < best_size)
            best = i, best_size = gap.end - gap.start;
    }
    if (best_size == UINT32_MAX)
        return append(draft, size);
    Span gap = draft->gaps.items[best];
    uint32_t offset = (uint32_t)align_up(gap.start, size);
    spans_remove(&draft->gaps, best);
    spans_add(draft->arena, &draft->gaps, (Span){gap.start, offset});
    spans_add(draft->arena, &draft->gaps, (Span){offset + size, gap.end});
    return offset;
}

static void place_references(Draft *draft, const LayoutRequest *request, Group group, bool use_gaps) {
    for (Field *field = request->fields; field < request->fields + request->field_count; field++)
        if (field->type == TYPE_REFERENCE && field_group(field) == group) {
            field->offset = use_gaps ? fit(draft, sizeof(Ref)) : append(draft, sizeof(Ref));
            spans_add(draft->arena, &draft->runs, (Span){field->offset, field->offset + sizeof(Ref)});
        }
}

static void place_primitives(Draft *draft, const LayoutRequest *request, Group group, uint32_t largest,
                             uint32_t smallest) {
    for (uint32_t size = largest; size >= smallest; size /= 2)
        for (Field *field = request->fields; field < request->fields + request->field_count; field++)
            if (field->type != TYPE_REFERENCE && 1U << type_log2_size(field->type) == size &&
                field_group(field) == group)
                field->offset = fit(draft, size);
}

static void place_group(Draft *draft, const LayoutRequest *request, Group group, Order order) {
    if (order == REFERENCES_FIRST)
        place_references(draft, request, group, false);
    place_primitives(draft, request, group, sizeof(int64_t), sizeof(int32_t));
    if (order == REFERENCES_IN_GAPS)
        place_references(draft, request, group, true);
    place_primitives(draft, request, group, sizeof(int16_t), sizeof(int8_t));
    if (order == REFERENCES_LAST)
        place_references(draft, request, group, false);
}

// Nothing may be placed in the padding or before it.
static void pad(Draft *draft) {
    draft->gaps.count = 0;
    draft->end += CONTENDED_PADDING;
}

static uint32_t count_group(const LayoutRequest *request, Group group) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < request->field_count; i++)
        count += field_group(&request->fields[i]) == group;
    return count;
}

static Draft draft_in_order(const LayoutRequest *request, Order order, Arena *scratch) {
    const FieldLayout *super = request->super;
    Draft draft = {.arena = scratch, .end = super->end};
    for (uint32_t i = 0; i < super->run_count; i++)
        LIST_PUSH_IN(scratch, draft.runs, super->runs[i]);
    for (uint32_t i = 0; i < super->gap_count; i++)
        LIST_PUSH_IN(scratch, draft.gaps, super->gaps[i]);
    if (request->is_contended)
        pad(&draft);
    place_group(&draft, request, GROUP_ORDINARY, order);
    bool has_contended_fields = count_group(request, GROUP_CONTENDED) > 0;
    if (has_contended_fields) {
        pad(&draft);
        place_group(&draft, request, GROUP_CONTENDED, REFERENCES_LAST);
    }
    if (request->is_contended || has_contended_fields)
        pad(&draft);
    return draft;
}

// Lower is better. Ending with references breaks a tie, since a subclass can then continue the run.
static uint64_t draft_cost(const Draft *draft, bool alternates) {
    uint64_t cost = (uint64_t)align_up(draft->end, OBJECT_ALIGNMENT) << 32;
    if (!alternates)
        return cost;
    bool ends_with_references = draft->runs.count && draft->runs.items[draft->runs.count - 1].end == draft->end;
    return cost + (uint64_t)draft->runs.count * 2 + !ends_with_references;
}

// Each draft writes the fields' offsets, so the order that usually wins is tried last.
static Draft best_draft(const LayoutRequest *request, Arena *scratch) {
    bool has_references = false, has_primitives = false;
    for (const Field *field = request->fields; field < request->fields + request->field_count; field++) {
        has_references |= !field_is_static(field) && field->type == TYPE_REFERENCE;
        has_primitives |= !field_is_static(field) && field->type != TYPE_REFERENCE;
    }
    Order first = request->alternates && has_primitives ? REFERENCES_FIRST : REFERENCES_LAST, best = first;
    uint64_t best_cost = UINT64_MAX;
    Draft draft = {0};
    for (int order = has_references ? REFERENCES_IN_GAPS : (int)first; order >= (int)first; order--) {
        draft = draft_in_order(request, order, scratch);
        uint64_t cost = draft_cost(&draft, request->alternates);
        if (cost <= best_cost)
            best = order, best_cost = cost;
    }
    return best == first ? draft : draft_in_order(request, best, scratch);
}

static const Span *spans_copy(Arena *arena, Spans spans) {
    return spans.count ? arena_copy(arena, spans.items, spans.count * sizeof(Span)) : NULL;
}

const FieldLayout *layout_instance_fields(LayoutRequest request, Arena *arena) {
    if (count_group(&request, GROUP_STATIC) == request.field_count && !request.is_contended)
        return request.super;
    SCRATCH_ARENA(scratch);
    Draft draft = best_draft(&request, &scratch);
    FieldLayout *layout = ARENA_NEW(arena, FieldLayout);
    *layout = (FieldLayout){.end = draft.end,
                            .run_count = draft.runs.count,
                            .gap_count = draft.gaps.count,
                            .runs = spans_copy(arena, draft.runs),
                            .gaps = spans_copy(arena, draft.gaps)};
    return layout;
}

static void layout_statics(Class *cls, const LayoutRequest *request) {
    const Class *mirror = library.classes.Class;
    if (!mirror || !mirror->layout) {
        REQUIRE(count_group(request, GROUP_STATIC) == 0);
        return;
    }
    SCRATCH_ARENA(scratch);
    Draft draft = {.arena = &scratch, .end = mirror->instance_size};
    place_group(&draft, request, GROUP_STATIC, REFERENCES_FIRST);
    if (draft.runs.count)
        cls->static_reference_count = (draft.runs.items[0].end - mirror->instance_size) / sizeof(Ref);
    cls->mirror_size = (uint32_t)align_up(draft.end, OBJECT_ALIGNMENT);
}

static Shape class_shape(const Class *cls) {
    if (class_is_array(cls))
        return shape_of_array(cls->element_type);
    if (cls == library.classes.Class)
        return shape_of_fields(SHAPE_MIRROR, cls->layout);
    return shape_of_fields(cls->reference_kind == REFERENCE_NONE ? SHAPE_INSTANCE : SHAPE_REFERENCE, cls->layout);
}

void layout_setup(void) {
    shape_table = os_reserve(CLASS_INDEX_LIMIT * sizeof(Shape));
    if (!shape_table)
        memory_exhausted("the class tables");
    shape_table[FILLER_CLASS_INDEX] = shape_of_array(TYPE_LONG);
}

void layout_class(Class *cls) {
    LayoutRequest request = {.super = cls->super ? cls->super->layout : &layout_empty,
                             .fields = cls->fields,
                             .field_count = cls->field_count + cls->injected_field_count,
                             .is_contended = cls->file && cls->file->annotations & ANNOTATION_CONTENDED,
                             .alternates = options.alternate_fields};
    cls->layout = request.super;
    if (cls->kind == CLASS_INSTANCE) {
        LOCKED(&cls->space->lock);
        cls->layout = layout_instance_fields(request, &cls->space->arena);
    }
    cls->instance_size = layout_size(cls->layout);
    layout_statics(cls, &request);
    Shape shape = shape_table[cls->index] = class_shape(cls);
    cls->hash_offset = shape_is_plain(shape) ? (uint16_t)object_hash_offset(NULL, (Head){0}, shape) : 0;
}
