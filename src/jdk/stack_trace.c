#include "jdk/stack_trace.h"
#include "gc/barrier.h"
#include "jdk/library_fields.h"
#include "jdk/reflection.h"
#include "jni/env.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/modules.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

#define ELEMENT_FIELD(name) FIELD_OFFSET(library.classes.StackTraceElement, name)

enum { NATIVE_LINE = -2 };

// NO_TEXT leaves the field null.
static bool set_text(Thread *t, Handle element, uint32_t offset, Text text) {
    if (!text.chars)
        return true;
    const Object *string = string_intern_text(t, text);
    TRY(string);
    heap_store(deref(element), offset, string);
    return true;
}

static bool fill_class(Thread *t, Handle element, const Class *cls) {
    const Object *name = reflection_class_name(t, cls);
    TRY(name);
    heap_store(deref(element), ELEMENT_FIELD("declaringClass"), name);
    heap_store(deref(element), ELEMENT_FIELD("declaringClassObject"), class_mirror(cls));
    if (loader_object(cls->loader))
        heap_store(deref(element), ELEMENT_FIELD("classLoaderName"),
                   heap_load(loader_object(cls->loader), offsets.loader_name));
    const Module *module = class_module(cls);
    return set_text(t, element, ELEMENT_FIELD("moduleName"), module_name(module)) &&
           set_text(t, element, ELEMENT_FIELD("moduleVersion"), module_version(module)) &&
           set_text(t, element, ELEMENT_FIELD("fileName"), class_file_source_name(cls->file));
}

bool stack_trace_fill_element(Thread *t, Handle element, const Method *method, uint32_t bci) {
    OBJECT_FIELD(int32_t, deref(element), ELEMENT_FIELD("lineNumber")) =
        method->flags & ACC_NATIVE ? NATIVE_LINE : class_file_line_number(method->pool->file, method->info, bci);
    return fill_class(t, element, method->holder) &&
           set_text(t, element, ELEMENT_FIELD("methodName"), symbol_text(method->name));
}

Object *stack_trace_of_capture(Thread *t, const StackCapture *capture) {
    HANDLE_SCOPE(t);
    Class *element_class = library.classes.StackTraceElement;
    TRY_OR_NULL(class_initialize(t, element_class));
    Handle elements = handle_new(t, array_new_of(t, element_class, (int32_t)capture->frames.count));
    TRY_OR_NULL(deref(elements));
    Handle element = handle_new(t, NULL);
    for (uint32_t i = 0; i < capture->frames.count; i++) {
        TraceFrame frame = capture->frames.items[i];
        handle_set(element, object_new(t, element_class));
        TRY_OR_NULL(deref(element) && stack_trace_fill_element(t, element, trace_frame_method(frame), frame.bci));
        heap_store_element(deref(elements), (int32_t)i, deref(element));
    }
    return deref(elements);
}

JVM_EXPORT(void, JVM_FillInStackTrace, JNIEnv *env, jobject throwable) {
    ENTER_VM(env);
    stack_trace_refill(t, jni_handle(throwable));
}

// From JDK 21 the library passes the throwable's record instead.
JVM_EXPORT(void, JVM_InitStackTraceElementArray, JNIEnv *env, jobjectArray elements, jobject throwable) {
    ENTER_VM(env);
    // Another thread may fill the backtrace in afresh meanwhile, which would let go of the classes.
    Handle element = handle_new(t, NULL), holder = handle_new(t, NULL);
    for (int32_t i = 0; i < array_length(jni_object(elements)); i++) {
        TraceFrame frame;
        if (!backtrace_frame(jni_object(throwable), i, &frame)) {
            throw_plain(t, INDEX_EXCEPTION);
            return;
        }
        handle_set(element, heap_load_element(jni_object(elements), i));
        handle_set(holder, class_mirror(trace_frame_method(frame)->holder));
        if (!stack_trace_fill_element(t, element, trace_frame_method(frame), frame.bci))
            return;
    }
}

void stack_trace_refill(Thread *t, Handle throwable) {
    if (backtrace_fill(t, throwable))
        return;
    exception_take(t);
    heap_store(deref(throwable), offsets.throwable_backtrace, NULL);
    OBJECT_FIELD(int32_t, deref(throwable), offsets.throwable_depth) = 0;
}
