// print.c: the IR as text, for -XX:PrintIR and failed checks.
#include "jit/graph.h"
#include "model/class.h"

static void print_value(Buffer *text, const Node *node) {
    if (!node)
        buffer_format(text, " _");
    else if (node->op == IR_CONSTANT && value_is_float(node->type))
        buffer_format(text, " #%g", constant_real_value(node));
    else if (node->op == IR_CONSTANT)
        buffer_format(text, node->type == VALUE_REF ? " null" : " #%lld", (long long)node->bits);
    else if (node->op == IR_OBJECT)
        buffer_format(text, " object%u:%s", node->object->number, node->object->klass->name->chars);
    else if (node->op == IR_CLASS || node->op == IR_CLASS_INDEX)
        buffer_format(text, " %s", node->klass->name->chars);
    else
        buffer_format(text, node->op == IR_VIRTUAL ? " virtual%u" : " v%u", node->id);
}

static void print_state(Buffer *text, const FrameState *state) {
    for (const FrameState *frame = state; frame; frame = frame->caller) {
        buffer_format(text, " {%s@%u", frame->method->name->chars, frame->bci);
        for (uint32_t i = 0; i < state_value_count(frame); i++)
            if (frame->values[i])
                print_value(text, frame->values[i]);
        buffer_append_char(text, '}');
    }
    for (uint32_t i = 0; i < state->object_count; i++) {
        print_value(text, state->objects[i].identity);
        buffer_append_char(text, '(');
        for (uint32_t j = 0; j < state->objects[i].field_count; j++)
            print_value(text, state->objects[i].fields[j].value);
        buffer_append_char(text, ')');
    }
}

static void print_node(Buffer *text, const Node *node) {
    static const char *const types[] = {"", ".i32", ".i64", ".f32", ".f64", ".ref"};
    static const char *const conditions[] = {"==", "!=", "<", ">=", ">", "<=", "u<", "u>=", "u>", "u<=", "<:", "!<:"};
    buffer_format(text, "  v%u %s%s", node->id, ir_op_info[node->op].name, types[node->type]);
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (i == 1 && node_is(node, HAS_TEST))
            buffer_format(text, " %s", conditions[node->test.condition]);
        print_value(text, node->inputs[i]);
    }
    if (node_is(node, HAS_ADDRESS))
        buffer_format(text, " [%s *%d %+d]",
                      type_letter(node->access.type) == 'L' ? "ref" : type_name(node->access.type),
                      1 << node->access.scale, node->access.offset);
    else if (node->op == IR_NEW || node->op == IR_NEW_ARRAY)
        buffer_format(text, " %s", node->klass->name->chars);
    else if (node_is(node, IS_CALL) && node->call.method)
        buffer_format(text, " %s.%s", node->call.method->holder->name->chars, node->call.method->name->chars);
    else if (node->op == IR_PARAMETER || node->op == IR_OSR_VALUE)
        buffer_format(text, " %d", node->number);
    if (node->state)
        print_state(text, node->state);
    buffer_append_char(text, '\n');
}

void ir_print(const Graph *graph, Buffer *text) {
    FOR_EACH_BLOCK(block, graph->blocks) {
        buffer_format(text, "B%u (%.3g)%s", block->id, block->frequency, block_is_loop_header(block) ? " loop" : "");
        FOR_EACH_BLOCK(predecessor, block->predecessors)
        buffer_format(text, " <-B%u", predecessor->id);
        FOR_EACH_BLOCK(successor, block->successors)
        buffer_format(text, " ->B%u", successor->id);
        buffer_append_char(text, '\n');
        for (const Node *node = block->first; node; node = node->next)
            print_node(text, node);
    }
}
