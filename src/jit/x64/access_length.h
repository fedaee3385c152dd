// access_length.h: measures an instruction, so that a signal handler can skip it.
#pragma once

#include "base/base.h"

// The instruction has a memory operand, and is one that the assembler emits.
uint32_t x64_access_length(const uint8_t *instruction);
