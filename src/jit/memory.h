// memory.h: which accesses can overlap, and when a loaded value goes stale.
// Memory is split into aliases, each with a version that changes whenever something may write to it. Two loads of one
// address give the same value if they see the same version.
#pragma once

#include "jit/ir.h"

enum {
    ALIAS_UNKNOWN, // may overlap anything: Unsafe
    ALIAS_FIXED,   // never written: array lengths and metadata
    ALIAS_FIRST_ARRAY,
    ALIAS_FIRST_FIELD = ALIAS_FIRST_ARRAY + TYPE_REFERENCE - TYPE_BOOLEAN + 1, // fields share the rest
    ALIAS_COUNT = 64,
};

#define ALL_ALIASES UINT64_MAX
static inline uint64_t alias_bit(uint32_t alias) { return (uint64_t)1 << alias; }
// One instruction serves both byte and boolean arrays.
static inline uint8_t alias_of_array(BasicType element) {
    return (uint8_t)(ALIAS_FIRST_ARRAY + (element == TYPE_BOOLEAN ? TYPE_BYTE : element) - TYPE_BOOLEAN);
}

typedef struct MemoryState {
    uint32_t versions[ALIAS_COUNT];
} MemoryState;

// The aliases that the node may change, or after which they have to be read again.
static inline uint64_t node_writes(const Node *node) {
    switch (node->op) {
    case IR_STORE: return node->access.alias == ALIAS_UNKNOWN ? ALL_ALIASES : alias_bit(node->access.alias);
    case IR_CALL_LEAF: return node->call.writes;
    case IR_LOAD: return node->flags & NODE_ORDERED ? ALL_ALIASES : 0;
    case IR_FENCE: return node->number >= FENCE_ACQUIRE ? ALL_ALIASES : 0;
    case IR_EXCHANGE:
    case IR_FETCH_ADD:
    case IR_COMPARE_EXCHANGE:
    case IR_MONITOR_ENTER: return ALL_ALIASES;
    default: return node_is(node, IS_CALL) ? ALL_ALIASES : 0;
    }
}

// Whether the load can be shared with an earlier access, or moved.
static inline bool load_is_plain(const Node *load) {
    return !(load->flags & NODE_ORDERED) && load->access.alias != ALIAS_UNKNOWN;
}
