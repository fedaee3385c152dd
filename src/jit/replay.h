// replay.h: asks the questions in a method's evidence again. It loads and initialises nothing, and runs no Java code
// that the program could notice.
#pragma once

#include "code/dependency.h"
#include "threads/handles.h"

typedef enum {
    REPLAY_HOLDS,
    REPLAY_NOT_YET, // something is not loaded, linked or initialised so far
    REPLAY_DIFFERS,
} ReplayResult;

typedef struct {
    Thread *thread; // its handle scope holds the objects and classes
    Arena *arena;
    LIST_OF(Handle) objects;
    LIST_OF(Dependency) dependencies;
    uint32_t obstacle; // before: where the last attempt stopped, or 0. After: where this one did
} Replay;

// It may poll, and throws nothing.
ReplayResult replay_evidence(Replay *replay, Bytes evidence);
// The holder is loaded. Advances the cursor.
Method *replay_read_method(const uint8_t **cursor);
// Whether `accepts` takes every class that the evidence names.
bool replay_names_only(Bytes evidence, bool (*accepts)(uint32_t class_index));
