#include "boot/training.h"

#include "base/options.h"
#include "model/library.h"
#include "os/file.h"
#include "runtime/call.h"
#include "runtime/loading.h"
#include "runtime/strings.h"
#include <libgen.h>

enum { TRAINING_COMPILE_THRESHOLD = 256 };

// The jar lies beside the library itself, which the home only links to.
void training_set_options(void) {
    // Time is cheap here, so whatever is even warm gets compiled.
    options.background_compilation = false;
    options.compile_threshold = TRAINING_COMPILE_THRESHOLD;
    static Buffer path;
    char *library_path = realpath(os_library_path((const void *)training_set_options), NULL);
    buffer_format(&path, "%s/training.jar", library_path ? dirname(library_path) : ".");
    free(library_path);
    options_set_property("java.class.path", buffer_string(&path));
}

// It goes the launcher's way, so that this is trained too.
bool training_run(Thread *t) {
    enum { LAUNCH_JAR = 2 };
    HANDLE_SCOPE(t);
    Class *launcher = class_load_system(t, "sun/launcher/LauncherHelper");
    Object *jar = launcher ? string_new(t, text_of(options_property("java.class.path"))) : NULL;
    Value mirror;
    TRY(jar && call_static(t, launcher, "checkAndLoadMain", "(ZILjava/lang/String;)Ljava/lang/Class;", &mirror, true,
                           LAUNCH_JAR, handle_new(t, jar)));
    return call_static(t, mirror_class(value_object(mirror)), "main", "([Ljava/lang/String;)V", NULL, null_handle);
}
