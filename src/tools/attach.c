// attach.c: a request is the protocol's version, an operation and three arguments, each ended by a NUL.
// The reply is a status on a line of its own, and then the output.
#include "base/options.h"
#include "gc/barrier.h"
#include "jdk/signals.h"
#include "os/attach_socket.h"
#include "runtime/java_thread.h"
#include "runtime/strings.h"
#include "runtime/throw.h"
#include "threads/safepoint.h"
#include "tools/agents.h"
#include "tools/commands.h"
#include "tools/monitoring.h"
#include "tools/vm_flags.h"
#include <errno.h>

#define THREAD_NAME "Attach Listener"
enum { VERSION, OPERATION, FIRST_ARGUMENT, SECOND_ARGUMENT, THIRD_ARGUMENT, PART_COUNT };
enum { MAX_REQUEST_BYTES = 8192 };
enum { REPLY_OK = 0, REPLY_FAILED = -1, REPLY_WRONG_VERSION = 101 };

static bool split_request(const Buffer *request, const char *parts[PART_COUNT]) {
    const char *at = buffer_string(request), *end = at + request->length;
    for (int i = 0; i < PART_COUNT; i++) {
        parts[i] = at;
        TRY(at = memchr(at, '\0', (size_t)(end - at)));
        at++;
    }
    return true;
}

// The older operations are diagnostic commands under other names. False for any other.
static bool append_command_line(Buffer *line, const char *const parts[PART_COUNT]) {
    const char *operation = parts[OPERATION], *first = parts[FIRST_ARGUMENT];
    char quote = strchr(first, '"') ? '\'' : '"';
    if (strcmp(operation, "jcmd") == 0)
        buffer_format(line, "%s", first);
    else if (strcmp(operation, "threaddump") == 0)
        buffer_format(line, "Thread.print %s", strstr(first, "-l") ? "-l" : "");
    else if (strcmp(operation, "inspectheap") == 0)
        buffer_format(line, "GC.class_histogram %s", strcmp(first, "-all") == 0 ? first : "");
    else if (strcmp(operation, "dumpheap") == 0)
        buffer_format(line, "GC.heap_dump %s %c%s%c %s%s", strcmp(parts[SECOND_ARGUMENT], "-all") == 0 ? "-all" : "",
                      quote, first, quote, parts[THIRD_ARGUMENT][0] ? "-gz=" : "", parts[THIRD_ARGUMENT]);
    else if (strcmp(operation, "properties") == 0)
        buffer_format(line, "VM.system_properties");
    else
        return false;
    return true;
}

// jmap -histo:file=PATH
static bool move_to_file(Thread *t, const char *path, Buffer *out) {
    FILE *file = fopen(path, "we");
    bool is_written = file && fputs(buffer_string(out), file) >= 0;
    out->length = 0;
    if (!file || fclose(file) != 0 || !is_written)
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "Cannot write %s: %s", path, strerror(errno));
    buffer_format(out, "Heap inspection file created: %s\n", path);
    return true;
}

static bool perform(Thread *t, const char *const parts[PART_COUNT], Buffer *out) {
    HANDLE_SCOPE(t);
    TRY(java_thread_become_service(t, THREAD_NAME));
    BUFFER(line);
    if (append_command_line(&line, parts)) {
        bool wants_file = strcmp(parts[OPERATION], "inspectheap") == 0 && parts[SECOND_ARGUMENT][0];
        return command_run(t, buffer_string(&line), out) &&
               (!wants_file || move_to_file(t, parts[SECOND_ARGUMENT], out));
    }
    if (strcmp(parts[OPERATION], "load") == 0)
        return agent_attach(t, parts[FIRST_ARGUMENT], strcmp(parts[SECOND_ARGUMENT], "true") == 0,
                            parts[THIRD_ARGUMENT], out);
    if (strcmp(parts[OPERATION], "agentProperties") == 0)
        return command_append_properties(t, "serializeAgentPropertiesToByteArray", out);
    if (strcmp(parts[OPERATION], "setflag") == 0)
        return vm_flag_set(t, parts[FIRST_ARGUMENT], parts[SECOND_ARGUMENT]);
    if (strcmp(parts[OPERATION], "printflag") != 0)
        return throw_new(t, UNSUPPORTED_OPERATION_EXCEPTION, "Tamp does not support the operation '%s'",
                         parts[OPERATION]);
    if (!vm_flag_append(out, parts[FIRST_ARGUMENT]))
        buffer_format(out, "no such flag '%s'", parts[FIRST_ARGUMENT]);
    buffer_append_char(out, '\n');
    return true;
}

static void append_exception(Buffer *out, const Object *exception) {
    const Object *message = heap_load(exception, offsets.throwable_message);
    buffer_format(out, "%s%s", CLASS_NAME(object_class(exception)), message ? ": " : "");
    if (message)
        string_append_utf8(out, message);
    buffer_append_char(out, '\n');
}

// Called SAFE.
static void serve(Thread *t, int connection) {
    BUFFER(request);
    BUFFER(out);
    BUFFER(reply);
    const char *parts[PART_COUNT];
    bool is_complete = false;
    while (!is_complete && request.length < MAX_REQUEST_BYTES && os_attach_receive(connection, &request))
        is_complete = split_request(&request, parts);
    int status = is_complete ? REPLY_WRONG_VERSION : REPLY_FAILED;
    if (is_complete && strcmp(parts[VERSION], "1") == 0) {
        thread_leave_safe(t);
        status = perform(t, parts, &out) ? REPLY_OK : REPLY_FAILED;
        if (status == REPLY_FAILED)
            append_exception(&out, exception_take(t));
        thread_enter_safe(t);
    }
    buffer_format(&reply, "%d\n%s", status, buffer_string(&out));
    os_attach_reply(connection, buffer_text(&reply));
}

static void run_listener(UNUSED void *argument) {
    Thread *t = thread_attach(0);
    REQUIRE(t);
    thread_enter_safe(t);
    int listener = os_attach_listen();
    for (int connection; listener >= 0 && (connection = os_attach_accept(listener)) >= 0;)
        serve(t, connection);
    thread_leave_safe(t);
    java_thread_exit(t);
}

static bool start_listener(void) { return os_thread_start(THREAD_NAME, thread_os_stack_bytes(0), run_listener, NULL); }

// A tool asks only if it finds no socket, so there is none yet or a cleaner of /tmp has removed it.
static bool start_listener_if_asked(void) { return os_attach_is_requested() && start_listener(); }

void attach_setup(void) {
    if (options.disable_attach)
        return;
    signals_quit_filter = start_listener_if_asked;
    // Under -Xrs, the signal by which a tool asks would end the process.
    if (options.start_attach_listener || options.reduce_signal_usage)
        start_listener();
}
