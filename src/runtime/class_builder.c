#include "runtime/class_builder.h"

#include "archive/members.h"
#include "base/options.h"
#include "classfile/opcodes.h"
#include "gc/barrier.h"
#include "gc/heap.h"
#include "model/layout.h"
#include "model/library.h"
#include "runtime/compiled.h"
#include "runtime/math.h"
#include "runtime/modules.h"
#include "runtime/throw.h"
#include <inttypes.h>

static void *copy_into(Metaspace *space, const void *source, size_t bytes) {
    return bytes ? memcpy(metaspace_allocate(space, bytes), source, bytes) : NULL;
}

const ClassFile *class_keep_file(Metaspace *space, const ParsedClass *source, bool bytes_are_permanent) {
    const ClassFile *parsed = &source->file;
    ClassFile *file = copy_into(space, parsed, sizeof *file);
    if (source->archived.record)
        return file;
    if (!bytes_are_permanent)
        file->bytes = copy_into(space, parsed->bytes, parsed->length);
    file->pool = copy_into(space, parsed->pool, parsed->pool_count * sizeof *parsed->pool);
    file->bootstraps = copy_into(space, parsed->bootstraps, parsed->bootstrap_count * sizeof *parsed->bootstraps);
    file->fields = copy_into(space, parsed->fields, parsed->field_count * sizeof(MemberInfo));
    file->methods = copy_into(space, parsed->methods, parsed->method_count * sizeof(MemberInfo));
    return file;
}

static MemberFacts facts_of(const Class *cls, ClassRecord archived, const MemberInfo *info, uint32_t number) {
    return archived.record ? archive_member_facts(archived, number) : member_facts(cls->file, info);
}

static Field make_field(Class *cls, MemberFacts facts, uint16_t flags, uint16_t annotations) {
    return (Field){.holder = cls,
                   .name = facts.name,
                   .descriptor = facts.descriptor,
                   .flags = flags,
                   .annotations = annotations,
                   .type = facts.sizes.type};
}

static MemberFacts injected_facts(InjectedField field) {
    return (MemberFacts){symbol_acquire(text_of(field.name)),
                         symbol_acquire(text_of(field.descriptor)),
                         {.type = type_of_letter(field.descriptor[0])}};
}

static void build_fields(Class *cls, ClassRecord archived) {
    const ClassFile *file = cls->file;
    InjectedField injected[MAX_INJECTED_FIELDS] = {0};
    cls->field_count = file->field_count;
    if (!library.is_complete)
        cls->injected_field_count = library_injected_fields(symbol_text(cls->name), injected);
    cls->fields = METASPACE_ARRAY(cls->space, Field, cls->field_count + cls->injected_field_count);
    for (uint32_t i = 0; i < cls->field_count; i++) {
        const MemberInfo *info = &file->fields[i];
        cls->fields[i] = make_field(cls, facts_of(cls, archived, info, i), info->flags, info->annotations);
    }
    for (uint32_t i = 0; i < cls->injected_field_count; i++)
        cls->fields[cls->field_count + i] = make_field(cls, injected_facts(injected[i]), ACC_PRIVATE, 0);
}

static void fill_method(Pool *pool, const MemberInfo *info, MemberFacts facts, Method *method) {
    method->holder = pool->owner;
    method->pool = pool;
    method->info = info;
    method->name = facts.name;
    method->descriptor = facts.descriptor;
    method->flags = info->flags;
    method->annotations = info->annotations;
    method->argument_slots = (uint8_t)(facts.sizes.parameter_slots + !method_is_static(method));
    method->result_type = facts.sizes.type;
    bool is_native = (info->flags & ACC_NATIVE) || math_replaces(method);
    method->kind = is_native ? METHOD_NATIVE : info->code ? METHOD_BYTECODE : METHOD_ABSTRACT;
    method->entry = compiled_initial_entry(method->kind);
    method->dispatch_index = NO_DISPATCH_INDEX;
    method->max_locals = is_native ? method->argument_slots : MAX(method->argument_slots, facts.sizes.max_locals);
    method->max_stack = facts.sizes.max_stack;
}

