// vectorise.c: puts an IR_VECTOR_LOOP in front of a loop that only maps or reduces arrays. The loop itself stays, and
// does the trips that are left over. Its checks must be gone already, which shows that all its accesses are in bounds.
#include "jit/backend.h"
#include "jit/emit.h"
#include "jit/induction.h"
#include "jit/passes.h"

// On average; a shorter loop loses more to setting up than it gains.
static const float MIN_TRIPS = 12;

// The elements of an array from counter + start. Either may be NULL; with no counter, the element is a single one.
typedef struct {
    Node *array, *counter, *start;
} Stream;

typedef struct {
    const Loop *loop;
    SimpleLoop simple;
    Node *total;        // the phi that isn't the counter, if there is one
    BasicType int_lane; // an int, or something narrower if no higher bits are needed
    VectorLoop body;
    Node *step_nodes[MAX_VECTOR_STEPS];
    bool is_partial_total[MAX_VECTOR_STEPS];
    Stream streams[MAX_VECTOR_STEPS];
    uint32_t slots; // of inputs
    bool stores;
} Plan;

static BasicType lane_type(const Plan *plan, const Node *node) {
    static const uint8_t types[VALUE_REF + 1] = {
        [VALUE_I64] = TYPE_LONG, [VALUE_F32] = TYPE_FLOAT, [VALUE_F64] = TYPE_DOUBLE, [VALUE_REF] = TYPE_REFERENCE};
    return node->type == VALUE_I32 ? plan->int_lane : (BasicType)types[node->type];
}

// Besides the one that is tested, any that keeps in step with it.
static bool is_counter(const Plan *plan, const Node *node) {
    return node && node->op == IR_PHI && node->block == plan->simple.header && counter_step(node) == plan->simple.step;
}

static bool has_narrow_lanes(const Plan *plan) { return plan->int_lane != TYPE_INT; }

static bool add_step(Plan *plan, Node *node, VectorStep step) {
    TRY(plan->body.step_count < MAX_VECTOR_STEPS && step.type != TYPE_REFERENCE);
    TRY(!has_narrow_lanes(plan) || step.type == plan->int_lane);
    plan->body.lanes = MIN(plan->body.lanes, (uint32_t)VECTOR_BYTES >> type_log2_size(step.type));
    plan->slots += step.op == IR_PARAMETER || step.op == IR_PHI ? (step.is_single ? 1 : type_slots(step.type)) : 0;
    plan->step_nodes[plan->body.step_count] = node;
    plan->body.steps[plan->body.step_count++] = step;
    return true;
}

static bool add_constant(Plan *plan, BasicType type, int64_t bits, uint8_t *number) {
    *number = (uint8_t)plan->body.step_count;
    return add_step(plan, NULL, (VectorStep){IR_CONSTANT, type, .bits = bits});
}

static bool keeps_lane(const Plan *plan, const Node *node) {
    return node->op == IR_NARROW && type_log2_size((BasicType)node->number) >= type_log2_size(plan->int_lane);
}

// Finds the step that has the node's value, and makes one for a value from outside the loop.
static bool find_step(Plan *plan, Node *node, uint8_t *number) {
    while (keeps_lane(plan, node))
        node = node->inputs[0];
    for (*number = 0; *number < plan->body.step_count; ++*number) {
        const VectorStep *step = &plan->body.steps[*number];
        if (plan->step_nodes[*number] == node && !(step->op == IR_PARAMETER && step->is_single))
            return true;
    }
    TRY(loop_is_invariant(plan->loop, node));
    return add_step(
        plan, node,
        (VectorStep){node->op == IR_CONSTANT ? IR_CONSTANT : IR_PARAMETER, lane_type(plan, node), .bits = node->bits});
}

