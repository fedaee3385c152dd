// monitoring.h: lets the JDK's tools see this process from outside. A short-lived program pays for neither part.
#pragma once

// Answers jcmd, jstack, jmap and jinfo, from when the first of them asks.
void attach_setup(void);
// Publishes the counters that jps and jstat read, once the process has lived for a moment.
void shared_counters_start(void);
