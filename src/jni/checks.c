#include "jni/checks.h"
#include "base/log.h"
#include "classfile/names.h"
#include "jni/library_calls.h"
#include "runtime/throw.h"

static _Thread_local int critical_depth;
static _Thread_local const char *untested_function;

static void report(const Thread *t, const char *kind, const char *format, va_list arguments) PRINTF_LIKE(3, 0);
static void report(const Thread *t, const char *kind, const char *format, va_list arguments) {
    BUFFER(text);
    buffer_format(&text, "%s in native method: ", kind);
    buffer_format_list(&text, format, arguments);
    buffer_append_char(&text, '\n');
    if (t)
        library_append_stack(&text, t);
    log_print(stdout, "%s", buffer_string(&text));
}

void jni_fail(const Thread *t, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(t, "FATAL ERROR", format, arguments);
    va_end(arguments);
    fatal_end(true);
}

static void warn(const Thread *t, const char *format, ...) PRINTF_LIKE(2, 3);
static void warn(const Thread *t, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(t, "WARNING", format, arguments);
    va_end(arguments);
}

JniCall jni_call_begin(JNIEnv *env, const char *function, JniManner manner) {
    if (!current_thread)
        jni_fail(NULL, "Using JNIEnv in non-Java thread");
    ENTER_VM(thread_env(current_thread));
    if (env != thread_env(t))
        jni_fail(t, "Using JNIEnv in the wrong thread");
    if (critical_depth > 0 && !(manner & JNI_ALLOWS_CRITICAL))
        log_print(stdout, "Warning: Calling other JNI functions in the scope of Get/ReleasePrimitiveArrayCritical or "
                          "Get/ReleaseStringCritical\n");
    bool is_owed = t->locals.owes_exception_test && !(manner & JNI_TESTS_EXCEPTION);
    if (manner & JNI_ALLOWS_PENDING)
        return (JniCall){t, untested_function, is_owed};
    if (exception_is_pending(t))
        warn(t, "JNI call made with exception pending");
    if (is_owed)
        warn(t, "JNI call made without checking exceptions when required to from %s", untested_function);
    return (JniCall){t, function, manner & JNI_RUNS_JAVA};
}

// The debt lies in the frame of local references, so that it ends when the native method returns.
void jni_call_end(const JniCall *call) {
    call->t->locals.owes_exception_test = call->owes_exception_test;
    untested_function = call->function;
}

void jni_count_critical(int change) { critical_depth += change; }

static bool lies_in(const void *address, const void *start, const void *end) {
    return start && (uintptr_t)address >= (uintptr_t)start && (uintptr_t)address < (uintptr_t)end;
}

// Deleting a reference empties its slot, but only a weak one's slot is empty while it is in use.
static bool is_in_use(const Thread *t, jobject reference) {
    const Ref *slot = jni_handle(reference).slot;
    switch ((uintptr_t)reference & JNI_TAG_MASK) {
    case JNI_TAG_WEAK: return global_handle_is(slot, GLOBAL_WEAK);
    case JNI_TAG_GLOBAL: return global_handle_is(slot, GLOBAL_STRONG) && slot->bits;
    case JNI_TAG_LOCAL:
        return (lies_in(slot, t->handle_base, t->handle_top) || lies_in(slot, t->top, t->stack_base) ||
                lies_in(slot, class_mirrors, class_mirrors + class_index_end)) &&
               slot->bits;
    default: return false;
    }
}

Object *jni_check_reference(const Thread *t, jobject reference) {
    if (reference && !is_in_use(t, reference))
        jni_fail(t, "Bad global or local ref passed to JNI");
    return jni_object(reference);
}

Object *jni_check_object(const Thread *t, jobject reference) {
    Object *object = jni_check_reference(t, reference);
    if (!object)
        jni_fail(t, "Null object passed to JNI");
    return object;
}

void jni_check_deletion(const Thread *t, jobject reference, uintptr_t tag) {
    static const char *const kinds[] = {[JNI_TAG_LOCAL] = "local JNI handle passed to DeleteLocalRef",
                                        [JNI_TAG_GLOBAL] = "global JNI handle passed to DeleteGlobalRef",
                                        [JNI_TAG_WEAK] = "weak global JNI handle passed to DeleteWeakGlobalRef"};
    jni_check_reference(t, reference);
    if (reference && ((uintptr_t)reference & JNI_TAG_MASK) != tag)
        jni_fail(t, "Invalid %s", kinds[tag]);
}

#define NOT_A_CLASS "JNI received a class argument that is not a class"

Class *jni_check_any_class(const Thread *t, jclass mirror) {
    const Object *object = jni_check_reference(t, mirror);
    if (!object_is_instance(object, library.classes.Class))
        jni_fail(t, object ? NOT_A_CLASS : "JNI received a null class");
    return mirror_class(object);
}

Class *jni_check_class(const Thread *t, jclass mirror) {
    Class *cls = jni_check_any_class(t, mirror);
    if (cls->kind == CLASS_PRIMITIVE)
        jni_fail(t, NOT_A_CLASS);
    return cls;
}

