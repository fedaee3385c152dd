// class.h: classes, with their fields and methods, and the tables that a class index leads to.
// A class is freed only at a safepoint, once its mirror is dead. All of it is immutable after linking, except where
// noted.
#pragma once

#include "classfile/class_file.h"
#include "classfile/descriptor.h"
#include "model/loader.h"
#include "model/symbol.h"

typedef struct Thread Thread;
typedef struct CompiledCode CompiledCode; // code/
typedef union CodeUnit CodeUnit;          // model/profile.h

typedef struct {
    Class *holder;
    const Symbol *name, *descriptor;
    uint32_t offset; // in an instance, or in the mirror if static
    uint16_t flags, annotations;
    uint8_t type; // a BasicType
} Field;

typedef enum {
    METHOD_BYTECODE,
    METHOD_ABSTRACT,
    METHOD_NATIVE,
    // Made for each erased descriptor of MethodHandle's intrinsics. They have no frame: each tail-calls its target.
    METHOD_INVOKE_BASIC,      // the receiver's form.vmentry
    METHOD_LINK_TO_STATIC,    // the last argument, a MemberName, which is dropped
    METHOD_LINK_TO_SPECIAL,   // the same, after a null check of the first argument
    METHOD_LINK_TO_VIRTUAL,   // the same, selected for the first argument's class
    METHOD_LINK_TO_INTERFACE, // the same
} MethodKind;

enum { NO_DISPATCH_INDEX = UINT16_MAX };
// Among a method's flags: an agent has redefined its class since, so that a call must run method_current instead.
enum { METHOD_REPLACED = 0x8000 };

// One version of a class's code, with its run-time constant pool (JVMS 5.1). A class has a second only if an agent
// redefines it. The first version's Methods go on naming the methods, in dispatch tables and everywhere else.
typedef struct {
    Class *owner;
    const ClassFile *file;
    uint32_t *resolved;     // by pool index, once linked; see runtime/resolve.h
    struct Method *methods; // in the order of the first version
} Pool;

typedef struct Method {
    const void *entry; // where compiled code calls: the method's code, or a stub. Changes
    CodeUnit *code;    // the interpreter's form with its profile, or NULL before the first call
    Class *holder;
    Pool *pool; // the version of the holder that `info` and the bytecode belong to
    const Symbol *name, *descriptor;
    const MemberInfo *info; // NULL for a method handle intrinsic
    union {
        CompiledCode *compiled;       // with bytecode: the code that `entry` leads to, or NULL. Changes
        struct NativeBinding *native; // native: NULL until bound
    };
    uint32_t invocations, back_edges; // counted by the interpreter, without synchronisation
    uint16_t flags, annotations;
    uint16_t max_locals, max_stack; // max_locals is never less than argument_slots
    // The slot in the vtable or, if the holder is an interface, in its itable entry. With none, the call is direct.
    uint16_t dispatch_index;
    uint8_t argument_slots;                // with the receiver
    uint8_t result_type;                   // a BasicType
    uint8_t kind;                          // a MethodKind
    bool is_overridden;                    // by a linked class, through the vtable. Set under class_hierarchy_lock
    uint8_t compile_state, recompilations; // the JIT's own
    uint16_t intrinsic, warm_since;        // the JIT's own
} Method;

typedef enum { CLASS_INSTANCE, CLASS_ARRAY, CLASS_PRIMITIVE } ClassKind;
typedef enum { CLASS_LOADED, CLASS_LINKED, CLASS_INITIALIZING, CLASS_ERRONEOUS, CLASS_INITIALIZED } ClassState;
typedef enum { REFERENCE_NONE, REFERENCE_SOFT, REFERENCE_WEAK, REFERENCE_FINAL, REFERENCE_PHANTOM } ReferenceKind;

// One of the interfaces that a class implements, directly or not.
typedef struct {
    Class *interface;
    Method **methods; // by dispatch_index; a slot is NULL until it is first selected, and stays so if selecting throws
} ItableEntry;

