#include "jit/evidence.h"

#include "archive/archive.h"
#include "base/table.h"
#include "model/library.h"
#include "runtime/counters.h"
#include "runtime/resolve.h"

typedef struct {
    RecordWriter classes, objects; // all that is about classes comes first, and is cheap to check again
    Table known;                   // keys of what has been recorded
    LIST_OF(bool) is_public;       // by object: whether all that it holds is in a class file
    bool holds_private_value;
    bool has_gap; // a field changed between two reads, and what the second gave has no record
} Recording;

static _Thread_local Recording *recording;

void evidence_begin(Arena *arena) {
    if (!archives.output_path)
        return;
    recording = ARENA_NEW(arena, Recording);
    recording->classes.arena = recording->objects.arena = arena;
}

static bool is_same(const void *entry, const void *key) { return entry == key; }

// Whether this is being recorded, and for the first time.
static bool is_new(EvidenceKind kind, uint32_t subject, uint32_t detail) {
    TRY(recording);
    uint64_t key = ((uint64_t)detail << 32 | subject << 4 | kind) + 1;
    uint32_t hash = (uint32_t)(key * 0x9e3779b97f4a7c15U >> 32);
    TRY(!table_find(&recording->known, hash, is_same, (void *)key));
    table_add(&recording->known, hash, (void *)key);
    return true;
}

