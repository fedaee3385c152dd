// dump.h: writes the layer that archive/archive.h names.
#pragma once

#include "dump/writer.h"
#include "model/class.h"

// At a safepoint, as the VM exits. False if a layer that the options asked for could not be written; it then says so.
bool dump_layer(void);
// Writes the top layer that is in use to another file. False, with a message, if that fails.
bool dump_copy_of_top(const char *path);

// The parts of a layer.
// Whether the class is in the layer being written or in its base, and so can be named by its index.
bool dump_keeps_class(uint32_t index);
void dump_classes(ArchiveWriter *writer);
void dump_methods(ArchiveWriter *writer);

// The symbols that a layer has so far. All zeros is none.
typedef struct {
    Table written;
    Arena arena;
} SymbolDump;

Slice dump_members(ArchiveWriter *writer, SymbolDump *symbols, const Class *cls);
// Last; it frees `symbols`.
void dump_symbol_keys(ArchiveWriter *writer, SymbolDump *symbols);
