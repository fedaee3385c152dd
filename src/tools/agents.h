// agents.h: loads JVMTI agents. A Java agent runs on the JDK's own libinstrument, which is such an agent.
#pragma once

#include "threads/thread.h"

#define JAVA_AGENT_LIBRARY "instrument"

// Before any class is loaded: those of the command line. On failure, appends one clear message.
MUST_CHECK bool agents_load(Thread *t, Buffer *error);
// Once the VM has started: tells the agents so, which runs each premain. Then starts the JDK's JMX agent, if a
// property asks for it; only that can throw.
MUST_CHECK bool agents_start(Thread *t);
// Runs a static method of the JDK's JMX agent. `settings` is its one argument, or NULL if it has none.
MUST_CHECK bool agent_call_jmx(Thread *t, const char *method, const char *settings);
// Into a running VM. `library_name` is a path, or else a name such as "instrument". Appends the agent's return code.
MUST_CHECK bool agent_attach(Thread *t, const char *library_name, bool is_path, const char *settings, Buffer *out);
