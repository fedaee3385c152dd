// commands.h: the diagnostic commands, which jcmd and DiagnosticCommandMBean run.
#pragma once

#include "threads/thread.h"

// Runs a line such as "Thread.print -l", on a thread that can call Java, and appends its output.
// A wrong line throws IllegalArgumentException.
MUST_CHECK bool command_run(Thread *t, const char *line, Buffer *out);
// Appends the bytes that a static method of the library's VMSupport returns.
MUST_CHECK bool command_append_properties(Thread *t, const char *method, Buffer *out);
