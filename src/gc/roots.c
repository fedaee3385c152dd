#include "gc/roots.h"
#include "gc/host.h"
#include "gc/identity.h"
#include "gc/references.h"
#include "gc/scan.h"
#include "gc/workers.h"
#include "threads/handles.h"

enum { PIECE_GLOBAL, PIECE_MIRRORS, PIECE_METADATA, PIECE_WEAK_HANDLES, FIRST_THREAD_PIECE };

const GcHost *gc_host;

static RootSet wanted;
static Claims pieces;
static LIST_OF(Thread *) threads;

void roots_flag_unloadable_classes(void) {
    for (uint32_t index = 1; index < class_index_end; index++)
        if (class_table[index] && class_table[index]->layout && !class_is_permanent(class_table[index]))
            shape_table[index].bits |= SHAPE_UNLOADABLE;
}

void roots_prepare(RootSet set) {
    wanted = set;
    threads.count = 0;
    pieces = (Claims){.end = FIRST_THREAD_PIECE};
    for (Thread *thread = threads_first(); thread && set & ROOTS_THREADS; thread = thread->next)
        roots_add_thread(thread);
}

void roots_add_thread(Thread *thread) {
    LIST_PUSH(threads, thread);
    pieces.end++;
}

void roots_visit_thread(Thread *thread, RootSet set, RefVisitor *visit, void *context) {
    if (set & ROOTS_THREAD_METADATA)
        gc_host->visit_frame_metadata(thread, visit, context);
    thread_visit_roots(thread, visit, context);
    gc_host->visit_frames(thread, visit, context);
}

static void visit_mirrors(RefVisitor *visit, void *context) {
    RootSet set = wanted & (ROOTS_MIRRORS | ROOTS_METADATA);
    for (uint32_t index = 1; set && index < class_index_end; index++) {
        if (!class_mirrors[index].bits)
            continue;
        if (set & (shape_table[index].bits & SHAPE_UNLOADABLE ? ROOTS_METADATA : ROOTS_MIRRORS))
            visit(&class_mirrors[index], context);
    }
}

static void visit_piece(uint32_t piece, RefVisitor *visit, void *context) {
    if (piece >= FIRST_THREAD_PIECE) {
        roots_visit_thread(threads.items[piece - FIRST_THREAD_PIECE], wanted, visit, context);
    } else if (piece == PIECE_MIRRORS) {
        visit_mirrors(visit, context);
    } else if (piece == PIECE_GLOBAL && wanted & ROOTS_GLOBAL) {
        global_handles_visit(GLOBAL_STRONG, visit, context);
        for (uint32_t i = 0; i < pinned_objects.count; i++)
            visit(&pinned_objects.items[i], context);
        visit(&references_pending, context);
    } else if (piece == PIECE_METADATA && wanted & ROOTS_METADATA) {
        gc_host->visit_metadata(visit, context);
    } else if (piece == PIECE_WEAK_HANDLES && wanted & ROOTS_WEAK_HANDLES) {
        global_handles_visit(GLOBAL_WEAK, visit, context);
    }
}

void roots_visit(RefVisitor *visit, void *context) {
    for (uint32_t piece; claims_take(&pieces, &piece);)
        visit_piece(piece, visit, context);
}

void roots_visit_alone(RootSet set, RefVisitor *visit, void *context) {
    roots_prepare(set);
    roots_visit(visit, context);
}
