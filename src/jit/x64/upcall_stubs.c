// upcall_stubs.c: C functions that hand their registers to the VM. Each names its handler and jumps to one shared part.
#include "jit/x64/target.h"
#include "runtime/foreign_stubs.h"

enum { FRAME_BYTES = offsetof(UpcallFrame, return_address) };
_Static_assert(offsetof(UpcallFrame, stack) % 16 == 0, "the OS stack stays aligned");

static Operand integer_word(uint32_t i) { return at(RSP, (int32_t)(offsetof(UpcallFrame, integers) + i * 8)); }
static Operand float_word(uint32_t i) { return at(RSP, (int32_t)(offsetof(UpcallFrame, floats) + i * 8)); }

static bool install(Assembler *a, CodeSpace *space) {
    TRY(code_cache_take(NULL, asm_layout(a), 0, space));
    asm_copy(a, code_cache_writable(space), space->start, NULL);
    return true;
}

// The handler is in r11.
static bool make_shared_part(Assembler *a, CodeSpace *space) {
    const UpcallFrame *frame = NULL;
    asm_op_imm(a, X64_SUB, W64, in_register(RSP), FRAME_BYTES);
    for (uint32_t i = 0; i < COUNT_OF(frame->integers); i++)
        asm_store(a, W64, integer_word(i), argument_registers[i]);
    for (uint32_t i = 0; i < COUNT_OF(frame->floats); i++)
        asm_store(a, W64, float_word(i), XMM0 + i);
    asm_move(a, W64, RDI, R11);
    asm_move(a, W64, RSI, RSP);
    asm_unary(a, X64_CALL, W32, MEMBER(RDI, UpcallHandler, run));
    for (uint32_t i = 0; i < 2; i++) {
        asm_load(a, W64, i ? RDX : RAX, integer_word(i));
        asm_load(a, W64, XMM0 + i, float_word(i));
    }
    asm_op_imm(a, X64_ADD, W64, in_register(RSP), FRAME_BYTES);
    asm_return(a);
    return install(a, space);
}

bool foreign_stub_new(const UpcallHandler *handler, CodeSpace *stub) {
    static CodeSpace shared;
    SCRATCH_ARENA(arena);
    TRY(shared.start || make_shared_part(&(Assembler){.arena = &arena}, &shared));
    Assembler assembler = {.arena = &arena};
    asm_move_imm(&assembler, R11, (int64_t)(uintptr_t)handler);
    asm_jump_outside_if(&assembler, CC_ALWAYS, shared.start);
    return install(&assembler, stub);
}
