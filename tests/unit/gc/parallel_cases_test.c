// Cases that random graphs rarely reach: references, unloading, huge and deep structures, and the limits of sliding.
#include "base/options.h"
#include "gc/fake_vm.h"
#include "gc/references.h"
#include "gc/regions.h"
#include "gc/statistics.h"
#include "unit.h"

#define HEAP_BYTES (64 * MB)

static Class *box, *list_node, *references[REFERENCE_PHANTOM + 1];

static Handle hold(const Object *object) {
    assert_non_null(object);
    return handle_new(main_thread, object);
}

static void collect(void **is_full) {
    if (*(bool *)*is_full)
        heap_collect(main_thread);
    else
        fake_collect_young();
}

static Handle new_reference(ReferenceKind kind, Handle referent) {
    Handle reference = hold(fake_new(references[kind]));
    heap_store(deref(reference), offsets.reference_referent, deref(referent));
    return reference;
}

static Object *referent_of(Handle reference) { return heap_load(deref(reference), offsets.reference_referent); }

static int take_pending_count(void) {
    int count = 0;
    for (Object *reference = references_take_pending(); reference; count++) {
        Object *next = heap_load(reference, offsets.reference_discovered);
        heap_store(reference, offsets.reference_discovered, NULL);
        reference = next;
    }
    return count;
}

static void references_weaken_in_order(void **is_full) {
    HANDLE_SCOPE(main_thread);
    heap_collect(main_thread);
    Handle object = hold(fake_new(box)), weak_handle = global_handle_new(GLOBAL_WEAK, deref(object));
    Handle weak = new_reference(REFERENCE_WEAK, object), final = new_reference(REFERENCE_FINAL, object);
    Handle phantom = new_reference(REFERENCE_PHANTOM, object);
    collect(is_full);
    assert_ptr_equal(referent_of(weak), deref(object));
    assert_ptr_equal(deref(weak_handle), deref(object));
    assert_int_equal(take_pending_count(), 0);

    handle_set(object, NULL);
    collect(is_full);
    assert_null(referent_of(weak));
    assert_non_null(referent_of(final));
    assert_ptr_equal(referent_of(phantom), referent_of(final));
    assert_ptr_equal(deref(weak_handle), referent_of(final));
    assert_int_equal(take_pending_count(), 2);

    heap_store(deref(final), offsets.reference_referent, NULL);
    collect(is_full);
    assert_null(referent_of(phantom));
    assert_null(deref(weak_handle));
    assert_int_equal(take_pending_count(), 1);
    global_handle_free(weak_handle);
}

static void soft_references_last_until_memory_is_short(UNUSED void **state) {
    HANDLE_SCOPE(main_thread);
    Handle big = hold(fake_new_array(library.arrays[TYPE_BYTE], HEAP_BYTES / 2));
    Handle soft = new_reference(REFERENCE_SOFT, big);
    handle_set(big, NULL);
    heap_collect(main_thread);
    assert_non_null(referent_of(soft));
    hold(fake_new_array(library.arrays[TYPE_BYTE], HEAP_BYTES / 4 * 3));
    assert_null(referent_of(soft));
    assert_int_equal(take_pending_count(), 1);
    assert_null(fake_new_array(library.arrays[TYPE_BYTE], HEAP_BYTES / 2));
}

static void an_instance_keeps_its_class(UNUSED void **state) {
    HANDLE_SCOPE(main_thread);
    Class *cls = fake_class(NULL, "Il");
    fake_make_unloadable(cls);
    Handle instance = hold(fake_new(cls));
    heap_collect(main_thread);
    assert_int_equal(unloaded_count, 0);
    handle_set(instance, NULL);
    fake_collect_young();
    assert_int_equal(unloaded_count, 0);
    heap_collect(main_thread);
    assert_int_equal(unloaded_count, 1);
}

static int32_t *box_value(const Object *object) { return &OBJECT_FIELD(int32_t, object, box->fields[0].offset); }

static void a_long_list_keeps_its_order(UNUSED void **state) {
    enum { COUNT = 500000 };
    HANDLE_SCOPE(main_thread);
    Handle head = handle_new(main_thread, NULL);
    for (int32_t i = 0; i < COUNT; i++) {
        Object *node = fake_new(list_node);
        *box_value(node) = i;
        heap_store(node, list_node->fields[0].offset, deref(head));
        handle_set(head, node);
    }
    heap_collect(main_thread);
    int32_t expected = COUNT;
    for (Object *node = deref(head); node; node = heap_load(node, list_node->fields[0].offset))
        assert_int_equal(*box_value(node), --expected);
    assert_int_equal(expected, 0);
}

