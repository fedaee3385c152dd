#include "boot/arguments.h"
#include "base/compile_commands.h"
#include "base/log.h"
#include "base/options.h"
#include "base/version.h"
#include "boot/flags.h"
#include "boot/foreign_flags.h"
#include "boot/log_option.h"
#include "boot/log_output.h"
#include "boot/option_words.h"
#include "boot/properties.h"
#include "os/file.h"
#include "os/machine.h"
#include <errno.h>

#define HEAP_GRANULE (2 * MB)
#define LARGEST_HEAP (32 * GB)
#define LARGEST_STACK GB

// The words stay for as long as the VM runs: options point into them.
static Arena words_arena;

static char *join(const char *first, const char *second) {
    BUFFER(text);
    buffer_format(&text, "%s%s", first, second);
    return arena_copy(&words_arena, buffer_string(&text), text.length + 1);
}

// Each of these takes the whole option, and what follows the part by which it was recognised.
typedef bool OptionReader(const char *word, const char *rest);

static bool read_flag(const char *word, const char *rest) { return flags_set(rest, word); }

static bool read_property(UNUSED const char *word, const char *rest) {
    properties_define(rest);
    return true;
}

static bool read_log(UNUSED const char *word, const char *rest) { return log_option_parse(rest); }

// The old options make one log between them, so it is set up after them all.
static struct {
    bool has_summaries, has_details;
    const char *path; // or NULL, for standard output
} old_gc_log;

static bool read_gc_log_file(UNUSED const char *word, const char *path) {
    old_gc_log.path = path;
    return true;
}

static bool read_print_gc(const char *word, UNUSED const char *rest) {
    *(strstr(word, "Details") ? &old_gc_log.has_details : &old_gc_log.has_summaries) = strchr(word, '+');
    return true;
}

static bool settle_old_gc_log(void) {
    BUFFER(setting);
    buffer_format(&setting, "gc%s", old_gc_log.has_details ? "*" : "");
    if (old_gc_log.path)
        buffer_format(&setting, ":file=\"%s\"", old_gc_log.path);
    return !(old_gc_log.path || old_gc_log.has_details || old_gc_log.has_summaries) || log_option_parse(setting.chars);
}

// HotSpot records a training run in one step, and makes a cache of the record in another. Here the record is already a
// top layer, so the second step checks it and copies it.
static struct {
    bool records, creates;
    const char *configuration;
} training_steps;

static bool read_training_step(const char *word, const char *rest) {
    training_steps.records = strcmp(rest, "record") == 0;
    training_steps.creates = strcmp(rest, "create") == 0;
    return training_steps.records || training_steps.creates ||
           log_error("Invalid option %s: choose auto, on, off, record or create.", word);
}

static bool read_training_record(UNUSED const char *word, const char *path) {
    training_steps.configuration = path;
    return true;
}

static bool settle_training_steps(void) {
    const char *record = training_steps.configuration;
    if (training_steps.creates) {
        options.top_archive_copy = options.top_archive_output ? options.top_archive_output : options.top_archive;
        options.top_archive = record;
        options.use_archives = options.require_archives = true;
        return (record && options.top_archive_copy) ||
               log_error("-XX:AOTMode=create needs -XX:AOTConfiguration=PATH and -XX:AOTCache=PATH.");
    }
    if (options.top_archive_output)
        return true;
    options.top_archive_output = record;
    return training_steps.records == (record != NULL) ||
           log_error("To record a run, give both -XX:AOTMode=record and -XX:AOTConfiguration=PATH.");
}

static bool read_internal_version(UNUSED const char *word, UNUSED const char *rest) {
    log_print(stdout, VM_NAME " (" TAMP_VERSION ") for JDK " SUPPORTED_JDK_VERSIONS "\n");
    exit(EXIT_SUCCESS);
}

static bool read_compile_command(UNUSED const char *word, const char *rest) { return compile_commands_add(rest); }

// Files of options and of commands are UTF-8, which some editors start with a mark.
static bool read_text_file(const char *path, char **text) {
    BUFFER(contents);
    if (!os_read_file(path, &contents))
        return log_error("Cannot read the options file %s: %s.", path, strerror(errno));
    if (strlen(buffer_string(&contents)) != contents.length)
        return log_error("The options file %s has NUL bytes, as UTF-16 does. Save it as UTF-8.", path);
    const char *after_byte_order_mark = option_after(buffer_string(&contents), "\xef\xbb\xbf");
    *text = join(after_byte_order_mark ? after_byte_order_mark : buffer_string(&contents), "");
    return true;
}

