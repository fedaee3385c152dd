// The current frame: its operands and locals, and whether it fits the maps that control can pass to.
#include "classfile/verifier_state.h"

enum { MAX_JUMP = 65535 };

bool type_frame_push(Verifier *v, VType type) {
    TypeFrame *frame = &v->frame;
    if (UNLIKELY(frame->depth + 1 + vtype_is_wide(type) > v->code.max_stack))
        return verifier_fail(v, (Reason){REASON_OVERFLOW}, "Operand stack overflow");
    frame->stack[frame->depth++] = type;
    if (vtype_is_wide(type))
        frame->stack[frame->depth++] = vtype_second(type);
    return true;
}

static ALWAYS_INLINE bool pop_slot(Verifier *v, VType expected) {
    if (UNLIKELY(v->frame.depth == 0))
        return verifier_fail(v, (Reason){REASON_UNDERFLOW}, "Operand stack underflow");
    v->frame.depth--;
    return vtype_is_assignable(v, expected, type_frame_popped(v)) ||
           verifier_fail(v, reason_operand(v, expected), "Bad type on operand stack");
}

bool type_frame_pop(Verifier *v, VType expected) {
    return (!vtype_is_wide(expected) || pop_slot(v, vtype_second(expected))) && pop_slot(v, expected);
}

static bool fail_local_index(Verifier *v, uint32_t local) {
    return verifier_fail(v, reason_of(REASON_LOCAL_INDEX, local), "Local variable table overflow");
}

static ALWAYS_INLINE bool check_local(Verifier *v, uint32_t local, VType expected) {
    VType actual = v->frame.locals[local];
    return vtype_is_assignable(v, expected, actual) ||
           verifier_fail(v, (Reason){REASON_NOT_ASSIGNABLE, {actual, FROM_LOCAL, local}, {expected}},
                         "Bad local variable type");
}

bool type_frame_load(Verifier *v, uint32_t local, VType expected) {
    if (!vtype_is_wide(expected))
        return local < v->code.max_locals ? check_local(v, local, expected) : fail_local_index(v, local);
    if (local + 1 >= v->frame.local_count)
        return verifier_fail(v, reason_of(REASON_LOCAL_INDEX, local), "get long/double overflows locals");
    return check_local(v, local, expected) && check_local(v, local + 1, vtype_second(expected));
}

bool type_frame_store(Verifier *v, uint32_t local, VType type) {
    VType *locals = v->frame.locals;
    uint32_t last = local + vtype_is_wide(type);
    if (last >= v->code.max_locals)
        return fail_local_index(v, local);
    if (locals[local] == type)
        return true;
    if (vtype_is_second(locals[local]))
        locals[local - 1] = VTYPE_TOP;
    if (vtype_is_wide(locals[last]))
        locals[last + 1] = VTYPE_TOP;
    locals[local] = type;
    if (last != local)
        locals[last] = vtype_second(type);
    v->frame.local_count = MAX(v->frame.local_count, last + 1);
    v->locals_version++;
    return true;
}

void type_frame_initialize_object(Verifier *v, VType uninitialized, VType initialized) {
    TypeFrame *frame = &v->frame;
    for (uint32_t i = 0; i < frame->depth; i++)
        if (frame->stack[i] == uninitialized)
            frame->stack[i] = initialized;
    for (uint32_t i = 0; i < frame->local_count; i++) {
        if (frame->locals[i] == uninitialized) {
            frame->locals[i] = initialized;
            v->locals_version++;
        }
    }
    if (uninitialized == VTYPE_UNINITIALIZED_THIS)
        frame->this_is_uninitialized = false;
}

// The position of the first type that doesn't fit, or `count`.
static uint32_t first_misfit(Verifier *v, const VType *targets, const VType *sources, uint32_t count) {
    uint32_t i = 0;
    while (i < count && vtype_is_assignable(v, targets[i], sources[i]))
        i++;
    return i;
}

