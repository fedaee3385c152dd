// jar.h: lists and reads the members of a jar. The JDK's own reader can't be used without a VM.
// A file that is no sound zip archive ends the process with a message.
#pragma once

#include "base/text.h"

typedef struct {
    Text name;
    Bytes stored;
    uint32_t size;
    bool is_deflated;
} JarMember;

// The members stay valid for good.
void jar_list(const char *path, void (*visit)(JarMember member));
// `data` is NULL if the member is damaged.
Bytes jar_read(JarMember member);
