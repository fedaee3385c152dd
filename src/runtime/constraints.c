#include "runtime/constraints.h"

// One loader's part in a constraint. The loaders that must agree on the name form a ring, which shares `cls`.
typedef struct Constraint {
    struct Constraint *next, *previous;
    Loader *loader;
    Class *cls; // NULL until one of the ring has loaded it
    uint32_t name_length;
    char name[];
} Constraint;

typedef struct {
    const Loader *loader;
    Text name;
} ConstraintKey;

static Table constraints;

static uint32_t constraint_hash(const Loader *loader, uint32_t name_hash) {
    return name_hash + (uint32_t)((uintptr_t)loader * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static bool constraint_matches(const void *entry, const void *key) {
    const Constraint *constraint = entry;
    const ConstraintKey *wanted = key;
    return constraint->loader == wanted->loader &&
           text_equals((Text){constraint->name, constraint->name_length}, wanted->name);
}

static Constraint *find_constraint(const Loader *loader, Text name, uint32_t name_hash) {
    return table_find(&constraints, constraint_hash(loader, name_hash), constraint_matches,
                      &(ConstraintKey){loader, name});
}

static Constraint *constraint_for(Loader *loader, Text name, Class *loaded) {
    uint32_t name_hash = text_hash(name);
    Constraint *constraint = find_constraint(loader, name, name_hash);
    if (constraint)
        return constraint;
    constraint = memory_allocate(sizeof(Constraint) + name.length);
    *constraint = (Constraint){constraint, constraint, loader, loaded, name.length};
    memcpy(constraint->name, name.chars, name.length);
    table_add(&constraints, constraint_hash(loader, name_hash), constraint);
    return constraint;
}

// False if the ring has another class.
static bool settle_ring(Constraint *ring, Class *cls) {
    if (ring->cls)
        return ring->cls == cls;
    for (Constraint *member = ring; !member->cls; member = member->next)
        member->cls = cls;
    return true;
}

// Walks both at once, so that it takes as long as the smaller ring.
static bool are_in_one_ring(const Constraint *a, const Constraint *b) {
    for (const Constraint *x = a->next, *y = b->next; x != a && y != b; x = x->next, y = y->next)
        if (x == b || y == a)
            return true;
    return false;
}

static void join_rings(Constraint *a, Constraint *b) {
    Constraint *after_a = a->next, *before_b = b->previous;
    a->next = b;
    b->previous = a;
    before_b->next = after_a;
    after_a->previous = before_b;
}

static bool add_constraint(Loader *a, Loader *b, Text name) {
    LOCKED(&class_dictionary_lock);
    Class *in_a = loader_find_locked(a, name), *in_b = loader_find_locked(b, name);
    if (in_a && in_b)
        return in_a == in_b;
    Constraint *first = constraint_for(a, name, in_a), *second = constraint_for(b, name, in_b);
    Class *cls = first->cls ? first->cls : second->cls;
    if (cls)
        TRY(settle_ring(first, cls) && settle_ring(second, cls));
    // A class that is never unloaded binds each ring for good, so they need not know of each other.
    if (!(cls && cls->loader->is_builtin) && !are_in_one_ring(first, second))
        join_rings(first, second);
    return true;
}

bool constraints_add_descriptor(Loader *a, Loader *b, Text descriptor, Text *violated) {
    if (a == b)
        return true;
    const char *end = descriptor.chars + descriptor.length;
    for (const char *at = descriptor.chars; at < end; at++) {
        if (*at != 'L')
            continue;
        const char *start = at + 1;
        at = memchr(start, ';', (size_t)(end - start));
        Text name = {start, (uint32_t)(at - start)};
        // Only the JDK defines classes under java/, each once, so all loaders agree on them.
        if (!text_starts_with(name, TEXT("java/")) && !add_constraint(a, b, name)) {
            const char *type = start - 1;
            while (type > descriptor.chars && type[-1] == '[')
                type--;
            *violated = *type == '[' ? (Text){type, (uint32_t)(at + 1 - type)} : name;
            return false;
        }
    }
    return true;
}

bool constraints_allow(Loader *loader, Class *cls) {
    Constraint *constraint = find_constraint(loader, symbol_text(cls->name), cls->name->hash);
    return !constraint || settle_ring(constraint, cls);
}

Class *constraints_promised(const Loader *loader, const Symbol *name) {
    LOCKED(&class_dictionary_lock);
    return find_constraint(loader, symbol_text(name), name->hash)->cls;
}

static bool drop_dead_constraint(void *entry, UNUSED void *context) {
    Constraint *constraint = entry;
    if (constraint->cls && constraint->cls->loader->is_dead)
        constraint->cls = NULL;
    if (!constraint->loader->is_dead)
        return false;
    constraint->previous->next = constraint->next;
    constraint->next->previous = constraint->previous;
    free(constraint);
    return true;
}

void constraints_unload(void) { table_remove_if(&constraints, drop_dead_constraint, NULL); }
