#include "interp/link.h"

#include "classfile/opcodes.h"
#include "runtime/linkage_errors.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/members.h"
#include "runtime/method_handles.h"
#include "runtime/resolve.h"
#include "runtime/throw.h"

typedef struct {
    Method *method;
    Class *cls;
    CodeUnit *at;
    Opcode opcode;
    uint32_t index;       // in the pool
    Operation operation;  // the outcome
    const Class *awaited; // must be initialised before the outcome is kept, or NULL
} Site;

static Site site_of(const InterpretedFrame *frame) {
    Method *method = frame->method;
    const uint8_t *bytecode = method_code_info(method).bytecode + frame_bci(frame);
    return (Site){method, method->holder, method->code + frame_bci(frame), bytecode[0], read_u16(bytecode + 1), DO_link,
                  NULL};
}

static uint16_t named_class_index(const Site *site) {
    return read_u16(pool_data(site->method->pool->file, site->index));
}
static Class *named_class(const Site *site) { return peek_class(site->method->pool, named_class_index(site)); }

static bool initialize_for(Thread *t, Site *site, Class *cls) {
    site->awaited = cls;
    return class_initialize(t, cls);
}

static bool check_final_store(Thread *t, const Site *site, const Field *field) {
    enum { FIRST_VERSION_WITH_STRICT_FINALS = 53 };
    const char *kind = field_is_static(field) ? "static" : "non-static";
    const char *initializer = field_is_static(field) ? "<clinit>" : "<init>";
    if (field->holder != site->cls)
        return throw_new(
            t, ILLEGAL_ACCESS_ERROR,
            "Update to %s final field %s.%s attempted from a different class (%s) than the field's declaring class",
            kind, CLASS_NAME(named_class(site)), field->name->chars, CLASS_NAME(site->cls));
    if (site->method->pool->file->major_version >= FIRST_VERSION_WITH_STRICT_FINALS &&
        !symbol_is(site->method->name, text_of(initializer)))
        return throw_new(
            t, ILLEGAL_ACCESS_ERROR,
            "Update to %s final field %s.%s attempted from a different method (%s) than the initializer method %s ",
            kind, CLASS_NAME(named_class(site)), field->name->chars, site->method->name->chars, initializer);
    return true;
}

static Operation field_operation(const Field *field, bool is_store) {
    static const uint8_t plain[TYPE_LIMIT][2] = {
        [TYPE_BOOLEAN] = {DO_get_byte, DO_put_boolean},
        [TYPE_BYTE] = {DO_get_byte, DO_put_byte},
        [TYPE_CHAR] = {DO_get_char, DO_put_short},
        [TYPE_SHORT] = {DO_get_short, DO_put_short},
        [TYPE_INT] = {DO_get_word, DO_put_word},
        [TYPE_FLOAT] = {DO_get_word, DO_put_word},
        [TYPE_LONG] = {DO_get_wide, DO_put_wide},
        [TYPE_DOUBLE] = {DO_get_wide, DO_put_wide},
        [TYPE_REFERENCE] = {DO_get_reference, DO_put_reference},
    };
    bool is_volatile = field->flags & ACC_VOLATILE;
    Operation operation = plain[field->type][is_store];
    if (!field_is_static(field))
        return !is_volatile ? operation : is_store ? DO_put_volatile : DO_get_volatile;
    if (is_store)
        return DO_put_static;
    if (is_volatile)
        return DO_get_static;
    return operation == DO_get_word        ? DO_get_static_word
           : operation == DO_get_reference ? DO_get_static_reference
                                           : DO_get_static;
}

static bool link_field(Thread *t, Site *site) {
    Field *field = resolve_field(t, site->method->pool, site->index);
    TRY(field);
    bool is_static = site->opcode == OP_getstatic || site->opcode == OP_putstatic;
    bool is_store = site->opcode == OP_putfield || site->opcode == OP_putstatic;
    if (field_is_static(field) != is_static)
        return throw_new(t, INCOMPATIBLE_CLASS_CHANGE_ERROR, "Expected %s field %s.%s",
                         is_static ? "static" : "non-static", CLASS_NAME(named_class(site)), field->name->chars);
    if (is_store && field->flags & ACC_FINAL)
        TRY(check_final_store(t, site, field));
    if (is_static)
        TRY(initialize_for(t, site, field->holder));
    set_word_operand(site->at, field->flags & (ACC_STATIC | ACC_VOLATILE) ? meta_pointer(field).bits : field->offset);
    site->operation = field_operation(field, is_store);
    return true;
}

static CallProfile *call_profile(const Site *site) { return profile_cell(site->method->code, site->at); }

static bool set_call(Site *site, Operation operation, const void *target) {
    TRY(target);
    STORE_RELEASE(call_profile(site)->target.bits, meta_pointer(target).bits);
    site->operation = operation;
    return true;
}

