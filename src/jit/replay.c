#include "jit/replay.h"

#include "archive/classes.h"
#include "gc/barrier.h"
#include "gc/host.h"
#include "jit/evidence.h"
#include "model/library.h"
#include "runtime/access.h"
#include "runtime/loading.h"
#include "runtime/member_name.h"
#include "runtime/method_handles.h"
#include "runtime/objects.h"
#include "runtime/resolve.h"
#include "runtime/throw.h"

static uint32_t read_small(const uint8_t **cursor) { return (uint32_t)record_read_number(cursor); }
static Class *read_class(const uint8_t **cursor) { return class_table[read_small(cursor)]; }
static ReplayResult same(bool is_same) { return is_same ? REPLAY_HOLDS : REPLAY_DIFFERS; }

static Text read_text(const uint8_t **cursor) {
    uint32_t length = read_small(cursor);
    *cursor += length;
    return (Text){(const char *)*cursor - length, length};
}

Method *replay_read_method(const uint8_t **cursor) {
    Class *holder = read_class(cursor);
    uint32_t number = read_small(cursor);
    if (number != INTRINSIC_METHOD)
        return &holder->methods[number];
    Text name = read_text(cursor);
    const Method *declared = holder->methods;
    while (!symbol_is(declared->name, name))
        declared++;
    return method_handle_intrinsic(declared, read_text(cursor));
}

// Nobody can tell when an array class was made, so one is made here if its component is there.
static Class *present_class(Thread *t, uint32_t index) {
    Class *cls = LOAD_ACQUIRE(class_table[index]);
    ClassRecord archived = cls ? (ClassRecord){0} : archive_class_at(index);
    if (archived.record && archived.record->kind == CLASS_ARRAY) {
        const uint32_t *parent =
            (const uint32_t *)archive_slice(archived.layer, SECTION_CLASSES, archived.record->parents).data;
        Class *component = present_class(t, *parent >> 1);
        if (component && !class_array_of(t, component))
            exception_take(t);
        cls = LOAD_ACQUIRE(class_table[index]);
    }
    TRY_OR_NULL(cls && LOAD_ACQUIRE(cls->is_published) && !cls->redefinition);
    if (!class_is_permanent(cls))
        handle_new(t, class_mirror(cls));
    return cls;
}

static ReplayResult replay_class(Thread *t, const uint8_t **cursor) {
    const Class *cls = present_class(t, read_small(cursor));
    ClassState reached = read_small(cursor);
    return cls && LOAD_ACQUIRE(cls->state) >= reached ? REPLAY_HOLDS : REPLAY_NOT_YET;
}

// Whether resolving the name would give `expected` without asking the loader.
static ReplayResult known_as(const Class *context, const Class *expected) {
    const Class *element = class_element(expected);
    if (element->kind == CLASS_PRIMITIVE)
        return REPLAY_HOLDS;
    const Class *found = class_find_known(context->loader, symbol_text(element->name));
    return found ? same(found == element) : REPLAY_NOT_YET;
}

static bool knows_nest_host(const Class *cls) {
    Bytes host = cls->nest_host ? (Bytes){0} : class_file_attribute(cls->file, cls->file->attributes, TEXT("NestHost"));
    return !host.data || class_find_known(cls->loader, pool_text(cls->file, read_u16(host.data)));
}

static ReplayResult resolve_named_class(Thread *t, Class *holder, uint32_t index, const Class *named) {
    if (!LOAD_ACQUIRE(holder->pool.resolved[index])) {
        // A security manager is asked at each resolution.
        bool is_watched = holder->loader != &boot_loader && access_has_security_manager();
        ReplayResult known = index == holder->file->this_class ? REPLAY_HOLDS
                             : is_watched                      ? REPLAY_NOT_YET
                                                               : known_as(holder, named);
        if (known != REPLAY_HOLDS)
            return known;
        // A module may yet open the package, and a failure would be remembered.
        if (!access_to_class_is_allowed(holder, named))
            return REPLAY_NOT_YET;
        if (!resolve_class(t, &holder->pool, index))
            exception_take(t);
    }
    return same(peek_class(&holder->pool, index) == named);
}

static ReplayResult replay_pool_entry(Thread *t, const uint8_t **cursor) {
    Class *holder = read_class(cursor);
    uint32_t index = read_small(cursor);
    const Class *named = read_class(cursor);
    PoolTag tag = pool_tag(holder->file, index);
    ReplayResult result =
        resolve_named_class(t, holder, tag == POOL_CLASS ? index : read_u16(pool_data(holder->file, index)), named);
    if (result != REPLAY_HOLDS || LOAD_ACQUIRE(holder->pool.resolved[index]))
        return result;
    if (named != holder && named->file && class_same_package(holder, named) &&
        !(knows_nest_host(holder) && knows_nest_host(named)))
        return REPLAY_NOT_YET;
    bool is_resolved = tag == POOL_FIELD ? resolve_field(t, &holder->pool, index) != NULL
                                         : resolve_method(t, &holder->pool, index) != NULL;
    exception_take(t);
    return same(is_resolved);
}

// The compiler took two objects with different numbers to be different.
static ReplayResult add_object(Replay *replay, const uint8_t **cursor, const Object *object) {
    const Class *cls = read_class(cursor), *mirrored = read_class(cursor);
    for (uint32_t i = 0; i < replay->objects.count; i++)
        if (deref(replay->objects.items[i]) == object)
            return REPLAY_DIFFERS;
    LIST_PUSH_IN(replay->arena, replay->objects, handle_new(replay->thread, object));
    return same(object_class(object) == cls && (!mirrored || mirror_class(object) == mirrored));
}

