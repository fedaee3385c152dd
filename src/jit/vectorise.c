// vectorise.c: puts an IR_VECTOR_LOOP in front of a loop that only maps or sums arrays. The loop itself stays, and does
// the trips that are left over. Its checks must be gone already, which shows that all its accesses are in bounds.
#include "jit/backend.h"
#include "jit/broker.h"
#include "jit/cfg.h"
#include "jit/emit.h"
#include "jit/induction.h"
#include "jit/passes.h"
#include "jit/vector_loop.h"

// On average; a shorter loop loses more to setting up than it gains.
static const float MIN_TRIPS = 12;

// The elements of an array from counter + start, where `start` may be NULL.
typedef struct {
    Node *array, *start;
} Stream;

typedef struct {
    Loop *loop;
    Node *counter, *limit, *sum;
    VectorLoop body;
    Node *step_nodes[MAX_VECTOR_STEPS];
    Stream streams[MAX_VECTOR_STEPS];
    Node *scalars[MAX_VECTOR_STEPS];
    uint32_t scalar_count;
    uint64_t writes;
} Plan;

static bool add_step(Plan *plan, Node *node, VectorStep step) {
    TRY(plan->body.step_count < MAX_VECTOR_STEPS);
    plan->step_nodes[plan->body.step_count] = node;
    plan->body.steps[plan->body.step_count++] = step;
    return true;
}

// Finds the step that has the node's value, and makes one for a value from outside the loop.
static bool find_step(Plan *plan, Node *node, bool is_shift_count, uint8_t *number) {
    while (node->op == IR_NARROW && type_log2_size((BasicType)node->number) >= type_log2_size(plan->body.element))
        node = node->inputs[0];
    for (*number = 0; *number < plan->body.step_count; ++*number)
        if (plan->step_nodes[*number] == node && plan->body.steps[*number].is_shift_count == is_shift_count)
            return true;
    TRY(loop_is_invariant(plan->loop, node));
    if (node->op == IR_CONSTANT)
        return add_step(plan, node, (VectorStep){IR_CONSTANT, .is_shift_count = is_shift_count, .bits = node->bits});
    TRY(add_step(plan, node,
                 (VectorStep){IR_PARAMETER, (uint8_t)plan->scalar_count, .is_shift_count = is_shift_count}));
    plan->scalars[plan->scalar_count++] = node;
    return true;
}

static bool plan_access(Plan *plan, Node *node) {
    Access access = node->access;
    Node *index = node->inputs[1];
    BasicType element = plan->body.element;
    TRY(index && loop_is_invariant(plan->loop, node->inputs[0]) && node->inputs[0]->type == VALUE_REF &&
        load_is_plain(node) && access.type != TYPE_REFERENCE && access.scale == type_log2_size(element) &&
        access.scale == type_log2_size(access.type) && value_type_of(access.type) == value_type_of(element));
    Stream stream = {node->inputs[0], NULL};
    if (index->op == IR_ADD && (index->inputs[0] == plan->counter || index->inputs[1] == plan->counter))
        stream.start = index->inputs[index->inputs[0] == plan->counter];
    TRY(stream.start ? loop_is_invariant(plan->loop, stream.start) : index == plan->counter);
    VectorStep step = {node->op, .offset = access.offset};
    while (step.b < plan->body.stream_count && memcmp(&plan->streams[step.b], &stream, sizeof stream) != 0)
        step.b++;
    TRY((node->op == IR_LOAD || find_step(plan, node->inputs[2], false, &step.a)) && add_step(plan, node, step));
    plan->streams[step.b] = stream;
    plan->body.stream_count = MAX(plan->body.stream_count, step.b + 1U);
    plan->writes |= node_writes(node);
    return true;
}

static bool plan_arithmetic(Plan *plan, Node *node) {
    TRY(node->type == value_type_of(plan->body.element) && backend_has_vector_op(node->op, plan->body.element));
    bool shifts = node->op == IR_SHL || node->op == IR_SHR || node->op == IR_USHR;
    VectorStep step = {node->op};
    return find_step(plan, node->inputs[0], false, &step.a) &&
           find_step(plan, node->inputs[node->input_count - 1], shifts, &step.b) && add_step(plan, node, step);
}

// Nodes that make no step are left out here. If a step needs one of them, the plan fails there.
static bool plan_node(Plan *plan, Node *node) {
    if (node->op == IR_LOAD || node->op == IR_STORE)
        return plan_access(plan, node);
    for (uint32_t i = 0; node->op == IR_ADD && i < 2; i++)
        if (node->inputs[i] == plan->counter || node->inputs[i] == plan->sum)
            return true;
    return node->op == IR_NARROW || node->op == IR_GOTO || plan_arithmetic(plan, node);
}

// The addend comes last, as a step that changes nothing if it is not the last already.
static bool plan_sum(Plan *plan) {
    Node *sum = plan->sum;
    Node *next = sum->inputs[1];
    TRY((plan->body.element == TYPE_INT || plan->body.element == TYPE_LONG) &&
        sum->type == value_type_of(plan->body.element) && next->op == IR_ADD &&
        (next->inputs[0] == sum) != (next->inputs[1] == sum));
    uint8_t addend = 0;
    TRY(find_step(plan, next->inputs[next->inputs[0] == sum], false, &addend));
    return addend == plan->body.step_count - 1 || add_step(plan, NULL, (VectorStep){IR_OR, addend, addend});
}

