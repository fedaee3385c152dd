// allocate.c: the register allocator, a linear scan of the second-chance kind.
// It walks the blocks in order, and splits a value's life wherever it runs out of registers, by sending home the value
// whose next use is furthest away. A block where paths meet takes over the registers of its most frequent predecessor,
// so the moves, stores and reloads that a rare path causes stay on that path. Last, a value that would be stored more
// often than it is defined is stored once, at its definition.
#include "jit/lir/lir.h"

#include <string.h>

// A block counts as part of a loop's steady path above this share of the header's frequency.
#define STEADY_SHARE 0.15F
// Left free at the header of a loop that has more values than registers.
enum { LOOP_WORKING_REGISTERS = 3, PARTNER_STEPS = 4 };

typedef struct {
    Lir *lir;
    LirBlock *block;
    Instruction *instruction;
    RegisterState now;
    RegisterSet pinned;   // in use by the current instruction
    RegisterSet reserved; // for the next values of the enclosing loop's phis
    ValueSet roots;       // the live references
} Allocator;

static RegisterSet registers_for(const Allocator *allocator, const LirValue *value) {
    return allocator->lir->allocatable[value->is_float];
}

static uint32_t first_of(RegisterSet set) { return set ? (uint32_t)__builtin_ctz(set) : AT_HOME; }

static void occupy(Allocator *allocator, uint32_t reg, LirValue *value, bool is_unsaved) {
    allocator->now.holders[reg] = value;
    allocator->now.used |= register_bit(reg);
    allocator->now.unsaved |= is_unsaved ? register_bit(reg) : 0;
    value->reg = (uint8_t)reg;
}

// Returns whether the value was in no other place.
static bool vacate(Allocator *allocator, LirValue *value) {
    RegisterSet bit = register_bit(value->reg);
    bool was_unsaved = allocator->now.unsaved & bit;
    allocator->now.used &= ~bit;
    allocator->now.unsaved &= ~bit;
    value->reg = AT_HOME;
    return was_unsaved;
}

static void release(Allocator *allocator, LirValue *value) {
    vacate(allocator, value);
    if (value->is_root && set_has(&allocator->roots, value))
        set_remove(&allocator->roots, value);
}

static void add_move(Allocator *allocator, LirValue *value, uint32_t from, uint32_t to) {
    LIST_PUSH_IN(allocator->lir->arena, allocator->instruction->moves, ((Move){value, (uint8_t)from, (uint8_t)to}));
}

static void count_store(LirValue *value, const LirBlock *block) {
    value->needs_slot = true;
    value->store_frequency += block->block->frequency;
}

static void send_home(Allocator *allocator, LirValue *value) {
    uint32_t reg = value->reg;
    if (vacate(allocator, value)) {
        add_move(allocator, value, reg, AT_HOME);
        count_store(value, allocator->block);
    }
}

// The register among `choices` that the value or what it flows into would like, or AT_HOME.
static uint32_t wish_of(const LirValue *value, RegisterSet choices) {
    for (uint32_t step = 0; value && step < PARTNER_STEPS; step++, value = value->partner)
        if (choices & register_bit(value->preferred))
            return value->preferred;
    return AT_HOME;
}

static uint32_t pick_free(const Allocator *allocator, const LirValue *value, RegisterSet choices) {
    choices &= ~allocator->now.used;
    uint32_t wish = wish_of(value, choices);
    if (wish != AT_HOME)
        return wish;
    return first_of(choices & ~allocator->reserved ? choices & ~allocator->reserved : choices);
}

static uint32_t pick_victim(const Allocator *allocator, RegisterSet choices) {
    uint32_t victim = AT_HOME;
    uint64_t best = 0;
    FOR_EACH_REGISTER(reg, choices) {
        const LirValue *holder = allocator->now.holders[reg];
        bool costs_a_store = allocator->now.unsaved & register_bit(reg);
        uint64_t score = (uint64_t)holder->next_use + (costs_a_store ? 1 : 8);
        if (score > best) {
            best = score;
            victim = reg;
        }
    }
    REQUIRE(victim != AT_HOME);
    return victim;
}

// An empty register that the current instruction isn't using. `value` may be NULL.
static uint32_t take_register(Allocator *allocator, const LirValue *value, RegisterSet choices) {
    choices &= ~allocator->pinned;
    uint32_t reg = pick_free(allocator, value, choices);
    if (reg == AT_HOME) {
        reg = pick_victim(allocator, choices);
        send_home(allocator, allocator->now.holders[reg]);
    }
    allocator->pinned |= register_bit(reg);
    return reg;
}

