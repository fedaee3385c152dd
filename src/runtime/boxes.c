#include "runtime/boxes.h"

#include "model/library.h"
#include "runtime/linking.h"
#include "runtime/objects.h"

static Class *const *const box_classes[TYPE_LIMIT] = {
    [TYPE_BOOLEAN] = &library.classes.Boolean, [TYPE_CHAR] = &library.classes.Character,
    [TYPE_FLOAT] = &library.classes.Float,     [TYPE_DOUBLE] = &library.classes.Double,
    [TYPE_BYTE] = &library.classes.Byte,       [TYPE_SHORT] = &library.classes.Short,
    [TYPE_INT] = &library.classes.Integer,     [TYPE_LONG] = &library.classes.Long,
};

Class *box_class(BasicType type) { return *box_classes[type]; }

// A wrapper has one instance field.
static uint32_t value_offset(BasicType type) {
    static _Atomic uint32_t known[TYPE_LIMIT];
    if (UNLIKELY(!known[type])) {
        const Field *field = (*box_classes[type])->fields;
        while (field_is_static(field))
            field++;
        known[type] = field->offset;
    }
    return known[type];
}

Object *box_new(Thread *t, BasicType type, Value value) {
    Class *cls = *box_classes[type];
    TRY_OR_NULL(class_initialize(t, cls));
    Object *box = object_new(t, cls);
    if (box)
        object_write(box, value_offset(type), type, false, value);
    return box;
}

BasicType box_read(const Object *box, Value *value) {
    const Class *cls = box ? object_class(box) : NULL;
    for (BasicType type = TYPE_LONG; type >= TYPE_BOOLEAN; type--) {
        if (cls == *box_classes[type]) {
            *value = object_read(box, value_offset(type), type, false);
            return type;
        }
    }
    return TYPE_REFERENCE;
}

bool value_widen(BasicType from, BasicType to, Value *value) {
    static const uint8_t ranks[TYPE_LIMIT] = {[TYPE_BYTE] = 1, [TYPE_SHORT] = 2, [TYPE_CHAR] = 2,  [TYPE_INT] = 3,
                                              [TYPE_LONG] = 4, [TYPE_FLOAT] = 5, [TYPE_DOUBLE] = 6};
    if (from == to)
        return true;
    if (!ranks[from] || ranks[from] >= ranks[to] || to == TYPE_CHAR)
        return false;
    int64_t integer = from == TYPE_LONG ? value->j : value->i;
    if (to == TYPE_DOUBLE)
        value->d = from == TYPE_FLOAT ? (double)value->f : (double)integer;
    else if (to == TYPE_FLOAT)
        value->f = (float)integer;
    else if (to == TYPE_LONG)
        value->j = integer;
    return true;
}
