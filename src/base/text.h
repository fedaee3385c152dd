// text.h: borrowed runs of bytes and characters, and a buffer that builds text.
#pragma once

#include "base/base.h"
#include <stdarg.h>
#include <string.h>

// Not NUL-terminated. Names from class files are in modified UTF-8. `chars` is NULL for "no text".
typedef struct {
    const char *chars;
    uint32_t length;
} Text;

typedef struct {
    const uint8_t *data;
    uint32_t length;
} Bytes;

#define TEXT(literal) ((Text){"" literal, sizeof(literal) - 1})
#define NO_TEXT ((Text){NULL, 0})
// For the format "%.*s".
#define TEXT_ARGS(text) (int)(text).length, (text).chars

static inline Text text_of(const char *string) { return (Text){string, (uint32_t)strlen(string)}; }
static inline Text text_slice(Text text, uint32_t start, uint32_t end) {
    return (Text){text.chars + start, end - start};
}
static inline bool text_equals(Text a, Text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.chars, b.chars, a.length) == 0);
}
static inline bool text_starts_with(Text text, Text prefix) {
    return text.length >= prefix.length && text_equals(text_slice(text, 0, prefix.length), prefix);
}
uint32_t text_hash(Text text);

// Grows on the C heap. All zeros is an empty buffer.
typedef struct {
    char *chars;
    size_t length, capacity;
} Buffer;

void buffer_free(Buffer *buffer);
// Declares a buffer that is freed when its scope ends.
#define BUFFER(name) ON_SCOPE_EXIT(buffer_free) Buffer name = {0}

void buffer_append(Buffer *buffer, Text text);
void buffer_append_char(Buffer *buffer, char character);
// Appends with every `from` replaced by `to`, as between the two forms of a class name.
void buffer_append_replacing(Buffer *buffer, Text text, char from, char to);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
// NUL-terminated and never NULL. Valid until the buffer changes.
const char *buffer_string(const Buffer *buffer);
static inline Text buffer_text(const Buffer *buffer) { return (Text){buffer_string(buffer), (uint32_t)buffer->length}; }
static inline Bytes buffer_bytes(const Buffer *buffer) {
    return (Bytes){(const uint8_t *)buffer_string(buffer), (uint32_t)buffer->length};
}
