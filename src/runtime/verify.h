// verify.h: runs the verifier over a class, loading the classes that its constraints name (JVMS 4.10).
#pragma once

#include "threads/thread.h"

// The supertypes are linked. Throws VerifyError or ClassFormatError, or whatever loading throws.
MUST_CHECK bool verify_class(Thread *t, Class *cls);
// The same for any version of the class, such as an agent's new one.
MUST_CHECK bool verify_version(Thread *t, Class *cls, const ClassFile *file);

// For the functions that libverify calls. The version that this thread is verifying, or else the first.
const ClassFile *verify_file_of(const Class *cls);
// A NUL-terminated copy that lasts until the verification ends.
const char *verify_keep_text(Text text);
