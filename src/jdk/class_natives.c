// The natives of Class that ask one thing of a class. One table gives both the built-ins and the exported functions.
#include "jdk/builtins.h"
#include "jdk/reflection.h"
#include "jni/env.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

static bool is_primitive(const Class *cls) { return cls->kind == CLASS_PRIMITIVE; }
static bool is_hidden(const Class *cls) { return cls->is_hidden && cls->kind == CLASS_INSTANCE; }
static int32_t access_flags(const Class *cls) { return cls->flags; }

Object *reflection_class_name(Thread *t, const Class *cls) {
    Object *cached = heap_load(class_mirror(cls), FIELD_OFFSET(library.classes.Class, "name"));
    if (cached)
        return cached;
    BUFFER(text);
    class_append_name(&text, cls);
    Object *name = string_intern_text(t, buffer_text(&text));
    heap_store(class_mirror(cls), FIELD_OFFSET(library.classes.Class, "name"), name);
    return name;
}

static int32_t file_version(const Class *cls) {
    const ClassFile *file = cls->file ? cls->file : library.classes.Object->file;
    return (int32_t)((uint32_t)file->minor_version << 16 | file->major_version);
}

static Object *interfaces(Thread *t, Class *cls) {
    Class *const of_arrays[] = {library.classes.Cloneable, library.classes.Serializable};
    return class_is_array(cls) ? reflection_class_array(t, of_arrays, COUNT_OF(of_arrays))
                               : reflection_class_array(t, cls->interfaces, cls->interface_count);
}

static Object *protection_domain(UNUSED Thread *t, Class *cls) {
    return heap_load(class_mirror(cls), offsets.mirror_protection_domain);
}

static Object *signers(Thread *t, Class *cls) {
    HANDLE_SCOPE(t);
    Handle array = handle_new(t, heap_load(class_mirror(cls), offsets.mirror_signers));
    return deref(array) ? object_clone(t, array) : NULL;
}

static Object *signature(Thread *t, Class *cls) {
    return cls->file ? reflection_signature(t, cls, cls->file->attributes) : NULL;
}

static Object *annotations_named(Thread *t, const Class *cls, Text name) {
    return cls->file ? reflection_annotations(t, cls, cls->file->attributes, name) : NULL;
}
static Object *annotations(Thread *t, Class *cls) {
    return annotations_named(t, cls, TEXT("RuntimeVisibleAnnotations"));
}
static Object *type_annotations(Thread *t, Class *cls) {
    return annotations_named(t, cls, TEXT("RuntimeVisibleTypeAnnotations"));
}

#define CLASS "java/lang/Class"
#define REFLECTION "jdk/internal/reflect/Reflection"

#define NUMBER_QUERIES(X) /* class, method, exported name, its result, function */  \
    X(CLASS, isInterface, JVM_IsInterface, jboolean, class_is_interface)            \
    X(CLASS, isArray, JVM_IsArrayClass, jboolean, class_is_array)                   \
    X(CLASS, isPrimitive, JVM_IsPrimitiveClass, jboolean, is_primitive)             \
    X(CLASS, isHidden, JVM_IsHiddenClass, jboolean, is_hidden)                      \
    X(CLASS, isRecord0, JVM_IsRecord, jboolean, reflection_is_record)               \
    X(CLASS, getModifiers, JVM_GetClassModifiers, jint, reflection_class_modifiers) \
    X(CLASS, getClassFileVersion0, JVM_GetClassFileVersion, jint, file_version)     \
    X(REFLECTION, getClassAccessFlags, JVM_GetClassAccessFlags, jint, access_flags)