// Empties the registers in `clobbers`: into other registers while there are some.
static void evacuate(Allocator *allocator, RegisterSet clobbers) {
    FOR_EACH_REGISTER(reg, clobbers & allocator->now.used) {
        LirValue *value = allocator->now.holders[reg];
        uint32_t refuge = pick_free(allocator, value, registers_for(allocator, value) & ~clobbers & ~allocator->pinned);
        if (refuge == AT_HOME || value->is_constant) {
            send_home(allocator, value);
        } else {
            add_move(allocator, value, reg, refuge);
            occupy(allocator, refuge, value, vacate(allocator, value));
        }
    }
}

static void load(Allocator *allocator, LirValue *value) {
    uint32_t reg = take_register(allocator, value, registers_for(allocator, value));
    add_move(allocator, value, AT_HOME, reg);
    occupy(allocator, reg, value, false);
}

static bool is_worth_loading(const Allocator *allocator, const Use *use) {
    LirValue *value = use->value;
    return use->need == NEEDS_OPERAND && !value->is_constant && use->next_use - value->next_use < DISTANCE_FAR &&
           (registers_for(allocator, value) & ~allocator->now.used & ~allocator->pinned);
}

static void place_operands(Allocator *allocator, Instruction *instruction) {
    FOR_EACH_USE(use, instruction) allocator->pinned |= register_bit(use->value->reg);
    FOR_EACH_USE(use, instruction) {
        if (use->value->reg == AT_HOME && use->need == NEEDS_REGISTER)
            load(allocator, use->value);
    }
    for (uint32_t i = 0; i < instruction->temporary_count; i++)
        instruction->temporaries[i] = (uint8_t)take_register(allocator, NULL, allocator->lir->allocatable[0]);
    FOR_EACH_USE(use, instruction) {
        if (use->value->reg == AT_HOME && is_worth_loading(allocator, use))
            load(allocator, use->value);
        use->reg = use->value->reg;
    }
}

static void advance_operands(Allocator *allocator, Instruction *instruction) {
    FOR_EACH_USE(use, instruction) {
        use->value->next_use = use->next_use;
        if (use->next_use == NEVER_USED)
            release(allocator, use->value);
    }
}

static void record_state(Allocator *allocator, Instruction *instruction) {
    Arena *arena = allocator->lir->arena;
    if (instruction->node->state || instruction->null_check)
        instruction->state = arena_copy(arena, &allocator->now, sizeof(RegisterState));
    if (node_is(instruction->node, IS_SAFEPOINT)) {
        instruction->roots.count = allocator->roots.count;
        instruction->roots.items =
            arena_copy(arena, allocator->roots.items, allocator->roots.count * sizeof(LirValue *));
    }
}

static void release_state_values(Allocator *allocator, Instruction *instruction) {
    FOR_EACH_ITEM(value, instruction->last_in_state) release(allocator, *value);
}

// Whether the value dies at this instruction, though a frame state needs it until the end.
static bool dies_in_state(const Instruction *instruction, const LirValue *value) {
    FOR_EACH_ITEM(dying, instruction->last_in_state) {
        if (*dying == value)
            return true;
    }
    return false;
}

static void note_definition(LirValue *value, uint32_t reg) {
    value->defined_in = (uint8_t)reg;
    if (reg == AT_HOME) {
        value->needs_slot = true;
        return;
    }
    value->preferred = (uint8_t)reg;
    if (value->partner && value->partner->preferred == AT_HOME)
        value->partner->preferred = (uint8_t)reg;
}

static uint32_t choose_result_register(Allocator *allocator, Instruction *instruction) {
    LirValue *result = instruction->result;
    RegisterSet choices = registers_for(allocator, result);
    if (!instruction->result_is_early) {
        // The registers of operands that died are free again.
        RegisterSet operands = 0;
        FOR_EACH_USE(use, instruction) operands |= register_bit(use->reg);
        allocator->pinned &= ~operands | allocator->now.used;
        RegisterSet free = choices & ~allocator->now.used & ~allocator->pinned;
        if (wish_of(result, free) == AT_HOME) {
            FOR_EACH_USE(use, instruction) {
                if (free & register_bit(use->reg) & (use == instruction->uses ? ~0U : ~allocator->reserved))
                    return use->reg;
            }
        }
    }
    return take_register(allocator, result, choices);
}

