// profile_record.h: a method's profile in the form that archives keep. It holds counts and class indexes, and no
// address.
#pragma once

#include "model/profile.h"

// The method has been prepared.
void profile_record_write(const Method *method, bool is_for_other_programs, Buffer *record);
// Fills in the profile of freshly prepared code, and the method's counts.
void profile_record_read(Method *method, CodeUnit *code, Bytes record);
uint32_t profile_record_cell_count(Bytes record);
