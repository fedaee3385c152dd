// frame_roots.c: finds the references in a thread's frames.
#include "code/frame.h"

#include "classfile/frame_map.h"
#include "code/compiled_frame.h"

// The slots of an interpreted frame that hold live references before one instruction, in rising order.
typedef struct {
    const CodeUnit *pc;
    uint32_t local_count, count;
    uint16_t slots[]; // local numbers, then operand heights
} ReferenceMap;

static Mutex lock;
static Table maps;
static Arena map_arena;
// Some of `maps`, by hash, for reading without the lock.
static const ReferenceMap *recent_maps[512];

static bool is_map_for(const void *map, const void *pc) { return ((const ReferenceMap *)map)->pc == pc; }

static uint32_t list_references(const uint8_t *kinds, uint32_t count, uint16_t *slots) {
    uint32_t found = 0;
    for (uint32_t slot = 0; slot < count; slot++)
        if (kinds[slot] == SLOT_REFERENCE)
            slots[found++] = (uint16_t)slot;
    return found;
}

static uint32_t read_return_address(const void *frame, bool is_operand, uint32_t index) {
    return (uint32_t)((is_operand ? frame_operands(frame) : frame_locals(frame)) - index)->i;
}

static size_t map_bytes(uint32_t slots) { return sizeof(ReferenceMap) + slots * sizeof(uint16_t); }

static ReferenceMap *compute_map(Arena *arena, MethodFlow *flow, const InterpretedFrame *frame) {
    FrameMap kinds = method_flow_map_of_frame(flow, frame_bci(frame), read_return_address, frame);
    uint32_t locals = method_code_info(frame->method).max_locals;
    ReferenceMap *map = arena_allocate(arena, map_bytes(locals + kinds.depth));
    map->pc = frame->pc;
    map->local_count = list_references(kinds.locals, locals, map->slots);
    map->count = map->local_count + list_references(kinds.stack, kinds.depth, map->slots + map->local_count);
    return map;
}

static const ReferenceMap *map_of(Arena *scratch, const InterpretedFrame *frame) {
    uint32_t hash = (uint32_t)(((uintptr_t)frame->pc * 0x9e3779b97f4a7c15U) >> 32);
    const ReferenceMap **recent = &recent_maps[hash % COUNT_OF(recent_maps)], *map = LOAD_ACQUIRE(*recent);
    if (map && map->pc == frame->pc)
        return map;
    LOCKED(&lock);
    map = table_find(&maps, hash, is_map_for, frame->pc);
    if (map) {
        STORE_RELEASE(*recent, map);
        return map;
    }
    MethodFlow *flow = method_flow_analyse(scratch, frame->method->pool->file, frame->method->info);
    map = compute_map(scratch, flow, frame);
    // In a subroutine the map depends on who called it.
    if (!method_flow_has_subroutines(flow))
        table_add(&maps, hash, arena_copy(&map_arena, map, map_bytes(map->count)));
    return map;
}

void frames_forget_maps(void) {
    memset((void *)recent_maps, 0, sizeof recent_maps);
    table_free(&maps);
    maps = (Table){0};
    arena_free(&map_arena);
}

static void visit_arguments(const InterpretedFrame *frame, RefVisitor *visit, void *context) {
    Value *slot = frame_locals(frame);
    if (!method_is_static(frame->method))
        visit(&(slot--)->ref, context);
    for (Parameters p = parameters_of(symbol_text(frame->method->descriptor)); parameters_next(&p);
         slot -= type_slots(p.type))
        if (p.type == TYPE_REFERENCE)
            visit(&slot->ref, context);
}

void interpreted_frame_visit_roots(const InterpretedFrame *frame, RefVisitor *visit, void *context) {
    if (!frame->pc) {
        visit_arguments(frame, visit, context);
        return;
    }
    SCRATCH_ARENA(scratch);
    const ReferenceMap *map = map_of(&scratch, frame);
    for (uint32_t i = 0; i < map->local_count; i++)
        visit(&(frame_locals(frame) - map->slots[i])->ref, context);
    for (uint32_t i = map->local_count; i < map->count && map->slots[i] < frame->depth; i++)
        visit(&(frame_operands(frame) - map->slots[i])->ref, context);
}

void frame_visit_roots(Thread *thread, Value *frame, RefVisitor *visit, void *context) {
    FrameKind kind = frame_kind(frame);
    if (kind == FRAME_INTERPRETED)
        interpreted_frame_visit_roots((InterpretedFrame *)frame, visit, context);
    else if (kind == FRAME_COMPILED)
        compiled_frame_visit_roots(thread, frame, frame == thread->top, visit, context);
}

void frames_visit_roots(Thread *thread, RefVisitor *visit, void *context) {
    for (Value *frame = thread->top; frame; frame = frame_caller(frame))
        frame_visit_roots(thread, frame, visit, context);
}

void frames_visit_metadata(Thread *thread, RefVisitor *visit, void *context) {
    for (Value *frame = thread->top; frame; frame = frame_caller(frame)) {
        FrameKind kind = frame_kind(frame);
        if (kind == FRAME_INTERPRETED) {
            Ref mirror = class_mirrors[((InterpretedFrame *)frame)->method->holder->index];
            visit(&mirror, context);
        } else if (kind == FRAME_COMPILED) {
            compiled_frame_visit_metadata(frame, visit, context);
        }
    }
}
