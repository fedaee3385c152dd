// compile_commands.h: the methods that -XX:CompileCommand keeps from the compiler. Fixed once the VM has started.
#pragma once

#include "base/text.h"

// Takes COMMAND,CLASS.METHOD or COMMAND,CLASS::METHOD, where * matches any text. False after printing a message.
MUST_CHECK bool compile_commands_add(const char *command);
// Whether the method may be compiled or inlined. The class's name has slashes.
bool compile_commands_allow(Text class_name, Text method_name);
uint32_t compile_commands_count(void);
