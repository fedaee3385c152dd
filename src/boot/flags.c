#include "boot/flags.h"
#include "base/log.h"
#include "base/options.h"
#include "boot/foreign_flags.h"
#include "boot/option_words.h"
#include "gc/heap.h"
#include "tools/vm_flags.h"
#include <inttypes.h>

typedef enum { KIND_Flag, KIND_Number, KIND_Size, KIND_Percent, KIND_Text } FlagKind;

static const struct {
    const char *listed_as, *placeholder, *expected;
} kinds[] = {
    [KIND_Flag] = {"bool", "", ""},
    [KIND_Number] = {"intx", "=N", "a whole number from 0 to 2147483647"},
    [KIND_Size] = {"size_t", "=SIZE", "a size such as 65536, 512k, 64m or 2g"},
    [KIND_Percent] = {"double", "=PERCENT", "a percentage from 0 to 100"},
    [KIND_Text] = {"ccstr", "=TEXT", ""},
};

typedef struct {
    const char *name;
    void *member;
    const char *initial, *meaning; // as written in the table
    FlagKind kind;
    bool given;
} Flag;

#define AS_FLAG(type, member, name, initial, meaning) {name, &options.member, #initial, meaning, KIND_##type, false},
static Flag flags[] = {OPTIONS(AS_FLAG)};

static Flag *find_flag(Text name) {
    for (Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++)
        if (text_equals(text_of(flag->name), name))
            return flag;
    return NULL;
}

// The table writes a flag that takes a value as "Name=".
static Text foreign_name(const char *entry) { return (Text){entry, (uint32_t)strcspn(entry, "=")}; }

static const char *find_foreign(Text name, const ForeignFlags **group) {
    for (*group = foreign_flags; (*group)->names; ++*group)
        for (const char *const *entry = (*group)->names; *entry; entry++)
            if (text_equals(foreign_name(*entry), name))
                return *entry;
    *group = NULL;
    return NULL;
}

static bool takes_value(Text name) {
    const Flag *flag = find_flag(name);
    return flag ? flag->kind != KIND_Flag : strchr(find_foreign(name, &(const ForeignFlags *){NULL}), '=') != NULL;
}

static bool report_unknown(Text name, char sign) {
    NearestName nearest = {.wanted = name};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        option_consider_name(&nearest, flags[i].name);
    for (const ForeignFlags *group = foreign_flags; group->names; group++)
        for (const char *const *known = group->names; *known; known++)
            option_consider_name(&nearest, *known);
    BUFFER(hint);
    if (!nearest.name)
        buffer_format(&hint, "-XX:+PrintFlagsHelp lists them all.");
    else if (takes_value(foreign_name(nearest.name)))
        buffer_format(&hint, "Did you mean -XX:%.*s=VALUE?", TEXT_ARGS(foreign_name(nearest.name)));
    else
        buffer_format(&hint, "Did you mean -XX:%c%s?", sign ? sign : '+', nearest.name);
    return log_error("Unrecognized VM option '%.*s'. %s", TEXT_ARGS(name), buffer_string(&hint));
}

static bool parse_number(const Flag *flag, const char *value) {
    size_t number;
    if (strcmp(value, flag->initial) == 0) { // the one negative number that means something
        *(OptionNumber *)flag->member = strtoll(value, NULL, 10);
        return true;
    }
    TRY(option_parse_size(value, &number) && number <= INT32_MAX);
    *(OptionNumber *)flag->member = (OptionNumber)number;
    return true;
}

static bool parse_value(const Flag *flag, const char *value) {
    if (flag->kind == KIND_Number)
        return parse_number(flag, value);
    if (flag->kind == KIND_Size)
        return option_parse_size(value, flag->member);
    if (flag->kind == KIND_Percent) {
        char *rest;
        double percent = *(OptionPercent *)flag->member = strtod(value, &rest);
        return rest != value && !rest[0] && percent >= 0 && percent <= 100;
    }
    *(OptionText *)flag->member = value;
    return true;
}

bool flags_refuse(const char *spelling, const char *missing) {
    return log_error("Cannot honour %s: Tamp does not support %s.", spelling, missing);
}