static bool read_compile_command_file(UNUSED const char *word, const char *path) {
    char *rest = NULL;
    TRY(read_text_file(path, &rest));
    for (char *line; (line = strsep(&rest, "\r\n"));) {
        line += strspn(line, " \t");
        TRY(!line[0] || line[0] == '#' || compile_commands_add(line));
    }
    return true;
}

// -XX:MaxRAMFraction=4 is -XX:MaxRAMPercentage=25.
static bool read_memory_fraction(const char *word, const char *rest) {
    size_t parts;
    if (!option_parse_size(rest, &parts) || parts == 0)
        return log_error("Invalid option %s: '%s' is not a whole number above 0.", word, rest);
    const char *name = word + strlen("-XX:");
    BUFFER(setting);
    buffer_format(&setting, "%.*sPercentage=%zue-4", (int)(strstr(name, "Fraction") - name), name, 1000000 / parts);
    return flags_set(join(buffer_string(&setting), ""), word);
}

static bool read_agent(const char *word, UNUSED const char *rest) {
    LIST_PUSH(options.agents, word);
    return true;
}

static bool read_java_agent(const char *word, const char *rest) {
    return properties_take_module_option("--add-modules=java.instrument") && read_agent(word, rest);
}

static bool read_stack_size(const char *word, const char *rest) {
    size_t bytes;
    if (!option_parse_size(rest, &bytes) || bytes > LARGEST_STACK)
        return log_error("Invalid option %s: '%s' is not a size such as 512k or 8m, up to 1g.", word, rest);
    BUFFER(kilobytes);
    buffer_format(&kilobytes, "%zu", align_up(bytes, KB) / KB);
    return flags_set(join("ThreadStackSize=", buffer_string(&kilobytes)), word);
}

static bool read_boot_class_path(UNUSED const char *word, const char *rest) {
    const char *earlier = options.boot_class_path_append;
    options.boot_class_path_append = earlier ? join(join(earlier, ":"), rest) : rest;
    return true;
}

// The rest is empty, or a colon and then a class, a package with "..." after it, or "..." alone.
static bool read_assertions(const char *word, const char *rest) {
    bool enable = word[1] == 'e';
    if (!rest[0]) {
        options.user_assertions = enable;
        return true;
    }
    size_t length = strlen(++rest);
    bool is_package = length >= 3 && strcmp(rest + length - 3, "...") == 0;
    char *name = arena_copy(&words_arena, rest, length + 1);
    name[is_package ? length - 3 : length] = '\0';
    LIST_PUSH(options.assertion_rules, ((AssertionRule){name, is_package, enable}));
    return true;
}

static bool read_system_assertions(const char *word, UNUSED const char *rest) {
    options.system_assertions = word[1] == 'e';
    return true;
}

static bool read_no_finalization(UNUSED const char *word, UNUSED const char *rest) {
    options.skip_finalizers = true;
    return true;
}

static bool read_unsafe_access(const char *word, const char *rest) {
    static const char *const modes[] = {"allow", "warn", "debug", "deny"};
    bool is_known = false;
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        is_known |= strcmp(rest, modes[i]) == 0;
    if (!is_known)
        return log_error("Invalid option %s: choose allow, warn, debug or deny.", word);
    options_set_property("sun.misc.unsafe.memory.access", rest);
    return true;
}

static bool read_enable_preview(UNUSED const char *word, UNUSED const char *rest) {
    options.enable_preview = true;
    return true;
}

static bool read_removed(const char *word, UNUSED const char *rest) {
    log_error("Tamp warning: ignoring %s, which Java 17 has removed.", word);
    return true;
}

typedef enum {
    EXACT,
    PREFIX,
    OPTIONAL_LIST, // alone, or before a colon
} Match;

