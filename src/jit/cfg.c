#include "jit/cfg.h"
#include "jit/graph.h"
#include "jit/memory.h"

// A loop whose exits were never taken is still guessed to end.
static const float MAX_REPEAT_PROBABILITY = 0.999F;

typedef struct {
    Block *block;
    uint32_t visited;
} Visit;

// The successor that is visited last comes directly after the block, so that should be the likely one.
static Block *next_successor(Visit *visit) {
    BlockList successors = visit->block->successors;
    uint32_t number = visit->visited++;
    if (number == successors.count)
        return NULL;
    bool second_is_likely =
        successors.count == 2 && successors.items[1]->probability > successors.items[0]->probability;
    return successors.items[second_is_likely ? number : successors.count - 1 - number];
}

static void order_reachable_blocks(Graph *graph) {
    uint32_t reached = graph_new_mark(graph);
    LIST_OF(Visit) stack = {0};
    LIST_PUSH(stack, ((Visit){graph->blocks.items[0], 0}));
    graph->blocks.items[0]->mark = reached;
    graph->blocks.count = 0;
    while (stack.count) {
        Block *successor = next_successor(&stack.items[stack.count - 1]);
        if (!successor) {
            stack.count--;
            LIST_PUSH_IN(graph->arena, graph->blocks, stack.items[stack.count].block);
        } else if (successor->mark != reached) {
            successor->mark = reached;
            LIST_PUSH(stack, ((Visit){successor, 0}));
        }
    }
    LIST_FREE(stack);

    Block **blocks = graph->blocks.items;
    for (uint32_t low = 0, high = graph->blocks.count - 1; low < high; low++, high--) {
        Block *first = blocks[low];
        blocks[low] = blocks[high];
        blocks[high] = first;
    }
    for (uint32_t id = 0; id < graph->blocks.count; id++) {
        Block *block = blocks[id];
        block->id = id;
        block->loop = NULL;
        for (uint32_t i = block->predecessors.count; i-- > 0;)
            if (block->predecessors.items[i]->mark != reached)
                block_remove_predecessor(block, block->predecessors.items[i]);
    }
}

// Back edges add nothing to the dominators of a reducible graph, so one pass is enough.
static void find_dominators(Graph *graph) {
    FOR_EACH_BLOCK(block, graph->blocks) {
        Block *dominator = NULL;
        FOR_EACH_BLOCK(predecessor, block->predecessors)
        if (predecessor->id < block->id)
            dominator = dominator ? block_common_dominator(dominator, predecessor) : predecessor;
        if (dominator)
            block_set_dominator(block, dominator);
    }
}

// Walks back from the blocks in `work` to the header. Inner loops are complete, and are crossed in one step.
static void collect_loop(Graph *graph, Loop *loop, BlockList *work) {
    loop->header->loop = loop;
    while (work->count) {
        Block *block = work->items[--work->count];
        if (block->loop) {
            Loop *inner = block->loop;
            while (inner->parent)
                inner = inner->parent;
            if (inner == loop)
                continue;
            inner->parent = loop;
            loop->has_inner_loop = true;
            block = inner->header;
        } else {
            block->loop = loop;
        }
        FOR_EACH_BLOCK(predecessor, block->predecessors)
        if (predecessor->id < block->id)
            LIST_PUSH_IN(graph->arena, *work, predecessor);
    }
}

static bool find_loops(Graph *graph, bool *found) {
    BlockList work = {0};
    for (uint32_t id = graph->blocks.count; id-- > 0;) {
        Block *header = graph->blocks.items[id];
        FOR_EACH_BLOCK(predecessor, header->predecessors) {
            if (predecessor->id < id)
                continue;
            TRY(block_dominates(header, predecessor));
            LIST_PUSH_IN(graph->arena, work, predecessor);
        }
        if (!work.count)
            continue;
        Loop *loop = ARENA_NEW(graph->arena, Loop);
        loop->header = header;
        collect_loop(graph, loop, &work);
        *found = true;
    }
    return true;
}

// Appends a chain of blocks, in which a header stands for its whole loop. Chains are indexed by the old ids.
static void place_chain(Graph *graph, Block *first, Block *const *next, Block *const *first_inside) {
    for (Block *block = first; block; block = next[block->id]) {
        graph->blocks.items[graph->blocks.count++] = block;
        if (!block_is_loop_header(block))
            continue;
        Loop *loop = block->loop;
        loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
        LIST_PUSH_IN(graph->arena, graph->loops, loop);
        place_chain(graph, first_inside[block->id], next, first_inside);
        loop->last = graph->blocks.items[graph->blocks.count - 1];
    }
}

