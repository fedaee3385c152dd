// archive.h: the two layers that this process uses, and the one that it may write.
// They are opened before the first class is loaded, and stay mapped. A layer that can't be used is simply absent.
#pragma once

#include "archive/file.h"

typedef struct {
    ArchiveFile layers[LAYER_COUNT];
    const char *output_path; // of the layer to write, or NULL
    Layer output_layer;
    const char *cache_folder; // if the output goes there; it is then written only when that is worth it
    const char *description;  // of the application
    bool is_top_borrowed;     // from a program of the same name, as this one has none yet
} Archives;

extern Archives archives;

// False only if the options demand a layer that can't be used; then it appends one clear message.
bool archives_setup(Buffer *error);

static inline Bytes archive_section(Layer layer, Section section) {
    return archive_file_section(&archives.layers[layer], section);
}
static inline Bytes archive_slice(Layer layer, Section section, Slice slice) {
    return slice.offset ? (Bytes){archive_section(layer, section).data + slice.offset, slice.length} : (Bytes){0};
}
static inline bool archives_are_in_use(void) { return archives.layers[LAYER_BASE].header || archives.output_path; }
static inline bool archives_are_writing_base(void) {
    return archives.output_path && archives.output_layer == LAYER_BASE;
}
