#include "gc/identity.h"
#include "gc/heap.h"
#include "gc/regions.h"

RefList pinned_objects;
static bool pins_lock;

uint32_t identity_address_hash(const Object *object) {
    uint64_t bits = (uint64_t)regions.table[region_of(object)].salt << 32 | object_ref(object).bits;
    bits *= 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    uint32_t hash = (uint32_t)(bits >> 33);
    return hash ? hash : 1;
}

int32_t heap_identity_hash(Object *object) {
    Head head = object_head(object);
    Shape shape = header_shape(head.header);
    if (head.header & HEADER_HASH_STORED) {
        atomic_thread_fence(memory_order_acquire);
        return OBJECT_FIELD(int32_t, object, object_hash_offset(object, head, shape));
    }
    uint32_t hash = identity_address_hash(object), state = HEADER_HASHED;
    // An object with a gap stores its hash at once, which makes it quicker to find. Threads that race store the same.
    if (shape_is_plain(shape) && (shape.bits & SHAPE_HASH_FITS)) {
        STORE_RELAXED(OBJECT_FIELD(uint32_t, object, object_hash_offset(object, head, shape)), hash);
        state |= HEADER_HASH_STORED;
    }
    if (!(head.header & HEADER_HASHED))
        __atomic_fetch_or(&object->header, state, __ATOMIC_RELEASE);
    return (int32_t)hash;
}

void heap_pin(Object *object) {
    spin_lock(&pins_lock);
    LIST_PUSH(pinned_objects, object_ref(object));
    spin_unlock(&pins_lock);
}

void heap_unpin(Object *object) {
    spin_lock(&pins_lock);
    for (uint32_t i = pinned_objects.count; i-- > 0;)
        if (ref_object(pinned_objects.items[i]) == object) {
            pinned_objects.items[i] = pinned_objects.items[--pinned_objects.count];
            break;
        }
    spin_unlock(&pins_lock);
}
