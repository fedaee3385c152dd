// support.h: what the parts of the command share. The process is short-lived, so its strings are never freed.
#pragma once

#include "base/base.h"

#define EXIT_USAGE 2

_Noreturn void cli_fail(int status, const char *format, ...) PRINTF_LIKE(2, 3);
char *cli_format(const char *format, ...) PRINTF_LIKE(1, 2);
char *cli_join(const char *folder, const char *name);
bool cli_exists(const char *path);
// A line of text that changes when the file does.
char *cli_file_identity(const char *folder, const char *name);
// The path with its links resolved and its last `levels` names removed, or NULL if it does not exist.
char *cli_ancestor(const char *path, int levels);
const char *cli_temporary_folder(void);
void cli_remove_tree(const char *path);
// By nearest rank, or 0 if there are no values. Sorts them.
double cli_percentile(double *values, uint32_t count, uint32_t per_thousand);
// Returns the status for success, once all the output has been written.
int cli_finish_output(void);
