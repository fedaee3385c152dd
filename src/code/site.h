// site.h: what is recorded about each place where compiled code can be stopped: the references in its frame, where an
// exception lands, and how to rebuild the interpreter's frames.
// Records are runs of variable-length numbers in one array of bytes. Each is named by its offset; 0 is "none".
//
// A scope is its ScopeHeader, then a Source for each local, operand and monitor. It shares its callers' records.
// A list of virtual objects is their count, then for each its VirtualHeader and for each field its offset, its
// BasicType and a Source.
#pragma once

#include "base/list.h"
#include "code/deopt_reason.h"

typedef enum {
    SITE_CALL,      // no register is live
    SITE_SLOW_PATH, // the registers are saved below the frame, and the code carries on afterwards
    SITE_EXIT,      // the registers are saved, and the frame is deoptimised at once
} SiteKind;

typedef struct {
    SiteKind kind;
    DeoptReason reason; // of an exit
    bool deoptimizes_on_throw;
    uint32_t result_slots;
    uint32_t scope, virtual_objects;
    uint32_t landing_pad; // an offset in the code, or 0
    const uint8_t *roots; // when read: the word in the frame of each reference, then 0
} Site;

typedef struct {
    uint32_t code_offset; // of the return address; one past the start of an access that faults on null
    uint32_t record;
} SiteIndex;

typedef struct {
    uint32_t caller;
    uint32_t method; // its place among the code's methods
    uint32_t bci;
    bool in_call; // the invoke at `bci` is under way; otherwise that instruction is next
    uint32_t local_count, stack_count, lock_count;
} ScopeHeader;

typedef enum {
    SOURCE_NONE,          // a dead slot, or a monitor that is on the lock stack
    SOURCE_REGISTER,      // the low half of a saved register
    SOURCE_WIDE_REGISTER, // all of it
    SOURCE_SLOT,
    SOURCE_WIDE_SLOT,
    SOURCE_CONSTANT,
    SOURCE_OBJECT,  // from the code's table
    SOURCE_VIRTUAL, // by VirtualHeader.name
} SourceKind;

typedef struct {
    SourceKind kind;
    uint64_t number;
} Source;

typedef struct {
    uint32_t name;
    uint32_t cls; // its place among the code's classes
    int32_t length;
    uint32_t field_count;
} VirtualHeader;

typedef struct {
    Arena *arena;
    LIST_OF(uint8_t) bytes;
} RecordWriter;

// The name of the next record.
uint32_t record_begin(RecordWriter *writer);
// Ends the record that `begun` names. If it equals the record `similar`, it is dropped and that name comes back.
uint32_t record_end(RecordWriter *writer, uint32_t begun, uint32_t similar);
void record_write_number(RecordWriter *writer, uint64_t number);
// The roots follow, unless it is an exit.
void record_write_site(RecordWriter *writer, const Site *site);
void record_write_scope(RecordWriter *writer, const ScopeHeader *scope);
void record_write_source(RecordWriter *writer, Source source);
void record_write_virtual(RecordWriter *writer, const VirtualHeader *object);

// Each of these advances the cursor.
static inline uint64_t record_read_number(const uint8_t **cursor) {
    uint64_t number = 0;
    for (uint32_t shift = 0;; shift += 7) {
        uint8_t byte = *(*cursor)++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}
Site record_read_site(const uint8_t **cursor);
ScopeHeader record_read_scope(const uint8_t **cursor);
Source record_read_source(const uint8_t **cursor);
VirtualHeader record_read_virtual(const uint8_t **cursor);
