#include "cli/launch.h"
#include "cli/jdk.h"
#include "cli/support.h"
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

// A shell's statuses for the same failures.
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

// A launcher named by its path, such as /usr/bin/java, would ignore the environment and run its own VM.
static const char *named_jdk(char **command) { return strchr(command[0], '/') ? jdk_of_program(command[0]) : NULL; }

const char *launch_find_jdk(char **command) { return jdk_find(named_jdk(command)); }

void launch_in_home(const char *home, char **command) {
    const char *path = getenv("PATH");
    if (named_jdk(command))
        command[0] = cli_format("%s/bin/%s", home, basename(cli_ancestor(command[0], 0)));
    setenv("JAVA_HOME", home, true);
    setenv("PATH", cli_format("%s/bin:%s", home, path ? path : "/usr/bin:/bin"), true);
    execvp(command[0], command);
    if (errno == ENOENT)
        cli_fail(EXIT_NOT_FOUND, "%s: command not found. See 'tamp --help'.", command[0]);
    cli_fail(EXIT_CANNOT_RUN, "cannot run %s: %s", command[0], strerror(errno));
}
