// slots.c: gives stack slots to the values that need them. Values whose lives don't overlap share a slot, and a phi
// shares one with its inputs where it can, so that the edge needs no copy.
#include "jit/lir/lir.h"

#include <string.h>

// A bit for each position, between two word indexes.
typedef struct {
    uint64_t *words;
    uint32_t first, end;
} Lifetime;

typedef struct {
    Lir *lir;
    uint32_t word_count;
    LIST_OF(uint64_t *) occupancy; // of each slot
    Lifetime wanted;
} SlotAssigner;

static void open_range(Lir *lir, LirValue *value, uint32_t from, uint32_t to) {
    if (!value->needs_slot)
        return;
    LiveRange *last = value->ranges.count ? &value->ranges.items[value->ranges.count - 1] : NULL;
    if (last && last->to == from)
        last->to = to;
    else
        LIST_PUSH_IN(lir->arena, value->ranges, ((LiveRange){from, to}));
}

static void close_range(LirValue *value, uint32_t position) {
    if (value->needs_slot)
        value->ranges.items[value->ranges.count - 1].to = position;
}

// Returns the number of positions.
static uint32_t build_ranges(Lir *lir) {
    uint32_t position = 0;
    FOR_EACH_BLOCK(block, lir->graph->blocks) {
        LirBlock *lowered = lir_block(lir, block);
        uint32_t end = position + 1 + lowered->instructions.count;
        FOR_EACH_ITEM(live, lowered->live_in) open_range(lir, live->value, position, end);
        position++;
        FOR_EACH_ITEM(instruction, lowered->instructions) {
            FOR_EACH_USE(use, instruction) {
                if (use->next_use == NEVER_USED)
                    close_range(use->value, position);
            }
            FOR_EACH_ITEM(value, instruction->last_in_state) close_range(*value, position);
            if (instruction->result)
                open_range(lir, instruction->result, position, end);
            position++;
        }
    }
    return position;
}

static LirValue *leader_of(LirValue *value) {
    LirValue *leader = value;
    while (leader->group)
        leader = leader->group;
    if (leader != value)
        value->group = leader;
    return leader;
}

static void form_groups(Lir *lir) {
    FOR_EACH_ITEM(place, lir->values) {
        LirValue *phi = *place;
        if (phi->node->op != IR_PHI)
            continue;
        for (uint32_t i = 0; i < phi->node->input_count; i++) {
            LirValue *input = leader_of(phi_input(lir, phi, i));
            if (!input->is_constant && input != leader_of(phi))
                input->group = leader_of(phi);
        }
    }
    FOR_EACH_ITEM(place, lir->values) {
        LirValue *value = *place, *leader = leader_of(value);
        if (value->needs_slot && leader != value) {
            value->next_in_group = leader->next_in_group;
            leader->next_in_group = value;
        }
    }
}

static uint64_t bits_in_word(LiveRange range, uint32_t word) {
    uint64_t from = word == range.from / 64 ? ~0ULL << range.from % 64 : ~0ULL;
    return word == range.to / 64 ? from & ~(~0ULL << range.to % 64) : from;
}

// Fails if the value's life overlaps what is there.
static bool add_to_lifetime(Lifetime *lifetime, const LirValue *value) {
    FOR_EACH_ITEM(range, value->ranges) {
        for (uint32_t word = range->from / 64; word <= range->to / 64; word++)
            if (lifetime->words[word] & bits_in_word(*range, word))
                return false;
    }
    FOR_EACH_ITEM(range, value->ranges) {
        for (uint32_t word = range->from / 64; word <= range->to / 64; word++)
            lifetime->words[word] |= bits_in_word(*range, word);
        lifetime->first = MIN(lifetime->first, range->from / 64);
        lifetime->end = MAX(lifetime->end, range->to / 64 + 1);
    }
    return true;
}

static bool overlaps(const Lifetime *lifetime, const uint64_t *occupancy) {
    for (uint32_t word = lifetime->first; word < lifetime->end; word++)
        if (lifetime->words[word] & occupancy[word])
            return true;
    return false;
}

// Finds a slot for the wanted lifetime, which is empty afterwards.
static uint32_t take_slot(SlotAssigner *assigner) {
    Lifetime *wanted = &assigner->wanted;
    Arena *arena = assigner->lir->arena;
    uint32_t slot = 0;
    while (slot < assigner->occupancy.count && overlaps(wanted, assigner->occupancy.items[slot]))
        slot++;
    if (slot == assigner->occupancy.count)
        LIST_PUSH_IN(arena, assigner->occupancy, ARENA_ARRAY(arena, uint64_t, assigner->word_count));
    for (uint32_t word = wanted->first; word < wanted->end; word++) {
        assigner->occupancy.items[slot][word] |= wanted->words[word];
        wanted->words[word] = 0;
    }
    wanted->first = assigner->word_count;
    wanted->end = 0;
    return slot;
}

static void assign_group(SlotAssigner *assigner, LirValue *waiting) {
    while (waiting) {
        LirValue *sharing = NULL, *left_over = NULL;
        for (LirValue *value = waiting, *next; value; value = next) {
            next = value->next_in_group;
            LirValue **list = add_to_lifetime(&assigner->wanted, value) ? &sharing : &left_over;
            value->next_in_group = *list;
            *list = value;
        }
        uint32_t slot = take_slot(assigner);
        for (; sharing; sharing = sharing->next_in_group)
            sharing->slot = assigner->lir->slot_count + slot;
        waiting = left_over;
    }
}

static bool is_needless(const LirBlock *block, const EdgeMove *move) {
    if (move->to != AT_HOME || !move->source->needs_slot || move->source->slot != move->target->slot)
        return false;
    return move->source->stored_at_definition || !(block->exit.unsaved & register_bit(move->from));
}

static void drop_needless_moves(LirBlock *block) {
    uint32_t kept = 0;
    FOR_EACH_ITEM(move, block->edge_moves) {
        if (!is_needless(block, move))
            block->edge_moves.items[kept++] = *move;
    }
    block->edge_moves.count = kept;
}

void lir_assign_slots(Lir *lir) {
    uint32_t word_count = build_ranges(lir) / 64 + 1;
    SlotAssigner assigner = {.lir = lir, .word_count = word_count};
    assigner.wanted = (Lifetime){ARENA_ARRAY(lir->arena, uint64_t, word_count), word_count, 0};
    form_groups(lir);
    FOR_EACH_ITEM(place, lir->values) {
        LirValue *leader = *place;
        if (!leader->group)
            assign_group(&assigner, leader->needs_slot ? leader : leader->next_in_group);
    }
    // With a word for each lock, the Java stack overflows before the lock stack, which is as large.
    lir->slot_count = MAX(lir->slot_count + assigner.occupancy.count, lir->lock_count);
    FOR_EACH_BLOCK(block, lir->graph->blocks) drop_needless_moves(lir_block(lir, block));
}
