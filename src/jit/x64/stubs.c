// stubs.c: the machine code that is made once, at start: the ways between the two stacks, and shared parts of calls.
// A stub that goes back to C does so with a Transfer in rax and rdx, and with Thread.top set.
#include "base/options.h"
#include "code/compiled_frame.h"
#include "jit/x64/barriers.h"
#include "model/library.h"
#include "os/code_memory.h"

#include "runtime/transitions.h"

TargetStubs target_stubs;
static const void *entries[METHOD_LINK_TO_INTERFACE + 1];

typedef struct {
    Label label;
    const void **address;
} Export;

typedef struct {
    Assembler *a;
    LIST_OF(Export) exports;
    Label leave, interpret, select, call_interface, save_registers;
} Builder;

enum { STUB_ALIGNMENT = 16, WORD = sizeof(Value), SAVE_AREA_BYTES = (SAVED_REGISTER_WORDS + 1) * WORD };
static const Register kept_by_c[] = {RBX, RBP, R12, R13, R14, R15};

_Static_assert(sizeof(Transfer) == 2 * sizeof(Value) && TRANSFER_RETURN == 0,
               "a Transfer is returned in two registers");

static Label export_here(Builder *b, void *address) {
    Label label = asm_here(b->a);
    LIST_PUSH_IN(b->a->arena, b->exports, ((Export){label, address}));
    return label;
}

static Label begin_stub(Builder *b, void *address) {
    asm_align(b->a, STUB_ALIGNMENT, STUB_ALIGNMENT);
    return export_here(b, address);
}

static void test_register(Assembler *a, Register reg) { asm_op(a, X64_TEST, W32, reg, in_register(reg)); }
static void jump_to_entry(Assembler *a) { asm_unary(a, X64_JMP, W32, MEMBER(RAX, Method, entry)); }
static void note_top(Assembler *a) { asm_store(a, W64, THREAD_MEMBER(top), RSP); }

// Seven words and the return address keep the OS stack aligned for the C functions that compiled code calls.
static void enter_from_c(Assembler *a) {
    for (uint32_t i = 0; i < COUNT_OF(kept_by_c); i++)
        asm_push(a, kept_by_c[i]);
    asm_move(a, W64, THREAD_REGISTER, RDI);
    asm_unary(a, X64_PUSH, W32, THREAD_MEMBER(os_stack_pointer));
    asm_store(a, W64, THREAD_MEMBER(os_stack_pointer), RSP);
}

static void leave_with(Builder *b, uint32_t kind) {
    asm_move(b->a, W64, RDX, RAX);
    asm_move_imm(b->a, RAX, kind);
    asm_jump(b->a, b->leave);
}

static void make_call_gate(Builder *b) {
    Assembler *a = b->a;
    begin_stub(b, &gates.call);
    enter_from_c(a);
    asm_move(a, W64, RAX, RSI);
    asm_move(a, W64, R11, RDX);
    for (int32_t slot = 0; slot < REGISTER_ARGUMENT_SLOTS; slot++) {
        asm_load(a, W64, argument_registers[slot], at(R11, -slot * WORD));
        asm_load(a, W64, XMM0 + slot, at(R11, -slot * WORD));
    }
    // The distance from the link frame, whose first word the call pushes.
    asm_load(a, W64, R10, THREAD_MEMBER(top));
    asm_op(a, X64_SUB, W64, R10, in_register(R11));
    asm_shift_imm(a, X64_SHR, W64, R10, W64);
    asm_op_imm(a, X64_ADD, W64, in_register(R10), 1);
    asm_move(a, W64, RSP, R11);
    asm_store(a, W64, at(RSP, 0), R10);
    asm_unary(a, X64_CALL, W32, MEMBER(RAX, Method, entry));

    export_here(b, &compiled_return_stub);
    asm_load(a, W64, R10, at(RSP, 0));
    asm_op(a, X64_LEA, W64, R10, at_index(RSP, R10, W64, -WORD));
    asm_store(a, W64, THREAD_MEMBER(top), R10);
    asm_move(a, W64, RDX, RAX);
    asm_move_imm(a, RAX, TRANSFER_RETURN);

    asm_bind(a, b->leave);
    asm_load(a, W64, RSP, THREAD_MEMBER(os_stack_pointer));
    asm_pop(a, RCX);
    asm_store(a, W64, THREAD_MEMBER(os_stack_pointer), RCX);
    for (uint32_t i = COUNT_OF(kept_by_c); i-- > 0;)
        asm_pop(a, kept_by_c[i]);
    asm_return(a);
}

