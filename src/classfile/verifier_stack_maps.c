// Expands a StackMapTable (JVMS 4.7.4) into whole frames. Frames share their locals where they can.
#include "classfile/cursor.h"
#include "classfile/verifier_state.h"

enum { SAME_ONE_OPERAND = 64, RESERVED = 128, SAME_ONE_OPERAND_EXTENDED = 247, SAME_EXTENDED = 251, FULL = 255 };
enum { ITEM_OBJECT = 7, ITEM_UNINITIALIZED = 8 };

typedef struct {
    Verifier *v;
    Cursor cursor;
    TypeFrame map; // the previous one, being changed into the next
} MapReader;

#define MAP_ERROR "StackMapTable format error: "

static bool check_format(MapReader *reader, bool condition, const char *fault) {
    if (LIKELY(condition && !reader->cursor.overran))
        return true;
    buffer_format(reader->v->message, MAP_ERROR "%s",
                  reader->cursor.overran ? "access beyond the end of attribute" : fault);
    reader->v->result = VERIFIER_UNREADABLE_MAP;
    return false;
}

// For a table that can be read, but doesn't suit the method.
static bool check_sense(MapReader *reader, bool condition, const char *fault) {
    return check_format(reader, true, fault) && (condition || verifier_fail_format(reader->v, MAP_ERROR "%s", fault));
}

static bool read_type(MapReader *reader, VType *type) {
    Verifier *v = reader->v;
    *type = cursor_u8(&reader->cursor);
    if (*type == ITEM_OBJECT) {
        uint16_t index = cursor_u16(&reader->cursor);
        TRY(check_format(reader, pool_tag(v->file, index) == POOL_CLASS, "bad class index"));
        *type = vtype_of_class(v, index);
        return true;
    }
    if (*type == ITEM_UNINITIALIZED) {
        uint16_t bci = cursor_u16(&reader->cursor);
        *type = VTYPE_UNINITIALIZED + bci;
        return check_sense(reader, bci < v->code.length && v->marks[bci] & MARK_NEW, "bad offset for Uninitialized");
    }
    reader->map.this_is_uninitialized |= *type == VTYPE_UNINITIALIZED_THIS;
    return check_format(reader, *type <= VTYPE_UNINITIALIZED_THIS, "bad verification type");
}

// Adds `items` types to a copy of the `*count` slots in `*types`.
static bool append_types(MapReader *reader, uint32_t items, VType **types, uint32_t *count, uint32_t limit) {
    VType *grown = ARENA_ARRAY(reader->v->arena, VType, *count + 2 * items);
    for (uint32_t i = 0; i < *count; i++)
        grown[i] = (*types)[i];
    for (uint32_t i = 0; i < items; i++) {
        VType type = VTYPE_TOP;
        TRY(read_type(reader, &type));
        grown[(*count)++] = type;
        if (vtype_is_wide(type))
            grown[(*count)++] = vtype_second(type);
    }
    *types = grown;
    return check_sense(reader, *count <= limit, "bad type array size");
}

static bool append_locals(MapReader *reader, uint32_t items) {
    return append_types(reader, items, &reader->map.locals, &reader->map.local_count, reader->v->code.max_locals);
}

static bool append_operands(MapReader *reader, uint32_t items) {
    return append_types(reader, items, &reader->map.stack, &reader->map.depth, reader->v->code.max_stack);
}

static bool chop_locals(MapReader *reader, uint32_t items) {
    TypeFrame *map = &reader->map;
    for (uint32_t i = 0; i < items; i++) {
        TRY(check_sense(reader, map->local_count > 0, "bad type array size"));
        map->local_count -= 1 + vtype_is_second(map->locals[map->local_count - 1]);
    }
    map->this_is_uninitialized = false;
    for (uint32_t i = 0; i < map->local_count; i++)
        map->this_is_uninitialized |= map->locals[i] == VTYPE_UNINITIALIZED_THIS;
    return true;
}

static bool read_map(MapReader *reader) {
    TypeFrame *map = &reader->map;
    uint8_t form = cursor_u8(&reader->cursor);
    map->bci += 1 + (form < RESERVED ? form % SAME_ONE_OPERAND : cursor_u16(&reader->cursor));
    map->depth = 0;
    TRY(check_format(reader, form < RESERVED || form >= SAME_ONE_OPERAND_EXTENDED, "reserved frame type"));
    if (form < SAME_ONE_OPERAND || form == SAME_EXTENDED)
        return true;
    if (form <= SAME_ONE_OPERAND_EXTENDED)
        return append_operands(reader, 1);
    if (form < SAME_EXTENDED)
        return chop_locals(reader, SAME_EXTENDED - form);
    if (form < FULL)
        return append_locals(reader, form - SAME_EXTENDED);
    map->local_count = 0;
    map->this_is_uninitialized = false;
    return append_locals(reader, cursor_u16(&reader->cursor)) && append_operands(reader, cursor_u16(&reader->cursor));
}

bool stack_maps_read(Verifier *v) {
    v->map_count = 0;
    Bytes table = class_file_attribute(v->file, v->code.attributes, TEXT("StackMapTable"));
    if (table.length == 0)
        return true;
    MapReader reader = {v, cursor_over(table), v->frame};
    reader.map.bci = UINT32_MAX; // each map lies at least one byte after the last
    reader.map.locals = arena_copy(v->arena, v->frame.locals, v->frame.local_count * sizeof(VType));
    uint32_t count = cursor_u16(&reader.cursor);
    v->maps = ARENA_ARRAY(v->arena, TypeFrame, MIN(count, v->code.length));
    while (v->map_count < count) {
        TRY(read_map(&reader));
        if (reader.map.bci >= v->code.length || !v->marks[reader.map.bci])
            return verifier_fail(v, (Reason){REASON_BAD_MAP}, "StackMapTable error: bad offset");
        v->maps[v->map_count++] = reader.map;
    }
    return check_format(&reader, reader.cursor.at == reader.cursor.end, "wrong attribute size");
}
