#include "model/shape.h"
#include "base/options.h"

Shape *shape_table;

Shape shape_of_fields(ShapeKind kind, const FieldLayout *layout) {
    uint64_t bits = kind;
    uint64_t words = layout_size(layout) / OBJECT_ALIGNMENT;
    if (layout_size(layout) - layout->end >= sizeof(uint32_t))
        bits |= SHAPE_HASH_FITS;
    uint32_t last_slot = layout->run_count ? layout->runs[layout->run_count - 1].end / sizeof(Ref) : 0;
    if (!options.use_shape_table || words > UINT8_MAX || layout->run_count > SHAPE_MAX_RUNS || last_slot > UINT8_MAX)
        return (Shape){bits | SHAPE_OVERFLOW};
    bits |= words << SHAPE_SIZE_SHIFT;
    for (uint32_t i = 0; i < layout->run_count; i++) {
        Span run = layout->runs[i];
        uint64_t first = run.start / sizeof(Ref), count = (run.end - run.start) / sizeof(Ref);
        bits |= (first | count << 8) << (SHAPE_RUNS_SHIFT + i * SHAPE_RUN_BITS);
    }
    return (Shape){bits};
}

Shape shape_of_array(BasicType component) {
    ShapeKind kind = component == TYPE_REFERENCE ? SHAPE_REFERENCE_ARRAY : SHAPE_PRIMITIVE_ARRAY;
    return (Shape){kind | type_log2_size(component) << SHAPE_ELEMENT_SHIFT};
}