void method_build(Pool *pool, const MemberInfo *info, Method *method) {
    fill_method(pool, info, member_facts(pool->file, info), method);
}

static bool does_nothing(const Method *method) {
    return method->kind == METHOD_BYTECODE && method_code_info(method).bytecode[0] == OP_return;
}

static void build_methods(Class *cls, ClassRecord archived) {
    cls->method_count = cls->file->method_count;
    cls->methods = METASPACE_ARRAY(cls->space, Method, cls->method_count);
    cls->pool = (Pool){cls, cls->file, NULL, cls->methods};
    cls->has_finalizer = cls->super && cls->super->has_finalizer;
    for (uint32_t i = 0; i < cls->method_count; i++) {
        Method *method = &cls->methods[i];
        const MemberInfo *info = &cls->file->methods[i];
        fill_method(&cls->pool, info, facts_of(cls, archived, info, cls->field_count + i), method);
        if (class_is_interface(cls) && !method_is_static(method)) {
            cls->declares_default_methods |= method->kind != METHOD_ABSTRACT;
            if (!(method->flags & ACC_PRIVATE))
                method->dispatch_index = cls->vtable_length++;
        }
    }
    const Method *finalizer = class_declared_method(cls, TEXT("finalize"), TEXT("()V"));
    if (finalizer && !method_is_static(finalizer) && !class_is_interface(cls))
        cls->has_finalizer = !options.skip_finalizers && !does_nothing(finalizer);
}

// `parent` is the nearest supertype that has a display slot.
static void build_display(Class *cls, const Class *parent, bool wants_slot) {
    uint32_t slot = 0;
    if (parent) {
        memcpy(cls->display, parent->display, sizeof cls->display);
        slot = MIN(parent->display_slot + 1, NO_DISPLAY_SLOT);
    }
    cls->display_slot = (uint8_t)(wants_slot ? slot : NO_DISPLAY_SLOT);
    if (cls->display_slot != NO_DISPLAY_SLOT)
        cls->display[slot] = meta_pointer(cls);
}

typedef LIST_OF(Class *) ClassList;

// Only the first `compared` of the list can be the same.
static void add_once(Arena *arena, ClassList *list, uint32_t compared, Class *interface) {
    for (uint32_t i = 0; i < compared; i++)
        if (list->items[i] == interface)
            return;
    LIST_PUSH_IN(arena, *list, interface);
}

static void add_interfaces_of(Arena *arena, ClassList *list, const Class *cls) {
    for (uint32_t at = 0, earlier = list->count; at <= cls->itable_mask; at++)
        if (cls->itable[at].interface)
            add_once(arena, list, earlier, cls->itable[at].interface);
}

static void build_itable(Class *cls) {
    SCRATCH_ARENA(scratch);
    ClassList all = {0};
    if (cls->super)
        add_interfaces_of(&scratch, &all, cls->super);
    for (uint32_t i = 0; i < cls->interface_count; i++) {
        add_once(&scratch, &all, all.count, cls->interfaces[i]);
        add_interfaces_of(&scratch, &all, cls->interfaces[i]);
    }
    uint32_t size = 1;
    while (size <= all.count + all.count / 2)
        size *= 2;
    cls->itable = METASPACE_ARRAY(cls->space, ItableEntry, size);
    cls->itable_mask = size - 1;
    for (uint32_t i = 0; i < all.count; i++) {
        uint32_t at = all.items[i]->name->hash;
        while (cls->itable[at & cls->itable_mask].interface)
            at++;
        cls->itable[at & cls->itable_mask].interface = all.items[i];
    }
    cls->is_cloneable = library.classes.Cloneable && class_itable_entry(cls, library.classes.Cloneable);
}

