// StackWalker's natives. The library asks for frames in batches, from inside a call-back that JVM_CallStackWalk makes,
// so the frames being walked stay where they are. Its "anchor" is the address of the StackWalk on the C stack.
#include "base/options.h"
#include "code/frame.h"
#include "gc/barrier.h"
#include "jdk/builtins.h"
#include "jdk/continuation_natives.h"
#include "jdk/library_fields.h"
#include "jdk/reflection.h"
#include "jdk/stack_trace.h"
#include "jni/env.h"
#include "runtime/call.h"
#include "runtime/member_name.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

// StackStreamFactory's modes.
enum { ONLY_CLASSES = 0x2, GET_CALLER_CLASS = 0x4, SHOW_HIDDEN_FRAMES = 0x20, LIVE_FRAMES = 0x100 };

typedef struct {
    MethodWalk frames;
    bool has_frame;            // `frames` stands at one that has not been handed out
    Value *parked;             // a copy of the frames of a continuation that is not running, if those are being walked
    const LockEntry *lock_top; // above the monitors of the frame at hand; NULL unless they are wanted
} StackWalk;

static void stack_walk_end(StackWalk *walk) { free(walk->parked); }

// From JDK 25 the buffer always holds ClassFrameInfos, and a batch is told by the buffer's size and its own count.
static bool has_class_frames(void) { return options.jdk_version >= 25; }

static void advance(StackWalk *walk) {
    if (walk->lock_top && walk->has_frame)
        walk->lock_top -= method_walk_lock_count(&walk->frames);
    walk->has_frame = method_walk_next(&walk->frames);
}

static bool is_walker_class(const Class *cls) {
    const Text base = TEXT("java/lang/StackStreamFactory$AbstractStackWalker");
    return symbol_is(cls->name, TEXT("java/lang/StackWalker")) || symbol_is(cls->name, base) ||
           (cls->super && symbol_is(cls->super->name, base));
}

static Object *member_of(const Object *info) { return heap_load(info, FIELD_OFFSET(object_class(info), "memberName")); }
static int32_t *bci_of(Object *info) { return &OBJECT_FIELD(int32_t, info, FIELD_OFFSET(object_class(info), "bci")); }

static uint32_t subject_offset(const Object *info) { return FIELD_OFFSET(object_class(info), "classOrMemberName"); }

static const Method *method_of(const Object *info) {
    if (!has_class_frames())
        return member_name_method(member_of(info));
    return OBJECT_FIELD(Method *, heap_load(info, subject_offset(info)), offsets.resolved_method_target);
}

static bool describe_frame(Thread *t, Object *object, const MethodWalk *frame, bool only_class) {
    enum { MEMBER_FLAGS = 0xffffff, MEMBER_HIDDEN = 1 << 22 };
    HANDLE_SCOPE(t);
    Method *method = frame->method;
    if (!only_class)
        *bci_of(object) = (int32_t)frame->bci;
    if (!has_class_frames())
        return member_name_set_method(t, handle_new(t, member_of(object)), method, method->holder, true);
    uint32_t *flags = &OBJECT_FIELD(uint32_t, object, FIELD_OFFSET(object_class(object), "flags"));
    *flags =
        (*flags & ~MEMBER_FLAGS) | member_name_method_flags(method) | (method_is_hidden(method) ? MEMBER_HIDDEN : 0);
    Handle info = handle_new(t, object);
    const Object *subject = only_class ? class_mirror(method->holder) : resolved_method_new(t, method);
    heap_store(deref(info), subject_offset(deref(info)), subject);
    return subject;
}

static bool describe_monitors(Thread *t, Object *object, const StackWalk *walk) {
    HANDLE_SCOPE(t);
    Handle info = handle_new(t, object);
    int32_t count = (int32_t)method_walk_lock_count(&walk->frames);
    Object *monitors = array_new(t, library.arrays[TYPE_REFERENCE], count);
    for (int32_t i = 0; monitors && i < count; i++)
        heap_store_element(monitors, i, ref_object(walk->lock_top[-1 - i].object));
    return STORE_FIELD(t, info, "monitors", monitors);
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
        if (mode & ONLY_CLASSES && !has_class_frames())
            heap_store_element(deref(buffer), *index, class_mirror(method->holder));
        else
            TRY(describe_frame(t, heap_load_element(deref(buffer), *index), &walk->frames, mode & ONLY_CLASSES));
        TRY(!walk->lock_top || describe_monitors(t, heap_load_element(deref(buffer), *index), walk));
        ++*index;
    }
    return true;
}

static void walk_parked(StackWalk *walk, const Object *continuation) {
    free(walk->parked);
    ParkedCopy copy;
    library_copy_parked(continuation, &copy);
    walk->parked = copy.memory;
    walk->frames = copy.part.walk;
}

typedef struct {
    Handle walker, buffer;
    int64_t mode;
    int32_t skip, count, start;
} WalkRequest;