static bool plan_header(Plan *plan, const Block *header, const Block *body) {
    const Node *branch = header->last;
    TRY(branch->op == IR_IF && branch->test.condition < COND_BELOW);
    Comparison c = comparison_of_node(branch);
    c = header->successors.items[0] == body ? c : comparison_negated(c);
    if (c.test.condition == COND_GREATER)
        c = (Comparison){test_swapped(c.test), c.b, c.a};
    TRY(c.test.condition == COND_LESS && c.a->op == IR_PHI && c.a->block == header && counter_step(c.a) == 1 &&
        loop_is_invariant(plan->loop, c.b));
    plan->counter = c.a;
    plan->limit = c.b;
    for (Node *node = header->first; node != branch; node = node->next) {
        TRY(node->op == IR_PHI && (node == plan->counter || !plan->sum));
        plan->sum = node == plan->counter ? plan->sum : node;
    }
    return true;
}

static bool make_plan(Plan *plan) {
    Block *header = plan->loop->header;
    Block *body = plan->loop->last;
    TRY(body->id == header->id + 1 && body->frequency >= MIN_TRIPS * loop_preheader(plan->loop)->frequency &&
        plan_header(plan, header, body));
    for (Node *node = body->first; node && !plan->body.element; node = node->next)
        plan->body.element = node_is(node, HAS_ADDRESS) ? node->access.type : 0;
    TRY(plan->body.element);
    for (Node *node = body->first; node; node = node->next)
        TRY(plan_node(plan, node));
    TRY(plan->sum ? plan_sum(plan) : plan->writes != 0);
    uint32_t slots = 1 + 2 * plan->body.stream_count;
    for (uint32_t i = 0; i < plan->scalar_count; i++)
        slots += plan->scalars[i]->type == VALUE_I64 || plan->scalars[i]->type == VALUE_F64 ? 2 : 1;
    return slots <= MAX_VECTOR_INPUT_SLOTS;
}

// None, if a store and another access may reach one element on different trips.
static Node *safe_trips(Emitter *e, const Plan *plan, Node *trips) {
    const VectorStep *steps = plan->body.steps;
    for (uint32_t i = 0; i < plan->body.step_count; i++) {
        for (uint32_t j = 0; steps[i].op == IR_STORE && j < plan->body.step_count; j++) {
            if (steps[j].op != IR_LOAD && steps[j].op != IR_STORE)
                continue;
            Stream stored = plan->streams[steps[i].b];
            Stream other = plan->streams[steps[j].b];
            if (stored.start != other.start || steps[i].offset != steps[j].offset)
                trips =
                    emit_select(e, comparison(COND_EQUAL, stored.array, other.array), constant_int(e->graph, 0), trips);
        }
    }
    return trips;
}

static void emit_vector_loop(Emitter *e, Plan *plan) {
    Graph *graph = e->graph;
    Node *first = plan->counter->inputs[0];
    Node *trips = emit_select(e, comparison(COND_LESS, first, plan->limit), emit_binary(e, IR_SUB, plan->limit, first),
                              constant_int(graph, 0));
    trips = emit_binary(e, IR_AND, trips, constant_int(graph, -(VECTOR_BYTES >> type_log2_size(plan->body.element))));
    trips = safe_trips(e, plan, trips);
    if (node_is_constant(trips, 0))
        return;
    Node *node = NODE(graph, IR_VECTOR_LOOP, plan->sum ? plan->sum->type : VALUE_NONE, trips);
    for (const Stream *stream = plan->streams; stream < plan->streams + plan->body.stream_count; stream++) {
        node_add_input(graph, node, stream->array);
        node_add_input(graph, node, stream->start ? emit_binary(e, IR_ADD, first, stream->start) : first);
    }
    for (VectorStep *step = plan->body.steps; step < plan->body.steps + plan->body.step_count; step++) {
        if (step->op != IR_PARAMETER)
            continue;
        Node *scalar = plan->scalars[step->a];
        Node *mask = constant_int(graph, plan->body.element == TYPE_LONG ? 63 : 31);
        step->a = (uint8_t)node->input_count;
        node_add_input(graph, node, step->is_shift_count ? emit_binary(e, IR_AND, scalar, mask) : scalar);
    }
    node->call.vector_loop = arena_copy(graph->arena, &plan->body, sizeof plan->body);
    block_append(e->block, node);
    plan->counter->inputs[0] = emit_binary(e, IR_ADD, first, trips);
    if (plan->sum)
        plan->sum->inputs[0] = emit_binary(e, IR_ADD, plan->sum->inputs[0], node);
}

void loops_vectorise(Graph *graph) {
    for (uint32_t i = 0; i < graph->loops.count && backend_supports(IR_VECTOR_LOOP); i++) {
        Plan plan = {.loop = graph->loops.items[i]};
        if (!make_plan(&plan))
            continue;
        Block *preheader = loop_preheader(plan.loop);
        Node *jump = preheader->last;
        Emitter e;
        emitter_init(&e, graph, 0);
        emitter_resume(&e, preheader);
        node_remove(jump);
        emit_vector_loop(&e, &plan);
        block_append(preheader, jump);
    }
}