static bool find_stream(Plan *plan, const Node *node, uint8_t *number) {
    Node *index = node->inputs[1];
    Stream stream = {node->inputs[0], NULL, index};
    if (is_counter(plan, index))
        stream = (Stream){stream.array, index, NULL};
    for (uint32_t i = 0; index && index->op == IR_ADD && i < 2; i++)
        if (is_counter(plan, index->inputs[i]))
            stream = (Stream){stream.array, index->inputs[i], index->inputs[!i]};
    TRY(stream.array->type == VALUE_REF && loop_is_invariant(plan->loop, stream.array) &&
        loop_is_invariant(plan->loop, stream.start));
    TRY(!index || (index->type == VALUE_I32 && node->access.scale == type_log2_size(node->access.type)));
    // A stream has elements of one size, and a byte array may be read as chars.
    for (uint32_t i = 0; i < plan->body.step_count; i++) {
        const VectorStep *step = &plan->body.steps[i];
        const Stream *known = &plan->streams[ *number = step->op == IR_LOAD || step->op == IR_STORE ? step->b : 0];
        if ((step->op == IR_LOAD || step->op == IR_STORE) && step->other == node->access.type &&
            known->array == stream.array && known->start == stream.start && known->counter == stream.counter)
            return true;
    }
    TRY(plan->body.stream_count < MAX_VECTOR_STEPS);
    plan->streams[ *number = (uint8_t)plan->body.stream_count++] = stream;
    plan->slots += 2;
    return true;
}

static bool plan_access(Plan *plan, Node *node) {
    Access access = node->access;
    bool stores = node->op == IR_STORE;
    VectorStep step = {node->op, lane_type(plan, stores ? node->inputs[2] : node), access.type,
                       .offset = access.offset};
    TRY(load_is_plain(node) && access.alias >= ALIAS_FIRST_ARRAY && access.alias < ALIAS_FIRST_FIELD &&
        access.type != TYPE_BOOLEAN && find_stream(plan, node, &step.b));
    step.is_single = !plan->streams[step.b].counter;
    int excess = (int)type_log2_size(step.type) - (int)type_log2_size(access.type);
    TRY(excess == 0 || (excess > 0 && !step.is_single && !(stores && has_narrow_lanes(plan))));
    TRY(!stores || (!step.is_single && find_step(plan, node->inputs[2], &step.a) && !plan->is_partial_total[step.a]));
    plan->stores |= stores;
    return add_step(plan, node, step);
}

static bool plan_shift(Plan *plan, Node *node, VectorStep *step) {
    Node *count = node->inputs[1];
    step->is_single = count->op == IR_CONSTANT;
    step->bits = count->bits;
    step->b = step->is_single ? step->a : (uint8_t)plan->body.step_count;
    return step->is_single || (loop_is_invariant(plan->loop, count) &&
                               add_step(plan, count, (VectorStep){IR_PARAMETER, step->type, .is_single = true}));
}

static bool plan_select(Plan *plan, Node *node, VectorStep *step) {
    Node **in = node->inputs;
    TestCondition condition = node->test.condition;
    TRY(!has_narrow_lanes(plan) && in[0]->type == node->type && condition < COND_BELOW &&
        find_step(plan, in[1], &step->b));
    if (condition >= COND_LESS && ((in[0] == in[2] && in[1] == in[3]) || (in[0] == in[3] && in[1] == in[2]))) {
        step->op = (condition == COND_LESS || condition == COND_LESS_EQUAL) == (in[0] == in[2]) ? IR_MIN : IR_MAX;
        return true;
    }
    step->condition = (uint8_t)condition;
    return find_step(plan, in[2], &step->c) && find_step(plan, in[3], &step->d);
}

static bool plan_sign_change(Plan *plan, const Node *node, VectorStep *step) {
    if (!value_is_float(node->type)) {
        *step = (VectorStep){IR_SUB, step->type, .b = step->a};
        return add_constant(plan, step->type, 0, &step->a);
    }
    int64_t sign = node->type == VALUE_F64 ? INT64_MIN : INT32_MIN;
    step->op = node->op == IR_NEG ? IR_XOR : IR_AND;
    return add_constant(plan, step->type, node->op == IR_NEG ? sign : ~sign, &step->b);
}

static bool plan_operands(Plan *plan, Node *node, VectorStep *step) {
    TRY(node->input_count && find_step(plan, node->inputs[0], &step->a));
    step->b = step->a;
    switch (node->op) {
    case IR_SHL:
    case IR_SHR:
    case IR_USHR: return plan_shift(plan, node, step);
    case IR_SELECT: return plan_select(plan, node, step);
    case IR_NEG:
    case IR_ABS: return plan_sign_change(plan, node, step);
    case IR_NARROW: step->other = (BasicType)node->number; return true;
    case IR_CONVERT: step->other = lane_type(plan, node->inputs[0]); return true;
    case IR_FMA: return find_step(plan, node->inputs[1], &step->b) && find_step(plan, node->inputs[2], &step->c);
    default: return node->input_count == 1 || find_step(plan, node->inputs[1], &step->b);
    }
}

