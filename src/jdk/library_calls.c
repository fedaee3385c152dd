#include "jni/library_calls.h"

#include "code/frame.h"
#include "gc/barrier.h"
#include "jdk/library_fields.h"
#include "jdk/thread_dump.h"
#include "runtime/call.h"
#include "runtime/loading.h"
#include "runtime/strings.h"

bool library_find_native(Thread *t, const Method *method, const char *symbol, void **function) {
    HANDLE_SCOPE(t);
    static const char with_method[] = "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J";
    Class *finder = library.classes.ClassLoader;
    Handle loader = handle_new(t, loader_object(method->holder->loader));
    Handle name = handle_new(t, string_new(t, text_of(symbol)));
    TRY(deref(name));
    Value address;
    if (class_declared_method(finder, TEXT("findNative"), text_of(with_method))) {
        Handle java_name = handle_new(t, string_new(t, symbol_text(method->name)));
        TRY(deref(java_name) && call_static(t, finder, "findNative", with_method, &address, loader,
                                            mirror_handle(method->holder), name, java_name));
    } else {
        TRY(call_static(t, finder, "findNative", "(Ljava/lang/ClassLoader;Ljava/lang/String;)J", &address, loader,
                        name));
    }
    *function = (void *)(uintptr_t)address.j;
    return true;
}

Loader *library_context_loader(Thread *t) {
    MethodWalk walk = method_walk(t);
    if (!method_walk_next(&walk)) {
        const Class *cls = library.classes.ClassLoader;
        return loader_of(heap_load(class_mirror(cls), FIELD_OFFSET(cls, "scl")));
    }
    Class *caller = walk.method->holder;
    if (caller->loader != &boot_loader || !symbol_is(caller->name, TEXT("jdk/internal/loader/NativeLibraries")))
        return caller->loader;
    Value mirror;
    TRY_OR_NULL(call_static(t, caller, "getFromClass", "()Ljava/lang/Class;", &mirror));
    return value_object(mirror) ? mirror_class(value_object(mirror))->loader : &boot_loader;
}

Object *library_new_direct_buffer(Thread *t, void *address, int32_t capacity) {
    Class *cls = class_load_system(t, "java/nio/DirectByteBuffer");
    TRY_OR_NULL(cls);
    if (class_declared_method(cls, TEXT("<init>"), TEXT("(JJ)V")))
        return call_new(t, cls, "(JJ)V", (int64_t)(uintptr_t)address, (int64_t)capacity);
    return call_new(t, cls, "(JI)V", (int64_t)(uintptr_t)address, capacity);
}

bool library_read_direct_buffer(const Object *buffer, void **address, int32_t *capacity) {
    static const Class *_Atomic direct;
    if (!direct)
        direct = class_find_loaded(&boot_loader, TEXT("sun/nio/ch/DirectBuffer"));
    TRY(direct && object_is_instance(buffer, direct));
    const Class *root = object_class(buffer);
    while (root->super != library.classes.Object)
        root = root->super;
    TRY(symbol_is(root->name, TEXT("java/nio/Buffer")));
    *address = OBJECT_FIELD(void *, buffer, FIELD_OFFSET(root, "address"));
    *capacity = OBJECT_FIELD(int32_t, buffer, FIELD_OFFSET(root, "capacity"));
    return true;
}

void library_append_stack(Buffer *out, const Thread *t) {
    for (MethodWalk walk = method_walk(t); method_walk_next(&walk);)
        thread_dump_append_frame(out, walk.method, walk.bci);
}
