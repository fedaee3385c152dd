// execute.c: threaded dispatch over the operations. `sp` points at the top operand, and the stack grows down.
// The loop's state is written to the frame (SAVE) before anything that can poll or throw.
#include "interp/execute.h"

#include "gc/barrier.h"
#include "gc/heap.h"
#include "interp/link.h"
#include "model/library.h"
#include "runtime/linkage_errors.h"
#include "runtime/linking.h"
#include "runtime/monitor.h"
#include "runtime/objects.h"
#include "runtime/park.h"
#include "runtime/resolve.h"
#include "runtime/throw.h"
#include "runtime/virtual_monitor.h"
#include "threads/safepoint.h"
#include <math.h>

// JVMS 6.5, d2i: NaN gives 0, and what is out of range saturates.
static ALWAYS_INLINE int32_t to_int(double x) {
    return isnan(x) ? 0 : x >= INT32_MAX ? INT32_MAX : x <= INT32_MIN ? INT32_MIN : (int32_t)x;
}
static ALWAYS_INLINE int64_t to_long(double x) {
    return isnan(x) ? 0 : x >= 0x1p63 ? INT64_MAX : x <= -0x1p63 ? INT64_MIN : (int64_t)x;
}

static ALWAYS_INLINE Value float_value(float f) { return int_value((Value){.f = f}.i); }
static ALWAYS_INLINE Value double_value(double d) { return (Value){.d = d}; }

// Gives the rarer class's row to this one, and shrinks the other program's counts so that this one's soon outweigh
// them.
static uint16_t *adapt_profile(TypeProfile *profile, uint32_t class_index) {
    enum { MOST_BORROWED_COUNT = 16 };
    int row = profile->counts[1] <= profile->counts[0];
    profile->counts[!row] = MIN(profile->counts[!row], MOST_BORROWED_COUNT);
    profile->counts[row] = 0;
    profile->class_indexes[row] = class_index;
    profile->others = 1;
    profile->origin = PROFILE_ADAPTED;
    return &profile->counts[row];
}

static NO_INLINE void note_other_class(TypeProfile *profile, uint32_t class_index) {
    uint16_t *count = &profile->others;
    for (int row = 0; row < 2 && count == &profile->others; row++) {
        if (!profile->class_indexes[row])
            profile->class_indexes[row] = class_index;
        if (profile->class_indexes[row] == class_index)
            count = &profile->counts[row];
    }
    if (count == &profile->others && profile->origin == PROFILE_BORROWED)
        count = adapt_profile(profile, class_index);
    if (*count == UINT16_MAX) {
        profile->counts[0] -= profile->counts[0] / 2;
        profile->counts[1] -= profile->counts[1] / 2;
        profile->others -= profile->others / 2;
    }
    ++*count;
}

static ALWAYS_INLINE void note_class(TypeProfile *profile, uint32_t class_index) {
    if (LIKELY(profile->class_indexes[0] == class_index && profile->counts[0] != UINT16_MAX))
        profile->counts[0]++;
    else
        note_other_class(profile, class_index);
}