// It ends in a return so that calls and returns stay paired, as the CPU's predictor expects.
static void make_resume_gate(Builder *b) {
    begin_stub(b, &gates.resume);
    enter_from_c(b->a);
    asm_move(b->a, W64, RSP, RSI);
    asm_move(b->a, W64, RAX, RCX);
    asm_move(b->a, W64, XMM0, RCX);
    asm_push(b->a, RDX);
    asm_return(b->a);
}

static void push_arguments(Assembler *a) {
    note_top(a);
    for (uint32_t slot = 0; slot < REGISTER_ARGUMENT_SLOTS; slot++)
        asm_push(a, argument_registers[slot]);
}

static void hand_call_to_interpreter(Builder *b, TransferKind kind) {
    push_arguments(b->a);
    leave_with(b, kind);
}

static void make_exits(Builder *b) {
    Assembler *a = b->a;
    begin_stub(b, &stubs.interpret);
    asm_bind(a, b->interpret);
    hand_call_to_interpreter(b, TRANSFER_CALL);
    asm_bind(a, b->select);
    hand_call_to_interpreter(b, TRANSFER_SELECT_AND_CALL);
    begin_stub(b, &target_stubs.stack_check_failed);
    hand_call_to_interpreter(b, TRANSFER_INTERPRET);

    begin_stub(b, &target_stubs.unwind);
    note_top(a);
    leave_with(b, EXIT_UNWIND);

    // The word that was returned through still holds this address.
    begin_stub(b, &stubs.lazy_deopt);
    asm_op_imm(a, X64_SUB, W64, in_register(RSP), WORD);
    note_top(a);
    leave_with(b, EXIT_DEOPTIMIZE);
}

static void switch_to_c(Assembler *a) {
    asm_load(a, W64, RSP, THREAD_MEMBER(os_stack_pointer));
    asm_move(a, W64, RDI, THREAD_REGISTER);
}

// After a C function that may have thrown. The return address is read afresh, since it may have been redirected.
static void return_from_c(Builder *b) {
    Assembler *a = b->a;
    Label threw = asm_label(a);
    asm_op_imm(a, X64_CMP, W32, THREAD_MEMBER(exception), 0);
    asm_jump_if(a, CC_NOT_EQUAL, threw);
    asm_load(a, W64, RSP, THREAD_MEMBER(top));
    asm_move(a, W64, XMM0, RAX);
    asm_return(a);
    asm_bind(a, threw);
    leave_with(b, EXIT_UNWIND);
}

static void make_c_calls(Builder *b) {
    Assembler *a = b->a;
    begin_stub(b, &target_stubs.call_runtime);
    note_top(a);
    switch_to_c(a);
    asm_unary(a, X64_CALL, W32, in_register(RAX));
    return_from_c(b);

    begin_stub(b, &entries[METHOD_NATIVE]);
    asm_test_imm(a, W8, MEMBER(RAX, Method, flags), ACC_SYNCHRONIZED);
    asm_jump_if(a, CC_NOT_EQUAL, b->interpret);
    // A loop whose only calls are to natives must poll too.
    asm_op(a, X64_CMP, W64, RSP, THREAD_MEMBER(stack_limit));
    asm_jump_if(a, CC_BELOW, b->interpret);
    push_arguments(a);
    switch_to_c(a);
    asm_move(a, W64, RSI, RAX);
    asm_move_imm(a, RAX, (int64_t)(uintptr_t)transition_call_native);
    asm_unary(a, X64_CALL, W32, in_register(RAX));
    return_from_c(b);
}

static Operand saved_register(Register reg) { return at(RSP, (int32_t)(1 + reg) * WORD); }

static Transfer slow_path_exit(UNUSED Thread *t, Value argument) {
    return (Transfer){.kind = (TransferKind)EXIT_DEOPTIMIZE, .value = argument};
}

static void go_to_slow_path(Builder *b, SlowPath *function) {
    asm_op_imm(b->a, X64_SUB, W64, in_register(RSP), SAVE_AREA_BYTES);
    asm_store(b->a, W64, saved_register(R11), R11);
    asm_move_imm(b->a, R11, (int64_t)(uintptr_t)function);
    asm_jump(b->a, b->save_registers);
}