static ReferenceKind reference_kind_of(const Class *cls) {
    if (cls == library.classes.SoftReference)
        return REFERENCE_SOFT;
    if (cls == library.classes.WeakReference)
        return REFERENCE_WEAK;
    if (cls == library.classes.FinalReference)
        return REFERENCE_FINAL;
    if (cls == library.classes.PhantomReference)
        return REFERENCE_PHANTOM;
    return cls->super ? cls->super->reference_kind : REFERENCE_NONE;
}

static Object *allocate_mirror(Thread *t, Class *cls) {
    const Class *mirror_type = library.classes.Class;
    cls->mirror_size = MAX(cls->mirror_size, mirror_type->instance_size);
    Object *mirror = heap_allocate(t, cls->mirror_size);
    if (!mirror)
        return NULL;
    mirror->header = mirror_type->index << HEADER_CLASS_SHIFT;
    OBJECT_FIELD(uint32_t, mirror, offsets.mirror_class_index) = cls->index;
    OBJECT_FIELD(uint32_t, mirror, offsets.mirror_size) = cls->mirror_size;
    OBJECT_FIELD(uint32_t, mirror, offsets.mirror_static_reference_count) = cls->static_reference_count;
    heap_store(mirror, offsets.mirror_loader, loader_object(cls->loader));
    heap_store(mirror, offsets.mirror_module, module_object(class_module(cls)));
    if (cls->component)
        heap_store(mirror, offsets.mirror_component, class_mirror(cls->component));
    library_note_mirror(cls, mirror);
    class_mirrors[cls->index] = object_ref(mirror);
    return mirror;
}

// Registers the class, lays it out and gives it a mirror.
static Class *finish(Thread *t, Class *cls) {
    build_itable(cls);
    if (!cls->file)
        cls->archive_key = archive_key_of_type(cls);
    if (!(cls->archive_key && archive_claim_index(cls)) && !class_register(cls)) {
        class_free(cls);
        throw_out_of_memory(t, "Metaspace");
        return NULL;
    }
    if (!library.is_complete)
        library_note_class(cls);
    cls->reference_kind = reference_kind_of(cls);
    layout_class(cls);
    if (!library.is_complete)
        library_note_offsets(cls);
    // The classes that Class itself needs get their mirrors when it does.
    uint32_t first = cls == library.classes.Class ? 1 : cls->index;
    for (uint32_t index = first; library.classes.Class && index <= cls->index; index++) {
        if (!class_table[index]) // reserved by an archive
            continue;
        if (!allocate_mirror(t, class_table[index])) {
            class_free(cls);
            throw_out_of_memory(t, "Java heap space");
            return NULL;
        }
        class_table[index]->has_mirror = true;
    }
    return cls;
}

static Class *class_new(Metaspace *space, ClassKind kind, Loader *loader, Text name) {
    Class *cls = METASPACE_NEW(space, Class);
    cls->space = space;
    cls->kind = kind;
    cls->loader = loader;
    cls->name = symbol_acquire(name);
    return cls;
}

Class *class_build(Thread *t, const ClassDefinition *definition, const ParsedClass *parsed, Class *super,
                   Class *const *interfaces) {
    const ClassFile *file = &parsed->file;
    static atomic_uint_fast64_t hidden_classes;
    Loader *loader = definition->loader;
    Text plain_name = definition->name.chars ? definition->name : pool_text(file, file->this_class);
    BUFFER(hidden_name);
    if (definition->is_hidden)
        buffer_format(&hidden_name, "%.*s+0x%016" PRIxFAST64, (int)MIN(plain_name.length, SYMBOL_MAX_LENGTH - 20),
                      plain_name.chars, ++hidden_classes);
    bool is_weak = definition->is_hidden && !definition->is_strong;
    Metaspace *space = is_weak ? memory_allocate(sizeof *space) : &loader->space;

    Class *cls =
        class_new(space, CLASS_INSTANCE, loader, definition->is_hidden ? buffer_text(&hidden_name) : plain_name);
    cls->is_hidden = definition->is_hidden;
    cls->is_weak = is_weak;
    cls->nest_host = definition->is_hidden && !definition->nest_host ? cls : definition->nest_host;
    cls->package = package_for(loader, class_name_package(plain_name));
    cls->file = class_keep_file(space, parsed, definition->bytes_are_permanent);
    cls->archive_key = parsed->archive_key;
    if (parsed->archived.record)
        cls->verified = archive_slice(parsed->archived.layer, SECTION_CLASSES, parsed->archived.record->verified);
    cls->flags = file->flags;
    cls->super = super;
    cls->interface_count = file->interface_count;
    cls->interfaces = copy_into(space, interfaces, file->interface_count * sizeof(Class *));
    build_display(cls, super, !class_is_interface(cls));
    build_fields(cls, parsed->archived);
    build_methods(cls, parsed->archived);
    return finish(t, cls);
}

