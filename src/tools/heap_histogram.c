#include "gc/heap.h"
#include "gc/walk.h"
#include "model/shape.h"
#include "runtime/modules.h"
#include "runtime/throw.h"
#include "threads/safepoint.h"
#include "tools/heap_dump.h"

typedef struct {
    const Class *cls;
    size_t instances, bytes;
} Row;

static void count_object(Object *object, void *rows) {
    Row *row = (Row *)rows + object_class_index(object);
    *row = (Row){object_class(object), row->instances + 1, row->bytes + object_size(object)};
}

static int compare_largest_first(const void *first, const void *second) {
    const Row *a = first, *b = second;
    return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

void heap_histogram_append(Thread *t, Buffer *out, bool only_live) {
    if (only_live)
        heap_collect(t);
    safepoint_begin(t);
    uint32_t count = class_index_end;
    Row *rows = memory_allocate(count * sizeof *rows), total = {0};
    heap_walk(&(HeapWalk){.visit_object = count_object, .context = rows});
    qsort(rows, count, sizeof *rows, compare_largest_first);
    buffer_append(out, TEXT(" num     #instances         #bytes  class name (module)\n"
                            "-------------------------------------------------------\n"));
    for (uint32_t i = 0; i < count && rows[i].cls; i++) {
        buffer_format(out, "%4u: %13zu %14zu  %s", i + 1, rows[i].instances, rows[i].bytes, CLASS_NAME(rows[i].cls));
        Text module = rows[i].cls->package ? module_name(class_module(rows[i].cls)) : NO_TEXT;
        if (module.chars)
            buffer_format(out, " (%.*s)", TEXT_ARGS(module));
        buffer_append_char(out, '\n');
        total = (Row){NULL, total.instances + rows[i].instances, total.bytes + rows[i].bytes};
    }
    safepoint_end(t);
    buffer_format(out, "Total %13zu %14zu\n", total.instances, total.bytes);
    free(rows);
}