enum { DISPLAY_SIZE = 8, NO_DISPLAY_SLOT = DISPLAY_SIZE };

struct Class {
    // S is a subtype of T, where T has a display slot, exactly when S.display[T.display_slot] is T.
    MetaPointer display[DISPLAY_SIZE];
    // Open addressing with linear probing from (interface.name.hash & itable_mask). At least one entry is empty.
    ItableEntry *itable;
    uint32_t itable_mask;
    uint32_t index;
    uint32_t instance_size; // in bytes, a multiple of 8
    uint8_t state;          // a ClassState. Changes
    uint8_t kind;           // a ClassKind
    uint8_t display_slot;   // none for interfaces, arrays of them and deep classes
    uint8_t element_type;   // a BasicType: an array's component type, or the type that a primitive class stands for
    uint16_t flags;         // of the class file; for arrays and primitives, as Class.getModifiers gives them
    uint8_t reference_kind; // a ReferenceKind
    uint8_t dimensions;
    bool is_hidden, has_finalizer, is_cloneable;
    bool is_weak; // a hidden class that may be unloaded before its loader, or an array of one
    bool declares_default_methods;
    bool is_published;         // its definition has succeeded
    uint16_t source_modifiers; // jdk/'s own: 0 until Class.getModifiers is asked. Changes
    bool has_mirror;           // false while it is being built; from then on, a null mirror means that it is dead
    bool has_dispatch_tables;  // set under class_hierarchy_lock, just before it is linked

    const Symbol *name; // internal form: java/lang/String, [I, int. A hidden class's ends in +0x and a number
    Class *super;       // Object for interfaces and arrays
    Class *component;   // of an array
    Class *array_class; // NULL until made. Changes
    Class *nest_host;   // NULL until asked for. Changes
    Loader *loader;
    Package *package; // of the element class, for an array
    Metaspace *space;
    const ClassFile *file;             // NULL for arrays and primitives
    Class **interfaces;                // the direct ones
    Field *fields;                     // in class file order, then those that the VM injects
    Method *methods;                   // in class file order
    Pool pool;                         // the first version
    struct Redefinition *redefinition; // NULL unless an agent has changed it. Changes
    uint32_t field_count, injected_field_count;
    uint16_t interface_count, method_count;
    uint16_t hash_offset;    // of an instance's stored identity hash, or 0 unless its shape is plain
    uint16_t vtable_length;  // for an interface, the slots in its itable entry
    uint32_t constant_count; // used elements of the mirror's array of constants. Changes

    // Set by the field layout. A mirror holds Class's own fields, then the static references, then other statics.
    uint32_t mirror_size, static_reference_count;
    const struct FieldLayout *layout;

    // The linked classes, for hierarchy analysis. They change under class_hierarchy_lock.
    Class *first_subclass, *next_sibling;
    Class *
        implementor; // of an interface: NULL, the one class that all its implementors extend or are, or itself for many
    struct Dependents *dependents; // code/'s own

    uint64_t archive_key; // what archives know it by; 0 if it is not to be archived
    Bytes verified;       // once it has passed verification: the constraints, in the form that archives keep

    Thread *initializing_thread;
};

// By class index. The tables lie below OS_LOW_LIMIT and never move.
extern Class **class_table;
extern Method ***class_vtables; // set when the class is linked
extern Ref *class_mirrors;      // roots; see gc/host.h
// One more than the highest index in use. Entries below it may be NULL.
extern uint32_t class_index_end;
extern Mutex class_hierarchy_lock;

void class_tables_setup(void);
// Gives the class an index and enters it in class_table. False if there is none left.
bool class_register(Class *cls);
bool class_tables_have_room(void);
// Under an index that is reserved for it. False if another class holds that.
bool class_register_at(Class *cls, uint32_t index);
void class_unregister(Class *cls);
// Names the indexes that class_register must leave alone.
void class_tables_reserve(bool (*reserves)(uint32_t index));

