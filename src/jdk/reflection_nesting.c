// Reflection on how classes are nested: inner classes, nests, and the subclasses that a sealed class permits.
#include "jdk/reflection.h"
#include "jni/env.h"
#include "runtime/access.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

typedef LIST_OF(Class *) ClassList;

static Bytes inner_classes(const Class *cls) { return reflection_class_attribute(cls, TEXT("InnerClasses")); }

// Whether an entry of `owner`'s pool has the name of `cls`. Only its own pool can name a hidden class.
static bool entry_names(const Class *owner, uint16_t index, const Class *cls) {
    return index &&
           ((owner == cls && index == cls->file->this_class) || symbol_is(cls->name, pool_text(owner->file, index)));
}

static InnerClass own_entry(const Class *cls) { return cls->file ? cls->file->own_entry : (InnerClass){0}; }

static int32_t compute_modifiers(const Class *cls) {
    enum { VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED, DEFINED = 0x761f };
    const Class *element = class_element(cls);
    InnerClass entry = own_entry(element);
    int32_t flags = (entry.inner ? entry.flags : element->flags) & DEFINED;
    if (cls->kind != CLASS_INSTANCE)
        return (flags & VISIBILITY) | ACC_ABSTRACT | ACC_FINAL;
    return flags & ACC_INTERFACE ? flags | ACC_ABSTRACT : flags;
}

int32_t reflection_class_modifiers(Class *cls) {
    enum { KNOWN = 0x8000 };
    if (!LOAD_RELAXED(cls->source_modifiers))
        STORE_RELAXED(cls->source_modifiers, (uint16_t)(compute_modifiers(cls) | KNOWN));
    return LOAD_RELAXED(cls->source_modifiers) & ~KNOWN;
}

// Checks that the outer class lists the inner one too, as a member or as a local class.
static bool check_listed(Thread *t, Class *outer, const Class *inner, bool is_member) {
    Bytes table = inner_classes(outer);
    for (uint32_t i = 0; i < index_list_count(table); i++) {
        InnerClass entry = inner_class_at(table.data, i);
        if (!(is_member ? entry_names(outer, entry.outer, outer) : !entry.outer) ||
            !entry_names(outer, entry.inner, inner))
            continue;
        const Class *listed = reflection_pool_class(t, outer, entry.inner);
        if (!listed || listed == inner)
            return listed;
    }
    return throw_new(t, INCOMPATIBLE_CLASS_CHANGE_ERROR, "%s and %s disagree on InnerClasses attribute",
                     CLASS_NAME(outer), CLASS_NAME(inner));
}

Object *reflection_declaring_class(Thread *t, Class *cls) {
    InnerClass entry = own_entry(cls);
    // A local class has no declaring class, but its enclosing class must exist and agree.
    Bytes enclosing = entry.inner ? reflection_class_attribute(cls, TEXT("EnclosingMethod")) : (Bytes){0};
    uint16_t index = entry.outer || !enclosing.data ? entry.outer : read_u16(enclosing.data);
    Class *outer = index ? reflection_pool_class(t, cls, index) : NULL;
    return outer && check_listed(t, outer, cls, entry.outer) && entry.outer ? class_mirror(outer) : NULL;
}

Object *reflection_simple_name(Thread *t, Class *cls) {
    InnerClass entry = own_entry(cls);
    return entry.name ? string_intern_text(t, pool_utf8(cls->file, entry.name)) : NULL;
}

Object *reflection_enclosing_method(Thread *t, Class *cls) {
    HANDLE_SCOPE(t);
    Bytes attribute = reflection_class_attribute(cls, TEXT("EnclosingMethod"));
    // HotSpot ignores it in a class that a shrinker has stripped of InnerClasses.
    TRY_OR_NULL(attribute.data && inner_classes(cls).data);
    Handle parts = handle_new(t, array_new(t, library.arrays[TYPE_REFERENCE], 3));
    TRY_OR_NULL(
        deref(parts) &&
        store_element_result(t, parts, 0, mirror_or_null(reflection_pool_class(t, cls, read_u16(attribute.data)))));
    uint16_t name_and_type = read_u16(attribute.data + 2);
    for (uint32_t i = 0; name_and_type && i < 2; i++) {
        Text text = pool_utf8(cls->file, read_u16(pool_data(cls->file, name_and_type) + (size_t)2 * i));
        TRY_OR_NULL(store_element_result(t, parts, 1 + i, string_new(t, text)));
    }
    return deref(parts);
}

