// direct_sites.h: links the call sites of lambdas, concatenation and records with a class that the VM writes.
// The library's bootstrap methods would do the same, after starting all of java.lang.invoke in the interpreter.
// Only a site that they would accept is linked here. Any other is declined, and they then link it or report its error.
#pragma once

#include "classfile/class_writer.h"
#include "runtime/linker_calls.h"

// An InvokeDynamic entry, unresolved.
typedef struct {
    Class *caller;
    uint32_t index;
    Text name, descriptor;
    uint32_t argument_count;
    const uint8_t *arguments; // pool indexes
} DirectSite;

// The pool index of a bootstrap argument; 0 if there is no such argument with that tag.
uint16_t direct_site_argument(const DirectSite *site, uint32_t number, PoolTag tag);

// The static method of a generated class that the site calls. Reflection leaves out a method with such a name.
#define DIRECT_TARGET_NAME TEXT("<site>")
// Defines the class as a nestmate of `host`, with its mirror in a new handle.
// NULL if it is too large, or if it throws.
Class *direct_site_define(Thread *t, ClassWriter *writer, Class *host, bool is_strong);

// These decline by giving false, with no exception or with that of resolving something.
bool lambda_site_link(Thread *t, const DirectSite *site, bool has_options, DirectCall *call);
bool concat_site_link(Thread *t, const DirectSite *site, DirectCall *call);
bool record_site_link(Thread *t, const DirectSite *site, DirectCall *call);