static void gather_loops(Graph *graph) {
    uint32_t count = graph->blocks.count;
    Block **next = ARENA_ARRAY(graph->arena, Block *, count);
    Block **first_inside = ARENA_ARRAY(graph->arena, Block *, count);
    Block *first = NULL;
    for (uint32_t id = count; id-- > 0;) {
        Block *block = graph->blocks.items[id];
        Loop *around = block_is_loop_header(block) ? block->loop->parent : block->loop;
        Block **chain = around ? &first_inside[around->header->id] : &first;
        next[id] = *chain;
        *chain = block;
    }
    graph->blocks.count = 0;
    place_chain(graph, first, next, first_inside);
    for (uint32_t id = 0; id < count; id++)
        graph->blocks.items[id]->id = id;
}

bool cfg_order_blocks(Graph *graph) {
    graph->loops.count = 0;
    order_reachable_blocks(graph);
    find_dominators(graph);
    bool has_loops = false;
    TRY(find_loops(graph, &has_loops));
    if (has_loops)
        gather_loops(graph);
    return true;
}

static float edge_frequency(const Block *from, const Block *to) {
    return from->successors.count > 1 ? from->frequency * to->probability : from->frequency;
}

// `trips` is indexed by the ids of headers.
static void spread_frequency(Graph *graph, Block *first, const Block *last, const float *trips) {
    first->frequency = 1;
    for (uint32_t id = first->id + 1; id <= last->id; id++) {
        Block *block = graph->blocks.items[id];
        float sum = 0;
        FOR_EACH_BLOCK(predecessor, block->predecessors)
        if (predecessor->id < id)
            sum += edge_frequency(predecessor, block);
        float frequency = block_is_loop_header(block) ? sum * trips[id] : sum;
        block->frequency = MIN(MAX(frequency, 1e-9F), 1e12F);
    }
}

// A branch in an inlined method has that method's odds, even where this caller never goes on from one of its sides.
static void discount_dead_ends(Graph *graph) {
    uint32_t dead_end = graph_new_mark(graph);
    for (uint32_t id = graph->blocks.count; id-- > 0;) {
        Block *block = graph->blocks.items[id];
        float live = 0;
        FOR_EACH_BLOCK(successor, block->successors)
        live += successor->mark == dead_end ? 0 : successor->probability;
        if (live == 0 && (block->successors.count || block->last->op == IR_DEOPTIMIZE))
            block->mark = dead_end;
        for (uint32_t i = 0; live > 0 && block->successors.count > 1 && i < block->successors.count; i++) {
            Block *successor = block->successors.items[i];
            successor->probability = successor->mark == dead_end ? RARE : successor->probability / live;
        }
    }
}

void cfg_estimate_frequencies(Graph *graph) {
    discount_dead_ends(graph);
    float *trips = ARENA_ARRAY(graph->arena, float, graph->blocks.count);
    for (uint32_t i = graph->loops.count; i-- > 0;) {
        Loop *loop = graph->loops.items[i];
        spread_frequency(graph, loop->header, loop->last, trips);
        float repeat = 0;
        FOR_EACH_BLOCK(predecessor, loop->header->predecessors)
        if (loop_contains(loop, predecessor))
            repeat += edge_frequency(predecessor, loop->header);
        trips[loop->header->id] = 1 / (1 - MIN(repeat, MAX_REPEAT_PROBABILITY));
    }
    spread_frequency(graph, graph->blocks.items[0], graph->blocks.items[graph->blocks.count - 1], trips);
}

void cfg_find_loop_writes(Graph *graph) {
    FOR_EACH_BLOCK(block, graph->blocks) {
        uint64_t writes = 0;
        for (Node *node = block->loop ? block->first : NULL; node; node = node->next)
            writes |= node_writes(node);
        for (Loop *loop = block->loop; loop; loop = loop->parent)
            loop->writes |= writes;
    }
}

bool loop_always_runs(const Loop *loop, const Block *block) {
    for (uint32_t i = 1; i < loop->header->predecessors.count; i++)
        TRY(block_dominates(block, loop->header->predecessors.items[i]));
    return true;
}
