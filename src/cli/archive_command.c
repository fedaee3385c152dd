#include "cli/archive_command.h"
#include "archive/cache.h"
#include "archive/file.h"
#include "base/list.h"
#include "cli/home.h"
#include "cli/jdk.h"
#include "cli/support.h"
#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>

static const char usage[] = "usage: tamp archive list|show|verify [FILE...]\n"
                            "       tamp archive clean\n"
                            "With no file, these take the home's base layer and the cache's top layers.\n"
                            "'clean' removes the top layers.";

typedef LIST_OF(const char *) Paths;

static int is_archive(const struct dirent *entry) {
    const char *suffix = strrchr(entry->d_name, '.');
    return suffix && strcmp(suffix, ARCHIVE_SUFFIX) == 0;
}

static void add_cached_layers(Arena *arena, Paths *paths) {
    BUFFER(folder);
    struct dirent **entries = NULL;
    int count = archive_cache_folder(&folder) ? scandir(buffer_string(&folder), &entries, is_archive, alphasort) : 0;
    for (int i = 0; i < count; i++) {
        LIST_PUSH_IN(arena, *paths, cli_join(buffer_string(&folder), entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
}

static const char *layer_name(const ArchiveFile *file) { return file->header->layer == LAYER_BASE ? "base" : "top"; }

static const char *description_of(const ArchiveFile *file) {
    Bytes text = archive_file_section(file, SECTION_DESCRIPTION);
    return cli_format("%.*s", (int)text.length, (const char *)text.data);
}

static void print_row(const char *path, const ArchiveFile *file) {
    const char *description = file->header->layer == LAYER_BASE ? "the JDK" : description_of(file);
    printf("%-5s %7.1f %8u %9u  %s  %.*s\n", layer_name(file), (double)file->header->file_size / MB,
           file->header->class_count, file->header->compiled_count, path, (int)strcspn(description, "\n"), description);
}

static void print_details(const char *path, const ArchiveFile *file) {
    const ArchiveHeader *header = file->header;
    printf("%s\n  %s layer of %u classes and %u compiled methods, by Tamp's build %016" PRIx64 "\n", path,
           layer_name(file), header->class_count, header->compiled_count, header->build);
    char *rest = cli_format("%s", description_of(file));
    for (const char *line; (line = strsep(&rest, "\n"));)
        printf("  for %s\n", line);
    printf("  checksum %016" PRIx64 "\n", header->checksum);
    if (header->layer == LAYER_TOP)
        printf("  needs the base layer with checksum %016" PRIx64 "\n", header->base_checksum);
    for (Section section = 0; section < SECTION_COUNT; section++)
        printf("  %-16s %10u bytes\n", archive_section_name(section), header->sections[section].size);
}

static void print_verdict(const char *path, UNUSED const ArchiveFile *file) { printf("%s: sound\n", path); }

typedef void Printer(const char *path, const ArchiveFile *file);

static int print_each(char **named, const char *heading, Printer *print) {
    SCRATCH_ARENA(arena);
    Paths paths = {0};
    for (; *named; named++)
        LIST_PUSH_IN(&arena, paths, *named);
    if (paths.count == 0) {
        const char *base = cli_join(home_prepare(jdk_find(NULL)), BASE_ARCHIVE_PATH);
        if (cli_exists(base))
            LIST_PUSH_IN(&arena, paths, base);
        add_cached_layers(&arena, &paths);
    }
    fputs(paths.count ? heading : "There are no archives.\n", stdout);
    bool all_sound = true;
    for (uint32_t i = 0; i < paths.count; i++) {
        ArchiveFile file;
        const char *fault = archive_file_open(paths.items[i], 0, true, &file);
        if (fault)
            printf("%s: unusable, since %s\n", paths.items[i], fault);
        else
            print(paths.items[i], &file);
        all_sound &= !fault;
        archive_file_close(&file);
    }
    return all_sound ? cli_finish_output() : EXIT_FAILURE;
}

static int clean(void) {
    SCRATCH_ARENA(arena);
    Paths before = {0}, after = {0};
    BUFFER(folder);
    add_cached_layers(&arena, &before);
    if (archive_cache_folder(&folder))
        archive_cache_trim(buffer_string(&folder), 0);
    add_cached_layers(&arena, &after);
    if (after.count > 0)
        cli_fail(EXIT_FAILURE, "cannot remove %s", after.items[0]);
    printf("Removed %u top layer%s.\n", before.count, before.count == 1 ? "" : "s");
    return cli_finish_output();
}

int archive_command(char **arguments) {
    const char *action = arguments[0] ? arguments[0] : "";
    if (strcmp(action, "list") == 0)
        return print_each(arguments + 1, "Layer      MB  Classes  Compiled  File, and what it is for\n", print_row);
    if (strcmp(action, "show") == 0)
        return print_each(arguments + 1, "", print_details);
    if (strcmp(action, "verify") == 0)
        return print_each(arguments + 1, "", print_verdict);
    if (strcmp(action, "clean") == 0 && !arguments[1])
        return clean();
    if (strcmp(action, "--help") != 0)
        cli_fail(EXIT_USAGE, "%s", usage);
    puts(usage);
    return cli_finish_output();
}
