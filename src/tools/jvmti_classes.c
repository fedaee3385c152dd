// jvmti_classes.c: finding classes, and transforming and redefining them.
#include "base/options.h"
#include "gc/barrier.h"
#include "jni/binding.h"
#include "model/shape.h"
#include "runtime/boot_path.h"
#include "runtime/call.h"
#include "runtime/modules.h"
#include "runtime/redefinition.h"
#include "runtime/strings.h"
#include "runtime/throw.h"
#include "tools/jvmti.h"

// A class file on its way through the agents.
typedef struct {
    jclass redefined;
    jobject loader, domain;
    const char *name;
    Bytes bytes; // the original, or those of `changed`
    Buffer *changed;
} Transformation;

static jobject argument_for(Thread *t, const Object *object) {
    return object ? (jobject)handle_new(t, object).slot : NULL;
}

static void set_bytes(Buffer *buffer, Bytes bytes) {
    buffer_free(buffer);
    buffer_append(buffer, (Text){(const char *)bytes.data, bytes.length});
}

// Asks the environments that can retransform, or those that cannot. Returns whether one changed the class.
static bool ask_agents(Thread *t, Transformation *work, bool can_retransform) {
    bool has_changed = false;
    for (Environment *environment = jvmti_environments; environment; environment = environment->next) {
        jvmtiEventClassFileLoadHook hook = environment->callbacks.ClassFileLoadHook;
        if (!hook || !(environment->enabled_events & jvmti_event_bit(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK)) ||
            environment->capabilities.can_retransform_classes != can_retransform)
            continue;
        HANDLE_SCOPE(t);
        jint length = 0;
        unsigned char *data = NULL;
        LocalFrame outer = jvmti_begin_native(t);
        hook((jvmtiEnv *)environment, thread_env(t), work->redefined, work->loader, work->name, work->domain,
             (jint)work->bytes.length, work->bytes.data, &length, &data);
        jvmti_end_native(t, outer);
        if (data && length > 0) {
            set_bytes(work->changed, (Bytes){data, (uint32_t)length});
            work->bytes = buffer_bytes(work->changed);
            has_changed = true;
        }
        free(data);
    }
    return has_changed;
}

// Code that an agent adds may call the agent's own classes, which lie in an unnamed module.
static void let_module_read_agents(Thread *t, const Module *module) {
    if (!module_name(module).chars)
        return;
    Handle object = handle_new(t, module_object(module));
    Class *modules = class_load_system(t, "jdk/internal/module/Modules");
    if (!modules || !call_static(t, modules, "transformedByAgent", "(Ljava/lang/Module;)V", NULL, object))
        exception_take(t);
}

static void transform_loading(Thread *t, const ClassDefinition *definition, Buffer *transformed,
                              Buffer *untransformed) {
    if (jvmti_phase != JVMTI_PHASE_START && jvmti_phase != JVMTI_PHASE_LIVE)
        return;
    BUFFER(name);
    buffer_append(&name, definition->name);
    Handle domain = definition->protection_domain.slot ? definition->protection_domain : null_handle;
    Transformation work = {NULL,
                           argument_for(t, loader_object(definition->loader)),
                           argument_for(t, deref(domain)),
                           definition->name.chars ? buffer_string(&name) : NULL,
                           definition->bytes,
                           transformed};
    ask_agents(t, &work, false);
    set_bytes(untransformed, work.bytes);
    if (!ask_agents(t, &work, true))
        buffer_free(untransformed);
    if (transformed->length && definition->name.chars)
        let_module_read_agents(t,
                               package_module(package_for(definition->loader, class_name_package(definition->name))));
}

void jvmti_watch_class_files(void) { class_file_hook = transform_loading; }

static Class *class_or_null(jclass mirror) {
    return object_is_instance(jni_object(mirror), library.classes.Class) ? jni_class(mirror) : NULL;
}

// With no bytes in the definition, it is a retransformation. `buffers` has room for two.
static NewVersion transform_loaded(Thread *t, jvmtiClassDefinition definition, Buffer *buffers) {
    HANDLE_SCOPE(t);
    Class *cls = jni_class(definition.klass);
    Transformation work = {definition.klass,
                           argument_for(t, loader_object(cls->loader)),
                           argument_for(t, heap_load(class_mirror(cls), offsets.mirror_protection_domain)),
                           cls->name->chars,
                           class_untransformed_bytes(cls),
                           &buffers[0]};
    if (definition.class_bytes) {
        work.bytes = (Bytes){definition.class_bytes, (uint32_t)definition.class_byte_count};
        ask_agents(t, &work, false);
    }
    set_bytes(&buffers[1], work.bytes);
    ask_agents(t, &work, true);
    if (buffers[0].length || definition.class_bytes)
        let_module_read_agents(t, class_module(cls));
    return (NewVersion){cls, work.bytes, buffer_bytes(&buffers[1])};
}

