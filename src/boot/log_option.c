#include "boot/log_option.h"
#include "boot/log_output.h"
#include "boot/option_words.h"
#include <ctype.h>

#define MOST_LOG_FILES 1000

static bool has_item(const char *list, char separator, Text item) {
    for (const char *end;; list = end + 1) {
        end = strchrnul(list, separator);
        if (text_equals((Text){list, (uint32_t)(end - list)}, item))
            return true;
        TRY(end[0]);
    }
}

static bool has_all_items(const char *list, char separator, const char *wanted, char wanted_separator) {
    for (const char *end;; wanted = end + 1) {
        end = strchrnul(wanted, wanted_separator);
        TRY(has_item(list, separator, (Text){wanted, (uint32_t)(end - wanted)}));
        if (!end[0])
            return true;
    }
}

static bool selects(const char *tags, bool allows_more, LogTopic topic) {
    if (!tags[0] || strcmp(tags, "all") == 0)
        return true;
    return has_all_items(log_topic_tags[topic], ',', tags, '+') &&
           (allows_more || has_all_items(tags, '+', log_topic_tags[topic], ','));
}

// TAG[+TAG...][*][=LEVEL]
static bool parse_selection(LogOutput *output, char *selection) {
    char *tags = strsep(&selection, "=");
    const char *level = selection ? selection : "info";
    bool enable = has_item("trace,debug,info", ',', text_of(level));
    if (!enable && !has_item("warning,error,off", ',', text_of(level)))
        return log_error("Invalid level '%s' in -Xlog: use off, error, warning, info, debug or trace.", level);
    char *star = strchr(tags, '*');
    if (star)
        *star = '\0';
    bool matched = false;
    for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++) {
        if (selects(tags, star, topic)) {
            output->topics[topic] = enable;
            matched = true;
        }
    }
    if (enable && !matched)
        log_error("Tamp warning: nothing is logged under '%s'. -Xlog:help lists the tags.", tags);
    return true;
}

#define AS_NAMES(name, long_name, short_name) long_name "," short_name,
static const char *const decorator_names[] = {LOG_DECORATORS(AS_NAMES)};

static bool parse_decorator(LogOutput *output, char *name) {
    for (LogDecorator decorator = 0; decorator < DECORATOR_COUNT; decorator++) {
        if (has_item(decorator_names[decorator], ',', text_of(name))) {
            output->decorators |= 1U << decorator;
            return true;
        }
    }
    return strcmp(name, "none") == 0 || log_error("Invalid decorator '%s' in -Xlog. -Xlog:help lists them.", name);
}

static bool parse_output_option(LogOutput *output, char *option) {
    const char *count = option_after(option, "filecount="), *size = option_after(option, "filesize=");
    // No message has several lines to fold.
    return option_after(option, "foldmultilines=") ||
           (count && option_parse_size(count, &output->file_count) && output->file_count <= MOST_LOG_FILES) ||
           (size && option_parse_size(size, &output->file_size)) ||
           log_error("Invalid output option '%s' in -Xlog: use filecount=0..%d or filesize=SIZE.", option,
                     MOST_LOG_FILES);
}

static bool parse_each(LogOutput *output, char *list, bool (*parse)(LogOutput *output, char *item)) {
    for (char *item; (item = strsep(&list, ","));)
        TRY(parse(output, item));
    return true;
}

// Cuts off the next field, inside which quotes protect colons and are dropped. Past the end, fields are empty.
static char *next_field(char **rest) {
    char *field = *rest, *out = field, *at = field;
    for (bool quoted = false; *at && (quoted || *at != ':'); at++) {
        if (*at == '"')
            quoted = !quoted;
        else
            *out++ = *at;
    }
    *rest = *at ? at + 1 : at;
    *out = '\0';
    return field;
}

static void print_help(void) {
    log_print(stdout, "-Xlog[:TAG[+TAG...][*][=LEVEL],...[:stdout|stderr|file=PATH[:DECORATOR,...[:filecount=N,"
                      "filesize=SIZE]]]]\n-Xlog:disable\n\nEverything is logged at the level info.\nTags:");
    for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++) {
        BUFFER(tags);
        buffer_append_replacing(&tags, text_of(log_topic_tags[topic]), ',', '+');
        log_print(stdout, " %s", buffer_string(&tags));
    }
    log_print(stdout, "\nDecorators: none");
    for (LogDecorator decorator = 0; decorator < DECORATOR_COUNT; decorator++)
        log_print(stdout, " %.*s", (int)strcspn(decorator_names[decorator], ","), decorator_names[decorator]);
    log_print(stdout, "\n");
}

static char *lower_case(char *text) {
    for (char *at = text; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return text;
}

static bool parse_fields(char *rest) {
    char *selections = lower_case(next_field(&rest)), *name = next_field(&rest),
         *decorators = lower_case(next_field(&rest));
    const char *path = option_after(name, "file=");
    LogOutput *output = log_output_named(path ? path : name[0] ? name : "stdout");
    TRY(parse_each(output, selections, parse_selection));
    if (decorators[0]) {
        output->decorators = 0;
        TRY(parse_each(output, decorators, parse_decorator));
    }
    return !rest[0] || parse_each(output, rest, parse_output_option);
}

bool log_option_parse(const char *text) {
    SCRATCH_ARENA(arena);
    if (strcmp(text, "help") == 0) {
        print_help();
        exit(EXIT_SUCCESS);
    }
    if (strcmp(text, "disable") == 0)
        log_outputs_disable();
    else if (!has_item("async,async:drop,async:stall", ',', text_of(text)))
        return parse_fields(arena_copy(&arena, text, strlen(text) + 1));
    return true;
}
