#include "boot/properties.h"
#include "base/log.h"
#include "base/options.h"
#include "base/version.h"
#include "boot/flags.h"
#include "boot/option_words.h"
#include "os/file.h"
#include "os/home_stamp.h"
#include "os/jdk_release.h"

#if defined(__x86_64__)
#define SYSTEM_NAME "x86_64-linux-gnu"
#elif defined(__aarch64__)
#define SYSTEM_NAME "aarch64-linux-gnu"
#endif
// Where Debian's JDK looks for JNI libraries.
#define SYSTEM_LIBRARY_PATH                                                                          \
    "/usr/java/packages/lib:/usr/lib/" SYSTEM_NAME "/jni:/lib/" SYSTEM_NAME ":/usr/lib/" SYSTEM_NAME \
    ":/usr/lib/jni:/lib:/usr/lib"

static struct {
    const char *option, *property;
    bool repeats; // and then each use is numbered
    uint32_t uses;
} module_options[] = {
    {"--module-path=", "jdk.module.path", false},
    {"--upgrade-module-path=", "jdk.module.upgrade.path", false},
    {"--limit-modules=", "jdk.module.limitmods", false},
    {"--add-modules=", "jdk.module.addmods", true},
    {"--add-reads=", "jdk.module.addreads", true},
    {"--add-exports=", "jdk.module.addexports", true},
    {"--add-opens=", "jdk.module.addopens", true},
    {"--patch-module=", "jdk.module.patch", true},
    {"--enable-native-access=", "jdk.module.enable.native.access", true},
    {"--illegal-native-access=", "jdk.module.illegal.native.access", false},
};

bool properties_take_module_option(const char *option) {
    for (size_t i = 0; i < COUNT_OF(module_options); i++) {
        const char *value = option_after(option, module_options[i].option);
        if (!value)
            continue;
        BUFFER(key);
        buffer_append(&key, text_of(module_options[i].property));
        if (module_options[i].repeats)
            buffer_format(&key, ".%u", module_options[i].uses++);
        options_set_property(buffer_string(&key), value);
        return true;
    }
    return false;
}

void properties_define(const char *definition) {
    for (size_t i = 0; i < COUNT_OF(module_options); i++) {
        const char *rest = option_after(definition, module_options[i].property);
        if (rest && strchr(".=", rest[0])) {
            log_error("Tamp warning: ignoring -D%s; use %s...", definition, module_options[i].option);
            return;
        }
    }
    const char *equals = strchrnul(definition, '=');
    BUFFER(key);
    buffer_append(&key, (Text){definition, (uint32_t)(equals - definition)});
    options_set_property(buffer_string(&key), equals[0] ? equals + 1 : "");
}

// Takes the folder `levels` above `path` as the home if it holds a class library. Links stay unresolved, since the
// home that the user started is the one that child processes must run.
static bool try_home(const char *path, int levels) {
    TRY(path);
    BUFFER(home);
    buffer_append(&home, text_of(path));
    for (; levels > 0; levels--) {
        const char *slash = strrchr(buffer_string(&home), '/');
        TRY(slash);
        home.length = (size_t)(slash - home.chars);
    }
    BUFFER(modules);
    buffer_format(&modules, "%s/lib/modules", buffer_string(&home));
    TRY(os_is_file(buffer_string(&modules)));
    options_set_property("java.home", buffer_string(&home));
    options.java_home = options_property("java.home");
    return true;
}

// Under -XXaltjvm this library lies outside the JDK, but the launcher does not.
static bool try_launchers_home(void) {
    BUFFER(launcher);
    return os_executable_path(&launcher) && try_home(buffer_string(&launcher), 2);
}

static bool find_java_home(void) {
    const char *given = options_property("java.home");
    if (given)
        return try_home(given, 0) || log_error("-Djava.home=%s is not a JDK: it has no lib/modules.", given);
    return try_home(os_library_path(&options), 3) || try_launchers_home() || try_home(getenv("JAVA_HOME"), 0) ||
           log_error("Tamp found no JDK. Load it from the home that 'tamp home' prints, or set JAVA_HOME.");
}

static void set_joined(const char *key, const char *first, const char *second) {
    BUFFER(path);
    buffer_format(&path, "%s%s%s", first ? first : "", first && second ? ":" : "", second ? second : "");
    options_set_property(key, buffer_string(&path));
}

static void set_paths(void) {
    BUFFER(libraries);
    buffer_format(&libraries, "%s/lib", options.java_home);
    set_joined("sun.boot.library.path", buffer_string(&libraries), options_property("sun.boot.library.path"));
    if (!options_property("java.library.path"))
        set_joined("java.library.path", getenv("LD_LIBRARY_PATH"), SYSTEM_LIBRARY_PATH);
    if (!options_property("java.class.path"))
        set_joined("java.class.path", getenv("CLASSPATH"), NULL);
    if (options.boot_class_path_append)
        options_set_property("jdk.boot.class.path.append", options.boot_class_path_append);
}

static const char *execution_mode(void) {
    if (!options.use_compiler)
        return "interpreted mode";
    return options.use_interpreter ? "mixed mode" : "compiled mode";
}

static void set_identity(void) {
    options_set_property("java.vm.specification.name", "Java Virtual Machine Specification");
    options_set_property("java.vm.specification.vendor", "Oracle Corporation");
    BUFFER(version);
    buffer_format(&version, "%d", options.jdk_version);
    options_set_property("java.vm.specification.version", buffer_string(&version));
    options_set_property("java.vm.name", VM_NAME);
    options_set_property("java.vm.vendor", "The Tamp authors");
    options_set_property("java.vm.version", TAMP_VERSION);
    options_set_property("java.vm.info", execution_mode());
    options_set_property("jdk.debug", TAMP_CHECKED ? "checked" : "release");
    if (options.use_compiler)
        options_set_property("sun.management.compiler", "Tamp optimising compiler");
}

bool properties_finish(void) {
    TRY(find_java_home());
    if (!options.dump_base) // the command that mends a home runs such a VM
        home_stamp_mend(options.java_home);
    BUFFER(version);
    options.jdk_version = jdk_release_read(options.java_home, &version);
    if (!options.jdk_version)
        return log_error("%s is Java %s, and Tamp runs only " SUPPORTED_JDK_VERSIONS ".", options.java_home,
                         buffer_string(&version));
    set_paths();
    set_identity();
    if (flags_was_given(&options.max_direct_memory)) {
        BUFFER(size);
        buffer_format(&size, "%zu", options.max_direct_memory);
        options_set_property("sun.nio.MaxDirectMemorySize", buffer_string(&size));
    }
    return true;
}
