#include "tools/commands.h"
#include "base/options.h"
#include "gc/heap.h"
#include "jdk/reflection.h"
#include "jdk/thread_dump.h"
#include "os/file.h"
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

enum { MAX_PARAMETERS = 5 };

typedef struct {
    Thread *t;
    Buffer *out;
    const char *values[MAX_PARAMETERS]; // by parameter; NULL if not given
    Buffer *settings;                   // the NAME=VALUE words of a command that takes any, with commas between them
} Request;

// An option's name starts with a dash. The others are operands, which come in their order.
typedef struct {
    const char *name, *description;
    enum { PARAMETER_BOOLEAN, PARAMETER_INT, PARAMETER_STRING } type;
    bool is_mandatory;
} Parameter;

static const char *const parameter_type_names[] = {"BOOLEAN", "INT", "STRING"};

typedef struct {
    const char *name, *description, *impact;
    bool (*run)(const Request *request);
    Parameter parameters[MAX_PARAMETERS];
    // As in HotSpot, a client of the management server may not make the VM write files, load code or open ports.
    bool is_local_only;
    bool takes_settings;
} Command;

#define FOR_EACH_PARAMETER(parameter, command)               \
    for (const Parameter *parameter = (command)->parameters; \
         parameter < (command)->parameters + MAX_PARAMETERS && parameter->name; parameter++)

static bool is_option(const Parameter *parameter) { return parameter->name[0] == '-'; }

static bool is_on(const Request *request, int parameter) {
    return request->values[parameter] && strcmp(request->values[parameter], "false") != 0;
}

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
    vm_flags_append(request->out, is_on(request, 0), is_on(request, 0) ? '\n' : ' ');
    buffer_append_char(request->out, '\n');
    return true;
}

static bool set_flag(const Request *request) { return vm_flag_set(request->t, request->values[0], request->values[1]); }

static bool print_mappings(const Request *request) {
    buffer_append(request->out, TEXT("Dynamic libraries:\n"));
    return os_read_file("/proc/self/maps", request->out) ||
           throw_new(request->t, INTERNAL_ERROR, "Cannot read /proc/self/maps");
}

static void append_bytes(Buffer *out, const Object *bytes) {
    buffer_append(out, (Text){ARRAY_DATA(char, bytes), (uint32_t)array_length(bytes)});
}

static bool append_library_report(Thread *t, const char *holder, const char *method, Buffer *out) {
    Class *cls = class_load_system(t, holder);
    Value result;
    TRY(cls && call_static(t, cls, method, "()[B", &result));
    append_bytes(out, value_object(result));
    return true;
}

bool command_append_properties(Thread *t, const char *method, Buffer *out) {
    return append_library_report(t, "jdk/internal/vm/VMSupport", method, out);
}

static bool print_properties(const Request *request) {
    return command_append_properties(request->t, "serializePropertiesToByteArray", request->out);
}

static bool print_threads(const Request *request) {
    thread_dump_append(request->t, request->out, is_on(request, 0));
    return true;
}

static bool dump_threads(const Request *request) {
    Thread *t = request->t;
    if (options.jdk_version < 21)
        return throw_new(t, UNSUPPORTED_OPERATION_EXCEPTION, "This needs JDK 21 or later; use Thread.print");
    Class *dumper = class_load_system(t, "jdk/internal/vm/ThreadDumper");
    Handle path = handle_new(t, dumper ? string_new(t, text_of(request->values[0])) : NULL);
    bool is_json = request->values[1] && strcmp(request->values[1], "json") == 0;
    Value result;
    TRY(deref(path) && call_static(t, dumper, is_json ? "dumpThreadsToJson" : "dumpThreads", "(Ljava/lang/String;Z)[B",
                                   &result, path, is_on(request, 2)));
    append_bytes(request->out, value_object(result));
    return true;
}

static bool print_virtual_state(const Request *request, const char *method) {
    Thread *t = request->t;
    if (options.jdk_version < 25)
        return throw_new(t, UNSUPPORTED_OPERATION_EXCEPTION, "This needs JDK 25");
    return append_library_report(t, "jdk/internal/vm/JcmdVThreadCommands", method, request->out);
}

static bool print_pollers(const Request *request) { return print_virtual_state(request, "printPollers"); }
static bool print_scheduler(const Request *request) { return print_virtual_state(request, "printScheduler"); }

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
    heap_histogram_append(request->t, request->out, !is_on(request, 0));
    return true;
}

static bool dump_heap(const Request *request) {
    long level = request->values[3] ? strtol(request->values[3], NULL, 10) : 0;
    if (request->values[3] && (level < 1 || level > 9))
        return throw_new(request->t, ILLEGAL_ARGUMENT_EXCEPTION, "Compression level out of range (1-9): %ld", level);
    heap_dump_write_telling(
        request->t, (HeapDumpRequest){request->values[0], !is_on(request, 1), is_on(request, 2), level}, request->out);
    return true;
}