// The first row that matches counts. It has at most one of the last three columns; with none, it has no effect.
static const struct OptionRow {
    const char *name;
    Match match;
    OptionReader *read;
    const char *means; // other options; the rest of this one is appended to the last
    const char *missing;
} option_rows[] = {
    {"-D", PREFIX, .read = read_property},
    {"-Xmx", PREFIX, .means = "-XX:MaxHeapSize="},
    {"-Xms", PREFIX, .means = "-XX:InitialHeapSize="},
    {"-Xmn", PREFIX, .means = "-XX:MaxNewSize="},
    {"-Xmaxf", PREFIX, .means = "-XX:MaxHeapFreeRatio="},
    {"-Xminf", PREFIX, .means = "-XX:MinHeapFreeRatio="},
    {"-Xinternalversion", EXACT, .read = read_internal_version},
    {"-Xss", PREFIX, .read = read_stack_size},
    {"-Xint", EXACT, .means = "-XX:-UseCompiler -XX:+UseInterpreter"},
    {"-Xmixed", EXACT, .means = "-XX:+UseCompiler -XX:+UseInterpreter"},
    {"-Xcomp", EXACT, .means = "-XX:+UseCompiler -XX:-UseInterpreter -XX:-BackgroundCompilation"},
    {"-Xbatch", EXACT, .means = "-XX:-BackgroundCompilation"},
    {"-Xrs", EXACT, .means = "-XX:+ReduceSignalUsage"},
    {"-Xverify", EXACT, .means = "-Xverify:all"},
    {"-Xfuture", EXACT, .means = "-Xverify:all"},
    {"-Xverify:all", EXACT, .means = "-XX:+BytecodeVerificationRemote -XX:+BytecodeVerificationLocal"},
    {"-Xverify:remote", EXACT, .means = "-XX:+BytecodeVerificationRemote -XX:-BytecodeVerificationLocal"},
    {"-Xverify:none", EXACT, .means = "-XX:-BytecodeVerificationRemote -XX:-BytecodeVerificationLocal"},
    {"-Xlog", EXACT, .means = "-Xlog:all"},
    {"-Xlog:", PREFIX, .read = read_log},
    {"-Xloggc:", PREFIX, .read = read_gc_log_file},
    {"-verbose", EXACT, .means = "-verbose:class"},
    {"-verbose:class", EXACT, .means = "-Xlog:class+load,class+unload"},
    {"-verbose:gc", EXACT, .means = "-Xlog:gc"},
    {"-verbose:jni", EXACT, .means = "-Xlog:jni+resolve"},
    {"-verbose:module", EXACT, .means = "-Xlog:module+load"},
    {"-XX:+PrintGC", EXACT, .read = read_print_gc},
    {"-XX:-PrintGC", EXACT, .read = read_print_gc},
    {"-XX:+PrintGCDetails", EXACT, .read = read_print_gc},
    {"-XX:-PrintGCDetails", EXACT, .read = read_print_gc},
    {"-XX:ShenandoahGCHeuristics=compact", EXACT, .means = "-XX:ShenandoahGCHeuristics=adaptive"},
    {"-XX:ShenandoahGCHeuristics=static", EXACT, .means = "-XX:ShenandoahGCHeuristics=adaptive"},
    {"-XX:ShenandoahGCMode=generational", EXACT, .means = "-XX:ShenandoahGCMode=satb"},
    {"-XX:TieredStopAtLevel=0", EXACT, .means = "-Xint"},
    {"-XX:AutoBoxCacheMax=", PREFIX, .means = "-Djava.lang.Integer.IntegerCache.high="},
    {"-XX:SharedArchiveFile=", PREFIX, .means = "-XX:SharedDynamicArchiveFile="},
    {"-XX:AOTCache=", PREFIX, .means = "-XX:SharedDynamicArchiveFile="},
    {"-XX:AOTCacheOutput=", PREFIX, .means = "-XX:ArchiveClassesAtExit="},
    {"-XX:CompileCommand=", PREFIX, .read = read_compile_command},
    {"-XX:CompileCommandFile=", PREFIX, .read = read_compile_command_file},
    {"-XX:MaxRAMFraction=", PREFIX, .read = read_memory_fraction},
    {"-XX:InitialRAMFraction=", PREFIX, .read = read_memory_fraction},
    {"-XX:AOTMode=auto", EXACT, .means = "-Xshare:auto"},
    {"-XX:AOTMode=on", EXACT, .means = "-Xshare:on"},
    {"-XX:AOTMode=off", EXACT, .means = "-Xshare:off"},
    {"-XX:AOTMode=", PREFIX, .read = read_training_step},
    {"-XX:AOTConfiguration=", PREFIX, .read = read_training_record},
    {"-XX:VMOptionsFile=", PREFIX}, // its words follow it
    {"-XX:", PREFIX, .read = read_flag},
    {"-ea", OPTIONAL_LIST, .read = read_assertions},
    {"-da", OPTIONAL_LIST, .read = read_assertions},
    {"-enableassertions", OPTIONAL_LIST, .read = read_assertions},
    {"-disableassertions", OPTIONAL_LIST, .read = read_assertions},
    {"-esa", EXACT, .read = read_system_assertions},
    {"-dsa", EXACT, .read = read_system_assertions},
    {"-enablesystemassertions", EXACT, .read = read_system_assertions},
    {"-disablesystemassertions", EXACT, .read = read_system_assertions},
    {"--enable-preview", EXACT, .read = read_enable_preview},
    {"--finalization=enabled", EXACT},
    {"--finalization=disabled", EXACT, .read = read_no_finalization},
    {"--sun-misc-unsafe-memory-access=", PREFIX, .read = read_unsafe_access},
    {"--illegal-access=", PREFIX, .read = read_removed},
    {"-Xbootclasspath/a:", PREFIX, .read = read_boot_class_path},
    {"-Xshare:off", EXACT, .means = "-XX:-UseSharedSpaces -XX:-RequireSharedSpaces"},
    {"-Xshare:auto", EXACT, .means = "-XX:+UseSharedSpaces -XX:-RequireSharedSpaces"},
    {"-Xshare:on", EXACT, .means = "-XX:+UseSharedSpaces -XX:+RequireSharedSpaces"},
    {"-Xshare:dump", EXACT, .means = "-XX:+DumpSharedSpaces"},
    {"-Xshare:dynamicDump", EXACT, .means = "-XX:+DynamicDumpSharedSpaces"},
    {"-Xdebug", EXACT},
    {"-Xnoagent", EXACT},
    {"-Xnoclassgc", EXACT, .means = "-XX:-ClassUnloading"},
    {"-Xcheck:jni", EXACT, .means = "-XX:+CheckJNICalls"},
    {"-agentlib:jdwp", PREFIX, .missing = MISSING_DEBUGGERS},
    {"-Xrun", PREFIX, .missing = MISSING_DEBUGGERS},
    {"-javaagent:", PREFIX, .read = read_java_agent},
    {"-agentlib:", PREFIX, .read = read_agent},
    {"-agentpath:", PREFIX, .read = read_agent},
};

