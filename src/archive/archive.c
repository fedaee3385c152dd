#include "archive/archive.h"

#include "archive/cache.h"
#include "archive/classes.h"
#include "archive/identity.h"
#include "archive/members.h"
#include "base/log.h"
#include "base/options.h"
#include "os/file.h"
#include <inttypes.h>
#include <unistd.h>

Archives archives;

static const char *keep(const Buffer *text) {
    return memcpy(memory_allocate(text->length + 1), buffer_string(text), text->length);
}

static const char *mismatch(Layer layer, const ArchiveHeader *header) {
    if (header->layer != layer)
        return layer == LAYER_TOP ? "it is a base layer" : "it is a top layer";
    if (header->settings != archive_settings())
        return "it was written with another field layout";
    if (layer == LAYER_BASE)
        return archive_image_matches(&header->image) ? NULL : "it was written for another JDK";
    return header->base_checksum == archives.layers[LAYER_BASE].header->checksum
               ? NULL
               : "it was written for another base layer";
}

static bool open_layer(Layer layer, const char *path, Buffer *reason) {
    ArchiveFile *file = &archives.layers[layer];
    const char *name = layer == LAYER_TOP ? "top" : "base";
    const char *fault =
        archive_file_open(path, archive_build_identity(), layer == LAYER_TOP || options.verify_archives, file);
    if (!fault && (fault = mismatch(layer, file->header)))
        archive_file_close(file);
    if (fault) {
        buffer_format(reason, "Not using the %s layer %s: %s", name, path, fault);
        LOG(LOG_CDS, "%s", buffer_string(reason));
    } else {
        LOG(LOG_CDS, "Using the %s layer %s: %u classes, %u compiled methods", name, path, file->header->class_count,
            file->header->compiled_count);
    }
    return !fault;
}

// Where the classes come from, and not what is in them: a rebuilt application takes over its earlier file.
// The program's arguments are left out, since they may be secret.
static void describe_application(Buffer *text) {
    const char *command = options_property("sun.java.command");
    if (command)
        buffer_format(text, "%.*s", (int)strcspn(command, " "), command);
    static const char *const paths[] = {"java.class.path", "jdk.module.path"};
    bool is_relative = false;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const char *path = options_property(paths[i]);
        if (!path || (!path[0] && options_property("jdk.module.main")))
            continue;
        buffer_format(text, "\n%s=%s", paths[i], path);
        is_relative |= path[0] != '/';
    }
    char *folder = is_relative ? getcwd(NULL, 0) : NULL;
    if (folder)
        buffer_format(text, "\nuser.dir=%s", folder);
    free(folder);
}

// Its main class or jar, without folder or digits. The same program has a new path with each version, and with each
// test run of a build tool.
static void describe_family(Buffer *text) {
    for (const char *at = archives.description; *at && *at != '\n'; at++) {
        if (*at == '/')
            text->length = 0;
        else if (*at < '0' || *at > '9')
            buffer_append_char(text, *at);
    }
}

static void append_key(Buffer *name, Text text) {
    uint64_t home = archive_checksum(options.java_home, strlen(options.java_home), 0);
    buffer_format(name, "%016" PRIx64, archive_checksum(text.chars, text.length, home));
}

// Any layer is safe for any program, since a class is known by its bytes.
static void open_layer_of_family(void) {
    BUFFER(family);
    describe_family(&family);
    BUFFER(name);
    append_key(&name, buffer_text(&family));
    BUFFER(own);
    buffer_format(&own, "%s/%s-", archives.cache_folder, buffer_string(&name));
    append_key(&own, text_of(archives.description));
    buffer_append(&own, TEXT(ARCHIVE_SUFFIX));
    archives.output_path = keep(&own);
    BUFFER(relative);
    archives.is_top_borrowed = !os_is_file(archives.output_path) &&
                               archive_cache_find_latest(archives.cache_folder, buffer_text(&name), &relative);
    BUFFER(reason);
    open_layer(LAYER_TOP, archives.is_top_borrowed ? buffer_string(&relative) : archives.output_path, &reason);
}

static void open_cached_top(void) {
    BUFFER(path);
    if (!archive_cache_folder(&path)) {
        LOG(LOG_CDS, "Not using a top layer: there is no cache folder");
        return;
    }
    if (os_is_directory(path.chars) && !archive_path_is_trusted(path.chars)) {
        LOG(LOG_CDS, "Not using a top layer: others can write to %s", path.chars);
        return;
    }
    archives.cache_folder = keep(&path);
    open_layer_of_family();
}

// HotSpot's SharedArchiveFile may name both layers, as BASE:TOP.
static const char *named_top(void) {
    const char *name = options.top_archive, *colon = name ? strchr(name, ':') : NULL;
    return colon && !os_is_file(name) ? colon + 1 : name;
}

static bool open_layers(const char *base_path, Buffer *reason) {
    TRY(open_layer(LAYER_BASE, base_path, reason));
    const char *top = named_top();
    archives.output_layer = LAYER_TOP;
    archives.output_path = options.top_archive_output;
    if (options.dump_top || options.refresh_top)
        archives.output_path = top;
    if (top)
        return options.dump_top || open_layer(LAYER_TOP, top, reason) || options.refresh_top;
    if (!archives.output_path)
        open_cached_top();
    return true;
}

bool archives_setup(Buffer *error) {
    if (options.dump_top && !options.top_archive) {
        buffer_format(error, "-Xshare:dynamicDump needs -XX:SharedDynamicArchiveFile=PATH");
        return false;
    }
    BUFFER(path);
    buffer_format(&path, "%s/" BASE_ARCHIVE_PATH, options.java_home);
    BUFFER(description);
    describe_application(&description);
    archives.description = keep(&description);
    if (options.dump_base) {
        archives.output_path = keep(&path);
        archives.output_layer = LAYER_BASE;
        archives.description = options.java_home;
        return true;
    }
    BUFFER(reason);
    if (!options.use_archives) {
        LOG(LOG_CDS, "Not using archives: they are switched off");
    } else if (!open_layers(path.chars, &reason) && options.require_archives) {
        buffer_append(error, buffer_text(&reason));
        return false;
    }
    archive_share_symbols();
    class_tables_reserve(archive_reserves_index);
    return true;
}
