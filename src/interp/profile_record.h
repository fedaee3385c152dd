// profile_record.h: a method's profile in the form that archives keep. It holds counts and class indexes, and no
// address.
#pragma once

#include "model/profile.h"

// The method has been prepared.
void profile_record_write(const Method *method, Buffer *record);
// Fills in the profile of freshly prepared code, and the method's counts.
void profile_record_read(Method *method, CodeUnit *code, Bytes record);
// For a profile from another program: a call that had many receivers there may have few here, so it starts afresh.
void profile_forget_mixed_receivers(Method *method, CodeUnit *code);