static bool apply_option(const char *word, const char *spelling, bool skip_unknown);

static bool apply_row(const struct OptionRow *row, const char *spelling, const char *rest) {
    if (row->missing)
        return flags_refuse(spelling, row->missing);
    if (row->read)
        return row->read(spelling, rest);
    WordList meant = {0};
    if (row->means)
        REQUIRE(option_split_words(text_of(row->means), &words_arena, &meant));
    for (uint32_t i = 0; i < meant.count; i++)
        TRY(apply_option(join(meant.items[i], i + 1 == meant.count ? rest : ""), spelling, false));
    return true;
}

static bool report_unknown(const char *word) {
    NearestName nearest = {.wanted = text_of(word)};
    for (size_t i = 0; i < COUNT_OF(option_rows); i++)
        if (option_rows[i].match != PREFIX)
            option_consider_name(&nearest, option_rows[i].name);
    if (nearest.name)
        return log_error("Unrecognized option: %s. Did you mean %s?", word, nearest.name);
    return log_error("Unrecognized option: %s", word);
}

static bool apply_option(const char *word, const char *spelling, bool skip_unknown) {
    for (const struct OptionRow *row = option_rows; row < option_rows + COUNT_OF(option_rows); row++) {
        const char *rest = option_after(word, row->name);
        if (rest && (!rest[0] || row->match == PREFIX || (row->match == OPTIONAL_LIST && rest[0] == ':')))
            return apply_row(row, spelling, rest);
    }
    // JNI lets the caller ask that unknown non-standard options be skipped.
    bool is_standard = !option_after(word, "-X") && word[0] != '_';
    return properties_take_module_option(word) || (!is_standard && (skip_unknown || options.ignore_unrecognized)) ||
           report_unknown(word);
}

