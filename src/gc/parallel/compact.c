// compact.c: workers claim target regions in rising order, and fill each with the objects that go there, in one pass.
//
// A region can be overwritten only once the workers filling lower regions have read what they need from it. If they
// haven't, its worker fills a private buffer instead, and copies that over later. No worker waits before it has
// done its own reading, so there is no deadlock, and no chain of waits even when objects move only a little.
//
// An object that crosses target regions is copied in pieces, from a description made before anything moved. A piece of
// a reference array is updated as it is copied. Any other object goes on a private list of the worker that has its
// head, and is updated when all regions are done.
#include "gc/parallel/compact.h"
#include "gc/cards.h"
#include "gc/parallel/copy_buffer.h"
#include "gc/parallel/forwarding.h"
#include "gc/roots.h"
#include "gc/scan.h"
#include "gc/workers.h"

typedef struct {
    Ref slots[GROUP_SLOTS];
} SlotGroup;

// An object's move.
typedef struct {
    uint8_t *from, *to;
    size_t bytes, new_bytes;
    Head head; // as it will be
    Shape shape;
    size_t hash_offset; // 0 unless this move stores the hash
    uint32_t hash;
} Move;

typedef struct {
    Move first;    // the first object that reaches beyond the region's start. Past the last, `from` is the heap's end
    uint32_t used; // bytes, once it is filled
    uint32_t is_read; // its worker needs nothing more from the heap
} Target;

typedef struct {
    uint8_t *buffer;
    RefList deferred;
    uint32_t deferred_count;
} CACHE_ALIGNED Compactor;

// The filling of one region.
typedef struct {
    Compactor *compactor;
    uint8_t *start, *top, *end;
    ptrdiff_t shift; // from an address in the region to where its contents are being written
} Fill;

static Compactor compactors[MAX_WORKERS];
static Target *targets; // for each region from regions.first, and one more
static uint32_t target_count;
static Claims claims;
static CACHE_ALIGNED uint32_t filled_count;

static uint8_t *word_address(size_t word) { return (uint8_t *)(word << REF_SHIFT); }
static size_t address_word(const uint8_t *address) { return (uintptr_t)address >> REF_SHIFT; }

static ALWAYS_INLINE void update_slot(Ref *slot, void *tables) { slot->bits = forward_with(tables, slot->bits); }

// In a large heap the tables miss the cache, so a slot is updated only some slots after its entries were asked for.
enum { SLOTS_AHEAD = 32 };
typedef struct {
    Forwarding tables;
    Ref **slots;
    size_t count;
} WaitingSlots;

static ALWAYS_INLINE void update_slot_soon(Ref *slot, void *context) {
    WaitingSlots *waiting = context;
    if (slot->bits < waiting->tables.fixed_end)
        return;
    __builtin_prefetch(&waiting->tables.bases[slot->bits >> BLOCK_SHIFT]);
    __builtin_prefetch(&waiting->tables.live.blocks[slot->bits >> BLOCK_SHIFT]);
    Ref **place = &waiting->slots[waiting->count % SLOTS_AHEAD];
    if (waiting->count++ >= SLOTS_AHEAD)
        update_slot(*place, &waiting->tables);
    *place = slot;
}

static void update_root(Ref *slot, UNUSED void *context) { slot->bits = forward(slot->bits); }

static Move describe_move(uint8_t *from, uint8_t *to) {
    const Object *object = (const Object *)from;
    Move move = {.from = from, .to = to, .head = object_head(object)};
    move.shape = header_shape(move.head.header);
    move.bytes = move.new_bytes = object_size_from(object, move.head, move.shape);
    if (to != from && identity_must_store(move.head.header)) {
        move.hash_offset = object_hash_offset(object, move.head, move.shape);
        move.hash = identity_address_hash(object);
        move.head.header |= HEADER_HASH_STORED;
        move.new_bytes = align_up(move.hash_offset + sizeof(move.hash), OBJECT_ALIGNMENT);
    }
    return move;
}

static void describe_task(UNUSED uint32_t worker) {
    for (uint32_t number; claims_take(&claims, &number);) {
        size_t word = forwarding_first_beyond(address_word(region_start(regions.first + number)));
        uint8_t *from = word_address(word);
        targets[number].first =
            word < forwarding_end() ? describe_move(from, word_address(forward(word))) : (Move){from, from};
    }
    roots_visit(update_root, NULL);
}

