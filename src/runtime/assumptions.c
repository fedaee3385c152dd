#include "runtime/assumptions.h"

#include "code/compiled_code.h"
#include "gc/barrier.h"
#include "model/library.h"
#include "runtime/compiled.h"
#include "runtime/linking.h"

// A search gives up after this many classes.
enum { SEARCH_LIMIT = 400 };

static bool has_seen_redefinition; // changes at a safepoint

static bool is_concrete(const Class *cls) { return !(cls->flags & (ACC_ABSTRACT | ACC_INTERFACE)); }

// The class that every instance of the context is an instance of, or NULL if there is none short of Object.
static Class *root_of(Class *context) {
    if (class_is_array(context) || context == library.classes.Cloneable || context == library.classes.Serializable)
        return NULL;
    if (!class_is_interface(context))
        return context;
    return context->implementor == context ? NULL : context->implementor;
}

// The class after `cls` in a walk of the tree below `root`.
static Class *next_below(const Class *root, Class *cls) {
    if (cls->first_subclass)
        return cls->first_subclass;
    while (cls != root && !cls->next_sibling)
        cls = cls->super;
    return cls == root ? NULL : cls->next_sibling;
}

// What a concrete class contributes: the method that it selects or, with no method to select, itself.
static void *answer_for(Class *cls, Method *resolved) {
    return resolved ? (void *)method_try_select(cls, resolved) : cls;
}

static void *unique_answer(Class *context, Method *resolved) {
    Class *root = root_of(context);
    void *unique = NULL;
    uint32_t visited = 0;
    for (Class *cls = root; cls; cls = next_below(root, cls)) {
        if (++visited > SEARCH_LIMIT || cls->state == CLASS_LOADED)
            return NULL;
        if (!is_concrete(cls) || !class_is_subtype(cls, context))
            continue;
        void *answer = answer_for(cls, resolved);
        if (!answer || (unique && answer != unique))
            return NULL;
        unique = answer;
    }
    return unique;
}

static Class *unique_concrete(Class *context) {
    return context == library.classes.Object ? NULL : unique_answer(context, NULL);
}

static Method *unique_method(Class *context, Method *resolved) {
    bool is_plain = !class_is_interface(resolved->holder) && !(resolved->flags & ACC_ABSTRACT);
    if (is_plain && !resolved->is_overridden && class_is_linked(resolved->holder))
        return resolved;
    return unique_answer(context, resolved);
}

Class *assumption_unique_concrete(Class *context) {
    LOCKED(&class_hierarchy_lock);
    return unique_concrete(context);
}

Method *assumption_unique_method(Class *context, Method *resolved) {
    LOCKED(&class_hierarchy_lock);
    return unique_method(context, resolved);
}

static bool has_target(const Object *call_site, const Object *target) {
    return heap_load(call_site, offsets.call_site_target) == target;
}

bool assumption_holds(const Dependency *dependency, const Handle *objects) {
    switch (dependency->kind) {
    case DEPENDENCY_UNIQUE_CONCRETE: return unique_concrete(dependency->context) == dependency->concrete;
    case DEPENDENCY_UNIQUE_METHOD:
        return unique_method(dependency->context, dependency->resolved) == dependency->selected;
    case DEPENDENCY_METHOD_CURRENT: return !(dependency->resolved->flags & METHOD_REPLACED);
    case DEPENDENCY_NO_REDEFINITION: return !has_seen_redefinition;
    default: return has_target(deref(objects[dependency->call_site]), deref(objects[dependency->target]));
    }
}

// Returns whether frames of the code may still run. Another thread may have doomed it and not yet swept.
static bool doom(CompiledCode *code) {
    code_retire(code, CODE_DOOMED);
    return code->state == CODE_DOOMED;
}

static bool is_about_redefinition(const Dependency *dependency) {
    return dependency->kind == DEPENDENCY_METHOD_CURRENT || dependency->kind == DEPENDENCY_NO_REDEFINITION;
}

Dependency assumption_method_current(Method *method, Class *compiled_class) {
    return has_seen_redefinition ? (Dependency){DEPENDENCY_METHOD_CURRENT, method->holder, .resolved = method}
                                 : (Dependency){DEPENDENCY_NO_REDEFINITION, compiled_class};
}

static bool doom_for_redefinition(const Class *context) {
    bool must_sweep = false;
    for (const Dependents *entry = context->dependents; entry; entry = entry->next)
        if (is_about_redefinition(&entry->dependency))
            must_sweep |= doom(entry->code);
    return must_sweep;
}

void assumptions_class_redefined(Thread *t, const Class *cls) {
    bool must_sweep = doom_for_redefinition(cls);
    for (uint32_t index = 0; !has_seen_redefinition && index < class_index_end; index++)
        if (class_table[index])
            must_sweep |= doom_for_redefinition(class_table[index]);
    has_seen_redefinition = true;
    if (must_sweep)
        code_sweep(t);
}

static bool doom_contradicted(const Class *context, Class *newcomer) {
    bool must_sweep = false;
    for (const Dependents *entry = context->dependents; entry; entry = entry->next) {
        const Dependency *dependency = &entry->dependency;
        if (is_about_redefinition(dependency))
            continue;
        if (dependency->kind == DEPENDENCY_UNIQUE_CONCRETE
                ? newcomer != dependency->concrete
                : method_try_select(newcomer, dependency->resolved) != dependency->selected)
            must_sweep |= doom(entry->code);
    }
    return must_sweep;
}

static bool doom_for_class(Class *cls) {
    LOCKED(&class_hierarchy_lock);
    bool must_sweep = false;
    // A class can be the context of a call before it is linked, while its overrides are still unknown.
    for (const Class *context = cls; context; context = context->super)
        must_sweep |= doom_contradicted(context, cls);
    for (uint32_t i = 0; i <= cls->itable_mask; i++)
        if (cls->itable[i].interface)
            must_sweep |= doom_contradicted(cls->itable[i].interface, cls);
    return must_sweep;
}

void compiled_class_linking(Thread *t, Class *cls) {
    if (is_concrete(cls) && doom_for_class(cls))
        code_sweep(t);
}

static bool doom_for_call_site(Ref call_site) {
    LOCKED(&class_hierarchy_lock);
    bool must_sweep = false;
    for (const Dependents *entry = call_site_dependents; entry; entry = entry->next) {
        const Ref *objects = entry->code->space.objects;
        if (objects[entry->dependency.call_site].bits == call_site.bits &&
            !has_target(ref_object(call_site), ref_object(objects[entry->dependency.target])))
            must_sweep |= doom(entry->code);
    }
    return must_sweep;
}

void compiled_call_site_changed(Thread *t, const Ref *call_site) {
    if (doom_for_call_site(*call_site))
        code_sweep(t);
}