static void define_result(Allocator *allocator, Instruction *instruction, uint32_t reg) {
    LirValue *result = instruction->result;
    note_definition(result, reg);
    if (instruction->result_next_use == NEVER_USED)
        return;
    result->next_use = instruction->result_next_use;
    occupy(allocator, reg, result, true);
    if (result->is_root)
        set_add(&allocator->roots, result);
}

static void allocate_call(Allocator *allocator, Instruction *instruction) {
    FOR_EACH_USE(use, instruction) {
        use->reg = use->value->reg;
        allocator->pinned |= register_bit(use->reg);
    }
    advance_operands(allocator, instruction);
    evacuate(allocator, instruction->clobbers);
    record_state(allocator, instruction);
    release_state_values(allocator, instruction);
    allocator->pinned = 0;
    if (instruction->result)
        define_result(allocator, instruction,
                      take_register(allocator, instruction->result, registers_for(allocator, instruction->result)));
}

static void allocate_instruction(Allocator *allocator, Instruction *instruction) {
    allocator->pinned = instruction->clobbers;
    evacuate(allocator, instruction->clobbers);
    place_operands(allocator, instruction);
    advance_operands(allocator, instruction);
    if (node_is(instruction->node, IS_SAFEPOINT)) {
        // The collector is not told of the registers that hold constants.
        FOR_EACH_REGISTER(reg, allocator->now.used) {
            if (allocator->now.holders[reg]->is_constant)
                vacate(allocator, allocator->now.holders[reg]);
        }
    }
    uint32_t reg = AT_HOME;
    if (instruction->result) {
        // A plain load writes nothing before it faults, so it may overwrite a base that only its own state still needs.
        const Use *base = &instruction->uses[USE_BASE];
        bool reuses_base = instruction->node == instruction->access && instruction->null_check &&
                           !instruction->result_is_early && !instruction->result->is_float &&
                           dies_in_state(instruction, base->value) &&
                           wish_of(instruction->result, ~allocator->now.used) == AT_HOME;
        reg = reuses_base ? base->reg : choose_result_register(allocator, instruction);
    }
    record_state(allocator, instruction);
    release_state_values(allocator, instruction);
    if (instruction->result)
        define_result(allocator, instruction, reg);
}

static bool is_phi_of(const LirValue *value, const Block *block) {
    return value->node->op == IR_PHI && value->node->block == block;
}

static bool is_saved(const RegisterState *state, uint32_t reg) { return !(state->unsaved & register_bit(reg)); }

// Keeps a live value in the register that it has in `from`, if any.
static void inherit(Allocator *allocator, const RegisterState *from, LirValue *value) {
    uint32_t reg = state_find(from, value);
    if (reg != AT_HOME)
        occupy(allocator, reg, value, !is_saved(from, reg));
}

// Gives a phi the register of its input, if that is empty now.
static void inherit_input(Allocator *allocator, const LirBlock *from, LirValue *phi) {
    uint32_t edge = block_predecessor_index(allocator->block->block, from->block);
    uint32_t reg = state_find(&from->exit, phi_input(allocator->lir, phi, edge));
    if (reg != AT_HOME && !(allocator->now.used & register_bit(reg)))
        occupy(allocator, reg, phi, true);
}

static void give_free_register(Allocator *allocator, LirValue *value) {
    uint32_t reg = pick_free(allocator, value, registers_for(allocator, value));
    if (reg != AT_HOME)
        occupy(allocator, reg, value, is_phi_of(value, allocator->block->block));
}

static bool is_in_register_on_all_edges(const Allocator *allocator, const LirValue *value) {
    FOR_EACH_BLOCK(predecessor, allocator->block->block->predecessors) {
        if (state_find(&lir_block(allocator->lir, predecessor)->exit, value) == AT_HOME)
            return false;
    }
    return true;
}

