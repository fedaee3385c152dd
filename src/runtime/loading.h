// loading.h: finding, loading and defining classes (JVMS 5.3). Names are in internal form, and may be arrays'.
// NULL means that an exception is pending, unless a function says otherwise.
#pragma once

#include "threads/handles.h"

// The Loader of a ClassLoader, made at first use; the boot loader for NULL. Never polls.
Loader *loader_of(Object *class_loader);
static inline Object *loader_object(const Loader *loader) { return ref_object(loader->object); }
// As HotSpot's messages name it: 'app', 'bootstrap', com.example.Loader @1b6d3586.
void loader_append_name(Buffer *buffer, const Loader *loader);

// What the loader has defined or been asked for already, or NULL. Never polls, and makes no array class.
Class *class_find_loaded(const Loader *loader, Text name);
// The same, with what a built-in loader is sure to answer: the boot loader's class, for a name in java.*.
Class *class_find_known(const Loader *loader, Text name);
// A missing class is a NoClassDefFoundError.
Class *class_load(Thread *t, Loader *loader, Text name);
// A missing class is a ClassNotFoundException, as for Class.forName.
Class *class_for_name(Thread *t, Loader *loader, Text name);
// From the boot loader. A missing class gives NULL with no exception.
Class *class_load_boot_or_null(Thread *t, Text name);
// From the boot loader, initialised.
Class *class_load_system(Thread *t, const char *name);
// For a field descriptor or V. Checks no access.
Class *class_load_descriptor(Thread *t, Loader *loader, Text descriptor);
Class *class_array_of(Thread *t, Class *component);

typedef struct {
    Loader *loader;
    Text name; // NO_TEXT takes the class file's
    Bytes bytes;
    bool bytes_are_permanent; // otherwise they are copied
    const char *source;       // for the log, or NULL
    Handle protection_domain; // may be left zero
    bool is_from_boot_path;   // another thread may be loading the same class, and the first to finish wins
    bool is_generated;        // by the VM, so its format needs no checking
    // For a hidden class:
    bool is_hidden, is_strong, is_privileged;
    Class *nest_host;  // or NULL
    Handle class_data; // may be left zero
} ClassDefinition;

// If set, it sees each class that is not hidden before it is parsed. It may put other bytes in `transformed`, and must
// then put what a retransformation would start from in `untransformed`, unless that is the same.
extern void (*_Atomic class_file_hook)(Thread *t, const ClassDefinition *definition, Buffer *transformed,
                                       Buffer *untransformed);

// A hidden class is reachable only through its mirror: put that in a handle before the next poll.
Class *class_define(Thread *t, const ClassDefinition *definition);

// Fills in the bytes if an archive has the JDK image's class of that name, which saves searching the image.
bool class_find_in_archived_image(ClassDefinition *definition);

// Throws ClassCircularityError if this thread is loading that very class's supertypes.
MUST_CHECK bool class_check_circularity(Thread *t, const Loader *loader, Text name);

typedef struct {
    uint64_t loaded, unloaded;
} ClassCounts;
extern ClassCounts class_counts;
// Unloads classes if there is no index or metadata space for another, and throws if there is still none.
MUST_CHECK bool class_ensure_room(Thread *t);