static void make_register_saver(Builder *b) {
    Assembler *a = b->a;
    RegisterSet saved = INTEGER_REGISTERS | FLOAT_REGISTERS;
    asm_bind(a, b->save_registers);
    FOR_EACH_REGISTER(reg, saved & ~register_bit(R11)) asm_store(a, W64, saved_register(reg), reg);
    asm_load(a, W64, RCX, at(RSP, SAVE_AREA_BYTES));
    asm_store(a, W64, at(RSP, 0), RCX);
    note_top(a);
    switch_to_c(a);
    asm_move(a, W64, RSI, RAX);
    asm_unary(a, X64_CALL, W32, in_register(R11));
    asm_op_imm(a, X64_CMP, W32, in_register(RAX), EXIT_NONE);
    asm_jump_if(a, CC_NOT_EQUAL, b->leave);
    asm_move(a, W64, RAX, RDX);
    asm_load(a, W64, RSP, THREAD_MEMBER(top));
    FOR_EACH_REGISTER(reg, saved) asm_load(a, W64, reg, saved_register(reg));
    asm_op_imm(a, X64_ADD, W64, in_register(RSP), SAVE_AREA_BYTES);
    asm_return(a);
}

// A thread that holds the lock already only has to note that it entered again.
static void make_monitor_enter(Builder *b) {
    Assembler *a = b->a;
    Label not_held = asm_label(a);
    begin_stub(b, &target_stubs.monitor_enter);
    asm_push(a, RCX);
    asm_load(a, W64, RCX, THREAD_MEMBER(lock_top));
    asm_op(a, X64_CMP, W64, RCX, THREAD_MEMBER(lock_end));
    asm_jump_if(a, CC_ABOVE_EQUAL, not_held);
    Label search = asm_here(a);
    asm_op_imm(a, X64_SUB, W64, in_register(RCX), sizeof(LockEntry));
    asm_op(a, X64_CMP, W64, RCX, THREAD_MEMBER(lock_base));
    asm_jump_if(a, CC_BELOW, not_held);
    asm_op(a, X64_CMP, W32, RAX, MEMBER(RCX, LockEntry, object));
    asm_jump_if(a, CC_NOT_EQUAL, search);
    asm_load(a, W64, RCX, THREAD_MEMBER(lock_top));
    asm_store(a, W32, MEMBER(RCX, LockEntry, object), RAX);
    asm_store_imm(a, W32, MEMBER(RCX, LockEntry, is_nested), true);
    asm_op_imm(a, X64_ADD, W64, THREAD_MEMBER(lock_top), sizeof(LockEntry));
    asm_pop(a, RCX);
    asm_return(a);
    asm_bind(a, not_held);
    asm_pop(a, RCX);
    go_to_slow_path(b, slow_path_monitor_enter);
}

// Falls through with `entry` at the interface's entry in the class's itable. `interface` and `cls` are kept.
static void search_itable(Assembler *a, Register entry, Register cls, Register interface, Label missing) {
    Label found = asm_label(a);
    asm_load(a, W64, entry, MEMBER(interface, Class, name));
    asm_load(a, W32, entry, MEMBER(entry, Symbol, hash));
    Label probe = asm_here(a);
    load_itable_entry(a, entry, cls);
    asm_op(a, X64_CMP, W32, interface, MEMBER(entry, ItableEntry, interface));
    asm_jump_if(a, CC_EQUAL, found);
    asm_op_imm(a, X64_CMP, W32, MEMBER(entry, ItableEntry, interface), 0);
    asm_jump_if(a, CC_EQUAL, missing);
    asm_op(a, X64_SUB, W64, entry, MEMBER(cls, Class, itable));
    asm_shift_imm(a, X64_SHR, W32, entry, (uint32_t)__builtin_ctz(sizeof(ItableEntry)));
    asm_op_imm(a, X64_ADD, W32, in_register(entry), 1);
    asm_jump(a, probe);
    asm_bind(a, found);
}

