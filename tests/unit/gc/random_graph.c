#include "gc/random_graph.h"
#include "base/options.h"
#include "gc/fake_vm.h"
#include "threads/safepoint.h"
#include "unit.h"

enum { ROOTS = 64, CLASSES = 40, MAX_EDGES = 24, MAX_PINS = 6 };
#define HEAP_BYTES (24 * MB)

typedef struct Node {
    const Class *cls;
    bool is_mirror, is_locked, is_pinned;
    int32_t length, hash;
    uint8_t pattern; // of its primitive data
    uint32_t edge_count;
    uint32_t offsets[MAX_EDGES]; // other slots are null
    struct Node *edges[MAX_EDGES];
    Object *object; // as of the last check
    uint64_t checked_at;
} Node;

typedef LIST_OF(Node *) Nodes;

static uint64_t seed;
static Class *classes[CLASSES];
static Handle root_handles[ROOTS];
static Node *roots[ROOTS], *pins[MAX_PINS];
static Nodes nodes; // all that were live at the last check, or made since
static uint64_t check_number;
static int64_t pauses_checked;

static uint32_t below(uint32_t limit) { return unit_random(&seed, limit); }

static void make_classes(void) {
    for (int i = 0; i < CLASSES; i++) {
        char letters[700] = {0};
        for (uint32_t count = i % 13 == 12 ? 300 + below(300) : below(5); count-- > 0;)
            letters[count] = "LLLLIJSBllj"[below(11)];
        classes[i] = fake_class(i > 4 && below(3) ? classes[below(i)] : NULL, letters);
    }
}

static uint8_t pattern_at(const Node *node, size_t offset) { return (uint8_t)(node->pattern + offset + (offset >> 8)); }

static void visit_bytes(const Node *node, size_t offset, size_t count, bool writes) {
    // Long arrays are sampled, with a step that lines up with no boundary.
    for (size_t at = offset; at < offset + count; at += at - offset < 64 || offset + count - at < 256 ? 1 : 127) {
        uint8_t *byte = &OBJECT_FIELD(uint8_t, node->object, at);
        if (writes)
            *byte = pattern_at(node, at);
        else if (*byte != pattern_at(node, at))
            fail_msg("byte %zu of %p changed", at, (void *)node->object);
    }
}

static void visit_primitives(const Node *node, bool writes) {
    const Class *cls = node->cls;
    if (class_is_array(cls) && cls->element_type != TYPE_REFERENCE)
        visit_bytes(node, ARRAY_DATA_OFFSET, (size_t)node->length << type_log2_size(cls->element_type), writes);
    for (; cls; cls = node->is_mirror ? NULL : cls->super)
        for (const Field *field = cls->fields; field < cls->fields + cls->field_count; field++)
            if (field->type != TYPE_REFERENCE && field_is_static(field) == node->is_mirror)
                visit_bytes(node, field->offset, (size_t)1 << type_log2_size(field->type), writes);
}

static void reach(Node *node, Object *object, Nodes *found) {
    if (!node || node->checked_at == check_number) {
        assert_ptr_equal(object, node ? node->object : NULL);
        return;
    }
    assert_non_null(object);
    if (node->is_pinned)
        assert_ptr_equal(object, node->object);
    node->object = object;
    node->checked_at = check_number;
    LIST_PUSH(*found, node);
}

static void check_node(const Node *node) {
    assert_ptr_equal(object_class(node->object), node->is_mirror ? library.classes.Class : node->cls);
    assert_int_equal(node->object->header & HEADER_LOCKED, node->is_locked);
    if (class_is_array(node->cls))
        assert_int_equal(array_length(node->object), node->length);
    if (node->hash)
        assert_int_equal(heap_identity_hash(node->object), node->hash);
    visit_primitives(node, false);
}

// Finds where each node is now, and forgets the dead.
static void check_graph(void) {
    check_number++;
    pauses_checked = safepoint_totals.count;
    Nodes found = {0};
    for (int i = 0; i < ROOTS; i++)
        reach(roots[i], deref(root_handles[i]), &found);
    for (int i = 0; i < MAX_PINS; i++)
        reach(pins[i], pins[i] ? pins[i]->object : NULL, &found);
    for (uint32_t i = 0; i < found.count; i++) {
        Node *node = found.items[i];
        check_node(node);
        for (uint32_t edge = 0; edge < node->edge_count; edge++)
            reach(node->edges[edge], heap_load(node->object, node->offsets[edge]), &found);
    }
    for (uint32_t i = 0; i < nodes.count; i++)
        if (nodes.items[i]->checked_at != check_number)
            free(nodes.items[i]);
    LIST_FREE(nodes);
    nodes = found;
}

static void add_slot(Node *node, size_t offset) {
    for (uint32_t i = 0; i < node->edge_count; i++)
        if (node->offsets[i] == offset)
            return;
    uint32_t at = node->edge_count < MAX_EDGES ? node->edge_count++ : below(MAX_EDGES);
    node->offsets[at] = (uint32_t)offset;
}

static void choose_slots(Node *node) {
    if (class_is_array(node->cls) && node->cls->element_type == TYPE_REFERENCE && node->length) {
        add_slot(node, element_offset(0));
        for (int i = 0; i < MAX_EDGES; i++)
            add_slot(node, element_offset((int32_t)below((uint32_t)node->length)));
        add_slot(node, element_offset(node->length - 1));
    }
    for (const Class *cls = node->cls; cls; cls = node->is_mirror ? NULL : cls->super)
        for (const Field *field = cls->fields; field < cls->fields + cls->field_count; field++)
            if (field->type == TYPE_REFERENCE && field_is_static(field) == node->is_mirror)
                add_slot(node, field->offset);
}