void jni_check_throwable(const Thread *t, const Class *cls) {
    if (!class_is_subtype(cls, library.classes.Throwable))
        jni_fail(t, "JNI Throw or ThrowNew received a class argument that is not a Throwable or Throwable subclass");
}

void jni_check_class_name(const Thread *t, const char *name) {
    Text text = jni_text(name);
    if (text.length > 2 && name[0] == 'L' && name[text.length - 1] == ';')
        warn(t, "JNI FindClass received class descriptor \"%s\". A future release of the JVM will only accept \"%.*s\"",
             name, TEXT_ARGS(text_slice(text, 1, text.length - 1)));
    if (name && !names_is_utf8(text, false))
        jni_fail(t, "JNI class name is not a valid UTF8 string \"%s\"", name);
}

void jni_check_string(const Thread *t, jstring string) {
    if (!object_is_instance(jni_check_reference(t, string), library.classes.String))
        jni_fail(t, "JNI string operation received a non-string");
}

Object *jni_check_any_array(const Thread *t, jarray array) {
    Object *object = jni_check_reference(t, array);
    if (!object || !class_is_array(object_class(object)))
        jni_fail(t, "Non-array passed to JNI array operations");
    return object;
}

Object *jni_check_primitive_array(const Thread *t, jarray array) {
    Object *object = jni_check_any_array(t, array);
    if (object_class(object)->element_type == TYPE_REFERENCE)
        jni_fail(t, "Primitive type array expected but not received for JNI array operation");
    return object;
}

Object *jni_check_array(const Thread *t, jarray array, BasicType element) {
    Object *object = (element == TYPE_REFERENCE ? jni_check_any_array : jni_check_primitive_array)(t, array);
    if (object_class(object)->element_type != element)
        jni_fail(t, element == TYPE_REFERENCE ? "Object array expected but not received for JNI array operation"
                                              : "Array element type mismatch in JNI");
    return object;
}

typedef bool Declares(const Class *cls, const void *id);

static bool is_item_of(const void *id, const void *items, size_t count, size_t size) {
    uintptr_t offset = (uintptr_t)id - (uintptr_t)items;
    return offset < count * size && offset % size == 0;
}
static bool declares_field(const Class *cls, const void *id) {
    return is_item_of(id, cls->fields, cls->field_count, sizeof(Field));
}
static bool declares_method(const Class *cls, const void *id) {
    return is_item_of(id, cls->methods, cls->method_count, sizeof(Method));
}

// An ID may be any bits, so it is looked for among the members, and never followed before it is found.
static bool has_member(const Class *cls, const void *id, Declares *declares) {
    for (uint32_t i = 0; cls->itable && i <= cls->itable_mask; i++)
        if (cls->itable[i].interface && declares(cls->itable[i].interface, id))
            return true;
    while (cls && !declares(cls, id))
        cls = cls->super;
    return cls;
}

void jni_check_field(const Thread *t, jobject object, jfieldID id, BasicType type) {
    const Field *field = (const Field *)id;
    if (!has_member(object_class(jni_check_object(t, object)), id, declares_field))
        jni_fail(t, "Wrong field ID passed to JNI");
    if (field_is_static(field))
        jni_fail(t, "Static field ID passed to JNI");
    if (field->type != type)
        jni_fail(t, "Field type (instance) mismatch in JNI get/set field operations");
}

void jni_check_static_field(const Thread *t, jclass mirror, jfieldID id, BasicType type) {
    const Field *field = (const Field *)id;
    if (!has_member(jni_check_class(t, mirror), id, declares_field))
        jni_fail(t, "Wrong static field ID passed to JNI");
    if (!field_is_static(field))
        jni_fail(t, "Non-static field ID passed to JNI");
    if (field->type != type)
        jni_fail(t, "Field type (static) mismatch in JNI get/set field operations");
}

const Method *jni_check_method(const Thread *t, const Class *cls, jmethodID id) {
    if (!has_member(cls, id, declares_method))
        jni_fail(t, "Wrong object class or methodID passed to JNI call");
    return (const Method *)id;
}

static void check_invocation(const Thread *t, const Class *cls, jmethodID id, bool is_static, NativeArguments source) {
    const Method *method = jni_check_method(t, cls, id);
    if (method_is_static(method) != is_static)
        jni_fail(t, "%s method ID passed to JNI call", is_static ? "Non-static" : "Static");
    for (Parameters p = parameters_of(symbol_text(method->descriptor)); parameters_next(&p);) {
        jvalue argument = jni_next_argument(&source, p.type);
        if (p.type == TYPE_REFERENCE)
            jni_check_reference(t, argument.l);
    }
}

void jni_check_invocation(const Thread *t, const Class *cls, jmethodID id, bool is_static, const jvalue *array) {
    check_invocation(t, cls, id, is_static, (NativeArguments){array, NULL});
}

void jni_check_variadic_invocation(const Thread *t, const Class *cls, jmethodID id, bool is_static, va_list list) {
    va_list copy;
    va_copy(copy, list);
    check_invocation(t, cls, id, is_static, (NativeArguments){NULL, &copy});
    va_end(copy);
}
