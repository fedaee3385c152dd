// moves.c: orders a set of copies so that none overwrites what another has yet to read.
#include "jit/x64/generate.h"

static Operand place_operand(uint32_t place) {
    return place >= PLACE_SLOT ? slot_operand(place - PLACE_SLOT) : in_register(place);
}

static void emit_copy(Emitter *e, const Copy *copy, Register scratch) {
    Width width = width_of(copy->value->node);
    if (copy->to < PLACE_SLOT) {
        asm_load(e->a, width, copy->to, place_operand(copy->from));
    } else if (copy->from < PLACE_SLOT) {
        asm_store(e->a, width, place_operand(copy->to), copy->from);
    } else {
        asm_load(e->a, width, scratch, place_operand(copy->from));
        asm_store(e->a, width, place_operand(copy->to), scratch);
    }
}

static void emit_constant_copy(Emitter *e, const Copy *copy) {
    const Node *node = copy->value->node;
    if (copy->to < PLACE_SLOT) {
        x64_load_value_briefly(e, copy->to, copy->value, AT_HOME);
    } else if (node->op == IR_CONSTANT && fits_int32(node->bits)) {
        asm_store_imm(e->a, width_of(node), place_operand(copy->to), (int32_t)node->bits);
    } else {
        x64_load_value(e, SCRATCH, copy->value, AT_HOME);
        asm_store(e->a, width_of(node), place_operand(copy->to), SCRATCH);
    }
}

static const Copy *find_reader(const Copy *copies, uint32_t count, uint32_t place) {
    for (uint32_t i = 0; i < count; i++)
        if (copies[i].from == place)
            return &copies[i];
    return NULL;
}

// Moves copies[at] to the end of the first `count`.
static uint32_t set_aside(Copy *copies, uint32_t count, uint32_t at) {
    Copy copy = copies[at];
    copies[at] = copies[count - 1];
    copies[count - 1] = copy;
    return count - 1;
}

// Only cycles are left, so each place has one reader.
static void break_cycle(Emitter *e, Copy *copy) {
    asm_load(e->a, width_of(copy->value->node), SCRATCH, place_operand(copy->from));
    copy->from = SCRATCH;
}

void x64_parallel_copy(Emitter *e, Copy *copies, uint32_t count) {
    uint32_t pending = count;
    for (uint32_t i = count; i-- > 0;)
        if (copies[i].from == AT_HOME || copies[i].from == copies[i].to)
            pending = set_aside(copies, pending, i);
    Register scratch = SCRATCH;
    while (pending) {
        uint32_t before = pending;
        for (uint32_t i = pending; i-- > 0;) {
            if (!find_reader(copies, pending, copies[i].to)) {
                emit_copy(e, &copies[i], scratch);
                pending = set_aside(copies, pending, i);
            }
        }
        if (pending == before) {
            break_cycle(e, &copies[0]);
            scratch = FLOAT_SCRATCH;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        if (copies[i].from == AT_HOME)
            emit_constant_copy(e, &copies[i]);
}
