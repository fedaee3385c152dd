#include "os/home_stamp.h"
#include "os/file.h"
#include "os/variables.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *in_folder(Buffer *path, const char *folder, const char *name) {
    path->length = 0;
    buffer_format(path, "%s/%s", folder, name);
    return buffer_string(path);
}

// The layers of a container image keep neither fractions of seconds nor the sizes of folders.
static void append_identity(Buffer *stamp, const char *path) {
    struct stat file = {0};
    stat(path, &file);
    buffer_format(stamp, "%s %ld %ld\n", path, S_ISREG(file.st_mode) ? file.st_size : 0, file.st_mtim.tv_sec);
}

void home_stamp_append(Buffer *stamp, const char *home, const char *jdk, const char *library) {
    static const char *const witnesses[] = {".", "bin", "lib", "bin/java", "lib/modules"};
    BUFFER(path);
    buffer_format(stamp, "%s\n", home);
    append_identity(stamp, library);
    for (size_t i = 0; i < COUNT_OF(witnesses); i++)
        append_identity(stamp, in_folder(&path, jdk, witnesses[i]));
}

static bool read_link(const char *home, const char *name, char target[PATH_MAX]) {
    BUFFER(path);
    ssize_t length = readlink(in_folder(&path, home, name), target, PATH_MAX - 1);
    target[MAX(length, 0)] = '\0';
    return length > 0;
}

static void run_quietly(const char *const command[]) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = STDIN_FILENO; stream <= STDOUT_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    pid_t child;
    if (posix_spawn(&child, command[0], &actions, NULL, (char *const *)command, environ) == 0)
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    posix_spawn_file_actions_destroy(&actions);
}

void home_stamp_mend(const char *home) {
    BUFFER(path);
    BUFFER(found);
    BUFFER(wanted);
    char jdk[PATH_MAX], library[PATH_MAX];
    if (!os_read_file(in_folder(&path, home, HOME_STAMP), &found) || !read_link(home, STOCK_JDK_LINK, jdk) ||
        !read_link(home, HOME_LIBRARY, library))
        return;
    home_stamp_append(&wanted, home, jdk, library);
    bool is_in_place = text_starts_with(buffer_text(&found), text_slice(buffer_text(&wanted), 0, strlen(home) + 1));
    bool is_whole = text_equals(buffer_text(&found), buffer_text(&wanted)) &&
                    (os_archives_are_off() || os_is_file(in_folder(&path, home, HOME_BASE_STAMP)));
    struct stat folder;
    if (!is_in_place || is_whole || getauxval(AT_SECURE) || stat(home, &folder) != 0 || folder.st_uid != geteuid() ||
        access(home, W_OK) != 0 || !realpath(os_library_path((const void *)home_stamp_mend), library))
        return;
    *strrchr(library, '/') = '\0';
    run_quietly((const char *[]){in_folder(&path, library, "../../bin/tamp"), "home", "--mend", home, NULL});
}
