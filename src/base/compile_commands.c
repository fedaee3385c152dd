#include "base/compile_commands.h"
#include "base/list.h"
#include "base/log.h"
#include <fnmatch.h>

#define SEPARATORS "./:, \t"

// Patterns and methods are both written java.lang.String.indexOf.
typedef LIST_OF(const char *) Patterns;
static Patterns excluded, only;
static Arena arena;

// A signature after the name is dropped, so a pattern covers all overloads.
static void add_pattern(Patterns *patterns, const char *written) {
    BUFFER(pattern);
    for (const char *at = written; *at && *at != '('; at++)
        if (!strchr(SEPARATORS, *at))
            buffer_append_char(&pattern, *at);
        else if (!strchr(SEPARATORS "(", at[1]))
            buffer_append_char(&pattern, '.');
    LIST_PUSH_IN(&arena, *patterns, arena_copy(&arena, buffer_string(&pattern), pattern.length + 1));
}

static bool is_command(Text written, const char *name) {
    return written.length == strlen(name) && strncasecmp(written.chars, name, written.length) == 0;
}

bool compile_commands_add(const char *command) {
    Text name = {command, (uint32_t)strcspn(command, ", \t")};
    const char *pattern = command + name.length + strspn(command + name.length, ", \t");
    static const char *const without_effect[] = {"quiet", "inline", "dontinline", "memlimit"};
    for (size_t i = 0; i < COUNT_OF(without_effect); i++)
        if (is_command(name, without_effect[i]))
            return true;
    bool excludes = is_command(name, "exclude");
    if (!pattern[0] || (!excludes && !is_command(name, "compileonly")))
        return log_error(
            "Cannot honour -XX:CompileCommand=%s: write exclude,CLASS::METHOD or compileonly,CLASS::METHOD.", command);
    add_pattern(excludes ? &excluded : &only, pattern);
    return true;
}

static bool any_matches(const Patterns *patterns, const char *method) {
    for (uint32_t i = 0; i < patterns->count; i++)
        if (fnmatch(patterns->items[i], method, 0) == 0)
            return true;
    return false;
}

bool compile_commands_allow(Text class_name, Text method_name) {
    if (excluded.count == 0 && only.count == 0)
        return true;
    BUFFER(method);
    buffer_append_replacing(&method, class_name, '/', '.');
    buffer_format(&method, ".%.*s", TEXT_ARGS(method_name));
    const char *name = buffer_string(&method);
    return !any_matches(&excluded, name) && (only.count == 0 || any_matches(&only, name));
}

uint32_t compile_commands_count(void) { return excluded.count + only.count; }
