#include "tools/vm_flags.h"
#include "base/options.h"
#include "gc/barrier.h"
#include "gc/heap.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/throw.h"
#include "tools/heap_dump.h"
#include "tools/management_table.h"

typedef struct {
    const char *name;
    FlagInfo info; // without its strings
    const char *text;
} VmFlag;

static VmFlag flag_of(const char *name, FlagInfo info, bool is_default) {
    info.origin = is_default ? ORIGIN_DEFAULT : ORIGIN_COMMAND_LINE;
    return (VmFlag){name, info};
}
static VmFlag from_Flag(const char *name, bool value, bool initial) {
    return flag_of(name, (FlagInfo){.type = FLAG_BOOLEAN, .value.z = value}, value == initial);
}
static VmFlag from_Number(const char *name, int64_t value, int64_t initial) {
    return flag_of(name, (FlagInfo){.type = FLAG_LONG, .value.j = value}, value == initial);
}
static VmFlag from_Size(const char *name, size_t value, size_t initial) {
    return from_Number(name, (int64_t)value, (int64_t)initial);
}
static VmFlag from_Percent(const char *name, double value, double initial) {
    return flag_of(name, (FlagInfo){.type = FLAG_DOUBLE, .value.d = value}, value == initial);
}
static inline VmFlag from_Text(const char *name, const char *value, const char *initial) {
    VmFlag flag = flag_of(name, (FlagInfo){.type = FLAG_STRING},
                          value && initial ? strcmp(value, initial) == 0 : value == initial);
    flag.text = value ? value : "";
    return flag;
}

// The flags that a tool may change while the VM runs.
static const struct {
    const char *name;
    OptionFlag *flag;
    OptionText *text;
} writable_flags[] = {
    {"HeapDumpOnOutOfMemoryError", .flag = &options.dump_heap_when_full},
    {"HeapDumpPath", .text = &options.heap_dump_path},
    {"PrintConcurrentLocks", .flag = &options.print_concurrent_locks},
    {"ShowCodeDetailsInExceptionMessages", .flag = &options.helpful_null_messages},
};
static _Atomic uint8_t changed_by[COUNT_OF(writable_flags)]; // an origin, or 0

#define AS_ONE(...) 1,
enum { FLAG_COUNT = sizeof((char[]){OPTIONS(AS_ONE) FIXED_FLAGS(AS_ONE)}) };

typedef struct {
    VmFlag all[FLAG_COUNT];
} VmFlags;

static VmFlag *find_flag(VmFlags *flags, const char *name) {
    for (VmFlag *flag = flags->all; flag < flags->all + FLAG_COUNT; flag++)
        if (strcmp(flag->name, name) == 0)
            return flag;
    return NULL;
}

static VmFlags current_flags(void) {
#define AS_OPTION(type, member, name, initial, meaning) from_##type(name, options.member, initial),
#define AS_FIXED(type, name, value) from_##type(name, value, value),
    VmFlags flags = {{OPTIONS(AS_OPTION) FIXED_FLAGS(AS_FIXED)}};
    FlagInfo *heap_size = &find_flag(&flags, "MaxHeapSize")->info;
    if (heap_size->value.j == 0)
        *heap_size = (FlagInfo){.type = FLAG_LONG, .value.j = (jlong)heap_max_bytes(), .origin = ORIGIN_ERGONOMIC};
    for (size_t i = 0; i < COUNT_OF(writable_flags); i++) {
        FlagInfo *info = &find_flag(&flags, writable_flags[i].name)->info;
        info->is_writable = info->is_external = true;
        if (changed_by[i])
            info->origin = changed_by[i];
    }
    return flags;
}

uint32_t vm_flag_count(void) { return FLAG_COUNT; }

static void append_flag(Buffer *out, const VmFlag *flag) {
    jvalue value = flag->info.value;
    switch (flag->info.type) {
    case FLAG_BOOLEAN: buffer_format(out, "-XX:%c%s", value.z ? '+' : '-', flag->name); break;
    case FLAG_LONG: buffer_format(out, "-XX:%s=%ld", flag->name, value.j); break;
    case FLAG_DOUBLE: buffer_format(out, "-XX:%s=%f", flag->name, value.d); break;
    case FLAG_STRING: buffer_format(out, "-XX:%s=%s", flag->name, flag->text); break;
    }
}

