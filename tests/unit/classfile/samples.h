// samples.h: class files for tests: the JDK's own, and small ones built around a single method.
#pragma once

#include "classfile/class_file.h"
#include "runtime/jimage.h"

const Jimage *sample_image(void);
// From java.base.
Bytes sample_class(const char *name);

#define BYTES(...) ((Bytes){(const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})})

// The one static method of a class named Sample.
typedef struct {
    uint16_t version;
    const char *descriptor;
    uint16_t max_stack, max_locals;
    Bytes code, handlers, stack_maps;
} SampleMethod;

// The file must parse.
const ClassFile *sample_with_method(Arena *arena, SampleMethod method);
