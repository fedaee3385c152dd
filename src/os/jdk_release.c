#include "os/jdk_release.h"

#include "os/file.h"
#include <stdlib.h>

int jdk_release_read(const char *home, Buffer *version) {
    static const char key[] = "JAVA_VERSION=\"";
    BUFFER(path);
    BUFFER(release);
    buffer_format(&path, "%s/release", home);
    os_read_file(buffer_string(&path), &release);
    const char *line = strstr(buffer_string(&release), key);
    const char *text = line ? line + strlen(key) : "of an unknown version";
    buffer_append(version, (Text){text, (uint32_t)strcspn(text, "\"\n")});
    long feature = strtol(text, NULL, 10);
    return feature == 17 || feature == 21 || feature == 25 ? (int)feature : 0;
}