static Object *declared_classes(Thread *t, Class *cls) {
    SCRATCH_ARENA(scratch);
    ClassList members = {0};
    Bytes table = inner_classes(cls);
    for (uint32_t i = 0; i < index_list_count(table); i++) {
        InnerClass entry = inner_class_at(table.data, i);
        if (!entry.inner || !entry_names(cls, entry.outer, cls))
            continue;
        Class *inner = reflection_pool_class(t, cls, entry.inner);
        TRY_OR_NULL(inner);
        LIST_PUSH_IN(&scratch, members, inner);
    }
    return reflection_class_array(t, members.items, members.count);
}

JVM_EXPORT(jobjectArray, JVM_GetDeclaredClasses, JNIEnv *env, jclass cls) {
    ENTER_VM(env);
    return jni_local(t, declared_classes(t, jni_class(cls)));
}

// Drops the pending exception, unless it is a VirtualMachineError.
static bool forgive_failure(Thread *t) {
    TRY(!exception_is_virtual_machine_error(ref_object(t->exception)));
    exception_take(t);
    return true;
}

// The listed classes that can be loaded. With `host` set, that comes first, and only its nest mates follow.
static Object *loadable_classes(Thread *t, Class *cls, Bytes list, Class *host) {
    SCRATCH_ARENA(scratch);
    ClassList found = {0};
    if (host)
        LIST_PUSH_IN(&scratch, found, host);
    for (uint32_t i = 0; i < index_list_count(list); i++) {
        Class *listed = reflection_pool_class(t, cls, index_list_at(list, i));
        TRY_OR_NULL(listed || forgive_failure(t));
        bool is_kept = listed && listed->kind == CLASS_INSTANCE;
        TRY_OR_NULL(!is_kept || !host || reflection_are_nest_mates(t, listed, host, &is_kept));
        if (is_kept)
            LIST_PUSH_IN(&scratch, found, listed);
    }
    return reflection_class_array(t, found.items, found.count);
}

bool reflection_are_nest_mates(Thread *t, Class *first, Class *second, bool *are_mates) {
    const Class *first_host = class_nest_host(t, first), *second_host = first_host ? class_nest_host(t, second) : NULL;
    *are_mates = first_host == second_host;
    return second_host;
}

JVM_EXPORT(jboolean, JVM_AreNestMates, JNIEnv *env, jclass first, jclass second) {
    ENTER_VM(env);
    bool are_mates;
    return reflection_are_nest_mates(t, jni_class(first), jni_class(second), &are_mates) && are_mates;
}

JVM_EXPORT(jclass, JVM_GetNestHost, JNIEnv *env, jclass cls) {
    ENTER_VM(env);
    return jni_local_class(t, class_nest_host(t, jni_class(cls)));
}

JVM_EXPORT(jobjectArray, JVM_GetNestMembers, JNIEnv *env, jclass cls) {
    ENTER_VM(env);
    Class *host = class_nest_host(t, jni_class(cls));
    TRY_OR_NULL(host);
    Bytes list = host->is_hidden ? (Bytes){0} : reflection_class_attribute(host, TEXT("NestMembers"));
    return jni_local(t, loadable_classes(t, host, list, host));
}

JVM_EXPORT(jobjectArray, JVM_GetPermittedSubclasses, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Class *cls = jni_class(mirror);
    Bytes list = reflection_class_attribute(cls, TEXT("PermittedSubclasses"));
    return list.data ? jni_local(t, loadable_classes(t, cls, list, NULL)) : NULL;
}

void library_note_mirror(Class *cls, Object *mirror) {
    if (offsets.mirror_modifiers)
        OBJECT_FIELD(uint16_t, mirror, offsets.mirror_modifiers) = (uint16_t)reflection_class_modifiers(cls);
    if (offsets.mirror_is_primitive)
        OBJECT_FIELD(bool, mirror, offsets.mirror_is_primitive) = cls->kind == CLASS_PRIMITIVE;
}