static Object *begin_walk(Thread *t, StackWalk *walk, WalkRequest request) {
    walk->lock_top = request.mode & LIVE_FRAMES && !walk->parked ? t->lock_top : NULL;
    do
        advance(walk);
    while (walk->has_frame && is_walker_class(walk->frames.method->holder));
    // The library's one user of live frames, for jdk.tracePinnedThreads, reads only their monitors.
    if (request.mode & LIVE_FRAMES &&
        !(walk->has_frame && symbol_is(walk->frames.method->holder->name, TEXT("java/lang/PinnedThreadPrinter")))) {
        throw_new(t, UNSUPPORTED_OPERATION_EXCEPTION, "Tamp does not show the locals and operands of frames");
        return NULL;
    }
    for (int32_t i = 0; i < request.skip && walk->has_frame; i++)
        advance(walk);
    int32_t end = request.start;
    Value result;
    TRY_OR_NULL(fill_batch(t, walk, request.mode, request.buffer, request.count, &end) &&
                call_virtual(t, request.walker, "doStackWalk", "(JIIII)Ljava/lang/Object;", &result,
                             (int64_t)(intptr_t)walk, request.skip,
                             has_class_frames() ? end - request.start : request.count, request.start, end));
    return value_object(result);
}

// These two have JDK 17's parameters. The later forms are built in.
JVM_EXPORT(jobject, JVM_CallStackWalk, JNIEnv *env, jobject walker, jlong mode, jint skip, jint count, jint start,
           jobjectArray buffer) {
    ENTER_VM(env);
    StackWalk walk = {method_walk(t)};
    return jni_local(
        t, begin_walk(t, &walk, (WalkRequest){jni_handle(walker), jni_handle(buffer), mode, skip, count, start}));
}

JVM_EXPORT(jint, JVM_MoreStackWalk, JNIEnv *env, UNUSED jobject walker, jlong mode, jlong anchor, jint count,
           jint start, jobjectArray buffer) {
    ENTER_VM(env);
    int32_t end = start;
    return fill_batch(t, (StackWalk *)(intptr_t)anchor, mode, jni_handle(buffer), count, &end) ? end : start;
}

BUILTIN(call_stack_walk) {
    enum { SKIP, SCOPE, CONTINUATION, COUNT, START, BUFFER };
    int64_t mode = has_class_frames() ? argument_int(arguments, 1) : argument_long(arguments, 1);
    Arguments rest = {arguments.first - (has_class_frames() ? 2 : 3)};
    ON_SCOPE_EXIT(stack_walk_end) StackWalk walk = {method_walk(t)};
    const Mount *mount = library_mount_in_scope(t, argument_object(rest, SCOPE));
    if (argument_object(rest, CONTINUATION))
        walk_parked(&walk, argument_object(rest, CONTINUATION));
    else if (mount)
        walk.frames.limit = mount->entry;
    int32_t start = argument_int(rest, START), count = argument_int(rest, COUNT) - (has_class_frames() ? start : 0);
    WalkRequest request = {
        argument_handle(arguments, 0), argument_handle(rest, BUFFER), mode, argument_int(rest, SKIP), count, start};
    return builtin_return(t, begin_walk(t, &walk, request), result);
}

BUILTIN(fetch_class_frames) {
    enum { MODE = 1, ANCHOR, SIZE = 5, START, BUFFER };
    int32_t start = argument_int(arguments, START), end = start;
    TRY(fill_batch(t, (StackWalk *)(intptr_t)argument_long(arguments, ANCHOR), argument_int(arguments, MODE),
                   argument_handle(arguments, BUFFER), argument_int(arguments, SIZE) - start, &end));
    *result = int_value(end - start);
    return true;
}

#define WALKER "java/lang/StackStreamFactory$AbstractStackWalker"
#define AFTER_MODE \
    "ILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;"
const BuiltinEntry stack_walker_builtins[] = {
    {WALKER, "callStackWalk", "(J" AFTER_MODE, call_stack_walk},
    {WALKER, "callStackWalk", "(I" AFTER_MODE, call_stack_walk},
    {WALKER, "fetchStackFrames", "(IJIII[Ljava/lang/Object;)I", fetch_class_frames},
    {0},
};

JVM_EXPORT(void, JVM_SetStackWalkContinuation, JNIEnv *env, UNUSED jobject walker, jlong anchor,
           UNUSED jobjectArray buffer, jobject continuation) {
    ENTER_VM(env);
    walk_parked((StackWalk *)(intptr_t)anchor, jni_object(continuation));
    advance((StackWalk *)(intptr_t)anchor);
}

JVM_EXPORT(void, JVM_InitStackTraceElement, JNIEnv *env, jobject element, jobject info) {
    ENTER_VM(env);
    UNUSED bool ok = stack_trace_fill_element(t, jni_handle(element), method_of(jni_object(info)),
                                              (uint32_t)*bci_of(jni_object(info)));
}

JVM_EXPORT(void, JVM_ExpandStackFrameInfo, JNIEnv *env, jobject reference) {
    ENTER_VM(env);
    Handle info = jni_handle(reference);
    const Method *method = method_of(deref(info));
    UNUSED bool ok = STORE_FIELD(t, info, "name", string_intern_text(t, symbol_text(method->name))) &&
                     (heap_load(deref(info), NAMED_OFFSET(info, "type")) ||
                      STORE_FIELD(t, info, "type", string_new(t, symbol_text(method->descriptor))));
}