// Copies the bytes [offset, end) of an object. `image` is where its first byte would be written.
static void copy_part(const Move *move, uint8_t *image, size_t offset, size_t end) {
    if (image != move->from && offset < end)
        memmove(image + offset, move->from + offset, end - offset);
}

static void copy_and_update_elements(const Move *move, uint8_t *image, size_t offset, size_t end) {
    Forwarding tables = forwarding;
    size_t elements_end = element_offset((int32_t)move->head.length);
    size_t at = MAX(offset, (size_t)ARRAY_DATA_OFFSET), slots_end = MIN(end, elements_end);
    copy_part(move, image, offset, at);
    for (const uint8_t *from = move->from; at + sizeof(SlotGroup) <= slots_end; at += sizeof(SlotGroup)) {
        __builtin_prefetch(from + at + STREAM_PREFETCH_BYTES);
        __builtin_prefetch(image + at + STREAM_PREFETCH_BYTES, 1);
        SlotGroup group = *(const SlotGroup *)(from + at); // a copy, as the two may overlap
        memcpy(image + at, &group, sizeof group);
        scan_group((Ref *)(image + at), update_slot, &tables);
    }
    copy_part(move, image, at, end);
    scan_slots((Ref *)(image + at), (Ref *)(image + slots_end), update_slot, &tables);
}

static void update_object(Object *object, Shape shape) {
    Forwarding tables = forwarding;
    scan_object(object, shape, update_slot, &tables);
}

static void skip_to(Fill *fill, uint8_t *to) {
    if (to > fill->top) {
        filler_write(fill->top + fill->shift, (size_t)(to - fill->top));
        cards_record((Object *)fill->top, fill->top, to);
        fill->top = to;
    }
}

// Moves whatever part of the object falls in the region.
static void move_piece(Fill *fill, const Move *move) {
    uint8_t *start = MAX(move->to, fill->start), *end = MIN(move->to + move->new_bytes, fill->end);
    if (start >= end)
        return;
    skip_to(fill, start);
    uint8_t *image = move->to + fill->shift;
    size_t offset = (size_t)(start - move->to), end_offset = (size_t)(end - move->to);
    bool is_array = shape_kind(move->shape) == SHAPE_REFERENCE_ARRAY;
    (is_array ? copy_and_update_elements : copy_part)(move, image, offset, MIN(end_offset, move->bytes));
    if (move->hash_offset && offset == 0)
        ((Object *)image)->header = move->head.header;
    if (move->hash_offset && move->hash_offset >= offset && move->hash_offset < end_offset)
        OBJECT_FIELD(uint32_t, image, move->hash_offset) = move->hash;
    if (offset == 0 && !is_array && shape_has_references(move->shape)) {
        if (end_offset == move->new_bytes)
            update_object((Object *)image, move->shape);
        else
            LIST_PUSH(fill->compactor->deferred, object_ref((Object *)move->to));
    }
    cards_record((Object *)move->to, start, end);
    fill->top = end;
}

// Moves the objects in [word, end), which lie wholly in the region and have no anchor among them after the first.
static void move_objects(Fill *fill, size_t word, size_t end) {
    Forwarding tables = forwarding;
    Ref *slots[SLOTS_AHEAD];
    WaitingSlots waiting = {tables, slots, 0};
    uint8_t *to = word_address(forward(word));
    skip_to(fill, to);
    for (ptrdiff_t shift = fill->shift; word < end;) {
        uint8_t *from = word_address(word);
        __builtin_prefetch(from + STREAM_PREFETCH_BYTES);
        __builtin_prefetch(to + shift + STREAM_PREFETCH_BYTES, 1);
        Head head = object_head((Object *)from);
        Shape shape = header_shape(head.header);
        size_t bytes = object_size_from((Object *)from, head, shape);
        bool is_simple = shape_is_plain(shape) || shape_kind(shape) == SHAPE_PRIMITIVE_ARRAY;
        if (LIKELY(is_simple && !identity_must_store(head.header))) {
            if (to + shift != from)
                copy_words((uint64_t *)(to + shift), (uint64_t *)from, bytes / OBJECT_ALIGNMENT);
            scan_runs((Object *)(to + shift), shape, update_slot_soon, &waiting);
            cards_record((Object *)to, to, to + bytes);
            to += bytes;
        } else {
            Move move = describe_move(from, to);
            fill->top = to;
            move_piece(fill, &move);
            to = fill->top;
        }
        size_t next = word + bytes / OBJECT_ALIGNMENT;
        word = bitmap_test(tables.live, next) ? next : forwarding_next_live(next);
        if (UNLIKELY(word != next) && next < tables.fixed_end && word < end) {
            fill->top = to;
            skip_to(fill, to = word_address(word));
        }
    }
    fill->top = to;
    for (size_t i = 0; i < MIN(waiting.count, (size_t)SLOTS_AHEAD); i++)
        update_slot(slots[i], &tables);
}

