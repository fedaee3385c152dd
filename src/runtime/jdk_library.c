#include "runtime/jdk_library.h"

#include "base/options.h"
#include "os/file.h"
#include <stdio.h>

void *jdk_library_function(const char *library, const char *symbol) {
    BUFFER(path);
    buffer_format(&path, "%s/lib/lib%s.so", options.java_home, library);
    const char *error = "it lacks a function";
    void *opened = os_library_open(buffer_string(&path), &error);
    void *function = opened ? os_library_find(opened, symbol) : NULL;
    if (!function) {
        (void)fprintf(stderr, "Error: cannot use %s of %s: %s\n", symbol, buffer_string(&path), error);
        _Exit(1);
    }
    return function;
}
