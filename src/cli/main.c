// The `tamp` command.
#include "base/version.h"
#include "cli/archive_command.h"
#include "cli/base_layer.h"
#include "cli/compare.h"
#include "cli/gc_summary.h"
#include "cli/home.h"
#include "cli/jdk.h"
#include "cli/launch.h"
#include "cli/layout.h"
#include "cli/support.h"
#include <stdio.h>
#include <stdlib.h>

static const char usage[] = "Tamp is a Java virtual machine for the installed OpenJDK " SUPPORTED_JDK_VERSIONS ".\n"
                            "\n"
                            "Usage:\n"
                            "  tamp COMMAND [ARGS...]  Run java, javac, mvn or any program with Tamp as its Java\n"
                            "  tamp home [JDK]         Print a JAVA_HOME that runs the JDK (default: the one on PATH)\n"
                            "  tamp compare -- CMD...  Run a command on HotSpot and on Tamp, and compare them\n"
                            "  tamp layout CLASS...    Print where a class's fields lie; see 'tamp layout --help'\n"
                            "  tamp archive ACTION     List, show, verify or clean the archives that speed up starts\n"
                            "  tamp gclog LOG...       Summarise and plot a collector log, from Tamp or HotSpot\n"
                            "  tamp --help             Print this text\n"
                            "  tamp --version          Print Tamp's version\n"
                            "\n"
                            "Examples:\n"
                            "  tamp java -jar app.jar\n"
                            "  tamp java -XX:+PrintFlagsFinal -version\n"
                            "  tamp compare -- java -jar app.jar\n"
                            "  export JAVA_HOME=$(tamp home)\n";

static int print_help(UNUSED char **arguments) {
    fputs(usage, stdout);
    return cli_finish_output();
}

static int print_version(UNUSED char **arguments) {
    puts("tamp " TAMP_VERSION);
    return cli_finish_output();
}

static int print_home(char **arguments) {
    // This form is for a VM that has found its home stale.
    if (arguments[0] && strcmp(arguments[0], "--mend") == 0 && arguments[1]) {
        home_mend(arguments[1]);
        base_layer_prepare(arguments[1], false);
        return EXIT_SUCCESS;
    }
    if (arguments[0] && (arguments[1] || arguments[0][0] == '-'))
        cli_fail(EXIT_USAGE, "usage: tamp home [JDK]");
    const char *home = home_prepare(jdk_find(arguments[0]));
    base_layer_prepare(home, true);
    puts(home);
    return cli_finish_output();
}

static _Noreturn void run_command(char **command) {
    const char *home = home_prepare(launch_find_jdk(command));
    base_layer_prepare(home, false);
    launch_in_home(home, command);
}

static const struct {
    const char *name;
    int (*run)(char **arguments); // those after the name, ending in NULL
} subcommands[] = {
    {"home", print_home},         {"compare", compare_command},
    {"archive", archive_command}, {"gclog", gc_summary_command},
    {"layout", layout_command},   {"--help", print_help},
    {"-h", print_help},           {"help", print_help},
    {"--version", print_version},
};

int main(int count, char **arguments) {
    if (count < 2) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        if (strcmp(arguments[1], subcommands[i].name) == 0)
            return subcommands[i].run(arguments + 2);
    if (arguments[1][0] == '-')
        cli_fail(EXIT_USAGE, "unknown option %s. The VM's options follow the command, as in 'tamp java %s'.",
                 arguments[1], arguments[1]);
    run_command(arguments + 1);
}
