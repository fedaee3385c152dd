// linking.c: verifies a class, builds its dispatch tables and enters it in the hierarchy.
#include "runtime/linking.h"

#include "base/options.h"
#include "model/library.h"
#include "runtime/compiled.h"
#include "runtime/constraints.h"
#include "runtime/linkage_errors.h"
#include "runtime/throw.h"
#include "runtime/verify.h"

typedef struct {
    Method **slots;
    uint32_t length;
    uint16_t *indexes; // the dispatch index of each of the class's methods
} Vtable;

static bool is_inherited_everywhere(const Method *method) { return method->flags & (ACC_PUBLIC | ACC_PROTECTED); }

// JVMS 5.4.5: it is enough to override any of the methods that have held the slot.
static bool overrides_slot(const Class *cls, uint32_t slot) {
    for (const Class *super = cls->super; super && slot < super->vtable_length; super = super->super) {
        const Method *held = class_vtables[super->index][slot];
        if (is_inherited_everywhere(held) || class_same_package(cls, held->holder))
            return true;
    }
    return false;
}

// A call that names `method` may use a slot only if whatever overrides the slot also overrides the method.
static bool can_share_slot(const Method *method, uint32_t slot) {
    if (is_inherited_everywhere(method))
        return true;
    for (const Class *super = method->holder->super; super && slot < super->vtable_length; super = super->super) {
        const Method *held = class_vtables[super->index][slot];
        if (is_inherited_everywhere(held) || !class_same_package(method->holder, held->holder))
            return false;
    }
    return true;
}

bool method_check_override_constraints(Thread *t, const Class *cls, const Method *method, const Method *overridden) {
    Text violated;
    return constraints_add_descriptor(method->holder->loader, overridden->holder->loader,
                                      symbol_text(method->descriptor), &violated) ||
           throw_override_constraint(t, cls, method, overridden, violated);
}

// The built-in loaders agree with each other, so for their classes this can wait until a method is selected.
static bool check_interface_constraints(Thread *t, const Class *cls) {
    for (uint32_t at = 0; !cls->loader->is_builtin && at <= cls->itable_mask; at++) {
        const Class *interface = cls->itable[at].interface;
        for (uint32_t i = 0; interface && i < interface->method_count; i++) {
            Method *declared = &interface->methods[i];
            if (declared->dispatch_index == NO_DISPATCH_INDEX || !strchr(declared->descriptor->chars, ';'))
                continue;
            const Method *selected = method_try_select(cls, declared);
            TRY(!selected || method_check_override_constraints(t, cls, selected, declared));
        }
    }
    return true;
}

static bool place_method(Thread *t, Vtable *vtable, Method *method, uint16_t *index) {
    const Class *cls = method->holder;
    bool needs_slot = !((method->flags | cls->flags) & ACC_FINAL);
    for (uint32_t slot = 0; cls->super && slot < cls->super->vtable_length; slot++) {
        const Method *held = vtable->slots[slot];
        if (held->name != method->name || held->descriptor != method->descriptor || !overrides_slot(cls, slot))
            continue;
        TRY(method_check_override_constraints(t, cls, method, held));
        vtable->slots[slot] = method;
        if (needs_slot && can_share_slot(method, slot)) {
            *index = (uint16_t)slot;
            needs_slot = false;
        }
    }
    if (!needs_slot)
        return true;
    if (vtable->length == NO_DISPATCH_INDEX)
        return throw_new(t, LINKAGE_ERROR, "%s has more than %d virtual methods", CLASS_NAME(cls), NO_DISPATCH_INDEX);
    *index = (uint16_t)vtable->length;
    vtable->slots[vtable->length++] = method;
    return true;
}

static bool plan_vtable(Thread *t, Arena *arena, Class *cls, Vtable *vtable) {
    vtable->length = cls->super ? cls->super->vtable_length : 0;
    vtable->slots = ARENA_ARRAY(arena, Method *, vtable->length + cls->method_count);
    vtable->indexes = ARENA_ARRAY(arena, uint16_t, cls->method_count);
    if (cls->super)
        memcpy(vtable->slots, class_vtables[cls->super->index], vtable->length * sizeof(Method *));
    const Symbol *constructor = symbol_find(TEXT("<init>")); // reading each name would miss the cache
    for (uint32_t i = 0; i < cls->method_count; i++) {
        Method *method = &cls->methods[i];
        vtable->indexes[i] = NO_DISPATCH_INDEX;
        if (!(method->flags & (ACC_STATIC | ACC_PRIVATE)) && method->name != constructor)
            TRY(place_method(t, vtable, method, &vtable->indexes[i]));
    }
    return true;
}

static void install_vtable(Class *cls, const Vtable *vtable) {
    Method **slots = METASPACE_ARRAY(cls->space, Method *, vtable->length);
    class_vtables[cls->index] = memcpy(slots, vtable->slots, vtable->length * sizeof(Method *));
    cls->vtable_length = (uint16_t)vtable->length;
    for (uint32_t i = 0; i < cls->method_count; i++)
        cls->methods[i].dispatch_index = vtable->indexes[i];
    for (uint32_t slot = 0; cls->super && slot < cls->super->vtable_length; slot++) {
        Method *inherited = class_vtables[cls->super->index][slot];
        if (slots[slot] != inherited)
            inherited->is_overridden = true;
    }
}

static void install_itable(Class *cls) {
    for (ItableEntry *entry = cls->itable; entry <= cls->itable + cls->itable_mask; entry++) {
        Class *interface = entry->interface;
        if (!interface)
            continue;
        if (!(cls->flags & ACC_ABSTRACT))
            entry->methods = METASPACE_ARRAY(cls->space, Method *, interface->vtable_length);
        if (!interface->implementor)
            interface->implementor = cls;
        else if (interface->implementor != interface && !class_is_subtype(cls, interface->implementor))
            interface->implementor = interface;
    }
}

static void install_tables(Class *cls, const Vtable *vtable) {
    LOCKED(&class_hierarchy_lock);
    if (cls->has_dispatch_tables)
        return;
    cls->has_dispatch_tables = true;
    cls->pool.resolved = METASPACE_ARRAY(cls->space, uint32_t, cls->file->pool_count);
    if (class_is_interface(cls))
        return;
    install_vtable(cls, vtable);
    install_itable(cls);
    if (cls->super) {
        cls->next_sibling = cls->super->first_subclass;
        cls->super->first_subclass = cls;
    }
}

static bool needs_verifying(const Class *cls) {
    if (cls->loader == &boot_loader)
        return options.verify_local;
    return options.verify_remote && !cls->loader->is_reflection;
}

bool class_link(Thread *t, Class *cls) {
    if (class_is_linked(cls))
        return true;
    if (thread_os_stack_is_full(t))
        return throw_stack_overflow(t);
    if (cls->super)
        TRY(class_link(t, cls->super));
    for (uint32_t i = 0; i < cls->interface_count; i++)
        TRY(class_link(t, cls->interfaces[i]));
    // Threads that race here each verify and plan, with no lock that a class loader could deadlock on.
    if (needs_verifying(cls))
        TRY(verify_class(t, cls));
    SCRATCH_ARENA(scratch);
    Vtable vtable = {0};
    if (!class_is_interface(cls))
        TRY(plan_vtable(t, &scratch, cls, &vtable) && check_interface_constraints(t, cls));
    install_tables(cls, &vtable);
    compiled_class_linking(t, cls);
    uint8_t loaded = CLASS_LOADED;
    __atomic_compare_exchange_n(&cls->state, &loaded, CLASS_LINKED, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    return true;
}