// Lanes can be totalled apart if the total only ever goes through one operation, for which order doesn't matter, or
// through choices that don't depend on it.
static bool follow_total(Plan *plan, const VectorStep *step) {
    const bool *is_partial = plan->is_partial_total;
    bool a = is_partial[step->a], b = is_partial[step->b];
    bool *result = &plan->is_partial_total[plan->body.step_count - 1];
    if (step->op == IR_SELECT) {
        *result = is_partial[step->c];
        return !a && !b && is_partial[step->c] == is_partial[step->d];
    }
    TRY(step->op != IR_FMA || !is_partial[step->c]);
    *result = a || b;
    if (!*result)
        return true;
    IrOp op = step->op == IR_SUB && a ? IR_ADD : step->op;
    TRY(a != b && (plan->body.reduction == IR_PHI || plan->body.reduction == op));
    plan->body.reduction = op;
    bool is_integer = step->type == TYPE_INT || step->type == TYPE_LONG;
    return op == IR_MIN || op == IR_MAX ||
           (is_integer && (op == IR_ADD || op == IR_AND || op == IR_OR || op == IR_XOR));
}

// Nodes that make no step are left out here. If a step needs one of them, the plan fails there.
static bool plan_node(Plan *plan, Node *node) {
    if (node->op == IR_LOAD || node->op == IR_STORE)
        return plan_access(plan, node);
    if (node->op == IR_GOTO || keeps_lane(plan, node) ||
        (node->op == IR_ADD && (is_counter(plan, node->inputs[0]) || is_counter(plan, node->inputs[1]))))
        return true;
    TRY(node_is(node, IS_PURE) || node->op == IR_DIV);
    VectorStep step = {node->op, lane_type(plan, node)};
    return plan_operands(plan, node, &step) && backend_has_vector_step(&step) && add_step(plan, node, step) &&
           follow_total(plan, &step);
}

static bool make_plan(Plan *plan) {
    for (Node *phi = plan->simple.header->first; phi->op == IR_PHI; phi = phi->next) {
        if (is_counter(plan, phi))
            continue;
        TRY(!plan->total && !has_narrow_lanes(plan) && add_step(plan, phi, (VectorStep){IR_PHI, lane_type(plan, phi)}));
        plan->total = phi;
        plan->is_partial_total[0] = true;
    }
    for (Node *node = plan->simple.body->first; node; node = node->next)
        TRY(plan_node(plan, node));
    uint8_t *next_total = &plan->body.steps[0].b;
    TRY(plan->total ? find_step(plan, plan->total->inputs[1], next_total) && plan->is_partial_total[*next_total] &&
                          plan->body.reduction != IR_PHI
                    : plan->stores);
    // An access that moves with the counter shows that the trips can be counted without overflow.
    bool is_bounded = false;
    for (uint32_t i = 0; i < plan->body.stream_count; i++)
        is_bounded |= plan->streams[i].counter != NULL;
    return is_bounded && plan->slots <= MAX_VECTOR_INPUT_SLOTS;
}

// None, if a store and another access may reach one element on different trips.
static Node *safe_trips(Emitter *e, const Plan *plan, Node *trips) {
    const VectorStep *steps = plan->body.steps;
    for (uint32_t i = 0; i < plan->body.step_count; i++) {
        for (uint32_t j = 0; steps[i].op == IR_STORE && j < plan->body.step_count; j++) {
            if ((steps[j].op != IR_LOAD && steps[j].op != IR_STORE) ||
                plan->step_nodes[i]->access.alias != plan->step_nodes[j]->access.alias)
                continue;
            Stream stored = plan->streams[steps[i].b];
            Stream other = plan->streams[steps[j].b];
            if (stored.start != other.start || stored.counter != other.counter || steps[i].offset != steps[j].offset ||
                steps[i].other != steps[j].other)
                trips =
                    emit_select(e, comparison(COND_EQUAL, stored.array, other.array), constant_int(e->graph, 0), trips);
        }
    }
    return trips;
}

