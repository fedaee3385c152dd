// archived_code.h: compiled code on its way into an archive and out again.
#pragma once

#include "archive/classes.h"
#include "code/compiled_code.h"

// What code takes for granted without saying so: the CPU's features, the places of tables, the compiler's options.
// It is the first word of a layer's code section.
uint64_t archived_code_environment(void);
// Before any method runs.
void archived_code_setup(void);

typedef enum { ARCHIVED_NONE, ARCHIVED_WAITING, ARCHIVED_INSTALLED } ArchivedStatus;

// Installs the archived code of a method or of one of its loops, if there is some and its evidence holds now.
// It may poll, and throws nothing. Code is installed at most once.
ArchivedStatus archived_code_try(Thread *t, Method *method, int32_t loop_bci);

// A method's entry in the code section is a run of these, each followed by its evidence and then the rest.
typedef struct {
    uint32_t size;   // of it all; a multiple of 4
    uint32_t number; // in its layer
    int32_t loop_bci;
    uint32_t evidence_length;
} ArchivedCode;

#define FOR_EACH_ARCHIVED_CODE(entry, bytes)                             \
    for (const ArchivedCode *entry = (const ArchivedCode *)(bytes).data; \
         (const uint8_t *)entry < (bytes).data + (bytes).length;         \
         entry = (const ArchivedCode *)((const uint8_t *)entry + entry->size))

static inline Bytes archived_code_evidence(const ArchivedCode *entry) {
    return (Bytes){(const uint8_t *)(entry + 1), entry->evidence_length};
}
// Whether it fits this process and has not been found wrong, installed or given up on.
bool archived_code_is_waiting(Layer layer, const ArchivedCode *entry);
// Appends an entry for code that has evidence. False, with nothing appended, if it can't be moved to another process.
bool archived_code_write(const CompiledCode *code, uint32_t number, Buffer *entries);