// A stable field that is still zero may get its value later.
static ReplayResult compare(Replay *replay, const uint8_t **cursor, BasicType type, Value value) {
    uint64_t expected = record_read_number(cursor);
    if (!value.bits && expected)
        return REPLAY_NOT_YET;
    if (type != TYPE_REFERENCE || !expected)
        return same(value.bits == expected);
    if (expected > replay->objects.count)
        return add_object(replay, cursor, value_object(value));
    return same(deref(replay->objects.items[expected - 1]) == value_object(value));
}

static ReplayResult replay_constant(Replay *replay, const uint8_t **cursor) {
    Class *holder = read_class(cursor);
    uint32_t index = read_small(cursor);
    BasicType type = read_small(cursor);
    Value value = {0};
    bool is_known = pool_tag(holder->file, index) == POOL_STRING
                        ? resolve_constant(replay->thread, &holder->pool, index, &value)
                        : peek_constant(&holder->pool, index, &value);
    exception_take(replay->thread);
    return is_known ? compare(replay, cursor, type, value) : REPLAY_NOT_YET;
}

static ReplayResult replay_linked_call(Replay *replay, const uint8_t **cursor) {
    const Method *method = replay_read_method(cursor);
    uint32_t bci = read_small(cursor);
    const LinkedCall *linked = peek_linked_site(method, bci);
    if (!linked)
        return REPLAY_NOT_YET;
    if (linked->target != replay_read_method(cursor))
        return REPLAY_DIFFERS;
    return compare(replay, cursor, TYPE_REFERENCE,
                   object_value(linked->constant ? class_constant(method->holder, linked->constant) : NULL));
}

// The object's class has been checked, and so has an array's length, which is recorded before its elements.
static ReplayResult replay_read(Replay *replay, const uint8_t **cursor) {
    const Object *object = deref(replay->objects.items[read_small(cursor)]);
    uint32_t offset = read_small(cursor);
    BasicType type = read_small(cursor);
    return compare(replay, cursor, type, object_read(object, offset, type, true));
}

static ReplayResult replay_dependency(Replay *replay, const uint8_t **cursor) {
    Dependency dependency = {.kind = read_small(cursor)};
    if (dependency.kind == DEPENDENCY_CALL_SITE_TARGET) {
        dependency.call_site = read_small(cursor);
        dependency.target = read_small(cursor);
    } else if (dependency.kind == DEPENDENCY_NO_REDEFINITION) {
        dependency.context = read_class(cursor);
    } else if (dependency.kind == DEPENDENCY_UNIQUE_CONCRETE) {
        dependency.context = read_class(cursor);
        dependency.concrete = read_class(cursor);
    } else {
        dependency.context = read_class(cursor);
        dependency.resolved = replay_read_method(cursor);
        dependency.selected = replay_read_method(cursor);
    }
    LIST_PUSH_IN(replay->arena, replay->dependencies, dependency);
    return REPLAY_HOLDS;
}

static ReplayResult replay_one(Replay *replay, const uint8_t **cursor) {
    switch ((EvidenceKind)read_small(cursor)) {
    case EVIDENCE_CLASS: return replay_class(replay->thread, cursor);
    case EVIDENCE_NAMED_CLASS: {
        const Class *context = read_class(cursor);
        return known_as(context, read_class(cursor));
    }
    case EVIDENCE_POOL_ENTRY: return replay_pool_entry(replay->thread, cursor);
    case EVIDENCE_CONSTANT: return replay_constant(replay, cursor);
    case EVIDENCE_MIRROR: {
        Value mirror = object_value(class_mirror(read_class(cursor)));
        return compare(replay, cursor, TYPE_REFERENCE, mirror);
    }
    case EVIDENCE_LINKED_CALL: return replay_linked_call(replay, cursor);
    case EVIDENCE_READ: return replay_read(replay, cursor);
    case EVIDENCE_MEMBER: {
        const Method *target = member_target_of(deref(replay->objects.items[read_small(cursor)]));
        return same(target == replay_read_method(cursor));
    }
    default: return replay_dependency(replay, cursor);
    }
}

ReplayResult replay_evidence(Replay *replay, Bytes evidence) {
    const uint8_t *cursor = evidence.data + replay->obstacle;
    if (replay->obstacle && *cursor == EVIDENCE_CLASS && replay_one(replay, &cursor) != REPLAY_HOLDS)
        return REPLAY_NOT_YET;
    for (cursor = evidence.data; cursor < evidence.data + evidence.length;) {
        replay->obstacle = (uint32_t)(cursor - evidence.data);
        ReplayResult result = replay_one(replay, &cursor);
        if (result != REPLAY_HOLDS)
            return result;
    }
    return REPLAY_HOLDS;
}

bool replay_names_only(Bytes evidence, bool (*accepts)(uint32_t class_index)) {
    const uint8_t *cursor = evidence.data;
    while (cursor < evidence.data + evidence.length && *cursor <= EVIDENCE_POOL_ENTRY) {
        EvidenceKind kind = read_small(&cursor);
        TRY(accepts(read_small(&cursor)));
        read_small(&cursor);
        if (kind == EVIDENCE_POOL_ENTRY)
            read_small(&cursor);
    }
    return true;
}
