// loaders.h: which classes each loader knows by name, and keeping them alive for as long as it is.
#pragma once

#include "runtime/loading.h"

// Enters a class that the loader has defined or returned, and gives the one that it knows by that name from now on:
// an earlier one wins. NULL if a loader constraint forbids it, or the heap is full.
Class *loader_record(Thread *t, Loader *loader, Class *cls);
// Makes a class live as long as its defining loader. Never polls.
void loader_hold(Class *cls);