void vm_flags_append(Buffer *out, bool all, char separator) {
    VmFlags flags = current_flags();
    for (const VmFlag *flag = flags.all; flag < flags.all + FLAG_COUNT; flag++) {
        if (all || flag->info.origin != ORIGIN_DEFAULT) {
            append_flag(out, flag);
            buffer_append_char(out, separator);
        }
    }
}

bool vm_flag_append(Buffer *out, const char *name) {
    VmFlags flags = current_flags();
    const VmFlag *flag = find_flag(&flags, name);
    if (flag)
        append_flag(out, flag);
    return flag;
}

jobjectArray management_flag_names(JNIEnv *env) {
    ENTER_VM(env);
    VmFlags flags = current_flags();
    jobjectArray names = jni_local(t, array_new_of(t, library.classes.String, FLAG_COUNT));
    for (int32_t i = 0; names && i < FLAG_COUNT; i++) {
        const Object *name = string_new(t, text_of(flags.all[i].name));
        TRY_OR_NULL(name);
        heap_store_element(jni_object(names), i, name);
    }
    return names;
}

static bool describe_flag(Thread *t, const VmFlag *flag, FlagInfo *info) {
    *info = flag->info;
    TRY(info->name = jni_local(t, string_new(t, text_of(flag->name))));
    return !flag->text || (info->value.l = jni_local(t, string_new(t, text_of(flag->text))));
}

// With no names, describes them all. An unknown name leaves its place empty.
jint management_flags(JNIEnv *env, jobjectArray names, FlagInfo *infos, jint count) {
    ENTER_VM(env);
    VmFlags flags = current_flags();
    jint found = 0;
    for (jint i = 0; i < MIN(count, names ? array_length(jni_object(names)) : FLAG_COUNT); i++) {
        BUFFER(name);
        if (names)
            string_append_utf8(&name, heap_load_element(jni_object(names), i));
        const VmFlag *flag = names ? find_flag(&flags, buffer_string(&name)) : &flags.all[i];
        infos[i].name = NULL;
        TRY_OR(!flag || describe_flag(t, flag, &infos[i]), 0);
        found += flag != NULL;
    }
    return found;
}

static bool set_flag(Thread *t, const char *name, const char *value, uint8_t origin) {
    size_t i = 0;
    while (i < COUNT_OF(writable_flags) && strcmp(writable_flags[i].name, name) != 0)
        i++;
    if (i == COUNT_OF(writable_flags))
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "flag '%s' cannot be changed", name);
    bool is_on = strcmp(value, "1") == 0 || strcasecmp(value, "true") == 0;
    if (writable_flags[i].text) // a reader may still hold the old text, so that is never freed
        STORE_RELEASE(*writable_flags[i].text, strdup(value));
    else if (is_on || strcmp(value, "0") == 0 || strcasecmp(value, "false") == 0)
        STORE_RELAXED(*writable_flags[i].flag, is_on);
    else
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "flag value must be a boolean (1/0 or true/false)");
    changed_by[i] = origin;
    if (writable_flags[i].flag == &options.dump_heap_when_full)
        heap_dump_setup();
    return true;
}

bool vm_flag_set(Thread *t, const char *name, const char *value) { return set_flag(t, name, value, ORIGIN_ATTACH); }

// The library has made sure that the flag is writable, and that the value has its type.
void management_set_flag(JNIEnv *env, jstring name, jvalue value) {
    ENTER_VM(env);
    BUFFER(flag_name);
    BUFFER(text);
    string_append_utf8(&flag_name, jni_object(name));
    VmFlags flags = current_flags();
    const VmFlag *flag = find_flag(&flags, buffer_string(&flag_name));
    if (flag && flag->text && value.l)
        string_append_utf8(&text, jni_object(value.l));
    else if (flag && !flag->text)
        buffer_format(&text, "%d", value.z != 0);
    set_flag(t, buffer_string(&flag_name), buffer_string(&text), ORIGIN_MANAGEMENT);
}