static void write_numbers(RecordWriter *writer, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        record_write_number(writer, numbers[i]);
}
#define WRITE(part, ...) \
    write_numbers(&recording->part, (uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

void evidence_class(const Class *cls, ClassState reached) {
    if (cls && is_new(EVIDENCE_CLASS, cls->index, reached))
        WRITE(classes, EVIDENCE_CLASS, cls->index, reached);
}

void evidence_named_class(const Class *context, const Class *found) {
    evidence_class(found, CLASS_LOADED);
    if (text_starts_with(symbol_text(found->name), TEXT("java/")) ||
        !is_new(EVIDENCE_NAMED_CLASS, context->index, found->index))
        return;
    evidence_class(context, CLASS_LOADED);
    WRITE(classes, EVIDENCE_NAMED_CLASS, context->index, found->index);
}

// A member follows from the identity of the class that is named, so only that is recorded.
void evidence_pool_entry(const Pool *pool, uint32_t index) {
    const Class *holder = pool->owner;
    if (!is_new(EVIDENCE_POOL_ENTRY, holder->index, index))
        return;
    const Class *named =
        peek_class(pool, pool_tag(pool->file, index) == POOL_CLASS ? index : read_u16(pool_data(pool->file, index)));
    evidence_class(holder, CLASS_LINKED);
    REQUIRE(named);
    evidence_class(named, class_is_linked(named) ? CLASS_LINKED : CLASS_LOADED);
    WRITE(classes, EVIDENCE_POOL_ENTRY, holder->index, index, named->index);
}

static void write_text(RecordWriter *writer, const Symbol *symbol) {
    record_write_number(writer, symbol->length);
    for (uint32_t i = 0; i < symbol->length; i++)
        LIST_PUSH_IN(writer->arena, writer->bytes, (uint8_t)symbol->chars[i]);
}

void evidence_write_method(RecordWriter *writer, const Method *method) {
    record_write_number(writer, method->holder->index);
    record_write_number(writer, method->info ? (uint64_t)(method - method->pool->methods) : INTRINSIC_METHOD);
    if (!method->info) {
        write_text(writer, method->name);
        write_text(writer, method->descriptor);
    }
}

static void write_method(const Method *method) {
    evidence_class(method->holder, CLASS_LINKED);
    evidence_write_method(&recording->objects, method);
}

static void write_value(Finding found, bool is_public) {
    if (found.type != TYPE_REFERENCE) {
        recording->holds_private_value |= !is_public;
        WRITE(objects, found.value.bits);
        return;
    }
    const Object *object = value_object(found.value);
    WRITE(objects, object ? found.number + 1 : 0);
    if (!object || found.number < recording->is_public.count)
        return;
    if (found.number > recording->is_public.count) {
        recording->has_gap = true;
        return;
    }
    LIST_PUSH_IN(recording->objects.arena, recording->is_public, is_public);
    const Class *cls = object_class(object), *mirrored = cls == library.classes.Class ? mirror_class(object) : NULL;
    evidence_class(cls, CLASS_LOADED);
    evidence_class(mirrored, CLASS_LOADED);
    WRITE(objects, cls->index, mirrored ? mirrored->index : 0);
}

void evidence_constant(const Pool *pool, uint32_t index, Finding found) {
    const Class *holder = pool->owner;
    if (pool_tag(pool->file, index) == POOL_CLASS)
        evidence_pool_entry(pool, index);
    if (!is_new(EVIDENCE_CONSTANT, holder->index, index))
        return;
    evidence_class(holder, CLASS_LINKED);
    WRITE(objects, EVIDENCE_CONSTANT, holder->index, index, found.type);
    write_value(found, pool_tag(pool->file, index) == POOL_STRING);
}

void evidence_mirror(const Class *cls, Finding found) {
    if (!is_new(EVIDENCE_MIRROR, cls->index, 0))
        return;
    evidence_class(cls, CLASS_LOADED);
    WRITE(objects, EVIDENCE_MIRROR, cls->index);
    write_value(found, false);
}

void evidence_linked_call(const Method *method, uint32_t bci, const Method *target, Finding appendix) {
    if (!is_new(EVIDENCE_LINKED_CALL, method->holder->index, (uint32_t)(method - method->pool->methods) << 16 | bci))
        return;
    WRITE(objects, EVIDENCE_LINKED_CALL);
    write_method(method);
    WRITE(objects, bci);
    write_method(target);
    write_value(appendix, false);
}

// Flags, and what the library keeps about classes and the machine. A method handle's bound arguments are fields of
// a Species class, and those of a hidden class may be anything.
static bool is_public_field(const Field *field) {
    const Class *holder = field->holder;
    if (field->type == TYPE_BOOLEAN || (field_is_static(field) && field_info(field)->constant_value))
        return true;
    TRY(holder->loader == &boot_loader && !holder->is_hidden);
    Text name = symbol_text(holder->name);
    return field_is_static(field) || text_equals(name, TEXT("java/lang/Enum")) ||
           text_starts_with(name, TEXT("java/util/concurrent/atomic/")) || symbol_is(field->name, TEXT("coder")) ||
           (text_starts_with(name, TEXT("java/lang/invoke/")) && !strstr(name.chars, "$Species_"));
}

void evidence_read(uint32_t object, const Field *field, uint32_t offset, Finding found) {
    if (!is_new(EVIDENCE_READ, object, offset))
        return;
    if (object >= recording->is_public.count) {
        recording->has_gap = true;
        return;
    }
    bool is_public = recording->is_public.items[object];
    if (found.type != TYPE_REFERENCE)
        is_public |= field ? is_public_field(field) : offset == ARRAY_LENGTH_OFFSET;
    WRITE(objects, EVIDENCE_READ, object, offset, found.type);
    write_value(found, is_public);
}

void evidence_member(uint32_t object, const Method *target) {
    if (!is_new(EVIDENCE_MEMBER, object, meta_pointer(target).bits))
        return;
    WRITE(objects, EVIDENCE_MEMBER, object);
    write_method(target);
}

static void write_dependency(const Dependency *dependency) {
    evidence_class(dependency->context, CLASS_LOADED);
    WRITE(objects, EVIDENCE_DEPENDENCY, dependency->kind);
    switch (dependency->kind) {
    case DEPENDENCY_UNIQUE_CONCRETE:
        evidence_class(dependency->concrete, CLASS_LINKED);
        WRITE(objects, dependency->context->index, dependency->concrete->index);
        break;
    case DEPENDENCY_UNIQUE_METHOD:
        WRITE(objects, dependency->context->index);
        write_method(dependency->resolved);
        write_method(dependency->selected);
        break;
    case DEPENDENCY_CALL_SITE_TARGET: WRITE(objects, dependency->call_site, dependency->target); break;
    case DEPENDENCY_NO_REDEFINITION: WRITE(objects, dependency->context->index); break;
    case DEPENDENCY_METHOD_CURRENT: break; // see evidence_end
    }
}

static void attach(CompiledCode *code, const Dependency *dependencies, uint32_t count) {
    const CodeDescription *description = &code->description;
    for (uint32_t i = 0; i < count; i++)
        write_dependency(&dependencies[i]);
    for (uint32_t i = 0; i < description->methods.count; i++)
        evidence_class(description->methods.items[i]->holder, CLASS_LINKED);
    for (uint32_t i = 0; i < description->classes.count; i++)
        evidence_class(description->classes.items[i], CLASS_LOADED);
    for (uint32_t i = 0; i < description->relocations.count; i++)
        evidence_class(code_relocated_class(code, description->relocations.items[i]), CLASS_LOADED);
    uint32_t first = recording->classes.bytes.count, second = recording->objects.bytes.count;
    uint8_t *bytes = memory_allocate(first + second + 1);
    if (first)
        memcpy(bytes, recording->classes.bytes.items, first);
    if (second)
        memcpy(bytes + first, recording->objects.bytes.items, second);
    code->evidence = (Bytes){bytes, first + second};
    vm_counters.archivable_compilations++;
}

void evidence_end(CompiledCode *code, const Dependency *dependencies, uint32_t count) {
    if (!recording)
        return;
    // Once an agent has redefined a class, the methods are no longer those that the archive knows.
    for (uint32_t i = 0; i < count; i++)
        if (dependencies[i].kind == DEPENDENCY_METHOD_CURRENT)
            code = NULL;
    // An object that the broker gave out without saying where it came from can't be found again.
    if (code && !recording->holds_private_value && !recording->has_gap &&
        recording->is_public.count == code->space.object_count)
        attach(code, dependencies, count);
    table_free(&recording->known);
    recording = NULL;
}
