// properties.h: the system properties that the VM supplies, and the JDK that it runs.
#pragma once

#include "base/base.h"

// Takes KEY or KEY=VALUE, as -D does.
void properties_define(const char *definition);
// Takes an option such as --add-opens=..., which the class library reads from a property. False if it is none.
bool properties_take_module_option(const char *option);
// Sets options.java_home and the VM's own properties, once all options are read. False after printing a message.
MUST_CHECK bool properties_finish(void);
