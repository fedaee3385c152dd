#include "base/options.h"
#include <string.h>

#define AS_DEFAULT(type, member, name, initial, meaning) .member = (initial),
Options options = {OPTIONS(AS_DEFAULT)};

static Property *find_property(const char *key) {
    for (uint32_t i = 0; i < options.properties.count; i++)
        if (strcmp(options.properties.items[i].key, key) == 0)
            return &options.properties.items[i];
    return NULL;
}

const char *options_property(const char *key) {
    const Property *property = find_property(key);
    return property ? property->value : NULL;
}

static const char *keep(const char *string) {
    static Arena strings;
    return arena_copy(&strings, string, strlen(string) + 1);
}

void options_set_property(const char *key, const char *value) {
    Property *property = find_property(key);
    if (property)
        property->value = keep(value);
    else
        LIST_PUSH(options.properties, ((Property){keep(key), keep(value)}));
}

void options_append_arguments(Buffer *buffer) {
    for (uint32_t i = 0; i < options.arguments.count; i++)
        buffer_format(buffer, "%s%s", i ? " " : "", options.arguments.items[i]);
}
