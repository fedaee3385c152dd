// on_error.h: does what the options ask for when memory runs out or the VM crashes.
#pragma once

// Call before throwing an OutOfMemoryError with this message. Acts at the first call only, and may end the process.
void on_error_out_of_memory(const char *what);
// Call around a crash report on standard error, which then goes to -XX:ErrorFile.
void on_error_begin_report(void);
void on_error_end_report(void);
