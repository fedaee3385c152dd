// The exported functions that find and define classes.
#include "jdk/archived_jars.h"
#include "jni/env.h"
#include "runtime/access.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

JVM_EXPORT(jclass, JVM_FindPrimitiveClass, JNIEnv *env, const char *name) {
    ENTER_VM(env);
    for (BasicType type = TYPE_BOOLEAN; type < TYPE_LIMIT; type++)
        if (type != TYPE_REFERENCE && strcmp(name, type_name(type)) == 0)
            return jni_local_class(t, library.primitives[type]);
    throw_new(t, CLASS_NOT_FOUND_EXCEPTION, "%s", name);
    return NULL;
}

JVM_EXPORT(jclass, JVM_FindClassFromBootLoader, JNIEnv *env, const char *name) {
    ENTER_VM(env);
    return name ? jni_local_class(t, class_load_boot_or_null(t, text_of(name))) : NULL;
}

JVM_EXPORT(jclass, JVM_FindClassFromCaller, JNIEnv *env, const char *name, jboolean initialize, jobject loader,
           UNUSED jclass caller) {
    ENTER_VM(env);
    Class *cls = class_for_name(t, loader_of(jni_object(loader)), text_of(name));
    return cls && (!initialize || class_initialize(t, cls)) ? jni_local_class(t, cls) : NULL;
}

JVM_EXPORT(jclass, JVM_FindLoadedClass, JNIEnv *env, jobject loader, jstring name) {
    ENTER_VM(env);
    TRY_OR_NULL(name);
    BUFFER(dotted);
    BUFFER(internal);
    string_append_utf8(&dotted, jni_object(name));
    buffer_append_replacing(&internal, buffer_text(&dotted), '.', '/');
    Loader *owner = loader_of(jni_object(loader));
    Class *cls = class_find_loaded(owner, buffer_text(&internal));
    return jni_local_class(t, cls ? cls : archived_jars_define(t, owner, buffer_text(&internal)));
}

static ClassDefinition describe(Loader *loader, const char *name, const jbyte *bytes, jsize length, jobject domain) {
    return (ClassDefinition){.loader = loader,
                             .name = jni_text(name),
                             .bytes = {(const uint8_t *)bytes, (uint32_t)length},
                             .protection_domain = jni_handle(domain)};
}

JVM_EXPORT(jclass, JVM_DefineClassWithSource, JNIEnv *env, const char *name, jobject loader, const jbyte *bytes,
           jsize length, jobject domain, const char *source) {
    ENTER_VM(env);
    ClassDefinition definition = describe(loader_of(jni_object(loader)), name, bytes, length, domain);
    definition.source = source;
    Class *cls = class_define(t, &definition);
    if (cls)
        archived_jars_note(cls, source);
    return jni_local_class(t, cls);
}

// As in MethodHandleNatives.Constants.
enum { NESTMATE_CLASS = 1, HIDDEN_CLASS = 2, STRONG_LOADER_LINK = 4, ACCESS_VM_ANNOTATIONS = 8 };

JVM_EXPORT(jclass, JVM_LookupDefineClass, JNIEnv *env, jclass lookup, const char *name, const jbyte *bytes,
           jsize length, jobject domain, jboolean initialize, int flags, jobject class_data) {
    ENTER_VM(env);
    Class *host = jni_class(lookup);
    ClassDefinition definition = describe(host->loader, name, bytes, length, domain);
    definition.source = host->name->chars;
    if (flags & HIDDEN_CLASS) {
        definition.is_hidden = true;
        definition.is_strong = flags & STRONG_LOADER_LINK;
        definition.is_privileged = flags & ACCESS_VM_ANNOTATIONS;
        definition.class_data = jni_handle(class_data);
        if (flags & NESTMATE_CLASS)
            TRY_OR_NULL(definition.nest_host = class_nest_host(t, host));
    }
    Class *cls = class_define(t, &definition);
    jclass mirror = jni_local_class(t, cls);
    TRY_OR_NULL(cls);
    if ((!definition.is_hidden || definition.nest_host) && !class_same_package(cls, host)) {
        throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "Lookup class and defined class are in different packages");
        return NULL;
    }
    return (initialize ? class_initialize(t, cls) : class_link(t, cls)) ? mirror : NULL;
}