static bool load_agent(const Request *request) {
    const char *path = request->values[0], *settings = request->values[1] ? request->values[1] : "";
    const char *extension = strrchr(path, '.');
    if (!extension || strcmp(extension, ".jar") != 0)
        return agent_attach(request->t, path, true, settings, request->out);
    BUFFER(jar_and_settings);
    buffer_format(&jar_and_settings, "%s%s%s", path, settings[0] ? "=" : "", settings);
    return agent_attach(request->t, JAVA_AGENT_LIBRARY, false, buffer_string(&jar_and_settings), request->out);
}

static bool start_local_jmx(const Request *request) {
    return agent_call_jmx(request->t, "startLocalManagementAgent", NULL);
}
static bool start_remote_jmx(const Request *request) {
    return agent_call_jmx(request->t, "startRemoteManagementAgent", buffer_string(request->settings));
}
static bool stop_remote_jmx(const Request *request) {
    return agent_call_jmx(request->t, "stopRemoteManagementAgent", NULL);
}

static bool print_help(const Request *request);

// clang-format off
#define WITHOUT_COLLECTING {"-all", "Do not collect first"}
#define OVERWRITING {"-overwrite", "Replace the file if it exists"}
#define PARALLEL {"-parallel", "Has no effect", PARAMETER_INT}
#define OPERAND(name, description) {name, description, PARAMETER_STRING, .is_mandatory = true}
static const Command commands[] = {
    {"GC.class_histogram", "Counts the reachable objects of each class.", "High", print_histogram,
     {WITHOUT_COLLECTING, PARALLEL}},
    {"GC.heap_dump", "Writes the reachable objects to an HPROF file.", "High", dump_heap,
     {OPERAND("filename", "The new file"), WITHOUT_COLLECTING, OVERWRITING,
      {"-gz", "Compress, at a level from 1 to 9", PARAMETER_INT}, PARALLEL}, .is_local_only = true},
    {"GC.heap_info", "Prints the sizes of the memory pools.", "Low", print_pools},
    {"GC.run", "Collects the whole heap.", "Medium", collect},
    {"GC.run_finalization", "Calls System.runFinalization().", "Medium", run_finalizers},
    {"JVMTI.agent_load", "Loads a Java or native agent.", "Low", load_agent,
     {OPERAND("library path", "The jar or library"), {"agent option", "Its options", PARAMETER_STRING}},
     .is_local_only = true},
    {"ManagementAgent.start", "Starts the JMX agent for remote tools, with settings such as jmxremote.port=7091.",
     "Low", start_remote_jmx, .is_local_only = true, .takes_settings = true},
    {"ManagementAgent.start_local", "Starts the JMX agent for tools on this machine.", "Low", start_local_jmx,
     .is_local_only = true},
    {"ManagementAgent.stop", "Stops the JMX agent for remote tools.", "Low", stop_remote_jmx, .is_local_only = true},
    {"Thread.dump_to_file", "Writes all threads, virtual ones too, to a file.", "Medium", dump_threads,
     {OPERAND("filepath", "The new file"), {"-format", "plain or json", PARAMETER_STRING}, OVERWRITING},
     .is_local_only = true},
    {"Thread.print", "Prints all threads with their stacks.", "Medium", print_threads,
     {{"-l", "Also list java.util.concurrent locks"}, {"-e", "Has no effect"}}},
    {"Thread.vthread_pollers", "Prints the pollers of virtual threads' network I/O.", "Low", print_pollers},
    {"Thread.vthread_scheduler", "Prints the state of the virtual threads' scheduler.", "Low", print_scheduler},
    {"VM.command_line", "Prints the command line.", "Low", print_command_line},
    {"VM.dynlibs", "Prints the libraries and other mappings of the process.", "Low", print_mappings},
    {"VM.flags", "Prints the flags that differ from their defaults.", "Low", print_flags,
     {{"-all", "Print every flag"}}},
    {"VM.set_flag", "Changes one of the flags that can change.", "Low", set_flag,
     {OPERAND("flag name", "The flag"), OPERAND("string value", "Its new value")}, .is_local_only = true},
    {"VM.system_properties", "Prints the system properties.", "Low", print_properties},
    {"VM.uptime", "Prints the time since the VM started.", "Low", print_uptime},
    {"VM.version", "Prints the VM's version.", "Low", print_version},
    {"help", "Lists the commands, or describes one.", "Low", print_help,
     {{"command name", "The command to describe", PARAMETER_STRING}}},
};
// clang-format on

static const Command *find_command(Thread *t, const char *name) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "Unknown diagnostic command%s",
              text_starts_with(text_of(name), TEXT("JFR.")) ? ": Tamp does not support Flight Recorder" : "");
    return NULL;
}

