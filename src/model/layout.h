// layout.h: places a class's fields, and enters its shape in the table that the collector traces from.
#pragma once

#include "model/class.h"

// Byte offsets; `end` is exclusive.
typedef struct {
    uint32_t start, end;
} Span;

// The instance fields of a class and its superclasses. Both lists are in address order.
typedef struct FieldLayout {
    uint32_t end; // of the last field or padding
    uint32_t run_count, gap_count;
    const Span *runs; // adjacent references
    const Span *gaps; // free bytes that a subclass may fill
} FieldLayout;

// A header and no fields.
extern const FieldLayout layout_empty;

static inline uint32_t layout_size(const FieldLayout *layout) {
    return (uint32_t)align_up(layout->end, OBJECT_ALIGNMENT);
}

typedef struct {
    const FieldLayout *super;
    Field *fields; // only flags, annotations and type are read
    uint32_t field_count;
    bool is_contended; // the class as a whole
    bool alternates;   // otherwise references come last
} LayoutRequest;

// Sets the offset of each instance field. The result is `super` if the class adds nothing, or else lies in `arena`.
const FieldLayout *layout_instance_fields(LayoutRequest request, Arena *arena);

// Reserves the shape table.
void layout_setup(void);

// For a registered class of any kind whose super, fields (injected ones too), element_type and reference_kind are set.
// Sets each Field.offset, instance_size, mirror_size and static_reference_count, and the shape.
// Statics follow the fields of java.lang.Class, which is library.classes.Class by the time it is laid out here.
// The few classes laid out before it have no statics, and their mirror_size is left 0: use Class's instance_size.
void layout_class(Class *cls);