static void start_merge(Allocator *allocator) {
    Block *block = allocator->block->block, *hottest = block->predecessors.items[0];
    FOR_EACH_BLOCK(predecessor, block->predecessors) {
        if (predecessor->frequency > hottest->frequency)
            hottest = predecessor;
    }
    const LirBlock *from = lir_block(allocator->lir, hottest);
    FOR_EACH_REGISTER(reg, from->exit.used) {
        LirValue *value = from->exit.holders[reg];
        if (value->next_use == NEVER_USED)
            continue;
        // Don't make another edge reload what is not going to be used from the register.
        uint32_t useless = is_saved(&from->exit, reg) ? DISTANCE_FAR : DISTANCE_CALL;
        if (value->next_use < useless || is_in_register_on_all_edges(allocator, value))
            occupy(allocator, reg, value, !is_saved(&from->exit, reg));
    }
    FOR_EACH_ITEM(phi, allocator->block->phis) {
        if ((*phi)->next_use < DISTANCE_CALL)
            inherit_input(allocator, from, *phi);
    }
    FOR_EACH_ITEM(phi, allocator->block->phis) {
        if ((*phi)->reg == AT_HOME && (*phi)->next_use < DISTANCE_FAR)
            give_free_register(allocator, *phi);
    }
}

static int compare_distances(const void *a, const void *b) {
    const LiveValue *first = a, *second = b;
    if (first->distance != second->distance)
        return first->distance < second->distance ? -1 : 1;
    return first->value->node->id < second->value->node->id ? -1 : 1;
}

typedef struct {
    int32_t spare[2]; // registers that the loop's steady path leaves over, if every live value has one
    bool has_call;
} LoopNeeds;

static LoopNeeds needs_of_loop(const Lir *lir, const Loop *loop) {
    uint32_t pressure[2] = {0, 0};
    LoopNeeds needs = {0};
    for (uint32_t id = loop->header->id; id <= loop->last->id; id++) {
        const LirBlock *block = &lir->blocks[id];
        if (block->block->frequency < loop->header->frequency * STEADY_SHARE)
            continue;
        needs.has_call |= block->has_call;
        for (uint32_t kind = 0; kind < 2; kind++)
            pressure[kind] = MAX(pressure[kind], block->pressure[kind]);
    }
    for (uint32_t kind = 0; kind < 2; kind++)
        needs.spare[kind] = __builtin_popcount(lir->allocatable[kind]) - (int32_t)pressure[kind] - 1;
    return needs;
}

// Sorts the header's live values so that those that are to be in registers come first, and returns their number.
static uint32_t choose_loop_residents(Allocator *allocator, const LirBlock *from) {
    LirBlock *header = allocator->block;
    LoopNeeds needs = needs_of_loop(allocator->lir, header->block->loop);
    if (header->live_in.count)
        qsort(header->live_in.items, header->live_in.count, sizeof(LiveValue), compare_distances);
    // A value that the loop doesn't use stays only if nothing will push it out, or each turn would reload it.
    int32_t room[2], unused_room[2] = {needs.spare[0], needs.spare[1]};
    FOR_EACH_ITEM(live, header->live_in) unused_room[live->value->is_float] += live->distance >= DISTANCE_FAR;
    for (uint32_t kind = 0; kind < 2; kind++)
        room[kind] = __builtin_popcount(allocator->lir->allocatable[kind]) -
                     MIN(MAX(-unused_room[kind], 0), LOOP_WORKING_REGISTERS);

    uint32_t count = 0;
    FOR_EACH_ITEM(live, header->live_in) {
        LirValue *value = live->value;
        bool is_phi = is_phi_of(value, header->block), stays = live->distance < DISTANCE_FAR;
        if (!stays && (is_phi || state_find(&from->exit, value) != AT_HOME))
            stays = !needs.has_call && unused_room[value->is_float]-- > 0;
        if (stays && room[value->is_float]-- > 0) {
            LiveValue displaced = header->live_in.items[count];
            header->live_in.items[count++] = *live;
            *live = displaced;
        }
    }
    return count;
}

static void start_loop(Allocator *allocator) {
    LirBlock *header = allocator->block;
    const LirBlock *from = lir_block(allocator->lir, header->block->predecessors.items[0]);
    uint32_t count = choose_loop_residents(allocator, from);
    const LiveValue *residents = header->live_in.items;
    for (uint32_t i = 0; i < count; i++)
        inherit(allocator, &from->exit, residents[i].value);
    for (uint32_t i = 0; i < count; i++)
        if (is_phi_of(residents[i].value, header->block))
            inherit_input(allocator, from, residents[i].value);
    for (uint32_t i = 0; i < count; i++) {
        LirValue *value = residents[i].value;
        if (value->reg == AT_HOME)
            give_free_register(allocator, value);
        value->preferred = value->reg;
    }
}

