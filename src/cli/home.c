#include "cli/home.h"
#include "cli/jdk.h"
#include "cli/support.h"
#include "os/file.h"
#include "os/variables.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// jshell runs snippets through the debugger interface unless it is told otherwise, so a script stands in for it.
#define JSHELL_LAUNCHER ".jshell"
static const char jshell_script[] = "#!/bin/sh\n"
                                    "launcher=$(dirname \"$(readlink -f \"$0\")\")/" JSHELL_LAUNCHER "\n"
                                    "for word; do\n"
                                    "    case $word in -execution* | --execution*) exec \"$launcher\" \"$@\" ;; esac\n"
                                    "done\n"
                                    "exec \"$launcher\" --execution local \"$@\"\n";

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

static const char *cache_folder(void) {
    const char *base = os_absolute_variable("XDG_CACHE_HOME"), *user_home = os_absolute_variable("HOME");
    if (!base && user_home)
        base = cli_join(user_home, ".cache");
    if (base) {
        mkdir(base, 0700);
        const char *cache = cli_join(base, "tamp");
        if (make_private_folder(cache))
            return cache;
    }
    // Service accounts often have no home folder.
    const char *cache = cli_format("%s/tamp-%u", cli_temporary_folder(), geteuid());
    if (!make_private_folder(cache))
        cli_fail(EXIT_FAILURE, "found no folder for a cache. Set XDG_CACHE_HOME to one that only you can write.");
    return cache;
}

static bool is_fresh(const char *home, const char *stamp) {
    BUFFER(found);
    return os_read_file(cli_join(home, HOME_STAMP), &found) && strcmp(buffer_string(&found), stamp) == 0 &&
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
    const char *jshell = cli_join(home, "bin/jshell");
    if (rename(jshell, cli_join(home, "bin/" JSHELL_LAUNCHER)) == 0)
        write_file(jshell, text_of(jshell_script), 0755);
    mirror_folder(cli_join(jdk, "lib"), cli_join(home, "lib"), link_entry);
    mirror_folder(jdk, home, link_entry);
}

static void replace(const char *home, const char *draft) {
    if (renameat2(AT_FDCWD, draft, AT_FDCWD, home, RENAME_EXCHANGE) == 0) {
        cli_remove_tree(draft);
        return;
    }
    cli_remove_tree(home);
    check(rename(draft, home) == 0, "create", home);
}

static void refresh(const char *cache, const char *name, const char *jdk, const char *library) {
    const char *home = cli_join(cache, name);
    BUFFER(stamp);
    home_stamp_append(&stamp, cli_join(cli_ancestor(cache, 0), name), jdk, library);
    if (is_fresh(home, buffer_string(&stamp)))
        return;

    const char *lock_path = cli_join(cache, "lock"), *draft = cli_join(cache, "draft");
    int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    check(lock >= 0 && flock(lock, LOCK_EX) == 0, "lock", lock_path);
    if (!is_fresh(home, buffer_string(&stamp))) {
        cli_remove_tree(draft);
        fill(draft, jdk, library);
        write_file(cli_join(draft, HOME_STAMP), buffer_text(&stamp), 0644);
        replace(home, draft);
    }
    close(lock);
}

const char *home_prepare(const char *jdk) {
    const char *library = library_path(), *cache = cache_folder();
    const char *name = cli_format("jdk-%08x%08x", text_hash(text_of(jdk)), text_hash(text_of(library)));
    refresh(cache, name, jdk, library);
    return cli_join(cache, name);
}

void home_mend(const char *home) {
    const char *jdk = jdk_find(home), *library = library_path(), *cache = cli_ancestor(home, 1);
    const char *name = basename(cli_ancestor(home, 0));
    if (!cli_exists(cli_join(home, HOME_STAMP)) || !make_private_folder(cache))
        cli_fail(EXIT_FAILURE, "%s is not a home in your cache. Run 'tamp home' for a fresh one.", home);
    refresh(cache, name, jdk, library);
}
