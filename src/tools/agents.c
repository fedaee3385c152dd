#include "tools/agents.h"
#include "base/options.h"
#include "jni/binding.h"
#include "os/file.h"
#include "runtime/call.h"
#include "runtime/lifecycle.h"
#include "runtime/loading.h"
#include "runtime/strings.h"
#include "runtime/throw.h"
#include "tools/jvmti.h"

typedef jint JNICALL AgentEntry(JavaVM *vm, char *settings, void *reserved);

// A name is looked for among the JDK's libraries, and then wherever the system looks.
static void *open_library(const char *name, bool is_path, const char **reason) {
    if (is_path)
        return os_library_open(name, reason);
    BUFFER(path);
    buffer_format(&path, "%s/lib/lib%s.so", options.java_home, name);
    void *opened = os_library_open(buffer_string(&path), reason);
    return opened ? opened : os_library_open(strrchr(buffer_string(&path), '/') + 1, reason);
}

// Called SAFE. False, with a message, if the entry point could not be called at all.
static bool run_entry(const char *name, bool is_path, const char *entry_name, const char *settings, jint *status,
                      Buffer *error) {
    const char *reason = NULL;
    void *opened = open_library(name, is_path, &reason);
    AgentEntry *entry = opened ? os_library_find(opened, entry_name) : NULL;
    if (!entry) {
        buffer_format(error, "Cannot load the agent library %s: %s%s", name, opened ? "it has no " : "",
                      opened ? entry_name : reason);
        return false;
    }
    *status = entry(&java_vm, settings ? strdup(settings) : NULL, NULL); // an agent may keep the text
    if (*status == JNI_OK)
        binding_add_agent_library(opened);
    return true;
}

static bool load_from_option(const char *option, Buffer *error) {
    const char *name = strchr(option, ':') + 1, *settings = name;
    BUFFER(library_name);
    if (text_starts_with(text_of(option), TEXT("-javaagent:"))) {
        buffer_append(&library_name, TEXT(JAVA_AGENT_LIBRARY));
    } else {
        buffer_append(&library_name, (Text){name, (uint32_t)strcspn(name, "=")});
        settings = name[library_name.length] ? name + library_name.length + 1 : NULL;
    }
    jint status = JNI_OK;
    TRY(run_entry(buffer_string(&library_name), text_starts_with(text_of(option), TEXT("-agentpath:")), "Agent_OnLoad",
                  settings, &status, error));
    if (status != JNI_OK)
        buffer_format(error, "agent library failed to init: %s", buffer_string(&library_name));
    return status == JNI_OK;
}

static void end_agents(Thread *t) {
    jvmti_enter_phase(t, JVMTI_PHASE_DEAD);
    thread_enter_safe(t);
    for (uint32_t i = 0; binding_agent_library(i); i++) {
        void(JNICALL * unload)(JavaVM *) = os_library_find(binding_agent_library(i), "Agent_OnUnload");
        if (unload)
            unload(&java_vm);
    }
    thread_leave_safe(t);
}

bool agents_load(Thread *t, Buffer *error) {
    jni_other_interface = jvmti_new_environment;
    bool loaded = true;
    thread_enter_safe(t);
    for (uint32_t i = 0; loaded && i < options.agents.count; i++)
        loaded = load_from_option(options.agents.items[i], error);
    thread_leave_safe(t);
    jvmti_enter_phase(t, JVMTI_PHASE_PRIMORDIAL);
    return loaded;
}

static bool load_module(Thread *t, const char *module) {
    Class *modules = class_load_system(t, "jdk/internal/module/Modules");
    TRY(modules);
    Handle name = handle_new(t, string_new(t, text_of(module)));
    return deref(name) && call_static(t, modules, "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;", NULL, name);
}

bool agent_call_jmx(Thread *t, const char *method, const char *settings) {
    HANDLE_SCOPE(t);
    TRY(load_module(t, "jdk.management.agent"));
    Class *agent = class_load_system(t, "jdk/internal/agent/Agent");
    TRY(agent);
    if (!settings)
        return call_static(t, agent, method, "()V", NULL);
    Handle text = handle_new(t, string_new(t, text_of(settings)));
    return deref(text) && call_static(t, agent, method, "(Ljava/lang/String;)V", NULL, text);
}

bool agents_start(Thread *t) {
    vm_death_action = end_agents;
    jvmti_enter_phase(t, JVMTI_PHASE_START);
    jvmti_enter_phase(t, JVMTI_PHASE_LIVE);
    for (uint32_t i = 0; i < options.properties.count; i++)
        if (text_starts_with(text_of(options.properties.items[i].key), TEXT("com.sun.management")))
            return agent_call_jmx(t, "startAgent", NULL);
    return true;
}

bool agent_attach(Thread *t, const char *library_name, bool is_path, const char *settings, Buffer *out) {
    HANDLE_SCOPE(t);
    if (!options.allow_dynamic_agents)
        return throw_new(
            t, UNSUPPORTED_OPERATION_EXCEPTION,
            "Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.");
    if (strcmp(library_name, JAVA_AGENT_LIBRARY) == 0)
        TRY(load_module(t, "java.instrument"));
    BUFFER(error);
    jint status = JNI_OK;
    LocalFrame outer = jvmti_begin_native(t);
    bool ran = run_entry(library_name, is_path, "Agent_OnAttach", settings, &status, &error);
    jvmti_end_native(t, outer);
    if (!ran)
        return throw_new(t, UNSATISFIED_LINK_ERROR, "%s", buffer_string(&error));
    buffer_format(out, "return code: %d\n", status);
    return true;
}