static RegisterSet loop_phi_registers(const Lir *lir, const Loop *loop) {
    RegisterSet registers = 0;
    if (loop)
        FOR_EACH_ITEM(phi, lir_block(lir, loop->header)->phis) registers |= register_bit((*phi)->defined_in);
    return registers;
}

static void forget_holders(const RegisterState *state) {
    FOR_EACH_REGISTER(reg, state->used) {
        state->holders[reg]->reg = AT_HOME;
        state->holders[reg]->next_use = NEVER_USED;
    }
}

static void start_block(Allocator *allocator, LirBlock *lowered) {
    Block *block = lowered->block;
    forget_holders(&allocator->now);
    allocator->now.used = allocator->now.unsaved = allocator->roots.count = 0;
    allocator->block = lowered;
    FOR_EACH_BLOCK(predecessor, block->predecessors) forget_holders(&lir_block(allocator->lir, predecessor)->exit);
    FOR_EACH_ITEM(phi, lowered->phis)(*phi)->next_use = NEVER_USED;
    FOR_EACH_ITEM(live, lowered->live_in) {
        live->value->next_use = live->distance;
        if (live->value->is_root)
            set_add(&allocator->roots, live->value);
    }

    if (block->predecessors.count == 0)
        FOR_EACH_ITEM(live, lowered->live_in) occupy(allocator, live->value->defined_in, live->value, true);
    else if (block_is_loop_header(block))
        start_loop(allocator);
    else
        start_merge(allocator);
    FOR_EACH_ITEM(phi, lowered->phis) {
        if ((*phi)->next_use != NEVER_USED)
            note_definition(*phi, (*phi)->reg);
    }
    lowered->entry = allocator->now;
    allocator->reserved = loop_phi_registers(allocator->lir, block->loop);
}

static void add_edge_move(Lir *lir, LirBlock *from, EdgeMove move) { LIST_PUSH_IN(lir->arena, from->edge_moves, move); }

// Finds the moves that turn the registers at the end of `from` into those that its one successor expects.
static void resolve_edge(Lir *lir, LirBlock *from, LirBlock *to) {
    uint32_t edge = block_predecessor_index(to->block, from->block);
    FOR_EACH_REGISTER(reg, from->exit.used) from->exit.holders[reg]->reg = (uint8_t)reg;
    FOR_EACH_REGISTER(reg, to->entry.used) to->entry.holders[reg]->preferred = (uint8_t)reg;
    FOR_EACH_ITEM(live, to->live_in) {
        LirValue *target = live->value;
        bool is_phi = is_phi_of(target, to->block);
        LirValue *source = is_phi ? phi_input(lir, target, edge) : target;
        bool has_register =
            (to->entry.used & register_bit(target->preferred)) && to->entry.holders[target->preferred] == target;
        uint8_t reg = has_register ? target->preferred : AT_HOME;
        if (has_register && reg != source->reg)
            add_edge_move(lir, from, (EdgeMove){source, target, source->reg, reg});
        if (is_phi ? has_register : !is_saved(&to->entry, reg) || is_saved(&from->exit, source->reg))
            continue;
        // A phi's input that is in its slot as well may turn out to share that slot with the phi.
        add_edge_move(lir, from, (EdgeMove){source, target, source->reg, AT_HOME});
        if (!is_phi)
            count_store(target, from);
    }
    forget_holders(&from->exit);
}

void lir_allocate_registers(Lir *lir) {
    Allocator allocator = {.lir = lir, .roots.items = ARENA_ARRAY(lir->arena, LirValue *, lir->values.count)};
    FOR_EACH_BLOCK(block, lir->graph->blocks) {
        LirBlock *lowered = lir_block(lir, block);
        start_block(&allocator, lowered);
        FOR_EACH_ITEM(instruction, lowered->instructions) {
            allocator.instruction = instruction;
            allocator.pinned = 0;
            (instruction_is_call(instruction) ? allocate_call : allocate_instruction)(&allocator, instruction);
        }
        lowered->exit = allocator.now;
    }
    forget_holders(&allocator.now);
    FOR_EACH_BLOCK(block, lir->graph->blocks) {
        if (block->last->op == IR_GOTO)
            resolve_edge(lir, lir_block(lir, block), lir_block(lir, block->successors.items[0]));
    }
    FOR_EACH_ITEM(place, lir->values) {
        LirValue *value = *place;
        value->stored_at_definition =
            value->needs_slot &&
            (value->defined_in == AT_HOME || value->store_frequency >= 0.99F * value->node->block->frequency);
    }
}