static Object *allocate_node(Node *node) {
    if (below(4)) {
        node->cls = classes[below(CLASSES)];
        node->is_mirror = below(20) == 0;
        return node->is_mirror ? fake_new_mirror(node->cls) : fake_new(node->cls);
    }
    node->cls = library.arrays[below(2) ? TYPE_REFERENCE : TYPE_BYTE + below(4)];
    node->length = (int32_t)below(below(150) == 0 ? 200000 : below(30) == 0 ? 6000 : 12);
    return fake_new_array(node->cls, node->length);
}

// NULL when the heap is full.
static Node *new_node(void) {
    Node made = {.pattern = (uint8_t)below(256)};
    thread_poll(main_thread);
    made.object = allocate_node(&made);
    if (safepoint_totals.count != pauses_checked)
        check_graph();
    TRY_OR_NULL(made.object);
    choose_slots(&made);
    visit_primitives(&made, true);
    Node *node = memory_allocate(sizeof *node);
    *node = made;
    LIST_PUSH(nodes, node);
    return node;
}

static Node *any_node(void) { return nodes.items[below(nodes.count)]; }

static void set_root(uint32_t number, Node *node) {
    roots[number] = node;
    handle_set(root_handles[number], node ? node->object : NULL);
}

static void set_edge(Node *from, uint32_t edge, Node *to) {
    from->edges[edge] = to;
    heap_store(from->object, from->offsets[edge], to ? to->object : NULL);
}

// Mostly without dropping what the slot held, so that the graph grows.
static void attach(Node *node) {
    Node *holder = any_node();
    for (int tries = 0; tries < 8 && !holder->edge_count; tries++)
        holder = any_node();
    if (!holder->edge_count || holder == node || below(500) == 0) {
        uint32_t root = below(ROOTS);
        if (node->edge_count)
            set_edge(node, 0, roots[root]);
        set_root(root, node);
        return;
    }
    uint32_t edge = below(holder->edge_count);
    if (node->edge_count)
        set_edge(node, 0, holder->edges[edge]);
    set_edge(holder, edge, node);
}

static void set_pin(uint32_t number, Node *node) {
    if (pins[number]) {
        heap_unpin(pins[number]->object);
        pins[number]->is_pinned = false;
    }
    pins[number] = node && !node->is_pinned ? node : NULL;
    if (pins[number]) {
        heap_pin(node->object);
        node->is_pinned = true;
    }
}

static void mutate(Node *node, bool may_pin) {
    uint32_t choice = below(1000);
    if (choice < 300) {
        int32_t hash = heap_identity_hash(node->object);
        assert_true(hash > 0 && (!node->hash || node->hash == hash));
        node->hash = hash;
    } else if (choice < 400) {
        node->is_locked = !node->is_locked;
        node->object->header ^= HEADER_LOCKED;
    } else if (choice < 402) {
        set_pin(below(MAX_PINS), may_pin ? node : NULL);
    } else if (node->edge_count) {
        set_edge(node, below(node->edge_count), below(8) ? any_node() : NULL);
    }
}

static void drop_everything(void) {
    for (uint32_t i = 0; i < ROOTS; i++)
        set_root(i, NULL);
    for (uint32_t i = 0; i < MAX_PINS; i++)
        set_pin(i, NULL);
}

static void collect(bool is_full) {
    if (is_full || options.use_concurrent_gc)
        heap_collect(main_thread);
    else
        fake_collect_young();
    check_graph();
}

static void run_round(uint32_t steps, bool may_pin) {
    for (; steps > 0; steps--) {
        Node *node = new_node();
        if (!node) {
            drop_everything();
            continue;
        }
        if (below(4))
            attach(node);
        mutate(any_node(), may_pin);
    }
}

void random_graph_start(void) {
    fake_vm_start(HEAP_BYTES);
    make_classes();
    for (int i = 0; i < ROOTS; i++)
        root_handles[i] = global_handle_new(GLOBAL_STRONG, NULL);
}

void random_graph_churn(uint64_t variation) {
    const char *first = getenv("TEST_SEED"), *rounds = getenv("TEST_ROUNDS");
    seed = (first ? strtoull(first, NULL, 10) : 1) * 100 + variation;
    for (long round = 0; round < (rounds ? strtol(rounds, NULL, 10) : 24); round++) {
        // A small change after a full collection makes objects slide by only a few words.
        run_round(below(3) ? 6000 : below(4), round % 12 < 6);
        collect(below(2));
    }
    assert_true(nodes.count > 0);
    drop_everything();
    collect(true);
    if (!options.use_concurrent_gc)
        assert_int_equal(heap_used_bytes(), 0);
}

void random_graph_fill_heap(void) {
    seed = 5;
    HANDLE_SCOPE(main_thread);
    Handle ballast = handle_new(main_thread, fake_new_array(library.arrays[TYPE_BYTE], HEAP_BYTES - 5 * MB));
    for (Node *node; (node = new_node());) {
        attach(node);
        if (below(4) == 0)
            node->hash = heap_identity_hash(node->object);
    }
    handle_set(ballast, NULL);
    assert_non_null(new_node());
    collect(true);
}
