// The natives that ask who is calling: for caller-sensitive methods, the security manager and serialization.
#include "code/frame.h"
#include "gc/barrier.h"
#include "jdk/builtins.h"
#include "jdk/library_fields.h"
#include "jdk/stack_trace.h"
#include "jni/env.h"
#include "runtime/loading.h"
#include "runtime/objects.h"
#include "runtime/throw.h"

// Reflection and method handles call on behalf of their own callers.
static bool is_call_machinery(const Method *method) {
    return method->annotations & ANNOTATION_LAMBDA_FORM ||
           (method->holder == library.classes.ReflectMethod && symbol_is(method->name, TEXT("invoke"))) ||
           class_is_subtype(method->holder, library.classes.MethodAccessorImpl);
}

// NULL if native code is the caller, or if it throws.
static Object *caller_mirror(Thread *t) {
    MethodWalk walk = method_walk(t);
    TRY_OR_NULL(method_walk_next(&walk)); // Reflection.getCallerClass itself
    TRY_OR_NULL(method_walk_next(&walk));
    if (!(walk.method->annotations & ANNOTATION_CALLER_SENSITIVE)) {
        throw_new(t, INTERNAL_ERROR, "CallerSensitive annotation expected at frame 1");
        return NULL;
    }
    while (method_walk_next(&walk))
        if (!is_call_machinery(walk.method))
            return class_mirror(walk.method->holder);
    return NULL;
}

JVM_EXPORT(jclass, JVM_GetCallerClass, JNIEnv *env) {
    ENTER_VM(env);
    return jni_local(t, caller_mirror(t));
}

static bool is_in_class_context(const Method *method) {
    return !(method->flags & ACC_NATIVE) && !is_call_machinery(method);
}

JVM_EXPORT(jobjectArray, JVM_GetClassContext, JNIEnv *env) {
    ENTER_VM(env);
    int32_t count = 0;
    for (MethodWalk walk = method_walk(t); method_walk_next(&walk);)
        count += is_in_class_context(walk.method);
    Object *classes = array_new_of(t, library.classes.Class, count);
    TRY_OR_NULL(classes);
    count = 0;
    for (MethodWalk walk = method_walk(t); method_walk_next(&walk);)
        if (is_in_class_context(walk.method))
            heap_store_element(classes, count++, class_mirror(walk.method->holder));
    return jni_local(t, classes);
}

JVM_EXPORT(jobject, JVM_LatestUserDefinedLoader, JNIEnv *env) {
    ENTER_VM(env);
    for (MethodWalk walk = method_walk(t); method_walk_next(&walk);) {
        const Loader *loader = walk.method->holder->loader;
        if (!loader->is_privileged && !loader->is_reflection)
            return jni_local(t, loader_object(loader));
    }
    return NULL;
}

// AccessController.executePrivileged(action, context, caller) keeps these two alive for the VM to read.
enum { PRIVILEGED_CONTEXT_LOCAL = 1, PRIVILEGED_CALLER_LOCAL = 2 };

typedef struct {
    int32_t domain_count;
    bool is_privileged;
    Object *privileged_context;
} SecurityWalk;

// Counts the protection domains down to the first privileged frame and, unless `domains` is NULL, stores them there.
static SecurityWalk walk_domains(const Thread *thread, const Class *controller, Object *domains) {
    SecurityWalk found = {0};
    const Object *previous = NULL;
    for (MethodWalk walk = method_walk(thread); !found.is_privileged && method_walk_next(&walk);) {
        const Object *mirror = class_mirror(walk.method->holder);
        if (walk.method->holder == controller && symbol_is(walk.method->name, TEXT("executePrivileged"))) {
            found.is_privileged = true;
            found.privileged_context = method_walk_local_object(&walk, PRIVILEGED_CONTEXT_LOCAL);
            mirror = method_walk_local_object(&walk, PRIVILEGED_CALLER_LOCAL);
        }
        const Object *domain = mirror ? heap_load(mirror, offsets.mirror_protection_domain) : NULL;
        if (!domain || domain == previous)
            continue;
        if (domains)
            heap_store_element(domains, found.domain_count, domain);
        found.domain_count++;
        previous = domain;
    }
    return found;
}

JVM_EXPORT(jobject, JVM_GetStackAccessControlContext, JNIEnv *env, jclass controller) {
    ENTER_VM(env);
    SecurityWalk found = walk_domains(t, jni_class(controller), NULL);
    // Null means that only system code is on the stack, in a privileged call with no context.
    TRY_OR_NULL(found.domain_count > 0 || !found.is_privileged || found.privileged_context);
    Handle privileged_context = handle_new(t, found.privileged_context), domains = handle_new(t, NULL);
    if (found.domain_count > 0) {
        Class *domain_class = class_load(t, &boot_loader, TEXT("java/security/ProtectionDomain"));
        TRY_OR_NULL(domain_class);
        handle_set(domains, array_new_of(t, domain_class, found.domain_count));
        TRY_OR_NULL(deref(domains));
        walk_domains(t, jni_class(controller), deref(domains));
    }
    Class *cls = class_load_system(t, "java/security/AccessControlContext");
    Object *context = cls ? object_new(t, cls) : NULL;
    TRY_OR_NULL(context);
    heap_store(context, FIELD_OFFSET(cls, "context"), deref(domains));
    heap_store(context, FIELD_OFFSET(cls, "privilegedContext"), deref(privileged_context));
    OBJECT_FIELD(bool, context, FIELD_OFFSET(cls, "isPrivileged")) = found.is_privileged;
    OBJECT_FIELD(bool, context, FIELD_OFFSET(cls, "isAuthorized")) = true;
    return jni_local(t, context);
}

JVM_EXPORT(jobject, JVM_GetInheritedAccessControlContext, JNIEnv *env, UNUSED jclass controller) {
    ENTER_VM(env);
    uint32_t offset = FIELD_OFFSET(library.classes.Thread, "inheritedAccessControlContext");
    return jni_local(t, heap_load(ref_object(t->object), offset));
}

BUILTIN(get_caller_class) {
    *result = object_value(caller_mirror(t));
    return !exception_is_pending(t);
}

BUILTIN(fill_in_stack_trace) {
    stack_trace_refill(t, argument_handle(arguments, 0));
    *result = object_value(argument_object(arguments, 0));
    return true;
}

const BuiltinEntry stack_builtins[] = {
    {"jdk/internal/reflect/Reflection", "getCallerClass", NULL, get_caller_class},
    {"java/lang/Throwable", "fillInStackTrace", NULL, fill_in_stack_trace},
    {0},
};
