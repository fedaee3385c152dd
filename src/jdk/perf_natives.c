// perf_natives.c: jdk.internal.perf.Perf, the library's own counters. Each is a direct buffer that is never freed.
#include "base/table.h"
#include "jdk/builtins.h"
#include "jdk/library_fields.h"
#include "jni/library_calls.h"
#include "os/counter_file.h"
#include "os/machine.h"
#include "runtime/call.h"
#include "runtime/loading.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

// The arguments of createLong and createByteArray.
enum { NAME = 1, VARIABILITY, UNITS, VALUE, MAX_LENGTH };
enum { LAST_VARIABILITY = 3, STRING_UNITS = 5, LAST_UNITS = 6 };

static Table names;
static Mutex names_lock;

static bool is_same_name(const void *entry, const void *key) { return strcmp(entry, key) == 0; }

static bool claim_name(const Buffer *name) {
    LOCKED(&names_lock);
    uint32_t hash = text_hash(buffer_text(name));
    if (table_find(&names, hash, is_same_name, buffer_string(name)))
        return false;
    table_add(&names, hash, strdup(buffer_string(name)));
    return true;
}

static bool check_counter(Thread *t, Arguments arguments) {
    int32_t variability = argument_int(arguments, VARIABILITY), units = argument_int(arguments, UNITS);
    if (!argument_object(arguments, NAME))
        return throw_plain(t, NULL_POINTER_EXCEPTION);
    if (variability < 1 || variability > LAST_VARIABILITY || units < 1 || units > LAST_UNITS)
        return throw_plain(t, ILLEGAL_ARGUMENT_EXCEPTION);
    BUFFER(name);
    string_append_utf8(&name, argument_object(arguments, NAME));
    return claim_name(&name) || throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "PerfLong name already exists");
}

static bool wrap_memory(Thread *t, const void *memory, size_t bytes, Value *result) {
    *result = object_value(library_new_direct_buffer(t, (void *)memory, (int32_t)bytes));
    return result->ref.bits;
}

BUILTIN(create_long) {
    TRY(check_counter(t, arguments));
    int64_t *counter = memory_allocate(sizeof *counter);
    *counter = argument_long(arguments, VALUE);
    return wrap_memory(t, counter, sizeof *counter, result);
}

BUILTIN(create_byte_array) {
    int32_t max_length = argument_int(arguments, MAX_LENGTH);
    if (!argument_object(arguments, VALUE))
        return throw_plain(t, NULL_POINTER_EXCEPTION);
    if (argument_int(arguments, UNITS) != STRING_UNITS || max_length < 0)
        return throw_plain(t, ILLEGAL_ARGUMENT_EXCEPTION);
    TRY(check_counter(t, arguments));
    const Object *value = argument_object(arguments, VALUE);
    char *text = memory_allocate((size_t)max_length + 1);
    memcpy(text, ARRAY_DATA(char, value), (size_t)MIN(max_length, array_length(value)));
    return wrap_memory(t, text, (size_t)max_length + 1, result);
}

// Monitoring tools read another VM's counters through this.
static bool attach(Thread *t, const Object *user_name, int32_t id, Value *result) {
    BUFFER(user);
    if (user_name)
        string_append_utf8(&user, user_name);
    MappedFile file;
    if (!os_counter_file_open(user.length ? buffer_string(&user) : NULL, id, &file))
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "Could not map vmid to user Name");
    return wrap_memory(t, file.data, file.size, result);
}

BUILTIN(attach_as_user) { return attach(t, argument_object(arguments, 1), argument_int(arguments, 2), result); }
BUILTIN(attach_to_process) { return attach(t, NULL, argument_int(arguments, 1), result); }

BUILTIN(detach_from_process) {
    const Object *buffer = argument_object(arguments, 1);
    const Class *cls = object_class(buffer);
    os_unmap_file(&(MappedFile){OBJECT_FIELD(const uint8_t *, buffer, library_field_offset(cls, "address")),
                                (size_t)OBJECT_FIELD(int32_t, buffer, library_field_offset(cls, "capacity"))});
    return true;
}

BUILTIN(high_resolution_counter) {
    result->j = os_uptime_nanos();
    return true;
}

BUILTIN(high_resolution_frequency) {
    result->j = NANOS_PER_SECOND;
    return true;
}

#define PERF "jdk/internal/perf/Perf"
const BuiltinEntry perf_builtins[] = {
    {PERF, "attach", NULL, attach_as_user},
    {PERF, "attach0", NULL, attach_to_process},
    {PERF, "detach", NULL, detach_from_process},
    {PERF, "createLong", NULL, create_long},
    {PERF, "createByteArray", NULL, create_byte_array},
    {PERF, "highResCounter", NULL, high_resolution_counter},
    {PERF, "highResFrequency", NULL, high_resolution_frequency},
    {0},
};
