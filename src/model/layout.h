// layout.h: places a class's fields, and enters its shape in the table that the collector traces from.
#pragma once

#include "model/class.h"

// Reserves the shape table.
void layout_setup(void);

// For a registered class of any kind whose super, fields (injected ones too), element_type and reference_kind are set.
// Sets each Field.offset, instance_size, mirror_size and static_reference_count, and the shape.
// Statics follow the fields of java.lang.Class, which is library.classes.Class by the time it is laid out here.
// The few classes laid out before it have no statics, and their mirror_size is left 0: use Class's instance_size.
void layout_class(Class *cls);