static void fill_region(Fill *fill, const Move *first, const Move *last) {
    if (first->from != last->from) {
        move_piece(fill, first);
        size_t end = address_word(last->from);
        for (size_t word = address_word(first->from + first->bytes); (word = forwarding_next_live(word)) < end;) {
            size_t stretch_end = MIN(forwarding_next_anchor(word), end);
            move_objects(fill, word, stretch_end);
            word = stretch_end;
        }
    }
    move_piece(fill, last);
}

// The lowest address that a region's worker reads, which is also beyond all that those before it read.
static const uint8_t *read_start(uint32_t number) {
    const Move *first = &targets[number].first;
    const uint8_t *start = region_start(regions.first + number);
    return first->from + (start > first->to ? MIN((size_t)(start - first->to), first->bytes) : 0);
}

// The first of the regions before `number` that read at or above its start.
static uint32_t first_reader(uint32_t number) {
    uint32_t low = 0, high = number;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (read_start(middle + 1) > region_start(regions.first + number))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

// The first of them, from `reader` on, that has yet to finish reading from it. `number` if there is none.
static uint32_t unfinished_reader(uint32_t reader, uint32_t number) {
    for (; reader < number && read_start(reader) < region_start(regions.first + number + 1); reader++)
        if (!LOAD_ACQUIRE(targets[reader].is_read))
            return reader;
    return number;
}

static void compact_region(uint32_t worker, uint32_t number) {
    Target *target = &targets[number];
    uint8_t *start = region_start(regions.first + number);
    Fill fill = {&compactors[worker], start, start, start + REGION_SIZE, 0};
    uint32_t reader = target->first.to < fill.end ? unfinished_reader(first_reader(number), number) : number;
    if (reader != number) {
        if (!fill.compactor->buffer)
            fill.compactor->buffer = memory_resize(NULL, REGION_SIZE);
        fill.shift = fill.compactor->buffer - start;
    }
    if (!fill.shift && forwarding_leaves_alone(regions.first + number))
        fill.top = fill.end;
    else
        fill_region(&fill, &target->first, &target[1].first);
    if (fill.top > start && fill.end <= word_address(forwarding.fixed_end))
        skip_to(&fill, fill.end); // dead space counts as used
    target->used = (uint32_t)(fill.top - start);
    STORE_RELEASE(target->is_read, true);
    while ((reader = unfinished_reader(reader, number)) != number)
        worker_await(worker, &targets[reader].is_read, true);
    if (fill.shift)
        memcpy(start, fill.compactor->buffer, target->used);
}

static void compact_task(uint32_t worker) {
    for (uint32_t number; claims_take(&claims, &number);) {
        compact_region(worker, number);
        __atomic_fetch_add(&filled_count, 1, __ATOMIC_RELEASE);
    }
    Compactor *compactor = &compactors[worker];
    compactor->deferred_count = compactor->deferred.count;
    if (compactor->deferred.count)
        worker_await(worker, &filled_count, target_count);
    for (uint32_t i = 0; i < compactor->deferred.count; i++) {
        Object *object = ref_object(compactor->deferred.items[i]);
        update_object(object, object_shape(object));
    }
    LIST_FREE(compactor->deferred);
    free(compactor->buffer);
    compactor->buffer = NULL;
}

void compact_heap(uint32_t worker_count) {
    target_count = regions.end - regions.first;
    targets = memory_allocate((target_count + 1) * sizeof(Target));
    targets[target_count].first = (Move){region_start(regions.end), region_start(regions.end)};
    claims = (Claims){.end = target_count};
    roots_prepare(ROOTS_ALL);
    workers_run(worker_count, describe_task);

    memset(compactors, 0, worker_count * sizeof(Compactor));
    claims = (Claims){.end = target_count};
    filled_count = 0;
    workers_run(worker_count, compact_task);

    for (uint32_t number = 0; number < target_count; number++) {
        uint32_t region = regions.first + number;
        if (targets[number].used)
            region_assign(region, REGION_OLD, targets[number].used);
        else if (regions.kinds[region] != REGION_FREE)
            region_free(region);
    }
    free(targets);
}

uint32_t compact_deferred_count(uint32_t worker) { return compactors[worker].deferred_count; }
