// cache.h: the folder of top layers, one file for each application.
#pragma once

#include "base/text.h"

#define ARCHIVE_CACHE_LIMIT (512 * MB)
// A file that is still being written has this in its name.
#define ARCHIVE_DRAFT_MARK ".draft-"

// Appends the folder: TAMP_ARCHIVE_DIR, or one in the user's XDG cache. False if that variable is empty or "off",
// or if the user has no cache.
bool archive_cache_folder(Buffer *folder);
// Makes the folder, for this user alone. False unless it is then trusted.
bool archive_cache_create(const char *folder);
// Appends the path of the layer that was used last, among those whose names start with the prefix. False if none does.
bool archive_cache_find_latest(const char *folder, Text prefix, Buffer *path);
// Removes the layers that were used longest ago until the rest fit in `limit` bytes, and abandoned drafts.
void archive_cache_trim(const char *folder, size_t limit);
