#include "runtime/verify.h"

bool verify_class(UNUSED Thread *t, UNUSED Class *cls) { return true; }
