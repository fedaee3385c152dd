// profile_record.h: a method's profile and code in the form that archives keep, which holds no address.
#pragma once

#include "model/profile.h"

// The method has been prepared.
void profile_record_write(const Method *method, bool is_for_other_programs, Buffer *record);
// Fills in the profile of freshly prepared code, and the method's counts.
void profile_record_read(Method *method, CodeUnit *code, Bytes record);
// The method's code as it is before its first run. False if that would hold an address. Defined in prepare.c.
bool method_write_prepared(Method *method, Buffer *record);