static inline Class *object_class(const Object *object) { return class_table[object_class_index(object)]; }
static inline Object *class_mirror(const Class *cls) { return ref_object(class_mirrors[cls->index]); }
static inline bool class_is_interface(const Class *cls) { return cls->flags & ACC_INTERFACE; }
static inline bool class_is_array(const Class *cls) { return cls->kind == CLASS_ARRAY; }
static inline bool class_is_initialized(const Class *cls) { return LOAD_ACQUIRE(cls->state) == CLASS_INITIALIZED; }
static inline bool class_is_linked(const Class *cls) { return LOAD_ACQUIRE(cls->state) >= CLASS_LINKED; }

// NULL if the class doesn't implement the interface. An interface has no entry for itself.
static inline ItableEntry *class_itable_entry(const Class *cls, const Class *interface) {
    for (uint32_t at = interface->name->hash;; at++) {
        ItableEntry *entry = &cls->itable[at & cls->itable_mask];
        if (entry->interface == interface)
            return entry;
        if (!entry->interface)
            return NULL;
    }
}

// For walking a class's superinterfaces, of which each may be reached by very many paths. `seen` has a flag for each
// entry of the class's itable. True the first time that it is asked about an interface.
static inline bool class_visit_interface(const Class *cls, const Class *interface, bool *seen) {
    bool *is_seen = &seen[class_itable_entry(cls, interface) - cls->itable];
    return !*is_seen && (*is_seen = true);
}

bool class_is_subtype_slow(const Class *cls, const Class *target);
static inline bool class_is_subtype(const Class *cls, const Class *target) {
    if (target->display_slot != NO_DISPLAY_SLOT)
        return meta_address(cls->display[target->display_slot]) == target;
    return cls == target || class_is_subtype_slow(cls, target);
}
// False for null.
static inline bool object_is_instance(const Object *object, const Class *target) {
    return object && class_is_subtype(object_class(object), target);
}

// The innermost component of an array, or the class itself.
Class *class_element(const Class *cls);
bool class_same_package(const Class *a, const Class *b);

// Members that the class itself declares, or NULL.
Method *class_declared_method(const Class *cls, Text name, Text descriptor);
Method *class_declared_method_named(const Class *cls, const Symbol *name, const Symbol *descriptor);
// With NO_TEXT as the descriptor, any type matches. Injected fields are not found.
Field *class_declared_field(const Class *cls, Text name, Text descriptor);

// As Class.getName gives it: java.lang.String, [Ljava.lang.String;, Host$$Lambda$1/0x0000000000001234.
void class_append_name(Buffer *buffer, const Class *cls);
// As a field descriptor: Ljava/lang/String;, [I, I.
void class_append_descriptor(Buffer *buffer, const Class *cls);
// As HotSpot's messages have it: int java.lang.String.indexOf(int, int).
void method_append_name(Buffer *buffer, const Method *method);
void method_append_signature(Buffer *buffer, const Class *holder, Text name, Text descriptor);

// What agents have made of a class.
typedef struct Redefinition {
    Pool *current;       // changes at safepoints
    Bytes untransformed; // what a retransformation starts from
} Redefinition;

// The version of the method that a call would run now, and the one that stands for them all.
static inline Method *method_current(Method *method) {
    if (LIKELY(!(method->flags & METHOD_REPLACED)))
        return method;
    return &method->holder->redefinition->current->methods[method - method->pool->methods];
}
static inline Method *method_first_version(const Method *method) {
    return &method->holder->methods[method - method->pool->methods];
}

static inline bool method_is_static(const Method *method) { return method->flags & ACC_STATIC; }
static inline bool method_is_constructor(const Method *method) { return symbol_is(method->name, TEXT("<init>")); }
static inline bool method_is_root_constructor(const Method *method) {
    return !method->holder->super && method_is_constructor(method);
}
static inline CodeInfo method_code_info(const Method *method) {
    return class_file_code(method->pool->file, method->info);
}
static inline bool field_is_static(const Field *field) { return field->flags & ACC_STATIC; }
// Not for injected fields.
static inline const MemberInfo *field_info(const Field *field) {
    return &field->holder->file->fields[field - field->holder->fields];
}
