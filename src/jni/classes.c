// Finding and defining classes, the IDs of their members, and registering natives.
#include "classfile/names.h"
#include "gc/barrier.h"
#include "jni/binding.h"
#include "jni/functions.h"
#include "jni/library_calls.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/members.h"
#include "runtime/reflected.h"
#include "runtime/throw.h"

static jclass JNICALL define_class(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes, jsize length) {
    ENTER_VM_TO_CALL(env);
    ClassDefinition definition = {.loader = loader_of(jni_object(loader)),
                                  .name = jni_text(name),
                                  .bytes = {(const uint8_t *)bytes, (uint32_t)MAX(length, 0)}};
    return jni_local_class(t, class_define(t, &definition));
}

static jclass JNICALL find_class(JNIEnv *env, const char *name) {
    ENTER_VM_TO_CALL(env);
    if (!name) {
        throw_new(t, NO_CLASS_DEF_FOUND_ERROR, "No class name given");
        return NULL;
    }
    Text text = text_of(name);
    // Libraries rely on HotSpot's taking a descriptor too.
    if (text.length > 2 && name[0] == 'L' && name[text.length - 1] == ';')
        text = text_slice(text, 1, text.length - 1);
    Loader *loader = library_context_loader(t);
    Class *cls = loader ? class_load(t, loader, text) : NULL;
    return cls && class_initialize(t, cls) ? jni_local_class(t, cls) : NULL;
}

static jclass JNICALL get_superclass(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return jni_local_class(t, class_visible_super(jni_class(mirror)));
}

static jboolean JNICALL is_assignable(JNIEnv *env, jclass from, jclass to) {
    ENTER_VM(env);
    return class_is_subtype(jni_class(from), jni_class(to));
}

static jobject JNICALL get_module(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    if (object_is_instance(jni_object(mirror), library.classes.Class))
        return jni_local(t, heap_load(jni_object(mirror), offsets.mirror_module));
    if (jni_object(mirror))
        throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "Invalid class");
    else
        throw_new(t, NULL_POINTER_EXCEPTION, "class is null");
    return NULL;
}

static jmethodID find_method(JNIEnv *env, jclass mirror, const char *name, const char *descriptor, bool is_static) {
    ENTER_VM_TO_CALL(env);
    Class *cls = jni_class(mirror);
    name = name ? name : "<init>";
    TRY_OR_NULL(class_initialize(t, cls));
    Method *method = NULL;
    if (cls->kind != CLASS_PRIMITIVE)
        method = (name[0] == '<' ? class_declared_method : method_lookup)(cls, text_of(name), text_of(descriptor));
    if (method && method_is_static(method) == is_static)
        return (jmethodID)method;
    // HotSpot says more if the name and the descriptor are both in use somewhere.
    if (symbol_find(text_of(name)) && symbol_find(text_of(descriptor))) {
        BUFFER(holder);
        class_append_descriptor(&holder, cls);
        throw_new(t, NO_SUCH_METHOD_ERROR, "%s%s.%s%s", is_static ? "static " : "", buffer_string(&holder), name,
                  descriptor);
    } else {
        throw_new(t, NO_SUCH_METHOD_ERROR, "%s", name);
    }
    return NULL;
}

static jmethodID JNICALL get_method(JNIEnv *env, jclass cls, const char *name, const char *descriptor) {
    return find_method(env, cls, name, descriptor, false);
}

static jmethodID JNICALL get_static_method(JNIEnv *env, jclass cls, const char *name, const char *descriptor) {
    return find_method(env, cls, name, descriptor, true);
}

static jfieldID JNICALL get_field(JNIEnv *env, jclass mirror, const char *name, const char *descriptor) {
    ENTER_VM_TO_CALL(env);
    Class *cls = jni_class(mirror);
    TRY_OR_NULL(class_initialize(t, cls));
    // A static field doesn't hide an instance field here.
    for (const Class *holder = cls; holder; holder = holder->super) {
        Field *field = class_declared_field(holder, text_of(name), text_of(descriptor));
        if (field && !field_is_static(field))
            return (jfieldID)field;
    }
    throw_new(t, NO_SUCH_FIELD_ERROR, "%s.%s %s", CLASS_NAME(cls), name, descriptor);
    return NULL;
}

