// The frameless methods behind invokeBasic and linkTo*: one for each name and erased descriptor.
#include "base/options.h"
#include "runtime/compiled.h"
#include "runtime/method_handles.h"

typedef struct {
    const Symbol *name;
    Text descriptor;
} IntrinsicKey;

static Mutex intrinsics_lock;
static Table intrinsics;

static MethodKind intrinsic_kind(const Method *declared) {
    static const char *const names[] = {
        [METHOD_INVOKE_BASIC] = "invokeBasic",          [METHOD_LINK_TO_STATIC] = "linkToStatic",
        [METHOD_LINK_TO_SPECIAL] = "linkToSpecial",     [METHOD_LINK_TO_VIRTUAL] = "linkToVirtual",
        [METHOD_LINK_TO_INTERFACE] = "linkToInterface",
    };
    for (MethodKind kind = METHOD_INVOKE_BASIC; kind < COUNT_OF(names); kind++)
        if (strcmp(declared->name->chars, names[kind]) == 0)
            return kind;
    return METHOD_NATIVE;
}

// linkToNative has a frame, and is bound as any native method is. JDK 17's is of another kind, and is not supported.
bool method_handle_is_intrinsic(const Method *declared) {
    return intrinsic_kind(declared) != METHOD_NATIVE ||
           (options.jdk_version >= 21 && symbol_is(declared->name, TEXT("linkToNative")));
}

static void append_erased(Buffer *buffer, BasicType type) {
    switch (type) {
    case TYPE_REFERENCE: buffer_append(buffer, TEXT("Ljava/lang/Object;")); break;
    case TYPE_BOOLEAN:
    case TYPE_BYTE:
    case TYPE_CHAR:
    case TYPE_SHORT: buffer_append_char(buffer, 'I'); break;
    default: buffer_append_char(buffer, type_letter(type)); break;
    }
}

static bool intrinsic_matches(const void *entry, const void *key) {
    const Method *method = entry;
    const IntrinsicKey *wanted = key;
    return method->name == wanted->name && symbol_is(method->descriptor, wanted->descriptor);
}

static Method *intrinsic_new(const Method *declared, Text descriptor) {
    MethodKind kind = intrinsic_kind(declared);
    uint32_t slots = descriptor_parameter_slots(descriptor) + !method_is_static(declared);
    Method *method = METASPACE_NEW(&boot_loader.space, Method);
    *method = (Method){
        .entry = compiled_initial_entry(kind),
        .holder = declared->holder,
        .pool = declared->pool,
        .name = declared->name,
        .descriptor = symbol_acquire(descriptor),
        .flags = (declared->flags & ACC_STATIC) | ACC_FINAL | ACC_NATIVE | ACC_SYNTHETIC,
        .annotations = ANNOTATION_HIDDEN | ANNOTATION_LAMBDA_FORM,
        .max_locals = (uint16_t)slots,
        .dispatch_index = NO_DISPATCH_INDEX,
        .argument_slots = (uint8_t)slots,
        .result_type = (uint8_t)type_of_letter(descriptor_result(descriptor).chars[0]),
        .kind = (uint8_t)kind,
    };
    return method;
}

Method *method_handle_intrinsic(const Method *declared, Text descriptor) {
    BUFFER(erased);
    buffer_append_char(&erased, '(');
    for (Parameters parameters = parameters_of(descriptor); parameters_next(&parameters);)
        append_erased(&erased, parameters.type);
    buffer_append_char(&erased, ')');
    append_erased(&erased, type_of_letter(descriptor_result(descriptor).chars[0]));

    IntrinsicKey key = {declared->name, buffer_text(&erased)};
    uint32_t hash = text_hash(key.descriptor) + key.name->hash;
    LOCKED(&intrinsics_lock);
    Method *method = table_find(&intrinsics, hash, intrinsic_matches, &key);
    if (!method) {
        method = intrinsic_new(declared, key.descriptor);
        table_add(&intrinsics, hash, method);
    }
    return method;
}