static bool total_starts_at_zero(const Plan *plan) {
    return plan->body.reduction == IR_ADD || plan->body.reduction == IR_XOR;
}

// The counters start at their first values still.
static void add_inputs(Emitter *e, Plan *plan, Node *node) {
    Graph *graph = e->graph;
    for (const Stream *stream = plan->streams; stream < plan->streams + plan->body.stream_count; stream++) {
        Node *start = stream->start ? stream->start : constant_int(graph, 0);
        node_add_input(graph, node, stream->array);
        if (stream->counter)
            start = emit_binary(e, IR_ADD, stream->counter->inputs[0], start);
        if (stream->counter && plan->simple.step < 0)
            start = emit_add_constant(e, emit_binary(e, IR_SUB, start, node->inputs[0]), 1);
        node_add_input(graph, node, start);
    }
    for (uint32_t i = 0; i < plan->body.step_count; i++) {
        VectorStep *step = &plan->body.steps[i];
        Node *scalar = plan->step_nodes[i];
        if (step->op == IR_PHI)
            scalar = total_starts_at_zero(plan) ? constant_of(graph, scalar->type, 0) : scalar->inputs[0];
        else if (step->op != IR_PARAMETER)
            continue;
        if (step->is_single)
            scalar = emit_binary(e, IR_AND, scalar, constant_int(graph, step->type == TYPE_LONG ? 63 : 31));
        step->a = (uint8_t)node->input_count;
        node_add_input(graph, node, scalar);
    }
}

// The trips are independent, so those of a loop that counts down are done upwards too.
static void emit_vector_loop(Emitter *e, Plan *plan) {
    Graph *graph = e->graph;
    Node *first = plan->simple.counter->inputs[0];
    bool rises = plan->simple.step > 0;
    Node *low = rises ? first : plan->simple.limit, *high = rises ? plan->simple.limit : first;
    Node *trips =
        emit_select(e, comparison(COND_LESS, low, high), emit_binary(e, IR_SUB, high, low), constant_int(graph, 0));
    trips = safe_trips(e, plan, emit_binary(e, IR_AND, trips, constant_int(graph, -(int32_t)plan->body.lanes)));
    if (node_is_constant(trips, 0))
        return;
    Node *node = NODE(graph, IR_VECTOR_LOOP, plan->total ? plan->total->type : VALUE_NONE, trips);
    add_inputs(e, plan, node);
    for (Node *phi = plan->simple.header->first; phi->op == IR_PHI; phi = phi->next)
        if (phi != plan->total)
            phi->inputs[0] = emit_binary(e, rises ? IR_ADD : IR_SUB, phi->inputs[0], trips);
    node->call.vector_loop = arena_copy(graph->arena, &plan->body, sizeof plan->body);
    block_append(e->block, node);
    if (plan->total)
        plan->total->inputs[0] =
            total_starts_at_zero(plan) ? emit_binary(e, plan->body.reduction, plan->total->inputs[0], node) : node;
}

bool loop_vectorise(Graph *graph, const Loop *loop) {
    static const BasicType int_lanes[] = {TYPE_BYTE, TYPE_SHORT, TYPE_INT};
    SimpleLoop simple;
    TRY(backend_supports(IR_VECTOR_LOOP) && induction_match_simple_loop(loop, MIN_TRIPS, &simple) &&
        (simple.step == 1 || simple.step == -1));
    for (uint32_t i = 0; i < COUNT_OF(int_lanes); i++) {
        Plan plan = {loop, simple, .int_lane = int_lanes[i], .body = {.lanes = VECTOR_BYTES, .reduction = IR_PHI},
                     .slots = 1};
        if (!make_plan(&plan))
            continue;
        Block *preheader = loop_preheader(loop);
        Node *jump = preheader->last;
        Emitter e;
        emitter_init(&e, graph, 0);
        emitter_resume(&e, preheader);
        node_remove(jump);
        emit_vector_loop(&e, &plan);
        block_append(preheader, jump);
        return true;
    }
    return false;
}
