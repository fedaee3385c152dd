// StackWalker's natives. The library asks for frames in batches, from inside a call-back that JVM_CallStackWalk makes,
// so the frames being walked stay where they are. Its "anchor" is the address of the StackWalk on the C stack.
#include "code/frame.h"
#include "gc/barrier.h"
#include "jdk/library_fields.h"
#include "jdk/stack_trace.h"
#include "jni/env.h"
#include "runtime/call.h"
#include "runtime/member_name.h"
#include "runtime/throw.h"

// StackStreamFactory's modes.
enum { ONLY_CLASSES = 0x2, GET_CALLER_CLASS = 0x4, SHOW_HIDDEN_FRAMES = 0x20, LIVE_FRAMES = 0x100 };

typedef struct {
    MethodWalk frames;
    bool has_frame; // `frames` stands at one that has not been handed out
} StackWalk;

static void advance(StackWalk *walk) { walk->has_frame = method_walk_next(&walk->frames); }

static bool is_walker_class(const Class *cls) {
    const Text base = TEXT("java/lang/StackStreamFactory$AbstractStackWalker");
    return symbol_is(cls->name, TEXT("java/lang/StackWalker")) || symbol_is(cls->name, base) ||
           (cls->super && symbol_is(cls->super->name, base));
}

static Object *member_of(const Object *info) { return heap_load(info, FIELD_OFFSET(object_class(info), "memberName")); }
static int32_t *bci_of(Object *info) { return &OBJECT_FIELD(int32_t, info, FIELD_OFFSET(object_class(info), "bci")); }

static bool describe_frame(Thread *t, Object *info, const MethodWalk *frame) {
    HANDLE_SCOPE(t);
    *bci_of(info) = (int32_t)frame->bci;
    return member_name_set_method(t, handle_new(t, member_of(info)), frame->method, frame->method->holder, true);
}

// Fills at most `count` elements of the buffer from `*index` on, and moves the index past them.
static bool fill_batch(Thread *t, StackWalk *walk, int64_t mode, Handle buffer, int32_t count, int32_t *index) {
    int32_t start = *index;
    if (count > array_length(deref(buffer)) - start)
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "not enough space in buffers");
    bool shows_hidden = mode & SHOW_HIDDEN_FRAMES && !(mode & GET_CALLER_CLASS);
    for (; walk->has_frame && *index < start + count; advance(walk)) {
        const Method *method = walk->frames.method;
        if (method_is_hidden(method) && !shows_hidden)
            continue;
        if (mode & GET_CALLER_CLASS && *index == start && method->annotations & ANNOTATION_CALLER_SENSITIVE)
            return throw_new(t, UNSUPPORTED_OPERATION_EXCEPTION,
                             "StackWalker::getCallerClass called from @CallerSensitive '%s' method",
                             METHOD_NAME(method));
        if (mode & ONLY_CLASSES)
            heap_store_element(deref(buffer), *index, class_mirror(method->holder));
        else
            TRY(describe_frame(t, heap_load_element(deref(buffer), *index), &walk->frames));
        ++*index;
    }
    return true;
}

JVM_EXPORT(jobject, JVM_CallStackWalk, JNIEnv *env, jobject walker, jlong mode, jint skip, jint count, jint start,
           jobjectArray buffer) {
    ENTER_VM(env);
    if (mode & LIVE_FRAMES) {
        throw_new(t, UNSUPPORTED_OPERATION_EXCEPTION, "Tamp does not show the locals and operands of frames");
        return NULL;
    }
    StackWalk walk = {method_walk(t)};
    do
        advance(&walk);
    while (walk.has_frame && is_walker_class(walk.frames.method->holder));
    for (int32_t i = 0; i < skip && walk.has_frame; i++)
        advance(&walk);
    int32_t end = start;
    Value result;
    TRY_OR_NULL(fill_batch(t, &walk, mode, jni_handle(buffer), count, &end) &&
                call_virtual(t, jni_handle(walker), "doStackWalk", "(JIIII)Ljava/lang/Object;", &result,
                             (int64_t)(intptr_t)&walk, skip, count, start, end));
    return jni_local(t, value_object(result));
}

JVM_EXPORT(jint, JVM_MoreStackWalk, JNIEnv *env, UNUSED jobject walker, jlong mode, jlong anchor, jint count,
           jint start, jobjectArray buffer) {
    ENTER_VM(env);
    int32_t end = start;
    return fill_batch(t, (StackWalk *)(intptr_t)anchor, mode, jni_handle(buffer), count, &end) ? end : start;
}

JVM_EXPORT(void, JVM_InitStackTraceElement, JNIEnv *env, jobject element, jobject info) {
    ENTER_VM(env);
    const Method *method = member_name_method(member_of(jni_object(info)));
    UNUSED bool ok = stack_trace_fill_element(t, jni_handle(element), method, (uint32_t)*bci_of(jni_object(info)));
}
