// jimage.h: reads the JDK's lib/modules, which is mapped and never unmapped. Thread-safe once it is open.
// The file holds a perfect hash table of resource names, a record of attributes for each resource, strings, and then
// the resources.
#pragma once

#include "base/text.h"

typedef struct {
    const int32_t *redirects;
    const uint32_t *record_offsets;
    uint32_t table_length;
    Bytes records;
    Text strings;
    const uint8_t *resources;
    size_t resource_bytes;
} Jimage;

typedef struct {
    Text module, package, base, extension; // the name is /module/package/base.extension
    Bytes bytes;
    bool is_compressed; // then `bytes` is of no use
} JimageResource;

// On failure, appends the reason.
bool jimage_open(const char *path, Jimage *image, Buffer *error);
bool jimage_find_class(const Jimage *image, Text module, Text class_name, JimageResource *resource);
// `number` is below table_length. False if its record is damaged.
bool jimage_resource(const Jimage *image, uint32_t number, JimageResource *resource);