static SwitchTarget *find_case(SwitchProfile *table, int32_t key) {
    uint32_t low = 0, high = table->case_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (table->cases[middle].key == key)
            return &table->cases[middle];
        if (table->cases[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return &table->otherwise;
}

static NO_INLINE Object *new_multi_array(Thread *t, Class *cls, uint32_t dimensions, const Value *last_length) {
    int32_t lengths[UINT8_MAX];
    for (uint32_t i = 0; i < dimensions; i++)
        lengths[i] = last_length[dimensions - 1 - i].i;
    return array_new_multi(t, cls, dimensions, lengths);
}

static Value narrow(Value value, BasicType type) {
    switch (type) {
    case TYPE_BOOLEAN: return int_value(value.i & 1);
    case TYPE_BYTE: return int_value((int8_t)value.i);
    case TYPE_CHAR: return int_value((uint16_t)value.i);
    case TYPE_SHORT: return int_value((int16_t)value.i);
    default: return value;
    }
}

static bool throw_foreign_receiver(Thread *t, const Class *receiver, const Class *interface) {
    return throw_new(t, ILLEGAL_ACCESS_ERROR,
                     "Receiver class %s must be the current class or a subtype of interface %s", CLASS_NAME(receiver),
                     CLASS_NAME(interface));
}

// Locking is structured (JVMS 2.11.10): a frame may leave only the monitors that it entered.
static bool frame_holds_monitor(const Thread *t, const InterpretedFrame *frame, const Object *object) {
    for (const LockEntry *entry = t->lock_top - frame->lock_count; entry < t->lock_top; entry++)
        if (ref_object(entry->object) == object)
            return true;
    return false;
}

#define DISPATCH() goto *labels[LOAD_ACQUIRE(pc->operation)]
#define NEXT(length)    \
    do {                \
        pc += (length); \
        DISPATCH();     \
    } while (0)
#define SAVE() (frame->pc = pc, frame->depth = (uint16_t)((Value *)frame - sp), t->top = (Value *)frame)
#define LOAD_FRAME() \
    (code = frame->method->code, locals = frame_locals(frame), pc = frame->pc, sp = (Value *)frame - frame->depth)
#define THROW_UNLESS(condition, throwing) \
    do {                                  \
        if (UNLIKELY(!(condition))) {     \
            SAVE();                       \
            throwing;                     \
            goto thrown;                  \
        }                                 \
    } while (0)
#define NOT_NULL(object)         \
    do {                         \
        if (UNLIKELY(!(object))) \
            goto null_pointer;   \
    } while (0)
#define CELL(Type) ((Type *)profile_cell(code, pc))
#define HOLDER (frame->method->holder)

// Replaces `pops` slots by a value that takes `pushes`.
#define YIELD(pops, pushes, value, length) \
    do {                                   \
        Value yielded = (value);           \
        sp += (pops) - (pushes);           \
        *sp = yielded;                     \
        NEXT(length);                      \
    } while (0)
#define COMPUTE(name, pops, pushes, value) do_##name : YIELD(pops, pushes, value, 1)
#define INT_OPERATION(name, sign) COMPUTE(name, 2, 1, int_value(sp[1].i sign sp[0].i))
#define LONG_OPERATION(name, sign) COMPUTE(name, 4, 2, long_value(sp[2].j sign sp[0].j))
#define ARITHMETIC(name, sign)                                 \
    INT_OPERATION(i##name, sign);                              \
    LONG_OPERATION(l##name, sign);                             \
    COMPUTE(f##name, 2, 1, float_value(sp[1].f sign sp[0].f)); \
    COMPUTE(d##name, 4, 2, double_value(sp[2].d sign sp[0].d))
// A divisor of -1 is set apart, since the machine traps on MIN_VALUE / -1.
#define DIVISION(name, slots, member, make, sign, by_minus_one)        \
    do_##name : THROW_UNLESS(sp[0].member, throw_division_by_zero(t)); \
    YIELD(2 * (slots), slots, make(sp[0].member == -1 ? (by_minus_one) : sp[slots].member sign sp[0].member), 1)
#define COMPARE(a, b, unordered) int_value((a) > (b) ? 1 : (a) == (b) ? 0 : (a) < (b) ? -1 : (unordered))

#define LOCAL_OPERATIONS(suffix, local, length)                     \
    do_load##suffix : YIELD(0, 1, locals[-(local)], length);        \
    do_load_wide##suffix : YIELD(0, 2, locals[-(local)-1], length); \
    do_store##suffix : locals[-(local)] = *sp++;                    \
    NEXT(length);                                                   \
    do_store_wide##suffix : locals[-(local)-1] = *sp;               \
    sp += 2;                                                        \
    NEXT(length)

// Sets `object` and `index` from the operands that lie under `above` slots.
#define CHECK_ELEMENT(above)                                         \
    object = value_object(sp[(above) + 1]);                          \
    index = sp[above].i;                                             \
    NOT_NULL(object);                                                \
    if (UNLIKELY((uint32_t)index >= (uint32_t)array_length(object))) \
    goto out_of_bounds
#define LOAD_ELEMENT(name, slots, value) \
    do_##name : CHECK_ELEMENT(0);        \
    YIELD(2, slots, value, 1)
#define STORE_ELEMENT(name, slots, Type, value)      \
    do_##name : CHECK_ELEMENT(slots);                \
    ARRAY_DATA(Type, object)[index] = (Type)(value); \
    sp += 2 + (slots);                               \
    NEXT(1)

#define FIELD(Type) OBJECT_FIELD(Type, object, word_operand(pc))
#define GET_FIELD(name, slots, value)                     \
    do_get_##name : NOT_NULL(object = value_object(*sp)); \
    YIELD(1, slots, value, 3)
#define PUT_FIELD(name, slots, store)                           \
    do_put_##name : NOT_NULL(object = value_object(sp[slots])); \
    store;                                                      \
    sp += 1 + (slots);                                          \
    NEXT(3)

#define JUMP(distance)               \
    do {                             \
        ptrdiff_t jump = (distance); \
        pc += jump;                  \
        if (jump <= 0)               \
            goto back_edge;          \
        DISPATCH();                  \
    } while (0)
#define BRANCH(name, pops, condition) \
    do_##name : if (condition) {      \
        sp += (pops);                 \
        CELL(BranchProfile)->taken++; \
        JUMP(pc[1].signed_operand);   \
    }                                 \
    sp += (pops);                     \
    CELL(BranchProfile)->not_taken++; \
    NEXT(3)
#define BRANCHES(name, sign)             \
    BRANCH(if##name, 1, sp[0].i sign 0); \
    BRANCH(if_icmp##name, 2, sp[1].i sign sp[0].i)

#define BEGIN_CALL()                                                               \
    (CELL(CallProfile)->count++, callee = meta_address(CELL(CallProfile)->target), \
     arguments = sp + call_shape(pc).argument_slots - 1)
#define BEGIN_CALL_ON_RECEIVER()                 \
    BEGIN_CALL();                                \
    NOT_NULL(object = value_object(*arguments)); \
    note_class((TypeProfile *)(CELL(CallProfile) + 1), object_class_index(object))

// Each call and return has its own dispatch, which the processor predicts better than a shared one.
#define CALL()                                                                                                \
    do {                                                                                                      \
        frame->pc = pc;                                                                                       \
        frame->depth = (uint16_t)((Value *)frame - arguments - 1);                                            \
        InterpretedFrame *next = frame_for_call(callee, arguments);                                           \
        code = LOAD_ACQUIRE(callee->code);                                                                    \
        uint32_t count = callee->invocations + 1;                                                             \
        if (UNLIKELY(!code || callee->compiled || callee->flags & (ACC_SYNCHRONIZED | METHOD_REPLACED) ||     \
                     !(count & period) || frame_lowest_address(next, callee) < LOAD_RELAXED(t->stack_limit))) \
            goto call_slowly;                                                                                 \
        callee->invocations = count;                                                                          \
        frame_begin(next, callee, (Value *)frame);                                                            \
        frame = next;                                                                                         \
        locals = arguments;                                                                                   \
        sp = (Value *)frame;                                                                                  \
        pc = code;                                                                                            \
        DISPATCH();                                                                                           \
    } while (0)
#define RETURN(name, slots, value)                                         \
    do_return_##name : result = (value);                                   \
    frame = (InterpretedFrame *)((Value *)frame + frame->caller_distance); \
    if (UNLIKELY(frame->tag != FRAME_TAG_INTERPRETED))                     \
        goto return_to_other;                                              \
    LOAD_FRAME();                                                          \
    sp -= (slots);                                                         \
    if (slots)                                                             \
        *sp = result;                                                      \
    NEXT(CALL_LENGTH)

// One function, so that the state stays in registers from one operation to the next.
// NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity)
Transfer execute(Thread *t) {
#define AS_LABEL(name) &&do_##name,
    static const void *const labels[] = {OPERATIONS(AS_LABEL)};
#undef AS_LABEL
    const uint32_t period = compile_at_first_call ? 0 : INVOCATION_PERIOD - 1;
    InterpretedFrame *frame = (InterpretedFrame *)t->top;
    const CodeUnit *code, *pc;
    Value *locals, *sp, *arguments, result;
    Object *object;
    Method *callee;
    Class *cls;
    const Field *field;
    int32_t index;
    LOAD_FRAME();
    DISPATCH();

do_link : {
    SAVE();
    Operation operation = link_instruction(t, frame);
    if (operation == DO_link)
        goto thrown;
    goto *labels[operation];
}
do_nop:
    NEXT(1);
do_skip_two:
    NEXT(2);
do_skip:
    NEXT(pc[1].operand);

    COMPUTE(iconst_m1, 0, 1, int_value(-1));
    COMPUTE(iconst_0, 0, 1, int_value(0));
    COMPUTE(iconst_1, 0, 1, int_value(1));
    COMPUTE(iconst_2, 0, 1, int_value(2));
    COMPUTE(iconst_3, 0, 1, int_value(3));
    COMPUTE(iconst_4, 0, 1, int_value(4));
    COMPUTE(iconst_5, 0, 1, int_value(5));
    COMPUTE(lconst_0, 0, 2, long_value(0));
    COMPUTE(lconst_1, 0, 2, long_value(1));
    COMPUTE(fconst_1, 0, 1, float_value(1));
    COMPUTE(fconst_2, 0, 1, float_value(2));
    COMPUTE(dconst_1, 0, 2, double_value(1));
do_push_byte:
    YIELD(0, 1, int_value(pc[1].signed_operand), 2);
do_push_short:
    YIELD(0, 1, int_value(pc[1].signed_operand), 3);
do_constant:
do_wide_constant : {
    Value constant;
    SAVE();
    if (!resolve_constant(t, frame->method->pool, pc[1].operand, &constant))
        goto thrown;
    YIELD(0, pc->operation == DO_constant ? 1 : 2, constant, 2);
}

    LOCAL_OPERATIONS(_0, 0, 1);
    LOCAL_OPERATIONS(_1, 1, 1);
    LOCAL_OPERATIONS(_2, 2, 1);
    LOCAL_OPERATIONS(_3, 3, 1);
    LOCAL_OPERATIONS(, (ptrdiff_t)pc[1].operand, 2);
do_increment : {
    Value *local = locals - pc[1].operand;
    *local = int_value(local->i + pc[2].signed_operand);
    NEXT(3);
}

    LOAD_ELEMENT(iaload, 1, int_value(ARRAY_DATA(int32_t, object)[index]));
    LOAD_ELEMENT(laload, 2, long_value(ARRAY_DATA(int64_t, object)[index]));
    LOAD_ELEMENT(aaload, 1, object_value(heap_load_element(object, index)));
    LOAD_ELEMENT(baload, 1, int_value(ARRAY_DATA(int8_t, object)[index]));
    LOAD_ELEMENT(caload, 1, int_value(ARRAY_DATA(uint16_t, object)[index]));
    LOAD_ELEMENT(saload, 1, int_value(ARRAY_DATA(int16_t, object)[index]));
    STORE_ELEMENT(iastore, 1, int32_t, sp->i);
    STORE_ELEMENT(lastore, 2, int64_t, sp->j);
    STORE_ELEMENT(castore, 1, uint16_t, sp->i);
    STORE_ELEMENT(bastore, 1, uint8_t, object_class(object)->element_type == TYPE_BOOLEAN ? sp->i & 1 : sp->i);
do_aastore : {
    CHECK_ELEMENT(1);
    Object *element = value_object(*sp);
    THROW_UNLESS(!element || object_is_instance(element, object_class(object)->component),
                 throw_array_store(t, object_class(element)));
    heap_store_element(object, index, element);
    sp += 3;
    NEXT(1);
}
do_arraylength:
    NOT_NULL(object = value_object(*sp));
    YIELD(1, 1, int_value(array_length(object)), 1);

do_pop:
    sp++;
    NEXT(1);
do_pop2:
    sp += 2;
    NEXT(1);
// Copies the top `count` slots to under the `under` slots below them.
#define DUPLICATE(name, count, under)                    \
    do_##name : sp -= (count);                           \
    for (int i = 0; i < (count) + (under); i++)          \
        sp[i].bits = LOAD_RELAXED(sp[i + (count)].bits); \
    for (int i = 0; (under) && i < (count); i++)         \
        sp[(count) + (under) + i] = sp[i];               \
    NEXT(1)
    DUPLICATE(dup, 1, 0);
    DUPLICATE(dup_x1, 1, 1);
    DUPLICATE(dup_x2, 1, 2);
    DUPLICATE(dup2, 2, 0);
    DUPLICATE(dup2_x1, 2, 1);
    DUPLICATE(dup2_x2, 2, 2);
do_swap:
    result = sp[0];
    sp[0] = sp[1];
    sp[1] = result;
    NEXT(1);

    ARITHMETIC(add, +);
    ARITHMETIC(sub, -);
    ARITHMETIC(mul, *);
    DIVISION(idiv, 1, i, int_value, /, -sp[1].i);
    DIVISION(ldiv, 2, j, long_value, /, -sp[2].j);
    DIVISION(irem, 1, i, int_value, %, 0);
    DIVISION(lrem, 2, j, long_value, %, 0);
    COMPUTE(fdiv, 2, 1, float_value(sp[1].f / sp[0].f));
    COMPUTE(ddiv, 4, 2, double_value(sp[2].d / sp[0].d));
    COMPUTE(frem, 2, 1, float_value(fmodf(sp[1].f, sp[0].f)));
    COMPUTE(drem, 4, 2, double_value(fmod(sp[2].d, sp[0].d)));
    COMPUTE(ineg, 1, 1, int_value(-sp->i));
    COMPUTE(lneg, 2, 2, long_value(-sp->j));
    COMPUTE(fneg, 1, 1, float_value(-sp->f));
    COMPUTE(dneg, 2, 2, double_value(-sp->d));
    COMPUTE(ishl, 2, 1, int_value((int32_t)((uint32_t)sp[1].i << (sp[0].i & 31))));
    COMPUTE(ishr, 2, 1, int_value(sp[1].i >> (sp[0].i & 31)));
    COMPUTE(iushr, 2, 1, int_value((int32_t)((uint32_t)sp[1].i >> (sp[0].i & 31))));
    COMPUTE(lshl, 3, 2, long_value((int64_t)(sp[1].bits << (sp[0].i & 63))));
    COMPUTE(lshr, 3, 2, long_value(sp[1].j >> (sp[0].i & 63)));
    COMPUTE(lushr, 3, 2, long_value((int64_t)(sp[1].bits >> (sp[0].i & 63))));
    INT_OPERATION(iand, &);
    INT_OPERATION(ior, |);
    INT_OPERATION(ixor, ^);
    LONG_OPERATION(land, &);
    LONG_OPERATION(lor, |);
    LONG_OPERATION(lxor, ^);
    COMPUTE(i2l, 1, 2, long_value(sp->i));
    COMPUTE(i2f, 1, 1, float_value((float)sp->i));
    COMPUTE(i2d, 1, 2, double_value(sp->i));
    COMPUTE(l2i, 2, 1, int_value((int32_t)sp->j));
    COMPUTE(l2f, 2, 1, float_value((float)sp->j));
    COMPUTE(l2d, 2, 2, double_value((double)sp->j));
    COMPUTE(f2i, 1, 1, int_value(to_int(sp->f)));
    COMPUTE(f2l, 1, 2, long_value(to_long(sp->f)));
    COMPUTE(f2d, 1, 2, double_value(sp->f));
    COMPUTE(d2i, 2, 1, int_value(to_int(sp->d)));
    COMPUTE(d2l, 2, 2, long_value(to_long(sp->d)));
    COMPUTE(d2f, 2, 1, float_value((float)sp->d));
    COMPUTE(i2b, 1, 1, narrow(*sp, TYPE_BYTE));
    COMPUTE(i2c, 1, 1, narrow(*sp, TYPE_CHAR));
    COMPUTE(i2s, 1, 1, narrow(*sp, TYPE_SHORT));
    COMPUTE(lcmp, 4, 1, int_value((sp[2].j > sp[0].j) - (sp[2].j < sp[0].j)));
    COMPUTE(fcmpl, 2, 1, COMPARE(sp[1].f, sp[0].f, -1));
    COMPUTE(fcmpg, 2, 1, COMPARE(sp[1].f, sp[0].f, 1));
    COMPUTE(dcmpl, 4, 1, COMPARE(sp[2].d, sp[0].d, -1));
    COMPUTE(dcmpg, 4, 1, COMPARE(sp[2].d, sp[0].d, 1));

    BRANCHES(eq, ==);
    BRANCHES(ne, !=);
    BRANCHES(lt, <);
    BRANCHES(ge, >=);
    BRANCHES(gt, >);
    BRANCHES(le, <=);
do_call_subroutine:
    *--sp = int_value((int32_t)(pc - code) + (pc[3].operation == DO_skip_two ? 5 : 3));
    NEXT((int32_t)word_operand(pc));
do_leave_subroutine:
    pc = code + (locals - pc[1].operand)->i;
    DISPATCH();
do_dense_switch:
do_sparse_switch : {
    SwitchProfile *table = profile_switch_at(pc);
    SwitchTarget *target;
    if (pc->operation == DO_dense_switch) {
        uint32_t number = (uint32_t)(sp->i - table->cases[0].key);
        target = number < table->case_count ? &table->cases[number] : &table->otherwise;
    } else {
        target = find_case(table, sp->i);
    }
    sp++;
    target->count++;
    JUMP(target->distance);
}
do_jump:
    pc += (int32_t)word_operand(pc);
back_edge : {
    bool is_hot = ++frame->method->back_edges % BACK_EDGE_PERIOD == 0;
    if (LIKELY(!is_hot && !thread_must_poll(t)))
        DISPATCH();
    SAVE();
    thread_poll(t);
    if (UNLIKELY(!park_check_stop(t)))
        goto thrown;
    Transfer transfer;
    if (is_hot && compiled_enter_loop(t, &transfer))
        return transfer;
    DISPATCH();
}

    GET_FIELD(byte, 1, int_value(FIELD(int8_t)));
    GET_FIELD(char, 1, int_value(FIELD(uint16_t)));
    GET_FIELD(short, 1, int_value(FIELD(int16_t)));
    GET_FIELD(word, 1, int_value(FIELD(int32_t)));
    GET_FIELD(wide, 2, long_value(FIELD(int64_t)));
    GET_FIELD(reference, 1, object_value(heap_load(object, word_operand(pc))));
    PUT_FIELD(boolean, 1, FIELD(uint8_t) = sp->i & 1);
    PUT_FIELD(byte, 1, FIELD(int8_t) = (int8_t)sp->i);
    PUT_FIELD(short, 1, FIELD(int16_t) = (int16_t)sp->i);
    PUT_FIELD(word, 1, FIELD(int32_t) = sp->i);
    PUT_FIELD(wide, 2, FIELD(int64_t) = sp->j);
    PUT_FIELD(reference, 1, heap_store(object, word_operand(pc), value_object(*sp)));
do_get_static_word:
    field = metadata_operand(pc);
    YIELD(0, 1, int_value(OBJECT_FIELD(int32_t, class_mirror(field->holder), field->offset)), 3);
do_get_static_reference:
    field = metadata_operand(pc);
    YIELD(0, 1, object_value(heap_load(class_mirror(field->holder), field->offset)), 3);
do_get_static:
    field = metadata_operand(pc);
    YIELD(0, (int)type_slots(field->type), object_read(class_mirror(field->holder), field->offset, field->type, true),
          3);
do_get_volatile:
    field = metadata_operand(pc);
    NOT_NULL(object = value_object(*sp));
    YIELD(1, (int)type_slots(field->type), object_read(object, field->offset, field->type, true), 3);
do_put_static:
    field = metadata_operand(pc);
    object_write(class_mirror(field->holder), field->offset, field->type, field->flags & ACC_VOLATILE, *sp);
    sp += type_slots(field->type);
    NEXT(3);
do_put_volatile:
    field = metadata_operand(pc);
    NOT_NULL(object = value_object(sp[type_slots(field->type)]));
    object_write(object, field->offset, field->type, true, *sp);
    sp += type_slots(field->type) + 1;
    NEXT(3);

do_call_static:
    BEGIN_CALL();
    CALL();
do_call_special:
    BEGIN_CALL();
    NOT_NULL(arguments->ref.bits);
    CALL();
do_call_direct:
    BEGIN_CALL_ON_RECEIVER();
    CALL();
do_call_virtual:
    BEGIN_CALL_ON_RECEIVER();
    callee = class_vtables[object_class_index(object)][callee->dispatch_index];
    CALL();
do_call_checked:
    BEGIN_CALL_ON_RECEIVER();
    cls = peek_class(frame->method->pool, pc[CALL_LENGTH + 1].operand);
    THROW_UNLESS(class_itable_entry(object_class(object), cls), throw_not_implemented(t, object_class(object), cls));
    goto select;
do_call_interface:
    BEGIN_CALL_ON_RECEIVER();
select : {
    const ItableEntry *entry = class_itable_entry(object_class(object), callee->holder);
    Method *selected = entry && callee->dispatch_index != NO_DISPATCH_INDEX
                           ? LOAD_ACQUIRE(entry->methods[callee->dispatch_index])
                           : NULL;
    if (UNLIKELY(!selected)) {
        SAVE();
        if (!(selected = method_select(t, object_class(object), callee)))
            goto thrown;
    }
    callee = selected;
    CALL();
}
do_call_checked_special:
    BEGIN_CALL();
    NOT_NULL(object = value_object(*arguments));
    THROW_UNLESS(object_is_instance(object, HOLDER), throw_foreign_receiver(t, object_class(object), HOLDER));
    CALL();
do_call_polymorphic:
    NOT_NULL(sp[call_shape(pc).argument_slots - 1].ref.bits);
do_call_linked : {
    BEGIN_CALL();
    const LinkedCall *linked = meta_address(CELL(CallProfile)->target);
    if (linked->constant)
        sp[-1] = object_value(class_constant(HOLDER, linked->constant));
    callee = linked->target;
    CALL();
}
call_slowly:
    t->top = (Value *)frame;
    if (callee->kind == METHOD_BYTECODE && LOAD_ACQUIRE(callee->compiled) &&
        (uintptr_t)arguments > LOAD_RELAXED(t->stack_limit)) {
        Transfer transfer = compiled_call(t, callee, arguments);
        frame = (InterpretedFrame *)t->top;
        if (UNLIKELY(transfer.kind != TRANSFER_RETURN || frame->tag != FRAME_TAG_INTERPRETED))
            return transfer;
        LOAD_FRAME();
        uint32_t slots = call_shape(pc).result_slots;
        sp -= slots;
        if (slots)
            *sp = transfer.value;
        NEXT(CALL_LENGTH);
    }
    return (Transfer){TRANSFER_CALL, .method = callee};

    RETURN(void, 0, int_value(0));
    RETURN(value, 1, *sp);
    RETURN(boolean, 1, narrow(*sp, TYPE_BOOLEAN));
    RETURN(wide, 2, *sp);
do_return_constructed:
    object = value_object(*locals); // null if compiled code has registered it
    if (LIKELY(object && !object_class(object)->has_finalizer && !frame->lock_count))
        goto do_return_void;
    SAVE();
    if (object && object_class(object)->has_finalizer && !object_register_finalizer(t, object))
        goto thrown;
    return leave_frame(t, int_value(0));
do_return_slowly:
    SAVE();
    return leave_frame(t, narrow(*sp, frame->method->result_type));
return_to_other:
    t->top = (Value *)frame;
    return (Transfer){TRANSFER_RETURN, .value = result};

do_new_object:
    cls = metadata_operand(pc);
    SAVE();
    if (!(object = object_new(t, cls)))
        goto thrown;
    YIELD(0, 1, object_value(object), 3);
do_new_primitive_array:
    SAVE();
    if (!(object = array_new(t, library.arrays[pc[1].operand], sp->i)))
        goto thrown;
    YIELD(1, 1, object_value(object), 2);
do_new_reference_array:
    SAVE();
    if (!(object = array_new(t, metadata_operand(pc), sp->i)))
        goto thrown;
    YIELD(1, 1, object_value(object), 3);
do_new_multi_array:
    SAVE();
    if (!(object = new_multi_array(t, metadata_operand(pc), pc[3].operand, sp)))
        goto thrown;
    YIELD(pc[3].operand, 1, object_value(object), 4);

do_check_cast:
do_instance_of : {
    bool is_instance = false;
    if (sp->ref.bits) {
        if (UNLIKELY(!(cls = peek_class(frame->method->pool, pc[1].operand)))) {
            SAVE();
            if (!(cls = resolve_class(t, frame->method->pool, pc[1].operand)))
                goto thrown;
        }
        object = value_object(*sp);
        note_class(CELL(TypeProfile), object_class_index(object));
        is_instance = class_is_subtype(object_class(object), cls);
        THROW_UNLESS(is_instance || pc->operation == DO_instance_of, throw_class_cast(t, object_class(object), cls));
    } else {
        CELL(TypeProfile)->saw_null = true;
    }
    if (pc->operation == DO_instance_of)
        *sp = int_value(is_instance);
    NEXT(3);
}

do_monitorenter:
    NOT_NULL(object = value_object(*sp));
    THROW_UNLESS(frame->lock_count < UINT16_MAX, throw_stack_overflow(t));
    sp++;
    SAVE();
    if (UNLIKELY(!monitor_enter_or_owe(t, object))) {
        frame->lock_count++;
        frame->pc++;
        return (Transfer){.kind = TRANSFER_RESUME};
    }
    frame->lock_count++;
    NEXT(1);
do_monitorexit:
    NOT_NULL(object = value_object(*sp));
    THROW_UNLESS(frame_holds_monitor(t, frame, object),
                 throw_new(t, ILLEGAL_MONITOR_STATE_EXCEPTION, "current thread is not owner"));
    monitor_exit(t, object);
    frame->lock_count--;
    sp++;
    NEXT(1);

do_athrow:
    NOT_NULL(object = value_object(*sp));
    SAVE();
    throw_object(t, object);
    goto thrown;
null_pointer:
    SAVE();
    throw_null_pointer(t);
    goto thrown;
out_of_bounds:
    SAVE();
    throw_array_index(t, index, array_length(object));
thrown:
    return (Transfer){.kind = TRANSFER_THROW};
}