// Each box is 8 bytes and doubles when it moves, so the gaps are used up long before the end.
static void hashed_objects_never_overtake(UNUSED void **state) {
    enum { COUNT = 300000 };
    HANDLE_SCOPE(main_thread);
    Handle array = hold(fake_new_array(library.arrays[TYPE_REFERENCE], COUNT));
    for (int32_t i = 0; i < COUNT; i++) {
        Object *element = fake_new(box);
        heap_store_element(deref(array), i, element);
    }
    heap_collect(main_thread);
    for (int32_t i = 0; i < COUNT; i++)
        *box_value(heap_load_element(deref(array), i)) = heap_identity_hash(heap_load_element(deref(array), i));
    for (int32_t round = 0; round < 3; round++) {
        for (int32_t i = round; i < COUNT; i += 19)
            heap_store_element(deref(array), i, NULL);
        heap_collect(main_thread);
        for (int32_t i = 0; i < COUNT; i++) {
            Object *element = heap_load_element(deref(array), i);
            assert_true(element ? *box_value(element) == heap_identity_hash(element) : i % 19 <= round);
        }
    }
}

// The array moves by less than a region, so each region's worker depends on the one before.
static void a_huge_array_slides_a_little(UNUSED void **state) {
    enum { COUNT = 6000001, STRIDE = 1001 };
    HANDLE_SCOPE(main_thread);
    heap_collect(main_thread);
    Handle gap = hold(fake_new_array(library.arrays[TYPE_BYTE], 300 * KB));
    Handle array = hold(fake_new_array(library.arrays[TYPE_REFERENCE], COUNT));
    for (int32_t i = 0; i < COUNT; i += STRIDE) {
        Object *element = fake_new(box);
        *box_value(element) = i;
        heap_store_element(deref(array), i, element);
    }
    heap_collect(main_thread);
    int32_t hash = heap_identity_hash(deref(array));
    Object *before = deref(array);
    handle_set(gap, NULL);
    heap_collect(main_thread);
    assert_ptr_not_equal(deref(array), before);
    assert_int_equal(heap_identity_hash(deref(array)), hash);
    for (int32_t i = 0; i < COUNT; i += STRIDE)
        assert_int_equal(*box_value(heap_load_element(deref(array), i)), i);
    size_t live = object_size(deref(array)) + (size_t)(COUNT / STRIDE + 1) * box->instance_size;
    assert_in_range(heap_used_bytes(), live, live + live / 100);
}

static void dead_large_arrays_need_no_full_collection(UNUSED void **state) {
    heap_collect(main_thread);
    uint64_t before = collection_records[COLLECTION_FULL].count;
    for (int i = 0; i < 40; i++) {
        Object *array = fake_new_array(library.arrays[i % 2 ? TYPE_INT : TYPE_REFERENCE], MB);
        assert_int_equal(ARRAY_DATA(int32_t, array)[MB - 1], 0);
    }
    assert_int_equal(collection_records[COLLECTION_FULL].count, before);
}

static void free_memory_goes_back(UNUSED void **state) {
    fake_new_array(library.arrays[TYPE_BYTE], HEAP_BYTES / 4 * 3);
    assert_true(heap_committed_bytes() >= HEAP_BYTES / 4 * 3);
    heap_collect(main_thread);
    assert_true(heap_committed_bytes() <= HEAP_BYTES / 8);
}

int main(void) {
    static bool young = false, full = true;
    fake_vm_start(HEAP_BYTES);
    options.gc_threads = 4;
    box = fake_class(NULL, "I");
    list_node = fake_class(box, "L");
    for (ReferenceKind kind = REFERENCE_SOFT; kind <= REFERENCE_PHANTOM; kind++)
        references[kind] = fake_reference_class(kind);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(references_weaken_in_order, &young),
        cmocka_unit_test_prestate(references_weaken_in_order, &full),
        cmocka_unit_test(soft_references_last_until_memory_is_short),
        cmocka_unit_test(an_instance_keeps_its_class),
        cmocka_unit_test(a_long_list_keeps_its_order),
        cmocka_unit_test(hashed_objects_never_overtake),
        cmocka_unit_test(a_huge_array_slides_a_little),
        cmocka_unit_test(dead_large_arrays_need_no_full_collection),
        cmocka_unit_test(free_memory_goes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
