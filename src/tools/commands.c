#include "tools/commands.h"
#include "base/options.h"
#include "gc/heap.h"
#include "jdk/reflection.h"
#include "jdk/thread_dump.h"
#include "os/machine.h"
#include "runtime/call.h"
#include "runtime/loading.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/throw.h"
#include "tools/agents.h"
#include "tools/heap_dump.h"
#include "tools/management_table.h"
#include "tools/memory_pools.h"
#include "tools/vm_flags.h"

// No command has more than one switch and one operand.
typedef struct {
    Thread *t;
    Buffer *out;
    bool has_switch;
    const char *operand; // or NULL
} Request;

typedef struct {
    const char *name, *description, *impact;
    bool (*run)(const Request *request);
    const char *switch_name, *switch_description;
    const char *operand_name, *operand_description;
    bool needs_operand;
} Command;

static const char *property_or_empty(const char *key) { return options_property(key) ? options_property(key) : ""; }

static bool print_version(const Request *request) {
    buffer_format(request->out, "%s version %s\nJDK %s\n", property_or_empty("java.vm.name"),
                  property_or_empty("java.vm.version"), property_or_empty("java.vm.specification.version"));
    return true;
}

static bool print_uptime(const Request *request) {
    buffer_format(request->out, "%.3f s\n", (double)os_uptime_nanos() / NANOS_PER_SECOND);
    return true;
}

static bool print_command_line(const Request *request) {
    buffer_append(request->out, TEXT("VM Arguments:\njvm_args: "));
    options_append_arguments(request->out);
    buffer_format(request->out, "\njava_command: %s\njava_class_path (initial): %s\nLauncher Type: %s\n",
                  property_or_empty("sun.java.command"), property_or_empty("java.class.path"),
                  property_or_empty("sun.java.launcher"));
    return true;
}

static bool print_flags(const Request *request) {
    vm_flags_append(request->out, request->has_switch, request->has_switch ? '\n' : ' ');
    buffer_append_char(request->out, '\n');
    return true;
}

bool command_append_properties(Thread *t, const char *method, Buffer *out) {
    Class *cls = class_load_system(t, "jdk/internal/vm/VMSupport");
    Value result;
    TRY(cls && call_static(t, cls, method, "()[B", &result));
    const Object *bytes = value_object(result);
    buffer_append(out, (Text){ARRAY_DATA(char, bytes), (uint32_t)array_length(bytes)});
    return true;
}

static bool print_properties(const Request *request) {
    return command_append_properties(request->t, "serializePropertiesToByteArray", request->out);
}

static bool print_threads(const Request *request) {
    thread_dump_append(request->t, request->out, request->has_switch);
    return true;
}

static bool collect(const Request *request) {
    heap_collect(request->t);
    return true;
}

static bool run_finalizers(const Request *request) {
    return call_static(request->t, library.classes.System, "runFinalization", "()V", NULL);
}

static bool print_pools(const Request *request) {
    AllUsage usage = memory_pools_measure();
    for (int pool = 0; pool < POOL_COUNT; pool++)
        buffer_format(request->out, " %-18s total %zuK, used %zuK\n", memory_pool_names[pool],
                      usage.pools[pool].committed / KB, usage.pools[pool].used / KB);
    return true;
}

static bool print_histogram(const Request *request) {
    heap_histogram_append(request->t, request->out, !request->has_switch);
    return true;
}

static bool dump_heap(const Request *request) {
    heap_dump_write_telling(request->t, request->operand, !request->has_switch, request->out);
    return true;
}

static bool start_local_jmx(const Request *request) { return agent_call_jmx(request->t, "startLocalManagementAgent"); }

static bool print_help(const Request *request);

#define WITHOUT_COLLECTING "-all", "Do not collect first"
static const Command commands[] = {
    {"GC.class_histogram", "Counts the reachable objects of each class.", "High", print_histogram, WITHOUT_COLLECTING},
    {"GC.heap_dump", "Writes the reachable objects to an HPROF file.", "High", dump_heap, WITHOUT_COLLECTING,
     "filename", "The new file", true},
    {"GC.heap_info", "Prints the sizes of the memory pools.", "Low", print_pools},
    {"GC.run", "Collects the whole heap.", "Medium", collect},
    {"GC.run_finalization", "Calls System.runFinalization().", "Medium", run_finalizers},
    {"ManagementAgent.start_local", "Starts the JMX agent for tools on this machine.", "Low", start_local_jmx},
    {"Thread.print", "Prints all threads with their stacks.", "Medium", print_threads, "-l",
     "Also list java.util.concurrent locks"},
    {"VM.command_line", "Prints the command line.", "Low", print_command_line},
    {"VM.flags", "Prints the flags that differ from their defaults.", "Low", print_flags, "-all", "Print every flag"},
    {"VM.system_properties", "Prints the system properties.", "Low", print_properties},
    {"VM.uptime", "Prints the time since the VM started.", "Low", print_uptime},
    {"VM.version", "Prints the VM's version.", "Low", print_version},
    {"help", "Lists the commands, or describes one.", "Low", print_help, NULL, NULL, "command name",
     "The command to describe"},
};

