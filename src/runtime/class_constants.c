// class_constants.c: the objects that a class keeps alive for its constant pool and call sites.
#include "runtime/resolve.h"

#include "gc/barrier.h"
#include "model/library.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

enum { FIRST_CAPACITY = 4 };

static Mutex lock;

static Object *constants_of(const Class *cls) { return heap_load(class_mirror(cls), offsets.mirror_constants); }

// The array only grows, and a reader learns a number only after the array that holds it is in place.
static uint32_t try_add(Class *cls, Object *object, Object *larger) {
    LOCKED(&lock);
    Object *array = constants_of(cls);
    int32_t count = (int32_t)cls->constant_count;
    if (!array || count == array_length(array)) {
        if (!larger || array_length(larger) <= count)
            return 0;
        if (array)
            heap_copy_elements(array, 0, larger, 0, count);
        array = larger;
        heap_store(class_mirror(cls), offsets.mirror_constants, array);
    }
    heap_store_element(array, count, object);
    return ++cls->constant_count;
}

uint32_t class_constant_add(Thread *t, Class *cls, Handle object) {
    uint32_t number = try_add(cls, deref(object), NULL);
    while (!number) {
        Object *larger = array_new(t, library.arrays[TYPE_REFERENCE],
                                   (int32_t)MAX(FIRST_CAPACITY, 2 * LOAD_RELAXED(cls->constant_count)));
        TRY_OR(larger, 0);
        number = try_add(cls, deref(object), larger);
    }
    return number;
}

Object *class_constant(const Class *cls, uint32_t number) {
    return heap_load_element(constants_of(cls), (int32_t)number - 1);
}

uint32_t class_remember_failure(Thread *t, Class *cls) {
    if (!object_is_instance(ref_object(t->exception), library.classes.LinkageError))
        return 0;
    HANDLE_SCOPE(t);
    Handle error = handle_new(t, exception_take(t));
    uint32_t number = class_constant_add(t, cls, error);
    if (number)
        throw_object(t, deref(error));
    return number;
}

bool class_repeat_failure(Thread *t, const Class *cls, uint32_t number) {
    HANDLE_SCOPE(t);
    Object *first = class_constant(cls, number);
    Object *message = heap_load(first, offsets.throwable_message), *cause = heap_load(first, offsets.throwable_cause);
    BUFFER(text);
    if (message)
        string_append_utf8(&text, message);
    return throw_class(t, object_class(first), message ? buffer_text(&text) : NO_TEXT,
                       handle_new(t, cause == first ? NULL : cause));
}
