// The verifier's messages: a summary, and then the place, the reason, the frames and the code.
#include "classfile/descriptor.h"
#include "classfile/verifier_state.h"

static void append_type(const Verifier *v, VType type) {
    static const char *const plain[] = {
        "top",        "integer",  "float",          "double",        "long", "null", "uninitializedThis",
        "double_2nd", "long_2nd", "reference type", "category1 type"};
    if (type >= VTYPE_NAMED)
        buffer_format(v->message, "'%.*s'", TEXT_ARGS(vtype_name(v, type)));
    else if (type >= VTYPE_UNINITIALIZED)
        buffer_format(v->message, "uninitialized %u", type - VTYPE_UNINITIALIZED);
    else
        buffer_format(v->message, "%s", plain[type]);
}

static void append_subject(const Verifier *v, const char *lead, Subject subject) {
    buffer_format(v->message, "%s", lead);
    append_type(v, subject.type);
    if (subject.origin == FROM_SIGNATURE)
        buffer_format(v->message, " (from method signature)");
    else if (subject.origin == FROM_POOL)
        buffer_format(v->message, " (constant pool %u)", subject.index);
    else if (subject.origin != FROM_NOWHERE)
        buffer_format(v->message, " (%s, %s[%u])", subject.origin >= FROM_MAP_LOCAL ? "stack map" : "current frame",
                      subject.origin == FROM_LOCAL || subject.origin == FROM_MAP_LOCAL ? "locals" : "stack",
                      subject.index);
}

static void append_reason(const Verifier *v, const Reason *reason) {
    static const char *const fixed[] = {
        [REASON_BAD_CODE] = "Error exists in the bytecode",
        [REASON_MISSING_MAP] = "Expected stackmap frame at this location.",
        [REASON_BAD_MAP] = "Invalid stackmap specification.",
        [REASON_OVERFLOW] = "Exceeded max stack size.",
        [REASON_UNDERFLOW] = "Attempt to pop empty stack.",
        [REASON_DEPTH_MISMATCH] = "Current frame's stack size doesn't match stackmap.",
        [REASON_FLAGS_MISMATCH] = "Current frame's flags are not assignable to stack map frame's.",
    };
    buffer_format(v->message, "  Reason:\n    ");
    switch (reason->kind) {
    case REASON_POOL_INDEX: buffer_format(v->message, "Constant pool index %u is invalid", reason->actual.index); break;
    case REASON_LOCAL_INDEX: buffer_format(v->message, "Local index %u is invalid", reason->actual.index); break;
    case REASON_INVALID_TYPE: append_subject(v, "Invalid type: ", reason->actual); break;
    case REASON_NOT_ASSIGNABLE:
        append_subject(v, "Type ", reason->actual);
        append_subject(v, " is not assignable to ", reason->expected);
        break;
    default: buffer_format(v->message, "%s", fixed[reason->kind]);
    }
    buffer_append_char(v->message, '\n');
}

static void append_types(const Verifier *v, const char *label, const VType *types, uint32_t count) {
    buffer_format(v->message, "    %s: {", label);
    for (uint32_t i = 0; i < count; i++)
        append_subject(v, i ? ", " : " ", (Subject){types[i]});
    buffer_format(v->message, " }\n");
}

static void append_frame(const Verifier *v, const char *title, const TypeFrame *frame) {
    buffer_format(v->message, "  %s Frame:\n    bci: @%u\n    flags: {%s }\n", title, frame->bci,
                  frame->this_is_uninitialized ? " flagThisUninit" : "");
    append_types(v, "locals", frame->locals, frame->local_count);
    append_types(v, "stack", frame->stack, frame->depth);
}

static void append_code(const Verifier *v) {
    const CodeInfo *code = &v->code;
    buffer_format(v->message, "  Bytecode:");
    for (uint32_t bci = 0; bci < code->length; bci++) {
        if (bci % 16 == 0)
            buffer_format(v->message, "\n    %07x:", bci);
        buffer_format(v->message, "%s%02x", bci % 2 ? "" : " ", code->bytecode[bci]);
    }
    buffer_format(v->message, code->handler_count ? "\n  Exception Handler Table:\n" : "\n");
    for (uint32_t i = 0; i < code->handler_count; i++) {
        Handler handler = code_handler(code, i);
        buffer_format(v->message, "    bci [%u, %u] => handler: %u\n", handler.start, handler.end, handler.handler);
    }
}

bool verifier_fail(Verifier *v, Reason reason, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(v->message, format, arguments);
    va_end(arguments);
    v->result = VERIFIER_TYPE_ERROR;

    uint32_t bci = reason.map ? reason.map->bci : v->frame.bci;
    const char *instruction = bci >= v->code.length                  ? "<invalid>"
                              : v->code.bytecode[bci] < OPCODE_COUNT ? opcode_info[v->code.bytecode[bci]].name
                                                                     : "<illegal>";
    buffer_format(v->message, "\nException Details:\n  Location:\n    %.*s.%.*s%.*s @%u: %s\n",
                  TEXT_ARGS(v->input.own_name), TEXT_ARGS(pool_utf8(v->file, v->method->name)),
                  TEXT_ARGS(pool_utf8(v->file, v->method->descriptor)), bci, instruction);
    append_reason(v, &reason);
    TypeFrame before = v->frame;
    before.depth = v->depth_before;
    bool concerns_frame = reason.actual.origin == FROM_LOCAL || reason.actual.origin == FROM_STACK;
    if (reason.kind >= REASON_INVALID_TYPE ? concerns_frame : reason.kind >= REASON_LOCAL_INDEX)
        append_frame(v, "Current", reason.current ? reason.current : &before);
    if (reason.map)
        append_frame(v, "Stackmap", reason.map);
    append_code(v);
    return false;
}

const char *verifier_class_name(Verifier *v) {
    BUFFER(name);
    buffer_append_replacing(&name, v->input.own_name, '/', '.');
    return arena_copy(v->arena, buffer_string(&name), name.length + 1);
}

bool verifier_fail_format(Verifier *v, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(v->message, format, arguments);
    va_end(arguments);
    v->result = VERIFIER_FORMAT_ERROR;

    Text descriptor = pool_utf8(v->file, v->method->descriptor);
    buffer_format(v->message, " in method '");
    descriptor_append_type(v->message, descriptor_result(descriptor));
    buffer_format(v->message, " %s.%.*s(", verifier_class_name(v), TEXT_ARGS(pool_utf8(v->file, v->method->name)));
    descriptor_append_parameters(v->message, descriptor);
    buffer_format(v->message, ")'");
    return false;
}
