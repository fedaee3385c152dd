#include "report.h"
#include <sys/resource.h>

NATIVE(void, JniFatalError_giveUp, __attribute__((unused)) jclass cls) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    JNI(FatalError, "cannot go on");
}
