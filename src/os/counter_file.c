#include "os/counter_file.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_PREFIX "/tmp/hsperfdata_"

static Buffer own_path;
static pid_t owner;

static void remove_own_file(void) {
    if (getpid() == owner)
        unlink(buffer_string(&own_path));
}

// Anyone may create names in /tmp, so the folder is used only if nobody else can write to it.
static DIR *open_private_folder(const char *path) {
    mkdir(path, S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH);
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    TRY_OR_NULL(descriptor >= 0);
    struct stat status;
    bool is_private =
        fstat(descriptor, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
    DIR *folder = is_private ? fdopendir(descriptor) : NULL;
    if (!folder)
        close(descriptor);
    return folder;
}

// A JVM holds a lock on its file, since containers that share /tmp cannot see each other's processes. -1 on failure.
static int open_locked(DIR *folder, const char *name, int flags) {
    int file = openat(dirfd(folder), name, flags | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK, S_IRUSR | S_IWUSR);
    if (file < 0 || flock(file, LOCK_EX | LOCK_NB) == 0)
        return file;
    close(file);
    return -1;
}

static void remove_stale_files(DIR *folder) {
    for (const struct dirent *entry; (entry = readdir(folder));) {
        char *rest;
        long id = strtol(entry->d_name, &rest, 10);
        if (*rest || id <= 0 || id > INT32_MAX || kill((pid_t)id, 0) == 0 || errno != ESRCH)
            continue;
        int file = open_locked(folder, entry->d_name, O_RDONLY);
        if (file >= 0) {
            unlinkat(dirfd(folder), entry->d_name, 0);
            close(file);
        }
    }
}

void *os_counter_file_create(size_t bytes) {
    struct passwd entry, *user = NULL;
    char strings[4096];
    getpwuid_r(geteuid(), &entry, strings, sizeof strings, &user);
    TRY_OR_NULL(user);
    buffer_format(&own_path, FOLDER_PREFIX "%s", user->pw_name);
    DIR *folder = open_private_folder(buffer_string(&own_path));
    TRY_OR_NULL(folder);
    remove_stale_files(folder);
    owner = getpid();
    size_t name_at = own_path.length + 1;
    buffer_format(&own_path, "/%d", owner);
    int file = open_locked(folder, buffer_string(&own_path) + name_at, O_RDWR | O_CREAT);
    closedir(folder);
    TRY_OR_NULL(file >= 0);
    atexit(remove_own_file);
    // The blocks are taken now, so that a full disk cannot fault a store later. The mapping keeps the lock.
    bool has_room = ftruncate(file, 0) == 0 && posix_fallocate(file, 0, (off_t)bytes) == 0;
    void *memory = has_room ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    close(file);
    return memory == MAP_FAILED ? NULL : memory;
}

bool os_counter_file_open(const char *user, int32_t process_id, MappedFile *file) {
    BUFFER(pattern);
    buffer_format(&pattern, FOLDER_PREFIX "%s/%d", user ? user : "*", process_id ? process_id : getpid());
    glob_t found;
    TRY(glob(buffer_string(&pattern), 0, NULL, &found) == 0);
    bool is_mapped = false;
    for (size_t i = 0; i < found.gl_pathc && !is_mapped; i++)
        is_mapped = os_map_file(found.gl_pathv[i], file);
    globfree(&found);
    return is_mapped;
}