static void make_subtype(Builder *b) {
    Assembler *a = b->a;
    Label yes = asm_label(a), no = asm_label(a), answered = asm_label(a), ask_c = asm_label(a);
    begin_stub(b, &target_stubs.subtype);
    asm_push(a, RCX);
    asm_push(a, RDX);
    asm_move(a, W32, RCX, RAX);
    asm_move(a, W64, RDX, RAX);
    asm_shift_imm(a, X64_SHR, W64, RDX, 32);
    asm_op(a, X64_CMP, W32, RCX, in_register(RDX));
    asm_jump_if(a, CC_EQUAL, yes);
    asm_op_imm(a, X64_CMP, W8, MEMBER(RDX, Class, display_slot), NO_DISPLAY_SLOT);
    asm_jump_if(a, CC_NOT_EQUAL, no);
    asm_test_imm(a, W32, MEMBER(RDX, Class, flags), ACC_INTERFACE);
    asm_jump_if(a, CC_EQUAL, ask_c);
    search_itable(a, RAX, RCX, RDX, no);
    asm_bind(a, yes);
    asm_move_imm(a, RAX, true);
    asm_bind(a, answered);
    asm_pop(a, RDX);
    asm_pop(a, RCX);
    asm_return(a);
    asm_bind(a, no);
    asm_move_imm(a, RAX, false);
    asm_jump(a, answered);
    asm_bind(a, ask_c);
    asm_pop(a, RDX);
    asm_pop(a, RCX);
    go_to_slow_path(b, slow_path_subtype);
}

static void make_barriers(Builder *b) {
    begin_stub(b, &target_stubs.heal);
    go_to_slow_path(b, slow_path_heal);
    Label full = asm_here(b->a);
    go_to_slow_path(b, slow_path_log_store);
    begin_stub(b, &target_stubs.log_store);
    x64_emit_log_store(b->a, full);
}

static void make_slow_paths(Builder *b) {
    const struct {
        const void **stub;
        SlowPath *function;
    } plain[] = {{&stubs.deoptimize, slow_path_exit},
                 {&target_stubs.poll, slow_path_poll},
                 {&target_stubs.new_instance, slow_path_new},
                 {&target_stubs.new_array, slow_path_new_array},
                 {&target_stubs.monitor_exit, slow_path_monitor_exit}};
    for (uint32_t i = 0; i < COUNT_OF(plain); i++) {
        begin_stub(b, plain[i].stub);
        go_to_slow_path(b, plain[i].function);
    }
    make_monitor_enter(b);
    make_subtype(b);
    if (barriers.is_concurrent)
        make_barriers(b);
    make_register_saver(b);
}

// Enters in the dispatch cache, if there is room, that a call of the method in rax selected this one.
static void note_selection(Assembler *a, Register selected) {
    Label done = asm_label(a);
    asm_load(a, W64, R10, MEMBER(RAX, Method, holder));
    asm_load(a, W64, R10, MEMBER(R10, Class, name));
    asm_load(a, W64, R11, MEMBER(RAX, Method, name));
    asm_load(a, W32, R11, MEMBER(R11, Symbol, hash));
    asm_op(a, X64_ADD, W32, R11, MEMBER(R10, Symbol, hash));
    asm_op_imm(a, X64_AND, W32, in_register(R11), DISPATCH_BIAS_MASK);
    load_class_index(a, R10, argument_registers[0]);
    asm_op(a, X64_ADD, W32, R10, in_register(R11));
    Operand word = in_low_table(dispatch_cache, R10, W64);
    asm_op_imm(a, X64_CMP, W32, word, 0);
    asm_jump_if(a, CC_NOT_EQUAL, done);
    asm_move(a, W64, R11, selected);
    asm_shift_imm(a, X64_SHL, W64, R11, 32);
    asm_op(a, X64_OR, W64, R11, in_register(RAX));
    asm_store(a, W64, word, R11);
    asm_bind(a, done);
}

static void make_interface_call(Builder *b) {
    Assembler *a = b->a;
    begin_stub(b, &target_stubs.call_interface);
    asm_bind(a, b->call_interface);
    load_class_index(a, R10, argument_registers[0]);
    asm_load(a, W64, R10, in_low_table(class_table, R10, W64));
    asm_load(a, W64, R11, MEMBER(RAX, Method, holder));
    search_itable(a, R14, R10, R11, b->select);
    asm_load(a, W64, R14, MEMBER(R14, ItableEntry, methods));
    asm_load(a, W16, R11, MEMBER(RAX, Method, dispatch_index));
    asm_load(a, W64, R14, at_index(R14, R11, W64, 0));
    test_register(a, R14);
    asm_jump_if(a, CC_EQUAL, b->select);
    note_selection(a, R14);
    asm_move(a, W32, RAX, R14);
    jump_to_entry(a);
}

// r10 is an object and becomes one of its fields. The library's offsets aren't known yet, so r14 points at them.
#define FOLLOW_FIELD(a, width, field) follow_field(a, width, MEMBER(R14, LibraryOffsets, field))
static void follow_field(Assembler *a, Width width, Operand offset) {
    asm_load(a, W32, R11, offset);
    asm_load(a, width, R10, at_index(R11, R10, REF_SHIFT, 0));
}