static jfieldID JNICALL get_static_field(JNIEnv *env, jclass mirror, const char *name, const char *descriptor) {
    ENTER_VM_TO_CALL(env);
    TRY_OR_NULL(class_initialize(t, jni_class(mirror)));
    Field *field = field_lookup(jni_class(mirror), text_of(name), text_of(descriptor));
    if (field && field_is_static(field))
        return (jfieldID)field;
    throw_new(t, NO_SUCH_FIELD_ERROR, "%s", name);
    return NULL;
}

static jmethodID JNICALL from_reflected_method(JNIEnv *env, jobject executable) {
    ENTER_VM_TO_CALL(env);
    Method *method = reflected_method(jni_object(executable));
    return class_initialize(t, method->holder) ? (jmethodID)method : NULL;
}

static jfieldID JNICALL from_reflected_field(JNIEnv *env, jobject reflected) {
    ENTER_VM_TO_CALL(env);
    Field *field = reflected_field(jni_object(reflected));
    return class_initialize(t, field->holder) ? (jfieldID)field : NULL;
}

static jobject JNICALL to_reflected_method(JNIEnv *env, UNUSED jclass cls, jmethodID id, UNUSED jboolean is_static) {
    ENTER_VM_TO_CALL(env);
    return jni_local(t, reflected_method_new(t, (Method *)id));
}

static jobject JNICALL to_reflected_field(JNIEnv *env, UNUSED jclass cls, jfieldID id, UNUSED jboolean is_static) {
    ENTER_VM_TO_CALL(env);
    return jni_local(t, reflected_field_new(t, (Field *)id));
}

// An agent may have renamed the native method, and put a wrapper in its place.
static Method *wrapped_native(Method *wrapper) {
    const Class *cls = wrapper->holder;
    for (Method *method = cls->methods; binding_unwrapped_name && method < cls->methods + cls->method_count; method++)
        if (method->flags & ACC_NATIVE && method->descriptor == wrapper->descriptor &&
            text_equals(binding_unwrapped_name(method), symbol_text(wrapper->name)))
            return method;
    return wrapper;
}

static jint JNICALL register_natives(JNIEnv *env, jclass mirror, const JNINativeMethod *natives, jint count) {
    ENTER_VM(env);
    const Class *cls = jni_class(mirror);
    for (const JNINativeMethod *native = natives; native < natives + count; native++) {
        Text name = text_of(native->name), descriptor = text_of(native->signature);
        Method *method = method_lookup(cls, name, descriptor);
        if (method && !(method->flags & ACC_NATIVE))
            method = wrapped_native(method);
        if (!method || !(method->flags & ACC_NATIVE)) {
            BUFFER(signature);
            if (names_check_method_descriptor(descriptor, SPELLING_ANY) == DESCRIPTOR_OK)
                method_append_signature(&signature, cls, name, descriptor);
            else
                buffer_format(&signature, "%s.%s%s", CLASS_NAME(cls), native->name, native->signature);
            throw_new(t, NO_SUCH_METHOD_ERROR, "Method '%s' %s", buffer_string(&signature),
                      method ? "is not declared as native" : "name or signature does not match");
            return JNI_ERR;
        }
        binding_register(method, native->fnPtr);
    }
    return JNI_OK;
}

static jint JNICALL unregister_natives(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    const Class *cls = jni_class(mirror);
    for (uint32_t i = 0; i < cls->method_count; i++)
        if (cls->methods[i].kind == METHOD_NATIVE)
            binding_register(&cls->methods[i], NULL);
    return JNI_OK;
}

void jni_install_classes(JniTable *table) {
    table->DefineClass = define_class;
    table->FindClass = find_class;
    table->GetSuperclass = get_superclass;
    table->IsAssignableFrom = is_assignable;
    table->GetModule = get_module;
    table->GetMethodID = get_method;
    table->GetStaticMethodID = get_static_method;
    table->GetFieldID = get_field;
    table->GetStaticFieldID = get_static_field;
    table->FromReflectedMethod = from_reflected_method;
    table->FromReflectedField = from_reflected_field;
    table->ToReflectedMethod = to_reflected_method;
    table->ToReflectedField = to_reflected_field;
    table->RegisterNatives = register_natives;
    table->UnregisterNatives = unregister_natives;
}