static bool split(Text text, const char *source, WordList *words) {
    return option_split_words(text, &words_arena, words) || log_error("Unmatched quote in %s.", source);
}

static bool add_options_file(const char *path, WordList *words) {
    char *text = NULL;
    uint32_t first = words->count;
    TRY(read_text_file(path, &text) && split(text_of(text), path, words));
    for (uint32_t i = first; i < words->count; i++)
        if (option_after(words->items[i], "-XX:VMOptionsFile="))
            return log_error("The options file %s names another one, which is not allowed.", path);
    return true;
}

static bool add_word(const char *word, WordList *words) {
    LIST_PUSH_IN(&words_arena, *words, word);
    const char *path = option_after(word, "-XX:VMOptionsFile=");
    return !path || add_options_file(path, words);
}

static bool add_variable(const char *name, WordList *words) {
    const char *value = secure_getenv(name);
    if (!value || !value[0])
        return true;
    log_print(stderr, "Picked up %s: %s\n", name, value);
    WordList found = {0};
    TRY(split(text_of(value), name, &found));
    for (uint32_t i = 0; i < found.count; i++)
        TRY(add_word(found.items[i], words));
    return true;
}

static bool take_hook(const JavaVMOption *option) {
    if (strcmp(option->optionString, "vfprintf") == 0)
        options.vfprintf_hook = option->extraInfo;
    else if (strcmp(option->optionString, "exit") == 0)
        options.exit_hook = option->extraInfo;
    else if (strcmp(option->optionString, "abort") == 0)
        options.abort_hook = option->extraInfo;
    else
        return false;
    return true;
}

static bool gather_words(const JavaVMInitArgs *arguments, WordList *words) {
    WordList given = {0};
    for (jint i = 0; i < arguments->nOptions; i++)
        if (!take_hook(&arguments->options[i]))
            LIST_PUSH_IN(&words_arena, given, join(arguments->options[i].optionString, ""));
    TRY(add_variable("JAVA_TOOL_OPTIONS", words));
    for (uint32_t i = 0; i < given.count; i++)
        TRY(add_word(given.items[i], words));
    return add_variable("_JAVA_OPTIONS", words);
}

static bool is_from_launcher(const char *word) {
    return option_after(word, "-Djava.class.path") || option_after(word, "-Dsun.java.command") ||
           option_after(word, "-Dsun.java.launcher");
}

static size_t share_of_memory(double percentage) {
    size_t bytes = (size_t)((double)os_memory_limit() * percentage / 100);
    return MIN(align_up(bytes, HEAP_GRANULE), LARGEST_HEAP);
}

// The collector checks the sizes, and chooses them where no option does.
static void settle_sizes(void) {
    if (!options.max_heap_size && flags_was_given(&options.max_ram_percentage))
        options.max_heap_size = MAX(share_of_memory(options.max_ram_percentage), options.initial_heap_size);
    if (!options.initial_heap_size && flags_was_given(&options.initial_ram_percentage)) {
        options.initial_heap_size = share_of_memory(options.initial_ram_percentage);
        if (options.max_heap_size)
            options.initial_heap_size = MIN(options.initial_heap_size, options.max_heap_size);
    }
    if (options.thread_stack_kb == 0)
        options.thread_stack_kb = 1024;
}

bool arguments_parse(const JavaVMInitArgs *arguments) {
    WordList words = {0};
    TRY(gather_words(arguments, &words));
    // This one also covers the options before it.
    for (uint32_t i = 0; i < words.count; i++)
        options.ignore_unrecognized |= strcmp(words.items[i], "-XX:+IgnoreUnrecognizedVMOptions") == 0;
    for (uint32_t i = 0; i < words.count; i++) {
        TRY(apply_option(words.items[i], words.items[i], arguments->ignoreUnrecognized));
        if (!is_from_launcher(words.items[i]))
            LIST_PUSH(options.arguments, words.items[i]);
    }
    settle_sizes();
#ifdef TAMP_INTERPRETS_ONLY
    options.use_compiler = false;
    options.use_interpreter = true;
#endif
    options.use_concurrent_gc |= options.use_zgc;
    TRY(settle_training_steps() && settle_old_gc_log() && properties_finish() && log_outputs_open());
    return true;
}