// Puts the method of the MemberName in r10 into rax.
static void load_member_target(Assembler *a) {
    FOLLOW_FIELD(a, W32, member_name_method);
    FOLLOW_FIELD(a, W64, resolved_method_target);
    asm_move(a, W32, RAX, R10);
}

// The interpreter throws for a null receiver.
static void begin_intrinsic(Builder *b, MethodKind kind) {
    begin_stub(b, &entries[kind]);
    x64_jump_if_healing(b->a, b->interpret); // the fields that follow are read with no barrier
    if (kind != METHOD_LINK_TO_STATIC) {
        test_register(b->a, argument_registers[0]);
        asm_jump_if(b->a, CC_EQUAL, b->interpret);
    }
    asm_move_imm(b->a, R14, (int64_t)(uintptr_t)&offsets);
}

static void load_linked_target(Assembler *a) {
    for (uint32_t slot = 0; slot < REGISTER_ARGUMENT_SLOTS; slot++)
        asm_store(a, W64, at(THREAD_REGISTER, (int32_t)(offsetof(Thread, arguments) + slot * sizeof(Value))),
                  argument_registers[slot]);
    asm_load(a, W8, R10, MEMBER(RAX, Method, argument_slots));
    asm_load(a, W32, R10, at_index(THREAD_REGISTER, R10, W64, (int32_t)offsetof(Thread, arguments) - WORD));
    load_member_target(a);
}

static void make_method_handle_intrinsics(Builder *b) {
    Assembler *a = b->a;
    begin_intrinsic(b, METHOD_INVOKE_BASIC);
    asm_move(a, W32, R10, argument_registers[0]);
    FOLLOW_FIELD(a, W32, method_handle_form);
    FOLLOW_FIELD(a, W32, lambda_form_entry);
    load_member_target(a);
    jump_to_entry(a);

    for (MethodKind kind = METHOD_LINK_TO_STATIC; kind <= METHOD_LINK_TO_SPECIAL; kind++) {
        begin_intrinsic(b, kind);
        load_linked_target(a);
        jump_to_entry(a);
    }

    Label selected = asm_label(a);
    begin_intrinsic(b, METHOD_LINK_TO_VIRTUAL);
    load_linked_target(a);
    asm_load(a, W16, R11, MEMBER(RAX, Method, dispatch_index));
    asm_op_imm(a, X64_CMP, W32, in_register(R11), NO_DISPATCH_INDEX);
    asm_jump_if(a, CC_EQUAL, selected);
    asm_load(a, W64, R10, MEMBER(RAX, Method, holder));
    asm_test_imm(a, W32, MEMBER(R10, Class, flags), ACC_INTERFACE);
    asm_jump_if(a, CC_NOT_EQUAL, b->call_interface);
    load_class_index(a, R10, argument_registers[0]);
    asm_load(a, W64, R10, in_low_table(class_vtables, R10, W64));
    asm_load(a, W64, RAX, at_index(R10, R11, W64, 0));
    asm_bind(a, selected);
    jump_to_entry(a);
}

void compiled_setup(void) {
    REQUIRE(class_table);
    code_cache_setup();
    SCRATCH_ARENA(arena);
    Assembler assembler = {.arena = &arena}, *a = &assembler;
    Builder b = {.a = a,
                 .leave = asm_label(a),
                 .interpret = asm_label(a),
                 .select = asm_label(a),
                 .call_interface = asm_label(a),
                 .save_registers = asm_label(a)};
    make_call_gate(&b);
    make_resume_gate(&b);
    make_exits(&b);
    make_c_calls(&b);
    make_slow_paths(&b);
    make_interface_call(&b);
    make_method_handle_intrinsics(&b);

    CodeSpace space;
    REQUIRE(code_cache_take(NULL, asm_layout(a), 0, &space));
    asm_copy(a, code_cache_writable(&space), space.start, NULL);
    FOR_EACH_ITEM(export, b.exports) *export->address = space.start + asm_offset_of(a, export->label);
    entries[METHOD_BYTECODE] = entries[METHOD_ABSTRACT] = stubs.interpret;
    entries[METHOD_LINK_TO_INTERFACE] = entries[METHOD_LINK_TO_VIRTUAL];
    x64_faults_setup();
    if (options.write_perf_map)
        os_name_code(space.start, space.size, "stubs");
}

const void *compiled_initial_entry(MethodKind kind) { return entries[kind]; }
