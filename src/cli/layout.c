#include "cli/layout.h"
#include "cli/catalog.h"
#include "cli/jdk.h"
#include "cli/support.h"
#include "model/shape.h"
#include <stdio.h>

enum { HISTOGRAM_ROWS = 8 }; // the last stands for that many runs or more

static const char usage[] =
    "usage: tamp layout [-cp PATH] CLASS...      Print each class's fields, gaps, size and runs\n"
    "       tamp layout --histogram [-cp PATH]   Count the classes of the JDK, or of PATH, by runs";

typedef struct {
    uint32_t offset, size;
    const char *flags, *type, *name, *holder;
} Row;

static const char *dotted(Text name) {
    BUFFER(text);
    buffer_append_replacing(&text, name, '/', '.');
    return cli_format("%s", buffer_string(&text));
}

static Row field_row(const CatalogClass *holder, const Field *field) {
    static const struct {
        uint16_t flag;
        const char *word;
    } words[] = {{ACC_PUBLIC, "public"},      {ACC_PROTECTED, "protected"}, {ACC_PRIVATE, "private"},
                 {ACC_FINAL, "final"},        {ACC_TRANSIENT, "transient"}, {ACC_VOLATILE, "volatile"},
                 {ACC_SYNTHETIC, "synthetic"}};
    BUFFER(flags);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (field->flags & words[i].flag)
            buffer_format(&flags, "%s%s", flags.length ? " " : "", words[i].word);
    BUFFER(type);
    descriptor_append_type(&type, symbol_text(field->descriptor));
    return (Row){field->offset,
                 1U << type_log2_size(field->type),
                 cli_format("%s", buffer_string(&flags)),
                 cli_format("%s", buffer_string(&type)),
                 field->name->chars,
                 dotted(holder->name)};
}

static int compare_rows(const void *a, const void *b) {
    return (int)((const Row *)a)->offset - (int)((const Row *)b)->offset;
}

static void print_rows(const Row *rows, uint32_t count) {
    int flags = sizeof "flags" - 1, type = sizeof "type" - 1, name = sizeof "name" - 1;
    for (const Row *row = rows; row < rows + count; row++) {
        flags = MAX(flags, (int)strlen(row->flags));
        type = MAX(type, (int)strlen(row->type));
        name = MAX(name, (int)strlen(row->name));
    }
    printf("  offset  size  %-*s  %-*s  %-*s  declared in\n", flags, "flags", type, "type", name, "name");
    for (const Row *row = rows; row < rows + count; row++)
        printf("  %6u  %4u  %-*s  %-*s  %-*s  %s\n", row->offset, row->size, flags, row->flags, type, row->type, name,
               row->name, row->holder);
}

static void print_spans(const char *title, const Span *spans, uint32_t count) {
    printf("  %s:%s", title, count ? "" : " none");
    for (uint32_t i = 0; i < count; i++)
        printf("%s %u-%u", i ? "," : "", spans[i].start, spans[i].end);
    putchar('\n');
}

static void print_gaps(const Row *rows, uint32_t count, uint32_t size) {
    LIST_OF(Span) gaps = {0};
    for (uint32_t i = 0; i <= count; i++) {
        Span gap = {i ? rows[i - 1].offset + rows[i - 1].size : sizeof(Object), i < count ? rows[i].offset : size};
        if (gap.start < gap.end)
            LIST_PUSH(gaps, gap);
    }
    print_spans("gaps", gaps.items, gaps.count);
    LIST_FREE(gaps);
}

