// Verification types, and the constraints that stand in for what only loaded classes can tell.
#include "classfile/descriptor.h"
#include "classfile/verifier_state.h"

static bool has_text(const void *name, const void *text) {
    return text_equals(((const TypeName *)name)->text, *(const Text *)text);
}

VType vtype_named(Verifier *v, Text text) {
    uint32_t hash = text_hash(text);
    TypeName *name = table_find(&v->names_by_text, hash, has_text, &text);
    if (!name) {
        name = ARENA_NEW(v->arena, TypeName);
        name->text = text;
        name->type = VTYPE_NAMED + v->names.count;
        LIST_PUSH_IN(v->arena, v->names, name);
        table_add(&v->names_by_text, hash, name);
    }
    return name->type;
}

VType vtype_of_class(Verifier *v, uint32_t index) {
    if (!v->memos[index].class_type)
        v->memos[index].class_type =
            vtype_named(v, index == v->file->this_class ? v->input.own_name : pool_text(v->file, index));
    return v->memos[index].class_type;
}

static VType vtype_of_descriptor(Verifier *v, Text descriptor) {
    switch (descriptor.chars[0]) {
    case 'L': return vtype_named(v, text_slice(descriptor, 1, descriptor.length - 1));
    case '[': return vtype_named(v, descriptor);
    case 'V': return VTYPE_TOP;
    case 'J': return VTYPE_LONG;
    case 'D': return VTYPE_DOUBLE;
    case 'F': return VTYPE_FLOAT;
    default: return VTYPE_INT;
    }
}

const Signature *signature_at(Verifier *v, uint32_t index) {
    if (v->memos[index].signature)
        return v->memos[index].signature;
    Text rest = pool_utf8(v->file, index);
    uint32_t count = rest.chars[0] == '(' ? descriptor_parameter_count(rest) : 0;
    Signature *signature = arena_allocate(v->arena, sizeof *signature + count * sizeof(VType));
    if (rest.chars[0] == '(') {
        Parameters p = parameters_of(rest);
        while (parameters_next(&p)) {
            signature->parameters[signature->parameter_count++] = vtype_of_descriptor(v, p.text);
            signature->parameter_slots += type_slots(p.type);
        }
        rest = text_slice(rest, (uint32_t)(p.next + 1 - rest.chars), rest.length);
    }
    signature->result = vtype_of_descriptor(v, rest);
    return v->memos[index].signature = signature;
}

VType vtype_component(Verifier *v, VType array) {
    TypeName *name = v->names.items[array - VTYPE_NAMED];
    if (!name->component && name->text.length > 2)
        name->component = vtype_of_descriptor(v, text_slice(name->text, 1, name->text.length));
    return name->component;
}

VType vtype_array_of(Verifier *v, VType component) {
    BUFFER(name);
    buffer_format(&name, vtype_is_array(v, component) ? "[%.*s" : "[L%.*s;", TEXT_ARGS(vtype_name(v, component)));
    return vtype_named(v, (Text){arena_copy(v->arena, name.chars, name.length), (uint32_t)name.length});
}

static bool assume(Verifier *v, Constraint constraint) {
    LIST_PUSH_IN(v->arena, v->constraints, constraint);
    return v->constraints.count != v->input.refuted_constraint;
}

// Both are named, and they differ.
static bool is_subtype(Verifier *v, VType target, VType source) {
    while (vtype_is_array(v, target)) {
        TRY(vtype_is_array(v, source));
        target = vtype_component(v, target);
        source = vtype_component(v, source);
        TRY(target != VTYPE_TOP && source != VTYPE_TOP);
    }
    if (target == VTYPE_OBJECT)
        return true;
    TypeName *name = v->names.items[target - VTYPE_NAMED];
    for (uint32_t i = name->sources.count; i > 0; i--)
        if (name->sources.items[i - 1] == source)
            return true;
    LIST_PUSH_IN(v->arena, name->sources, source);
    return assume(v, (Constraint){CONSTRAINT_ASSIGNABLE, .target = name->text, .source = vtype_name(v, source)});
}

bool vtype_is_assignable_slow(Verifier *v, VType target, VType source) {
    if (target >= VTYPE_NAMED)
        return source == VTYPE_NULL || (source >= VTYPE_NAMED && is_subtype(v, target, source));
    bool is_reference = source >= VTYPE_UNINITIALIZED || source == VTYPE_NULL || source == VTYPE_UNINITIALIZED_THIS;
    if (target == VTYPE_ANY_NARROW)
        return is_reference || source == VTYPE_INT || source == VTYPE_FLOAT;
    return target == VTYPE_TOP || (target == VTYPE_ANY_REFERENCE && is_reference);
}

bool verifier_allows_receiver(Verifier *v, uint16_t member, VType receiver) {
    if (receiver == v->own_type || receiver == VTYPE_NULL || receiver == v->memos[member].protected_receiver)
        return true;
    v->memos[member].protected_receiver = receiver;
    VType owner = vtype_of_class(v, read_u16(pool_data(v->file, member)));
    bool extends_object = !v->file->super_class || vtype_of_class(v, v->file->super_class) == VTYPE_OBJECT;
    if (owner == v->own_type || (extends_object && owner != VTYPE_OBJECT))
        return true;
    // An array's clone is public.
    if (owner == VTYPE_OBJECT && vtype_is_array(v, receiver) &&
        text_equals(pool_member(v->file, member).name, TEXT("clone")) && pool_tag(v->file, member) == POOL_METHOD)
        return true;
    return assume(v, (Constraint){CONSTRAINT_PROTECTED, member, vtype_name(v, owner), vtype_name(v, receiver)});
}