static jvmtiError change_classes(const jvmtiClassDefinition *definitions, uint32_t count) {
    ENTER_LIVE_VM();
    for (uint32_t i = 0; i < count; i++) {
        const Class *cls = class_or_null(definitions[i].klass);
        TRY_OR(cls, JVMTI_ERROR_INVALID_CLASS);
        TRY_OR(class_is_redefinable(cls), JVMTI_ERROR_UNMODIFIABLE_CLASS);
    }
    NewVersion *versions = memory_allocate(count * sizeof *versions);
    Buffer(*buffers)[2] = memory_allocate(count * sizeof *buffers);
    for (uint32_t i = 0; i < count; i++)
        versions[i] = transform_loaded(t, definitions[i], buffers[i]);
    jvmtiError error = classes_redefine(t, versions, count);
    for (uint32_t i = 0; i < count; i++) {
        buffer_free(&buffers[i][0]);
        buffer_free(&buffers[i][1]);
    }
    free(buffers);
    free(versions);
    return error;
}

static jvmtiError JNICALL redefine(jvmtiEnv *env, jint count, const jvmtiClassDefinition *definitions) {
    TRY_OR(environment_of(env)->capabilities.can_redefine_classes, JVMTI_ERROR_MUST_POSSESS_CAPABILITY);
    TRY_OR(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
    for (jint i = 0; i < count; i++) {
        TRY_OR(definitions && definitions[i].class_bytes, JVMTI_ERROR_NULL_POINTER);
        TRY_OR(definitions[i].class_byte_count > 0, JVMTI_ERROR_INVALID_CLASS_FORMAT);
    }
    return change_classes(definitions, (uint32_t)count);
}

static jvmtiError JNICALL retransform(jvmtiEnv *env, jint count, const jclass *classes) {
    TRY_OR(environment_of(env)->capabilities.can_retransform_classes, JVMTI_ERROR_MUST_POSSESS_CAPABILITY);
    TRY_OR(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
    TRY_OR(classes, JVMTI_ERROR_NULL_POINTER);
    jvmtiClassDefinition *definitions = memory_allocate((size_t)count * sizeof *definitions);
    for (jint i = 0; i < count; i++)
        definitions[i].klass = classes[i];
    jvmtiError error = change_classes(definitions, (uint32_t)count);
    free(definitions);
    return error;
}

static jvmtiError JNICALL is_modifiable_class(UNUSED jvmtiEnv *env, jclass mirror, jboolean *answer) {
    ENTER_LIVE_VM();
    const Class *cls = class_or_null(mirror);
    return cls ? GIVE(answer, class_is_redefinable(cls)) : JVMTI_ERROR_INVALID_CLASS;
}

static jvmtiError JNICALL get_signature(UNUSED jvmtiEnv *env, jclass mirror, char **descriptor, char **generic) {
    ENTER_LIVE_VM();
    const Class *cls = class_or_null(mirror);
    TRY_OR(cls, JVMTI_ERROR_INVALID_CLASS);
    BUFFER(text);
    class_append_descriptor(&text, cls);
    if (descriptor)
        *descriptor = strdup(buffer_string(&text));
    Bytes attribute =
        cls->file ? class_file_attribute(cls->file, cls->file->attributes, TEXT("Signature")) : (Bytes){0};
    Text signature = attribute.data ? pool_utf8(cls->file, read_u16(attribute.data)) : NO_TEXT;
    if (generic)
        *generic = signature.chars ? strndup(signature.chars, signature.length) : NULL;
    return JVMTI_ERROR_NONE;
}

// A class that is still being defined is not yet known to its loader.
static bool is_known_to(const Loader *loader, const Class *cls) {
    const Class *element = class_element(cls);
    if (element->kind == CLASS_PRIMITIVE)
        return cls != element;
    if (element->is_hidden)
        return !loader;
    return class_find_loaded(loader ? loader : element->loader, symbol_text(element->name)) == element;
}

// With no loader, lists every class.
static jvmtiError list_classes(Thread *t, const Loader *loader, jint *count, jclass **classes) {
    TRY_OR(count && classes, JVMTI_ERROR_NULL_POINTER);
    safepoint_begin(t);
    *count = 0;
    *classes = memory_allocate(class_index_end * sizeof(jclass));
    for (uint32_t index = 0; index < class_index_end; index++)
        if (class_table[index] && class_table[index]->has_mirror && is_known_to(loader, class_table[index]))
            (*classes)[(*count)++] = jni_local_class(t, class_table[index]);
    safepoint_end(t);
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL get_loaded_classes(UNUSED jvmtiEnv *env, jint *count, jclass **classes) {
    ENTER_LIVE_VM();
    return list_classes(t, NULL, count, classes);
}

static jvmtiError JNICALL get_loader_classes(UNUSED jvmtiEnv *env, jobject loader, jint *count, jclass **classes) {
    ENTER_LIVE_VM();
    return list_classes(t, loader_of(jni_object(loader)), count, classes);
}

static jvmtiError JNICALL get_object_size(UNUSED jvmtiEnv *env, jobject object, jlong *size) {
    ENTER_LIVE_VM();
    return jni_object(object) ? GIVE(size, (jlong)object_size(jni_object(object))) : JVMTI_ERROR_INVALID_OBJECT;
}

static jvmtiError JNICALL get_named_module(UNUSED jvmtiEnv *env, jobject loader, const char *package, jobject *result) {
    ENTER_LIVE_VM();
    TRY_OR(package, JVMTI_ERROR_NULL_POINTER);
    TRY_OR(!loader || object_is_instance(jni_object(loader), library.classes.ClassLoader),
           JVMTI_ERROR_ILLEGAL_ARGUMENT);
    const Module *module = modules_named_module_of(loader_of(jni_object(loader)), text_of(package));
    return GIVE(result, module ? jni_local(t, module_object(module)) : NULL);
}

static jvmtiError JNICALL add_to_boot_path(UNUSED jvmtiEnv *env, const char *path) {
    TRY_OR(path, JVMTI_ERROR_NULL_POINTER);
    boot_path_append(path);
    return JVMTI_ERROR_NONE;
}

static jvmtiError append_to_system_loader(const char *path) {
    ENTER_LIVE_VM();
    HANDLE_SCOPE(t);
    Handle text = handle_new(t, string_new(t, text_of(path)));
    Value loader;
    if (deref(text) &&
        call_static(t, library.classes.ClassLoader, "getSystemClassLoader", "()Ljava/lang/ClassLoader;", &loader) &&
        call_virtual(t, handle_new(t, value_object(loader)), "appendToClassPathForInstrumentation",
                     "(Ljava/lang/String;)V", NULL, text))
        return JVMTI_ERROR_NONE;
    return object_is_instance(exception_take(t), library.classes.LinkageError) ? JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED
                                                                               : JVMTI_ERROR_INTERNAL;
}

static jvmtiError JNICALL add_to_class_path(UNUSED jvmtiEnv *env, const char *path) {
    TRY_OR(path, JVMTI_ERROR_NULL_POINTER);
    if (jvmti_phase != JVMTI_PHASE_ONLOAD)
        return append_to_system_loader(path);
    const char *earlier = options_property("java.class.path");
    BUFFER(joined);
    buffer_format(&joined, "%s:%s", earlier ? earlier : "", path);
    options_set_property("java.class.path", buffer_string(&joined));
    return JVMTI_ERROR_NONE;
}

// Later prefixes were put in front of earlier ones, so they come off first.
static Text strip_prefixes(const Environment *environment, Text name) {
    if (!environment)
        return name;
    name = strip_prefixes(environment->next, name);
    char **prefixes = environment->native_prefixes;
    size_t count = 0;
    while (prefixes && prefixes[count])
        count++;
    while (count-- > 0)
        if (text_starts_with(name, text_of(prefixes[count])))
            name = text_slice(name, (uint32_t)strlen(prefixes[count]), name.length);
    return name;
}

static Text unwrapped_name(const Method *method) {
    Text name = strip_prefixes(jvmti_environments, symbol_text(method->name));
    const Method *wrapper = class_declared_method(method->holder, name, symbol_text(method->descriptor));
    return wrapper && wrapper->kind != METHOD_NATIVE ? name : NO_TEXT;
}

// The earlier list is not freed, since another thread may be reading it.
static jvmtiError JNICALL set_native_prefixes(jvmtiEnv *env, jint count, char **prefixes) {
    TRY_OR(environment_of(env)->capabilities.can_set_native_method_prefix, JVMTI_ERROR_MUST_POSSESS_CAPABILITY);
    TRY_OR(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
    TRY_OR(prefixes, JVMTI_ERROR_NULL_POINTER);
    char **copy = memory_allocate(((size_t)count + 1) * sizeof *copy);
    for (jint i = 0; i < count; i++)
        copy[i] = strdup(prefixes[i]);
    environment_of(env)->native_prefixes = copy;
    binding_unwrapped_name = unwrapped_name;
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL set_native_prefix(jvmtiEnv *env, const char *prefix) {
    return set_native_prefixes(env, prefix != NULL, (char **)&prefix);
}

void jvmti_install_classes(struct jvmtiInterface_1_ *table) {
    table->RedefineClasses = redefine;
    table->RetransformClasses = retransform;
    table->IsModifiableClass = is_modifiable_class;
    table->GetClassSignature = get_signature;
    table->GetLoadedClasses = get_loaded_classes;
    table->GetClassLoaderClasses = get_loader_classes;
    table->GetObjectSize = get_object_size;
    table->GetNamedModule = get_named_module;
    table->AddToBootstrapClassLoaderSearch = add_to_boot_path;
    table->AddToSystemClassLoaderSearch = add_to_class_path;
    table->SetNativeMethodPrefixes = set_native_prefixes;
    table->SetNativeMethodPrefix = set_native_prefix;
}