static const Command *find_command(Thread *t, const char *name) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "Unknown diagnostic command");
    return NULL;
}

static bool print_help(const Request *request) {
    if (!request->operand) {
        buffer_append(request->out, TEXT("The following commands are available:\n"));
        for (size_t i = 0; i < COUNT_OF(commands); i++)
            buffer_format(request->out, "%s\n", commands[i].name);
        return true;
    }
    const Command *command = find_command(request->t, request->operand);
    TRY(command);
    buffer_format(request->out, "%s\n%s\n\nImpact: %s\n", command->name, command->description, command->impact);
    if (command->operand_name)
        buffer_format(request->out, "\nArguments:\n\t%s : %s\n", command->operand_name, command->operand_description);
    if (command->switch_name)
        buffer_format(request->out, "\nOptions:\n\t%s : %s\n", command->switch_name, command->switch_description);
    return true;
}

// Cuts the next word, which may be in quotes, out of the line. NULL at the end.
static char *next_word(char **line) {
    char *word = *line + strspn(*line, " \t\n");
    TRY_OR_NULL(*word);
    bool is_quoted = *word == '"' || *word == '\'';
    char *end = is_quoted ? strchrnul(word + 1, *word) : word + strcspn(word, " \t\n");
    *line = *end ? end + 1 : end;
    *end = '\0';
    return word + is_quoted;
}

static bool parse_word(const Command *command, const char *word, Request *request) {
    const char *name = command->switch_name;
    const char *value = name && text_starts_with(text_of(word), text_of(name)) ? word + strlen(name) : NULL;
    if (value && (!*value || strcmp(value, "=true") == 0 || strcmp(value, "=false") == 0))
        request->has_switch = strcmp(value, "=false") != 0;
    else if (command->operand_name && !request->operand && *word != '-')
        request->operand = word;
    else
        return throw_new(request->t, ILLEGAL_ARGUMENT_EXCEPTION, "Unknown argument '%s' in diagnostic command.", word);
    return true;
}

bool command_run(Thread *t, const char *line, Buffer *out) {
    BUFFER(copy);
    buffer_format(&copy, "%s ", line);
    char *rest = copy.chars;
    const char *name = next_word(&rest);
    const Command *command = find_command(t, name ? name : "help");
    TRY(command);
    Request request = {t, out};
    for (const char *word; (word = next_word(&rest));)
        TRY(parse_word(command, word, &request));
    if (command->needs_operand && !request.operand)
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "The argument '%s' is mandatory.", command->operand_name);
    return command->run(&request);
}

// As in HotSpot, a client of the management server may not make the VM write files or open ports.
static bool is_exported(const Command *command) { return command->run != dump_heap && command->run != start_local_jmx; }

jobjectArray management_command_names(JNIEnv *env) {
    ENTER_VM(env);
    int32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        count += is_exported(&commands[i]);
    jobjectArray names = jni_local(t, array_new_of(t, library.classes.String, count));
    for (uint32_t i = 0, index = 0; names && i < COUNT_OF(commands); i++)
        if (is_exported(&commands[i]))
            TRY_OR_NULL(store_element_result(t, jni_handle(names), index++, string_new(t, text_of(commands[i].name))));
    return names;
}

static const Command *command_named(Thread *t, const Object *name) {
    BUFFER(text);
    if (name)
        string_append_utf8(&text, name);
    return find_command(t, buffer_string(&text));
}

void management_command_infos(JNIEnv *env, jobjectArray names, CommandInfo *infos) {
    ENTER_VM(env);
    for (int32_t i = 0; i < array_length(jni_object(names)); i++) {
        const Command *command = command_named(t, heap_load_element(jni_object(names), i));
        if (!command)
            return;
        infos[i] = (CommandInfo){command->name,
                                 command->description,
                                 command->impact,
                                 "java.lang.management.ManagementPermission",
                                 "monitor",
                                 NULL,
                                 !!command->switch_name + !!command->operand_name,
                                 true};
    }
}

void management_command_arguments(JNIEnv *env, jstring name, CommandArgumentInfo *infos, UNUSED jint count) {
    ENTER_VM(env);
    const Command *command = command_named(t, jni_object(name));
    if (command && command->switch_name)
        *infos++ = (CommandArgumentInfo){
            command->switch_name, command->switch_description, "BOOLEAN", "false", .is_option = true, .position = -1};
    if (command && command->operand_name)
        *infos = (CommandArgumentInfo){command->operand_name, command->operand_description, "STRING",
                                       .is_mandatory = command->needs_operand};
}

jstring management_run_command(JNIEnv *env, jstring line) {
    ENTER_VM(env);
    BUFFER(text);
    BUFFER(out);
    string_append_utf8(&text, jni_object(line));
    return command_run(t, buffer_string(&text), &out) ? jni_local(t, string_new(t, buffer_text(&out))) : NULL;
}

// The set of commands never changes, so there is nothing to announce.
void management_enable_command_notices(UNUSED JNIEnv *env, UNUSED jboolean is_on) {}
