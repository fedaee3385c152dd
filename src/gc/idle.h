// idle.h: gives memory back once the program has gone idle, when no collection would otherwise come to do it.
#pragma once

#include "base/base.h"

// At each slow allocation. Starts the watching thread once the heap is large enough to be worth shrinking.
void idle_note_allocation(size_t bytes);
