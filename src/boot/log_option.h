// log_option.h: reads -Xlog:SELECTIONS:OUTPUT:DECORATORS:OUTPUT-OPTIONS. Tamp logs everything at the level info.
#pragma once

#include "base/base.h"

// `text` is what follows "-Xlog:". False after printing a message.
MUST_CHECK bool log_option_parse(const char *text);
