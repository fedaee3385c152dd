#include "os/variables.h"
#include <stdlib.h>
#include <string.h>

const char *os_absolute_variable(const char *name) {
    const char *value = secure_getenv(name);
    return value && value[0] == '/' ? value : NULL;
}

const char *os_archive_variable(void) { return secure_getenv("TAMP_ARCHIVE_DIR"); }

bool os_archives_are_off(void) {
    const char *value = os_archive_variable();
    return value && strcmp(value, "off") == 0;
}
