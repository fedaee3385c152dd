// verify.h: runs the verifier over a class, loading the classes that its constraints name (JVMS 4.10).
#pragma once

#include "threads/thread.h"

// The supertypes are linked. Throws VerifyError or ClassFormatError, or whatever loading throws.
MUST_CHECK bool verify_class(Thread *t, Class *cls);
// For an agent's new code. libverify can read only a class's first version, so code that might need it passes
// unchecked.
MUST_CHECK bool verify_new_version(Thread *t, Class *cls, const ClassFile *file);

// For the functions that libverify calls: a NUL-terminated copy that lasts until its verification ends.
const char *verify_keep_text(Text text);
