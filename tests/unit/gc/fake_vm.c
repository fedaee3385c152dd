#include "gc/fake_vm.h"
#include "base/options.h"
#include "gc/host.h"
#include "gc/statistics.h"
#include <ctype.h>

Thread *main_thread;
uint32_t unloaded_count;

static Loader builtin_loader = {.is_builtin = true}, other_loader;
static Metaspace space;
static Class *reference_class;

static Class *new_class(Class settings) {
    Class *cls = METASPACE_NEW(&space, Class);
    *cls = settings;
    cls->loader = &builtin_loader;
    cls->space = &space;
    cls->name = symbol_acquire(TEXT("Fake"));
    REQUIRE(class_register(cls));
    return cls;
}

static Class *declare(Class *super, const char *letters) {
    uint32_t count = (uint32_t)strlen(letters);
    Field *fields = METASPACE_ARRAY(&space, Field, count + 1);
    for (uint32_t i = 0; i < count; i++)
        fields[i] =
            (Field){.type = type_of_letter((char)toupper(letters[i])), .flags = islower(letters[i]) ? ACC_STATIC : 0};
    return new_class((Class){.super = super, .fields = fields, .field_count = count});
}

Class *fake_class(Class *super, const char *fields) {
    Class *cls = declare(super, fields);
    layout_class(cls);
    return cls;
}

Class *fake_reference_class(ReferenceKind kind) {
    Class *cls = declare(reference_class, "");
    cls->reference_kind = kind;
    layout_class(cls);
    return cls;
}

Class *fake_array_class(BasicType component) {
    Class *cls = new_class((Class){.kind = CLASS_ARRAY, .element_type = component});
    layout_class(cls);
    return cls;
}

void fake_make_unloadable(Class *cls) {
    Object *mirror = fake_new_mirror(cls);
    class_mirrors[cls->index] = object_ref(mirror);
    cls->loader = &other_loader;
}

static Object *allocate(const Class *cls, size_t bytes) {
    Object *object = heap_allocate(main_thread, bytes);
    if (object)
        object->header = cls->index << HEADER_CLASS_SHIFT;
    return object;
}

Object *fake_new(const Class *cls) { return allocate(cls, cls->instance_size); }

Object *fake_new_array(const Class *cls, int32_t length) {
    Object *array = allocate(cls, array_size(cls->element_type, length));
    if (array)
        ((Array *)array)->length = length;
    return array;
}

Object *fake_new_mirror(const Class *cls) {
    Object *mirror = allocate(library.classes.Class, cls->mirror_size);
    TRY_OR_NULL(mirror);
    OBJECT_FIELD(uint32_t, mirror, offsets.mirror_size) = cls->mirror_size;
    OBJECT_FIELD(uint32_t, mirror, offsets.mirror_static_reference_count) = cls->static_reference_count;
    return mirror;
}

void fake_collect_young(void) {
    for (uint64_t before = statistics_collection_number(); statistics_collection_number() == before;)
        fake_new_array(library.arrays[TYPE_BYTE], 200 * KB);
}

static void visit_no_frames(UNUSED Thread *thread, UNUSED RefVisitor *visit, UNUSED void *context) {}

static void visit_no_metadata(UNUSED RefVisitor *visit, UNUSED void *context) {}

static void unload(void) {
    for (uint32_t index = 1; index < class_index_end; index++)
        if (class_table[index] && !class_is_permanent(class_table[index]) && !class_mirrors[index].bits) {
            class_unregister(class_table[index]);
            unloaded_count++;
        }
}

static void purge_nothing(void) {}

static void define_library(void) {
    Class *mirror = library.classes.Class = declare(NULL, "LLIII");
    layout_class(mirror);
    offsets.mirror_size = mirror->fields[4].offset;
    offsets.mirror_static_reference_count = mirror->fields[3].offset;
    // So that no size is kept in the first eight bytes, which forwarding overwrites.
    REQUIRE(offsets.mirror_size >= sizeof(Head));
    reference_class = fake_class(NULL, "LLLJ");
    offsets.reference_referent = reference_class->fields[0].offset;
    offsets.reference_next = reference_class->fields[1].offset;
    offsets.reference_discovered = reference_class->fields[2].offset;
    offsets.soft_reference_timestamp = reference_class->fields[3].offset;
    for (BasicType type = TYPE_BOOLEAN; type <= TYPE_REFERENCE; type++)
        library.arrays[type] = fake_array_class(type);
}

void fake_vm_start(size_t heap_bytes) {
    static const GcHost host = {visit_no_frames, visit_no_frames, visit_no_metadata, unload, purge_nothing};
    gc_host = &host;
    options.max_heap_size = heap_bytes;
    options.verify_heap = true;
    metaspace_setup();
    class_tables_setup();
    layout_setup();
    barriers_setup();
    BUFFER(error);
    REQUIRE(heap_setup(&error));
    main_thread = thread_attach(0);
    define_library();
}