static void print_class(const char *name) {
    BUFFER(internal);
    buffer_append_replacing(&internal, text_of(name), '.', '/');
    CatalogClass *cls = catalog_find(buffer_text(&internal));
    if (!cls)
        cli_fail(EXIT_FAILURE, "class %s was not found. Give its full name, as in 'java.util.HashMap$Node'.", name);
    if (!catalog_lay_out(cls))
        cli_fail(EXIT_FAILURE, "cannot lay out %s: %s", name, cls->problem);
    LIST_OF(Row) rows = {0};
    for (const CatalogClass *holder = cls; holder; holder = holder->super)
        for (uint32_t i = 0; i < holder->field_count; i++)
            LIST_PUSH(rows, field_row(holder, &holder->fields[i]));
    puts(dotted(cls->name));
    if (rows.count) {
        qsort(rows.items, rows.count, sizeof(Row), compare_rows);
        print_rows(rows.items, rows.count);
    }
    print_gaps(rows.items, rows.count, layout_size(cls->layout));
    printf("  size: %u bytes, with a header of %zu\n", layout_size(cls->layout), sizeof(Object));
    print_spans("runs", cls->layout->runs, cls->layout->run_count);
    LIST_FREE(rows);
}

typedef struct {
    uint32_t by_runs[HISTOGRAM_ROWS];
    uint32_t split, in_table;
    uint64_t bytes;
} Tally;

static void tally(Tally *tally, const FieldLayout *layout) {
    tally->by_runs[MIN(layout->run_count, HISTOGRAM_ROWS - 1)]++;
    tally->split += layout->run_count > 1;
    tally->in_table += shape_is_plain(shape_of_fields(SHAPE_INSTANCE, layout));
    tally->bytes += layout_size(layout);
}

static void print_histogram(CatalogClasses classes, bool of_image) {
    Tally with = {0}, without = {0};
    uint32_t count = 0, skipped = 0;
    for (uint32_t i = 0; i < classes.count; i++) {
        CatalogClass *cls = classes.items[i];
        if (cls->is_in_image != of_image)
            continue;
        if (catalog_lay_out(cls)) {
            tally(&with, cls->layout);
            tally(&without, cls->plain_layout);
            count++;
        } else if (skipped++ == 0) {
            (void)fprintf(stderr, "tamp: skipping %s: %s\n", dotted(cls->name), cls->problem);
        }
    }
    if (!count)
        cli_fail(EXIT_FAILURE, "there are no classes to count");
    printf("%-20s %10s %20s\n", "runs", "classes", "without alternation");
    for (uint32_t runs = 0; runs < HISTOGRAM_ROWS; runs++)
        printf("%u%-19s %10u %20u\n", runs, runs == HISTOGRAM_ROWS - 1 ? " or more" : "", with.by_runs[runs],
               without.by_runs[runs]);
    printf("%-20s %10u %20u\n", "all", count, count);
    printf("%-20s %10u %20u\n", "more than one run", with.split, without.split);
    printf("%-20s %9.2f%% %19.2f%%\n", "fit the table word", 100.0 * with.in_table / count,
           100.0 * without.in_table / count);
    printf("%-20s %10.2f %20.2f\n", "mean size in bytes", (double)with.bytes / count, (double)without.bytes / count);
    if (skipped)
        printf("%-20s %10u\n", "skipped", skipped);
}

static bool is_one_of(const char *word, const char *a, const char *b) { return !strcmp(word, a) || !strcmp(word, b); }

int layout_command(char **arguments) {
    const char *class_path = NULL;
    bool wants_histogram = false;
    for (; *arguments && **arguments == '-'; arguments++) {
        if (is_one_of(*arguments, "--help", "-h")) {
            puts(usage);
            return cli_finish_output();
        }
        if (strcmp(*arguments, "--histogram") == 0)
            wants_histogram = true;
        else if (is_one_of(*arguments, "-cp", "--class-path") && arguments[1])
            class_path = *++arguments;
        else
            cli_fail(EXIT_USAGE, "%s", usage);
    }
    if (wants_histogram == (*arguments != NULL))
        cli_fail(EXIT_USAGE, "%s", usage);
    metaspace_setup();
    CatalogClasses classes = catalog_open(jdk_find(NULL), class_path);
    if (wants_histogram)
        print_histogram(classes, !class_path);
    for (; *arguments; arguments++) {
        print_class(*arguments);
        if (arguments[1])
            putchar('\n');
    }
    return cli_finish_output();
}