// Covariance gives String[] the supertypes Object[] and Object, so the display follows the component's.
static bool find_array_parent(Thread *t, Class *component, Class **parent) {
    const Class *object = library.classes.Object;
    *parent = library.classes.Object;
    if (component == object || component->kind == CLASS_PRIMITIVE)
        return true;
    uint32_t slot = DISPLAY_SIZE - 1;
    while (!component->display[slot].bits || meta_address(component->display[slot]) == component)
        slot--;
    *parent = class_array_of(t, meta_address(component->display[slot]));
    return *parent != NULL;
}

Class *class_build_array(Thread *t, Class *component) {
    BUFFER(name);
    buffer_append_char(&name, '[');
    class_append_descriptor(&name, component);
    if (name.length > SYMBOL_MAX_LENGTH) {
        throw_new(t, NO_CLASS_DEF_FOUND_ERROR, "Class name exceeds maximum length of %d", SYMBOL_MAX_LENGTH);
        return NULL;
    }
    Class *parent;
    TRY_OR_NULL(find_array_parent(t, component, &parent));
    Class *cls = class_new(component->space, CLASS_ARRAY, component->loader, buffer_text(&name));
    Class *interfaces[] = {library.classes.Cloneable, library.classes.Serializable};
    cls->component = component;
    cls->element_type = component->kind == CLASS_PRIMITIVE ? component->element_type : TYPE_REFERENCE;
    cls->dimensions = component->dimensions + 1;
    cls->is_weak = component->is_weak;
    cls->package = component->package;
    cls->flags = (component->flags & ACC_PUBLIC) | ACC_ABSTRACT | ACC_FINAL;
    cls->super = library.classes.Object;
    cls->interface_count = COUNT_OF(interfaces);
    cls->interfaces = copy_into(cls->space, interfaces, sizeof interfaces);
    cls->vtable_length = cls->super->vtable_length;
    build_display(cls, parent, component->display_slot != NO_DISPLAY_SLOT);
    TRY_OR_NULL(finish(t, cls));
    class_vtables[cls->index] = class_vtables[cls->super->index];
    STORE_RELEASE(cls->state, CLASS_INITIALIZED);
    return cls;
}

Class *class_build_primitive(Thread *t, BasicType type) {
    Class *cls = class_new(&boot_loader.space, CLASS_PRIMITIVE, &boot_loader, text_of(type_name(type)));
    cls->element_type = type;
    cls->package = library.classes.Object->package;
    cls->flags = ACC_PUBLIC | ACC_ABSTRACT | ACC_FINAL;
    cls->state = CLASS_INITIALIZED;
    cls->is_published = true;
    build_display(cls, NULL, true);
    return finish(t, cls);
}

void class_free(Class *cls) {
    for (uint32_t i = 0; i < cls->field_count + cls->injected_field_count; i++) {
        symbol_release(cls->fields[i].name);
        symbol_release(cls->fields[i].descriptor);
    }
    for (uint32_t i = 0; i < cls->method_count; i++) {
        symbol_release(cls->methods[i].name);
        symbol_release(cls->methods[i].descriptor);
    }
    symbol_release(cls->name);
    if (cls->index)
        class_unregister(cls);
    if (cls->is_weak && cls->is_hidden) {
        Metaspace *space = cls->space;
        metaspace_free(space);
        free(space);
    }
}