static bool print_help(const Request *request) {
    if (!request->values[0]) {
        buffer_append(request->out, TEXT("The following commands are available:\n"));
        for (size_t i = 0; i < COUNT_OF(commands); i++)
            buffer_format(request->out, "%s\n", commands[i].name);
        return true;
    }
    const Command *command = find_command(request->t, request->values[0]);
    TRY(command);
    buffer_format(request->out, "%s\n%s\n\nImpact: %s\n", command->name, command->description, command->impact);
    FOR_EACH_PARAMETER(parameter, command) {
        if (parameter == command->parameters || is_option(parameter) != is_option(parameter - 1))
            buffer_format(request->out, "\n%s:\n", is_option(parameter) ? "Options" : "Arguments");
        buffer_format(request->out, "\t%s : %s\n", parameter->name, parameter->description);
    }
    return true;
}

// Cuts the next word out of the line. Quotes at its start or after an = protect spaces. NULL at the end.
static char *next_word(char **line) {
    char *word = *line + strspn(*line, " \t\n"), *at = word, *out = word;
    TRY_OR_NULL(*word);
    for (char quote = '\0', previous = '='; *at && (quote || !strchr(" \t\n", *at)); previous = *at++) {
        if (quote ? *at == quote : previous == '=' && (*at == '"' || *at == '\''))
            quote = (char)(quote ? '\0' : *at);
        else
            *out++ = *at;
    }
    *line = *at ? at + 1 : at;
    *out = '\0';
    return word;
}

// NULL if the word is not for this parameter.
static const char *value_for(const Parameter *parameter, const char *word) {
    if (!is_option(parameter))
        return word[0] == '-' ? NULL : word;
    TRY_OR_NULL(text_starts_with(text_of(word), text_of(parameter->name)));
    const char *rest = word + strlen(parameter->name);
    if (parameter->type != PARAMETER_BOOLEAN)
        return rest[0] == '=' ? rest + 1 : NULL;
    return !rest[0] || strcmp(rest, "=true") == 0 ? "true" : strcmp(rest, "=false") == 0 ? "false" : NULL;
}

static bool parse_word(const Command *command, const char *word, Request *request) {
    FOR_EACH_PARAMETER(parameter, command) {
        const char **value = &request->values[parameter - command->parameters];
        if (!*value && (*value = value_for(parameter, word)))
            return true;
    }
    if (!command->takes_settings || !strchr(word, '='))
        return throw_new(request->t, ILLEGAL_ARGUMENT_EXCEPTION, "Unknown argument '%s' in diagnostic command.", word);
    buffer_format(request->settings, "%scom.sun.management.%s", request->settings->length ? "," : "", word);
    return true;
}

static bool run_line(Thread *t, const char *line, bool is_local, Buffer *out) {
    BUFFER(copy);
    BUFFER(settings);
    buffer_format(&copy, "%s ", line);
    char *rest = copy.chars;
    const char *name = next_word(&rest);
    const Command *command = find_command(t, name ? name : "help");
    TRY(command);
    if (command->is_local_only && !is_local)
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "Only jcmd can run %s", name);
    Request request = {t, out, .settings = &settings};
    for (const char *word; (word = next_word(&rest));)
        TRY(parse_word(command, word, &request));
    FOR_EACH_PARAMETER(parameter, command) {
        if (parameter->is_mandatory && !request.values[parameter - command->parameters])
            return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "The argument '%s' is mandatory.", parameter->name);
    }
    return command->run(&request);
}

bool command_run(Thread *t, const char *line, Buffer *out) { return run_line(t, line, true, out); }

static int parameter_count(const Command *command) {
    int count = 0;
    FOR_EACH_PARAMETER(parameter, command) { count++; }
    return count;
}

jobjectArray management_command_names(JNIEnv *env) {
    ENTER_VM(env);
    int32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        count += !commands[i].is_local_only;
    jobjectArray names = jni_local(t, array_new_of(t, library.classes.String, count));
    for (uint32_t i = 0, index = 0; names && i < COUNT_OF(commands); i++)
        if (!commands[i].is_local_only)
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
                                 parameter_count(command),
                                 true};
    }
}

void management_command_arguments(JNIEnv *env, jstring name, CommandArgumentInfo *infos, UNUSED jint count) {
    ENTER_VM(env);
    const Command *command = command_named(t, jni_object(name));
    for (int i = 0; command && i < parameter_count(command); i++) {
        const Parameter *parameter = &command->parameters[i];
        infos[i] = (CommandArgumentInfo){parameter->name,
                                         parameter->description,
                                         parameter_type_names[parameter->type],
                                         parameter->type == PARAMETER_BOOLEAN ? "false" : NULL,
                                         parameter->is_mandatory,
                                         is_option(parameter),
                                         .position = is_option(parameter) ? -1 : i};
    }
}

jstring management_run_command(JNIEnv *env, jstring line) {
    ENTER_VM(env);
    BUFFER(text);
    BUFFER(out);
    string_append_utf8(&text, jni_object(line));
    return run_line(t, buffer_string(&text), false, &out) ? jni_local(t, string_new(t, buffer_text(&out))) : NULL;
}

// The set of commands never changes, so there is nothing to announce.
void management_enable_command_notices(UNUSED JNIEnv *env, UNUSED jboolean is_on) {}