// `summary` is followed in the message by the map's position, if it ends in a space.
static bool check_fit(Verifier *v, const TypeFrame *frame, const TypeFrame *map, const char *summary) {
    Reason reason = {REASON_DEPTH_MISMATCH, .current = frame, .map = map};
    if (frame->depth == map->depth) {
        uint32_t local = first_misfit(v, map->locals, frame->locals, map->local_count);
        uint32_t slot = local < map->local_count ? 0 : first_misfit(v, map->stack, frame->stack, map->depth);
        reason.kind = REASON_NOT_ASSIGNABLE;
        if (local < map->local_count) {
            reason.actual = (Subject){frame->locals[local], FROM_LOCAL, local};
            reason.expected = (Subject){map->locals[local], FROM_MAP_LOCAL, local};
        } else if (slot < map->depth) {
            reason.actual = (Subject){frame->stack[slot], FROM_STACK, slot};
            reason.expected = (Subject){map->stack[slot], FROM_MAP_STACK, slot};
        } else if (frame->this_is_uninitialized && !map->this_is_uninitialized) {
            reason.kind = REASON_FLAGS_MISMATCH;
        } else {
            return true;
        }
    }
    return summary[strlen(summary) - 1] == ' ' ? verifier_fail(v, reason, "%s%u", summary, map->bci)
                                               : verifier_fail(v, reason, "%s", summary);
}

static bool check_transfer(Verifier *v, const TypeFrame *frame, uint32_t target, const char *summary) {
    uint32_t low = 0, high = v->map_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (v->maps[middle].bci == target)
            return check_fit(v, frame, &v->maps[middle], summary);
        if (v->maps[middle].bci < target)
            low = middle + 1;
        else
            high = middle;
    }
    return verifier_fail(v, (Reason){REASON_MISSING_MAP}, "Expecting a stackmap frame at branch target %d",
                         (int32_t)target);
}

bool type_frame_check_jump(Verifier *v, uint32_t target) {
    int32_t distance = (int32_t)(target - v->frame.bci);
    if (distance < -MAX_JUMP || distance > MAX_JUMP)
        return verifier_fail(v, (Reason){REASON_BAD_MAP}, "Illegal target of jump or branch (bci %u + offset %d)",
                             v->frame.bci, distance);
    return check_transfer(v, &v->frame, target, "Inconsistent stackmap frames at branch target ");
}

// A handler that took these very locals before will take them again.
bool type_frame_check_handlers(Verifier *v, bool calls_own_constructor) {
    uint32_t bci = v->frame.bci;
    if (v->handlers_version == v->locals_version && !(v->marks[bci] & MARK_TRY_START))
        return true;
    v->handlers_version = v->locals_version;
    for (uint32_t i = 0; i < v->code.handler_count; i++) {
        Handler handler = code_handler(&v->code, i);
        if (bci < handler.start || bci >= handler.end || v->handler_versions[i] == v->locals_version)
            continue;
        v->handler_versions[i] = v->locals_version;
        VType caught = handler.catch_type ? vtype_of_class(v, handler.catch_type) : VTYPE_THROWABLE;
        TypeFrame thrown = v->frame;
        thrown.stack = &caught;
        thrown.depth = 1;
        thrown.this_is_uninitialized |= calls_own_constructor;
        TRY(check_transfer(v, &thrown, handler.handler, "Stack map does not match the one at exception handler "));
    }
    return true;
}

bool type_frame_enter_map(Verifier *v, const TypeFrame *map, bool is_fallen_into) {
    TypeFrame *frame = &v->frame;
    TRY(!is_fallen_into || check_fit(v, frame, map, "Instruction type does not match stack map"));
    for (uint32_t i = 0; i < MAX(frame->local_count, map->local_count); i++)
        frame->locals[i] = i < map->local_count ? map->locals[i] : VTYPE_TOP;
    for (uint32_t i = 0; i < map->depth; i++)
        frame->stack[i] = map->stack[i];
    frame->local_count = map->local_count;
    frame->depth = map->depth;
    frame->this_is_uninitialized = map->this_is_uninitialized;
    v->locals_version++;
    return true;
}