#define OBJECT_QUERIES(X)                                                                                \
    X(CLASS, initClassName, JVM_InitClassName, jstring, reflection_class_name)                           \
    X(CLASS, getInterfaces0, JVM_GetClassInterfaces, jobjectArray, interfaces)                           \
    X(CLASS, getProtectionDomain0, JVM_GetProtectionDomain, jobject, protection_domain)                  \
    X(CLASS, getSigners, JVM_GetClassSigners, jobjectArray, signers)                                     \
    X(CLASS, getGenericSignature0, JVM_GetClassSignature, jstring, signature)                            \
    X(CLASS, getRawAnnotations, JVM_GetClassAnnotations, jbyteArray, annotations)                        \
    X(CLASS, getRawTypeAnnotations, JVM_GetClassTypeAnnotations, jbyteArray, type_annotations)           \
    X(CLASS, getDeclaringClass0, JVM_GetDeclaringClass, jclass, reflection_declaring_class)              \
    X(CLASS, getEnclosingMethod0, JVM_GetEnclosingMethodInfo, jobjectArray, reflection_enclosing_method) \
    X(CLASS, getSimpleBinaryName0, JVM_GetSimpleBinaryName, jstring, reflection_simple_name)

static Class *argument_class(Arguments arguments, int slot) { return mirror_class(argument_object(arguments, slot)); }

#define AS_NUMBER_NATIVES(owner, method, exported, Result, function) \
    BUILTIN(builtin_##function) {                                    \
        *result = int_value(function(argument_class(arguments, 0))); \
        return true;                                                 \
    }                                                                \
    JVM_EXPORT(Result, exported, JNIEnv *env, jclass cls) {          \
        ENTER_VM(env);                                               \
        return function(jni_class(cls));                             \
    }
NUMBER_QUERIES(AS_NUMBER_NATIVES)

#define AS_OBJECT_NATIVES(owner, method, exported, Result, function)                                             \
    BUILTIN(builtin_##function) { return builtin_return(t, function(t, argument_class(arguments, 0)), result); } \
    JVM_EXPORT(Result, exported, JNIEnv *env, jclass cls) {                                                      \
        ENTER_VM(env);                                                                                           \
        return jni_local(t, function(t, jni_class(cls)));                                                        \
    }
OBJECT_QUERIES(AS_OBJECT_NATIVES)

JVM_EXPORT(void, JVM_SetClassSigners, JNIEnv *env, jclass cls, jobjectArray array) {
    ENTER_VM(env);
    if (jni_class(cls)->kind == CLASS_INSTANCE)
        heap_store(jni_object(cls), offsets.mirror_signers, jni_object(array));
}

BUILTIN(get_superclass) {
    *result = object_value(mirror_or_null(class_visible_super(argument_class(arguments, 0))));
    return true;
}

BUILTIN(is_instance) {
    *result = int_value(object_is_instance(argument_object(arguments, 1), argument_class(arguments, 0)));
    return true;
}

BUILTIN(is_assignable_from) {
    if (!argument_object(arguments, 1))
        return throw_null_pointer(t);
    *result = int_value(class_is_subtype(argument_class(arguments, 1), argument_class(arguments, 0)));
    return true;
}

BUILTIN(are_nest_mates) {
    bool are_mates;
    TRY(reflection_are_nest_mates(t, argument_class(arguments, 0), argument_class(arguments, 1), &are_mates));
    *result = int_value(are_mates);
    return true;
}

BUILTIN(invoke_method) {
    return builtin_return(t,
                          reflection_invoke(t, argument_handle(arguments, 0), argument_handle(arguments, 1),
                                            argument_handle(arguments, 2)),
                          result);
}

BUILTIN(new_instance) {
    return builtin_return(t, reflection_new_instance(t, argument_handle(arguments, 0), argument_handle(arguments, 1)),
                          result);
}

#define AS_ENTRY(owner, method, exported, Result, function) {owner, #method, NULL, builtin_##function},

const BuiltinEntry class_builtins[] = {
    {CLASS, "getSuperclass", NULL, get_superclass},
    {CLASS, "isInstance", NULL, is_instance},
    {CLASS, "isAssignableFrom", NULL, is_assignable_from},
    {REFLECTION, "areNestMates", NULL, are_nest_mates},
    {"jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", "invoke0", NULL, invoke_method},
    {"jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", "newInstance0", NULL, new_instance},
    {"jdk/internal/reflect/NativeMethodAccessorImpl", "invoke0", NULL, invoke_method},
    {"jdk/internal/reflect/NativeConstructorAccessorImpl", "newInstance0", NULL, new_instance},
    NUMBER_QUERIES(AS_ENTRY) OBJECT_QUERIES(AS_ENTRY){0},
};
