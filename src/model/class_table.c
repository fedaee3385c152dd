// class_table.c: class indexes, and the tables that they lead to.
#include "model/class.h"

#include "base/options.h"
#include "os/memory.h"

Class **class_table;
Method ***class_vtables;
Ref *class_mirrors;
uint32_t class_index_end = 1;

static Mutex lock;
static uint32_t next_index = 1;
static bool (*is_reserved)(uint32_t index);
static LIST_OF(uint32_t) free_indexes;

void class_tables_setup(void) {
    size_t row = 2 * sizeof(void *) + sizeof(Ref);
    class_table = os_reserve_below(OS_LOW_LIMIT, row * CLASS_INDEX_LIMIT);
    if (!class_table)
        memory_exhausted("the class tables");
    class_vtables = (Method ***)(class_table + CLASS_INDEX_LIMIT);
    class_mirrors = (Ref *)(class_vtables + CLASS_INDEX_LIMIT);
}

void class_tables_reserve(bool (*reserves)(uint32_t index)) { is_reserved = reserves; }

static bool enter(Class *cls, uint32_t index) {
    TRY(index < CLASS_INDEX_LIMIT && !class_table[index]);
    cls->index = index;
    class_index_end = MAX(class_index_end, index + 1);
    STORE_RELEASE(class_table[index], cls);
    return true;
}

static bool find_fresh_index(void) {
    while (is_reserved && is_reserved(next_index))
        next_index++;
    return next_index < MIN(CLASS_INDEX_LIMIT, options.class_index_limit);
}

bool class_tables_have_room(void) {
    LOCKED(&lock);
    return free_indexes.count > 0 || find_fresh_index();
}

bool class_register(Class *cls) {
    LOCKED(&lock);
    if (free_indexes.count > 0)
        return enter(cls, free_indexes.items[--free_indexes.count]);
    return find_fresh_index() && enter(cls, next_index++);
}

bool class_register_at(Class *cls, uint32_t index) {
    LOCKED(&lock);
    return enter(cls, index);
}

void class_unregister(Class *cls) {
    LOCKED(&lock);
    class_table[cls->index] = NULL;
    class_vtables[cls->index] = NULL;
    class_mirrors[cls->index] = NULL_REF;
    if (!is_reserved || !is_reserved(cls->index))
        LIST_PUSH(free_indexes, cls->index);
}
