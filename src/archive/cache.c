#include "archive/cache.h"

#include "archive/file.h"
#include "base/list.h"
#include "os/variables.h"
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { DRAFT_LIFETIME_SECONDS = 60 };

bool archive_cache_folder(Buffer *folder) {
    const char *chosen = os_archive_variable();
    if (chosen) {
        buffer_append(folder, text_of(chosen));
        return chosen[0] && !os_archives_are_off();
    }
    const char *cache = os_absolute_variable("XDG_CACHE_HOME"), *home = os_absolute_variable("HOME");
    TRY(cache || (home && archive_path_is_trusted(home)));
    buffer_format(folder, "%s%s/tamp/archives", cache ? cache : home, cache ? "" : "/.cache");
    return true;
}

bool archive_cache_create(const char *folder) {
    BUFFER(path);
    for (const char *at = folder; *at; at++) {
        buffer_append_char(&path, *at);
        if (at[1] == '/' || !at[1])
            mkdir(buffer_string(&path), 0700);
    }
    return archive_path_is_trusted(folder);
}

typedef struct {
    const char *path;
    time_t used;
    size_t size;
    bool is_draft;
} CachedFile;

typedef LIST_OF(CachedFile) CachedFiles;

static int most_recent_first(const void *a, const void *b) {
    time_t first = ((const CachedFile *)a)->used, second = ((const CachedFile *)b)->used;
    return (first < second) - (first > second);
}

// The layers and drafts whose names start with the prefix.
static CachedFiles list_files(Arena *arena, const char *folder, Text prefix) {
    CachedFiles files = {0};
    DIR *listing = opendir(folder);
    if (!listing)
        return files;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *suffix = strstr(entry->d_name, ARCHIVE_SUFFIX);
        struct stat status;
        if (!suffix || !text_starts_with(text_of(entry->d_name), prefix) ||
            fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        Text rest = text_of(suffix + strlen(ARCHIVE_SUFFIX));
        BUFFER(path);
        buffer_format(&path, "%s/%s", folder, entry->d_name);
        CachedFile file = {arena_copy(arena, buffer_string(&path), path.length + 1),
                           MAX(status.st_atime, status.st_mtime), (size_t)status.st_size, rest.length > 0};
        if (!file.is_draft || text_starts_with(rest, TEXT(ARCHIVE_DRAFT_MARK)))
            LIST_PUSH_IN(arena, files, file);
    }
    closedir(listing);
    if (files.count > 0)
        qsort(files.items, files.count, sizeof *files.items, most_recent_first);
    return files;
}

bool archive_cache_find_latest(const char *folder, Text prefix, Buffer *path) {
    SCRATCH_ARENA(arena);
    CachedFiles files = list_files(&arena, folder, prefix);
    for (uint32_t i = 0; i < files.count; i++) {
        if (!files.items[i].is_draft) {
            buffer_append(path, text_of(files.items[i].path));
            return true;
        }
    }
    return false;
}

void archive_cache_trim(const char *folder, size_t limit) {
    SCRATCH_ARENA(arena);
    CachedFiles files = list_files(&arena, folder, TEXT(""));
    size_t total = 0;
    for (uint32_t i = 0; i < files.count; i++) {
        const CachedFile *file = &files.items[i];
        if (file->is_draft ? time(NULL) - file->used > DRAFT_LIFETIME_SECONDS : (total += file->size) > limit || !limit)
            unlink(file->path);
    }
}
