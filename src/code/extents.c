#include "code/extents.h"

#include <string.h>

static void remove_hole(Extents *extents, uint32_t at) {
    Extent *holes = extents->holes.items;
    memmove(holes + at, holes + at + 1, (--extents->holes.count - at) * sizeof(Extent));
}

bool extents_take(Extents *extents, uint32_t count, Extent *taken) {
    for (uint32_t at = 0; at < extents->holes.count; at++) {
        Extent *hole = &extents->holes.items[at];
        if (hole->count < count)
            continue;
        *taken = (Extent){hole->start, count};
        *hole = (Extent){hole->start + count, hole->count - count};
        if (!hole->count)
            remove_hole(extents, at);
        return true;
    }
    TRY(count <= extents->limit - extents->top);
    *taken = (Extent){extents->top, count};
    extents->top += count;
    return true;
}

void extents_give_back(Extents *extents, Extent extent) {
    if (!extent.count)
        return;
    uint32_t at = 0;
    while (at < extents->holes.count && extents->holes.items[at].start < extent.start)
        at++;
    if (at < extents->holes.count && extents->holes.items[at].start == extent.start + extent.count) {
        extent.count += extents->holes.items[at].count;
        remove_hole(extents, at);
    }
    const Extent *before = at ? &extents->holes.items[at - 1] : NULL;
    if (before && before->start + before->count == extent.start) {
        extent = (Extent){before->start, before->count + extent.count};
        remove_hole(extents, --at);
    }
    if (extent.start + extent.count == extents->top) {
        extents->top = extent.start;
        return;
    }
    LIST_PUSH(extents->holes, extent);
    Extent *holes = extents->holes.items;
    memmove(holes + at + 1, holes + at, (extents->holes.count - 1 - at) * sizeof(Extent));
    holes[at] = extent;
}