static Operation dispatch_operation(const Site *site, const Method *method) {
    bool is_direct = method->dispatch_index == NO_DISPATCH_INDEX;
    // The verifier lets any object pass for an interface, so such a receiver is checked here.
    if (site->opcode == OP_invokeinterface && (is_direct || named_class(site) != method->holder)) {
        site->at[CALL_LENGTH + 1].operand = named_class_index(site);
        return DO_call_checked;
    }
    return is_direct ? DO_call_direct : class_is_interface(method->holder) ? DO_call_interface : DO_call_virtual;
}

static bool link_special(Thread *t, Site *site, Method *method) {
    bool is_checked = class_is_interface(site->cls) && !method_is_constructor(method);
    return set_call(site, is_checked ? DO_call_checked_special : DO_call_special,
                    resolve_special_target(t, site->cls, named_class(site), method));
}

// These two instructions take either kind of pool entry, so it is the entry that is wrong, not the instruction.
static bool check_entry_kind(Thread *t, const Site *site) {
    if (site->opcode != OP_invokestatic && site->opcode != OP_invokespecial)
        return true;
    const Class *named = resolve_class(t, site->method->pool, named_class_index(site));
    TRY(named);
    if (class_is_interface(named) == (pool_tag(site->method->pool->file, site->index) == POOL_INTERFACE_METHOD))
        return true;
    PoolMember member = pool_member(site->method->pool->file, site->index);
    BUFFER(signature);
    method_append_signature(&signature, named, member.name, member.descriptor);
    return throw_new(t, INCOMPATIBLE_CLASS_CHANGE_ERROR, "Method '%s' must be %sMethodref constant",
                     buffer_string(&signature), class_is_interface(named) ? "Interface" : "");
}

static bool link_call(Thread *t, Site *site) {
    TRY(check_entry_kind(t, site));
    Method *method = resolve_method(t, site->method->pool, site->index);
    TRY(method);
    if (method_is_static(method) != (site->opcode == OP_invokestatic))
        return throw_static_mismatch(t, method, site->opcode);
    if (method_is_polymorphic(method))
        return set_call(site, DO_call_polymorphic, resolve_polymorphic_call(t, site->method->pool, site->index));
    if (site->opcode == OP_invokestatic)
        return initialize_for(t, site, method->holder) && set_call(site, DO_call_static, method);
    if (site->opcode == OP_invokespecial)
        return link_special(t, site, method);
    return set_call(site, dispatch_operation(site, method), method);
}

static const LinkedCall *bootstrap(Thread *t, const Site *site) {
    LinkedCall *call = method_handle_link_dynamic(t, site->method->pool, site->index);
    uint32_t failure = call ? 0 : class_remember_failure(t, site->cls);
    if (failure) {
        call = METASPACE_NEW(site->cls->space, LinkedCall);
        call->constant = failure;
    }
    return call;
}

// Of threads that race to link one call site, the first decides for all (JVMS 6.5, invokedynamic).
static bool link_dynamic(Thread *t, Site *site) {
    uint32_t *target = &call_profile(site)->target.bits, first = LOAD_ACQUIRE(*target);
    if (!first) {
        const LinkedCall *own = bootstrap(t, site);
        TRY(own);
        if (__atomic_compare_exchange_n(target, &first, meta_pointer(own).bits, false, __ATOMIC_SEQ_CST,
                                        __ATOMIC_SEQ_CST))
            return own->target && set_call(site, DO_call_linked, own);
        exception_take(t);
    }
    const LinkedCall *call = meta_address((MetaPointer){first});
    return call->target ? set_call(site, DO_call_linked, call) : class_repeat_failure(t, site->cls, call->constant);
}

static bool link_allocation(Thread *t, Site *site) {
    Class *cls = resolve_class(t, site->method->pool, site->index);
    TRY(cls);
    if (site->opcode == OP_new) {
        if (cls->flags & (ACC_ABSTRACT | ACC_INTERFACE))
            return throw_new(t, INSTANTIATION_ERROR, "%s", CLASS_NAME(cls));
        TRY(initialize_for(t, site, cls));
    } else if (site->opcode == OP_anewarray) {
        TRY(cls = class_array_of(t, cls));
    }
    set_word_operand(site->at, meta_pointer(cls).bits);
    site->operation = site->opcode == OP_new         ? DO_new_object
                      : site->opcode == OP_anewarray ? DO_new_reference_array
                                                     : DO_new_multi_array;
    return true;
}

static bool link_site(Thread *t, Site *site) {
    switch (site->opcode) {
    case OP_getstatic ... OP_putfield: return link_field(t, site);
    case OP_invokevirtual ... OP_invokeinterface: return link_call(t, site);
    case OP_invokedynamic: return link_dynamic(t, site);
    default: return link_allocation(t, site);
    }
}

Operation link_instruction(Thread *t, const InterpretedFrame *frame) {
    Site site = site_of(frame);
    if (link_site(t, &site) && (!site.awaited || class_is_initialized(site.awaited)))
        STORE_RELEASE(site.at->operation, site.operation);
    return site.operation;
}
