// libFuzzer's way into the option parser. An input is lines of options, then a NUL and the text of any options file.
// The linker wraps the calls that would touch files or end the process.
#include "base/options.h"
#include "boot/arguments.h"
#include "boot/log_output.h"
#include "gc/heap.h"
#include <setjmp.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
bool __real_os_read_file(const char *path, Buffer *contents), __wrap_os_read_file(const char *path, Buffer *contents);
FILE *__real_fopen(const char *path, const char *mode), *__wrap_fopen(const char *path, const char *mode);
int __real_rename(const char *from, const char *to), __wrap_rename(const char *from, const char *to);
_Noreturn void __real_exit(int status), __wrap_exit(int status);

static bool is_parsing;
static jmp_buf exited;
static Text options_file;
static uint32_t complaints;

bool __wrap_os_read_file(const char *path, Buffer *contents) {
    if (strcmp(path, TEST_JDK "/release") == 0)
        return __real_os_read_file(path, contents);
    buffer_append(contents, options_file);
    return options_file.length > 0;
}

FILE *__wrap_fopen(const char *path, const char *mode) {
    return !is_parsing ? __real_fopen(path, mode) : path[0] == '/' ? NULL : stdout;
}

int __wrap_rename(const char *from, const char *to) { return is_parsing ? 0 : __real_rename(from, to); }

void __wrap_exit(int status) {
    if (is_parsing)
        longjmp(exited, 1);
    __real_exit(status);
}

size_t heap_max_bytes(void) { return GB; }

// Formats the message, so that the sanitizers see its arguments.
static int take_message(FILE *stream, const char *format, va_list arguments) {
    complaints += stream == stderr;
    return vsnprintf(NULL, 0, format, arguments);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Options initial;
    if (!initial.vfprintf_hook) {
        setenv("JAVA_HOME", TEST_JDK, true);
        initial = options;
        initial.vfprintf_hook = take_message;
    }
    options = initial;
    complaints = 0;
    log_outputs_disable();

    SCRATCH_ARENA(arena);
    char *lines = strndup((const char *)data, size);
    options_file = text_slice((Text){(const char *)data, (uint32_t)size}, MIN(strlen(lines) + 1, size), size);
    LIST_OF(JavaVMOption) given = {0};
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));)
        if (strcmp(line, "vfprintf") != 0)
            LIST_PUSH_IN(&arena, given, ((JavaVMOption){line}));
    is_parsing = true;
    if (!setjmp(exited))
        REQUIRE(arguments_parse(&(JavaVMInitArgs){JNI_VERSION_1_8, (jint)given.count, given.items, size % 2}) ||
                complaints > 0);
    is_parsing = false;
    free(lines);
    return 0;
}
