// identity.h: checksums, and telling one build of Tamp or of the JDK from another.
#pragma once

#include "archive/format.h"

uint64_t archive_checksum(const void *data, size_t size, uint64_t seed);
// Reads through a small buffer, so that checking a file doesn't make it resident. False if it can't be read.
bool archive_checksum_file(int file, uint64_t offset, uint64_t size, uint64_t *checksum);
uint64_t archive_header_checksum(const ArchiveHeader *header);

// Meaningful only inside the VM's library.
uint64_t archive_build_identity(void);
uint64_t archive_settings(void);

bool archive_identify_image(ImageIdentity *image);
bool archive_image_matches(const ImageIdentity *image);
