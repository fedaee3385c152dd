#include "cli/jdk.h"
#include "base/version.h"
#include "cli/support.h"
#include "os/file.h"
#include "os/home_stamp.h"
#include "os/jdk_release.h"
#include <stdlib.h>
#include <unistd.h>

#define HOW_TO_INSTALL "Install OpenJDK " SUPPORTED_JDK_VERSIONS " (on Debian: openjdk-17-jdk-headless)"

static const char *jdk_in(const char *folder) {
    const char *stock = cli_ancestor(cli_join(folder, STOCK_JDK_LINK), 0);
    const char *jdk = stock ? stock : cli_ancestor(folder, 0);
    return jdk && cli_exists(cli_join(jdk, "release")) && cli_exists(cli_join(jdk, "bin/java")) ? jdk : NULL;
}

const char *jdk_of_program(const char *program) {
    const char *bin = cli_ancestor(program, 1);
    return bin && strcmp(basename(bin), "bin") == 0 ? jdk_in(cli_ancestor(bin, 1)) : NULL;
}

static const char *java_on_path(void) {
    const char *path = getenv("PATH");
    char *rest = cli_format("%s", path ? path : "");
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        const char *java = cli_join(folder[0] ? folder : ".", "java");
        if (access(java, X_OK) == 0 && !os_is_directory(java))
            return java;
    }
    return NULL;
}

static const char *default_jdk(void) {
    const char *java = java_on_path(), *java_home = getenv("JAVA_HOME");
    const char *jdk = java ? jdk_of_program(java) : NULL;
    if (!jdk && java_home && java_home[0])
        jdk = jdk_in(java_home);
    if (!jdk && java)
        cli_fail(EXIT_FAILURE, "%s is not part of a JDK. Set JAVA_HOME to an OpenJDK " SUPPORTED_JDK_VERSIONS ".",
                 java);
    if (!jdk)
        cli_fail(EXIT_FAILURE, "no JDK on PATH or in JAVA_HOME. " HOW_TO_INSTALL ".");
    return jdk;
}

const char *jdk_find(const char *folder) {
    const char *jdk = folder ? jdk_in(folder) : default_jdk();
    if (!jdk)
        cli_fail(EXIT_FAILURE, "%s is not a JDK: it needs the files bin/java and release.", folder);
    BUFFER(version);
    if (!jdk_release_read(jdk, &version))
        cli_fail(EXIT_FAILURE,
                 "%s is Java %s, which Tamp cannot run. " HOW_TO_INSTALL " and put its bin first on PATH.", jdk,
                 buffer_string(&version));
    if (!cli_exists(cli_join(jdk, "lib/modules")))
        cli_fail(EXIT_FAILURE, "the JDK in %s is incomplete: lib/modules is missing.", jdk);
    return jdk;
}
