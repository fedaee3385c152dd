// dead_code.c: cleans up after the other passes.
#include "jit/cfg.h"
#include "jit/graph.h"
#include "jit/passes.h"

static Node *only_value(const Node *phi) {
    Node *value = NULL;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        Node *input = node_resolve(phi->inputs[i]);
        if (input == phi || input == value)
            continue;
        if (value)
            return NULL;
        value = input;
    }
    return value;
}

static void remove_redundant_phis(Graph *graph) {
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_BLOCK(block, graph->blocks) {
            FOR_EACH_NODE(phi, block) {
                if (phi->op != IR_PHI)
                    break;
                phi->replacement = only_value(phi);
                if (phi->replacement) {
                    node_remove(phi);
                    changed = graph->loops.count > 0;
                }
            }
        }
    }
}

static bool join_blocks(Graph *graph) {
    bool changed = false;
    FOR_EACH_BLOCK(block, graph->blocks) {
        while (block->successors.count == 1 && block->successors.items[0]->predecessors.count == 1) {
            Block *next = block->successors.items[0];
            node_remove(block->last);
            FOR_EACH_NODE(node, next)
            block_append(block, node);
            block->successors = next->successors;
            next->successors = (BlockList){0};
            FOR_EACH_BLOCK(successor, block->successors)
            successor->predecessors.items[block_predecessor_index(successor, next)] = block;
            changed = true;
        }
    }
    return changed;
}

typedef struct {
    uint32_t live;
    NodeList work;
} Marker;

static void mark_place(Node **place, void *context) {
    Marker *marker = context;
    Node *node = *place = node_resolve(*place);
    if (node && node->mark != marker->live) {
        node->mark = marker->live;
        LIST_PUSH(marker->work, node);
    }
}

static void mark_state(Marker *marker, FrameState *state) {
    for (; state && state->mark != marker->live; state = state->caller) {
        state->mark = marker->live;
        FrameState alone = *state;
        alone.caller = NULL;
        state_visit_values(&alone, mark_place, marker);
    }
}

// An allocation of unknown size may have to throw.
static bool has_effect(const Node *node) {
    if (node->op == IR_NEW_ARRAY)
        return node_resolve(node->inputs[0])->stamp.high > UINT16_MAX;
    return !node_is(node, IS_PURE | IS_REMOVABLE) || (node->flags & NODE_ORDERED);
}

static void remove_unused_nodes(Graph *graph) {
    Marker marker = {.live = graph_new_mark(graph)};
    FOR_EACH_BLOCK(block, graph->blocks) {
        for (Node *root = block->first; root; root = root->next) {
            if (has_effect(root))
                mark_place(&root, &marker);
            while (marker.work.count) {
                Node *node = marker.work.items[--marker.work.count];
                for (uint32_t i = 0; i < node->input_count; i++)
                    mark_place(&node->inputs[i], &marker);
                mark_state(&marker, node->state);
            }
        }
    }
    LIST_FREE(marker.work);
    FOR_EACH_BLOCK(block, graph->blocks)
    FOR_EACH_NODE(node, block)
    if (node->mark != marker.live)
        node_remove(node);
}

void dead_code_remove(Graph *graph) {
    remove_redundant_phis(graph);
    if (join_blocks(graph))
        REQUIRE(cfg_order_blocks(graph));
    remove_unused_nodes(graph);
}
