// class_table.c: class indexes, and the tables that they lead to.
#include "model/class.h"

#include "os/memory.h"

Class **class_table;
Method ***class_vtables;
Ref *class_mirrors;
uint32_t class_index_end = 1;

static Mutex lock;
static LIST_OF(uint32_t) free_indexes;

void class_tables_setup(void) {
    size_t row = 2 * sizeof(void *) + sizeof(Ref);
    class_table = os_reserve_below(OS_LOW_LIMIT, row * CLASS_INDEX_LIMIT);
    if (!class_table)
        FATAL("no address space below 2 GB for the class tables");
    class_vtables = (Method ***)(class_table + CLASS_INDEX_LIMIT);
    class_mirrors = (Ref *)(class_vtables + CLASS_INDEX_LIMIT);
}

bool class_register(Class *cls) {
    LOCKED(&lock);
    if (free_indexes.count > 0)
        cls->index = free_indexes.items[--free_indexes.count];
    else if (class_index_end < CLASS_INDEX_LIMIT)
        cls->index = class_index_end++;
    else
        return false;
    STORE_RELEASE(class_table[cls->index], cls);
    return true;
}

void class_unregister(Class *cls) {
    LOCKED(&lock);
    class_table[cls->index] = NULL;
    class_vtables[cls->index] = NULL;
    class_mirrors[cls->index] = NULL_REF;
    LIST_PUSH(free_indexes, cls->index);
}
