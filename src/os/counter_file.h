// counter_file.h: the files /tmp/hsperfdata_USER/PID, through which jps and jstat see the JVMs that are running.
#pragma once

#include "os/file.h"

// This process's file, mapped for writing, and removed when the process exits. NULL if it cannot be made safely.
// Also removes the files that this user's dead processes have left.
void *os_counter_file_create(size_t bytes);
// Maps a process's file, and sees its later changes. `user` may be NULL, and the id 0 is this process.
bool os_counter_file_open(const char *user, int32_t process_id, MappedFile *file);
