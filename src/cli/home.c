#include "cli/home.h"
#include "base/version.h"
#include "cli/jdk.h"
#include "cli/support.h"
#include "os/file.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAMP_FILE "tamp-stamp"

static void check(bool succeeded, const char *action, const char *path) {
    if (!succeeded)
        cli_fail(EXIT_FAILURE, "cannot %s %s: %s", action, path, strerror(errno));
}

static const char *library_path(void) {
    const char *prefix = cli_ancestor("/proc/self/exe", 2);
    check(prefix, "read", "/proc/self/exe");
    const char *library = cli_join(prefix, "lib/tamp/libjvm.so");
    check(cli_exists(library), "find Tamp's library", library);
    return library;
}

// Programs are run from the cache, so it must be a folder that nobody else can write.
static bool make_private_folder(const char *path) {
    struct stat status;
    mkdir(path, 0755);
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

static const char *absolute_variable(const char *name) {
    const char *value = getenv(name);
    return value && value[0] == '/' ? value : NULL;
}

static const char *cache_folder(void) {
    const char *base = absolute_variable("XDG_CACHE_HOME"), *user_home = absolute_variable("HOME");
    if (!base && user_home)
        base = cli_join(user_home, ".cache");
    if (base) {
        mkdir(base, 0700);
        const char *cache = cli_join(base, "tamp");
        if (make_private_folder(cache))
            return cache;
    }
    // Service accounts often have no home folder.
    const char *temporary = absolute_variable("TMPDIR");
    const char *cache = cli_format("%s/tamp-%u", temporary ? temporary : "/tmp", geteuid());
    if (!make_private_folder(cache))
        cli_fail(EXIT_FAILURE, "found no folder for a cache. Set XDG_CACHE_HOME to one that only you can write.");
    return cache;
}

// What the home was made from. The library is linked, so rebuilding it changes nothing here.
static const char *stamp_for(const char *jdk, const char *library) {
    static const char *const witnesses[] = {".", "bin", "lib", "bin/java", "lib/modules"};
    const char *stamp = cli_format("%s\n%s\n%s\n", TAMP_VERSION, library, jdk);
    for (size_t i = 0; i < COUNT_OF(witnesses); i++)
        stamp = cli_format("%s%s", stamp, cli_file_identity(jdk, witnesses[i]));
    return stamp;
}

static bool is_fresh(const char *home, const char *stamp) {
    BUFFER(found);
    return os_read_file(cli_join(home, STAMP_FILE), &found) && strcmp(buffer_string(&found), stamp) == 0 &&
           cli_exists(cli_join(home, "bin/java")) && cli_exists(cli_join(home, HOME_LIBRARY));
}

static void write_file(const char *path, Text contents, mode_t mode) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    check(file >= 0, "create", path);
    errno = ENOSPC; // the reason for a short write
    check(write(file, contents.chars, contents.length) == (ssize_t)contents.length && close(file) == 0, "write", path);
}

static void make_folder(const char *path) { check(mkdir(path, 0755) == 0, "create", path); }

static void copy_launcher(const char *from, const char *to) {
    BUFFER(program);
    if (os_read_file(from, &program)) // a dangling link is a tool whose package is not installed
        write_file(to, buffer_text(&program), 0755);
}

// What the home already has takes precedence, and other VMs are left out.
static void link_entry(const char *from, const char *to) {
    if (!cli_exists(cli_join(from, "libjvm.so")))
        check(symlink(from, to) == 0 || errno == EEXIST, "create", to);
}

static void mirror_folder(const char *from, const char *to, void (*mirror)(const char *from, const char *to)) {
    DIR *folder = opendir(from);
    check(folder, "read", from);
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            mirror(cli_join(from, entry->d_name), cli_join(to, entry->d_name));
    closedir(folder);
}

static void fill(const char *home, const char *jdk, const char *library) {
    make_folder(home);
    make_folder(cli_join(home, "bin"));
    make_folder(cli_join(home, "lib"));
    make_folder(cli_join(home, "lib/server"));
    write_file(cli_join(home, "lib/jvm.cfg"), TEXT("-server KNOWN\n-client IGNORE\n"), 0644);
    link_entry(library, cli_join(home, HOME_LIBRARY));
    link_entry(jdk, cli_join(home, STOCK_JDK_LINK));
    mirror_folder(cli_join(jdk, "bin"), cli_join(home, "bin"), copy_launcher);
    mirror_folder(cli_join(jdk, "lib"), cli_join(home, "lib"), link_entry);
    mirror_folder(jdk, home, link_entry);
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int type, UNUSED struct FTW *walk) {
    return remove(path);
}

static void remove_tree(const char *path) { nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

static void replace(const char *home, const char *draft) {
    if (renameat2(AT_FDCWD, draft, AT_FDCWD, home, RENAME_EXCHANGE) == 0) {
        remove_tree(draft);
        return;
    }
    remove_tree(home);
    check(rename(draft, home) == 0, "create", home);
}

const char *home_prepare(const char *jdk) {
    const char *library = library_path(), *cache = cache_folder(), *stamp = stamp_for(jdk, library);
    const char *home = cli_format("%s/jdk-%08x%08x", cache, text_hash(text_of(jdk)), text_hash(text_of(library)));
    if (is_fresh(home, stamp))
        return home;

    const char *lock_path = cli_join(cache, "lock"), *draft = cli_join(cache, "draft");
    int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    check(lock >= 0 && flock(lock, LOCK_EX) == 0, "lock", lock_path);
    if (!is_fresh(home, stamp)) {
        remove_tree(draft);
        fill(draft, jdk, library);
        write_file(cli_join(draft, STAMP_FILE), text_of(stamp), 0644);
        replace(home, draft);
    }
    close(lock);
    return home;
}