bool flags_set(const char *setting, const char *spelling) {
    char sign = (char)(setting[0] == '+' || setting[0] == '-' ? *setting++ : '\0');
    Text name = {setting, (uint32_t)strcspn(setting, "=:")};
    const char *value = setting[name.length] ? setting + name.length + 1 : NULL;
    Flag *flag = find_flag(name);
    const ForeignFlags *foreign = NULL;
    if (!flag && !find_foreign(name, &foreign))
        return options.ignore_unrecognized || report_unknown(name, sign);
    if (foreign && foreign->missing && sign != '-' && !(value && strcmp(value, "off") == 0)) {
        if (foreign->treatment == FOREIGN_REFUSED)
            return flags_refuse(spelling, foreign->missing);
        log_error("Tamp warning: ignoring %s, since Tamp does not support %s.", spelling, foreign->missing);
    }

    if (takes_value(name) && (sign || !value))
        return log_error("Invalid option %s: write -XX:%.*s=VALUE.", spelling, TEXT_ARGS(name));
    if (!takes_value(name) && (!sign || value))
        return log_error("Invalid option %s: write -XX:+%.*s or -XX:-%.*s.", spelling, TEXT_ARGS(name),
                         TEXT_ARGS(name));
    if (!flag)
        return true;
    flag->given = true;
    if (!value)
        *(OptionFlag *)flag->member = sign == '+';
    else if (!parse_value(flag, value))
        return log_error("Invalid option %s: '%s' is not %s.", spelling, value, kinds[flag->kind].expected);
    return true;
}

bool flags_was_given(const void *member) {
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (flags[i].member == member)
            return flags[i].given;
    return false;
}

static const char *format_value(const Flag *flag, Buffer *value) {
    const void *member = flag->member;
    switch (flag->kind) {
    case KIND_Flag: return *(const OptionFlag *)member ? "true" : "false";
    case KIND_Text: return *(const OptionText *)member ? *(const OptionText *)member : "";
    case KIND_Number: buffer_format(value, "%" PRId64, *(const OptionNumber *)member); break;
    case KIND_Size: buffer_format(value, "%zu", *(const OptionSize *)member); break;
    case KIND_Percent: buffer_format(value, "%f", *(const OptionPercent *)member); break;
    }
    return buffer_string(value);
}

static void print_value_row(const Flag *flag) {
    BUFFER(value);
    log_print(stdout, "%9s %-40s = %-30s %20s {%s}\n", kinds[flag->kind].listed_as, flag->name,
              format_value(flag, &value), "{product}", flag->given ? "command line" : "default");
}

static void print_if_given(const Flag *flag) {
    BUFFER(value);
    if (flag->given && flag->kind == KIND_Flag)
        log_print(stdout, "-XX:%c%s ", *(const OptionFlag *)flag->member ? '+' : '-', flag->name);
    else if (flag->given)
        log_print(stdout, "-XX:%s=%s ", flag->name, format_value(flag, &value));
}

static void print_help_row(const Flag *flag) {
    log_print(stdout, "| `-XX:%s%s%s` | %s | %s |\n", flag->kind == KIND_Flag ? "±" : "", flag->name,
              kinds[flag->kind].placeholder, strcmp(flag->initial, "NULL") == 0 ? "none" : flag->initial,
              flag->meaning);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Flag *)a)->name, ((const Flag *)b)->name);
}

static void print_flags(const char *before, void (*print)(const Flag *flag), const char *after) {
    qsort(flags, COUNT_OF(flags), sizeof flags[0], compare_names);
    log_print(stdout, "%s", before);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        print(&flags[i]);
    log_print(stdout, "%s", after);
}

static void print_foreign_help(void) {
    log_print(stdout, "| HotSpot's flags | On Tamp |\n|---|---|\n");
    for (const ForeignFlags *group = foreign_flags; group->names; group++) {
        for (const char *const *name = group->names; *name; name++)
            log_print(stdout, "%s `%.*s`", name == group->names ? "|" : ",", TEXT_ARGS(foreign_name(*name)));
        if (group->missing)
            log_print(stdout, " | %s: no support for %s |\n",
                      group->treatment == FOREIGN_REFUSED ? "Refused" : "Ignored, with a warning", group->missing);
        else
            log_print(stdout, " | Accepted, with no effect |\n");
    }
}

// Start scripts, such as Elasticsearch's, read HotSpot's flags from this listing too.
static void print_final_flags(void) {
    print_flags("[Global flags]\n", print_value_row, "");
#define AS_VALUE_ROW(type, name, value) print_value_row(&(Flag){name, &(Option##type){value}, .kind = KIND_##type});
    FIXED_FLAGS(AS_VALUE_ROW)
}

void flags_print_requested(void) {
    options.max_heap_size = heap_max_bytes();
    if (options.print_given_flags)
        print_flags("", print_if_given, "\n");
    if (options.print_flags)
        print_final_flags();
    if (options.print_flags_help) {
        print_flags("| Flag | Default | Meaning |\n|---|---|---|\n", print_help_row, "\n");
        print_foreign_help();
    }
}
