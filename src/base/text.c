#include "base/text.h"
#include <stdio.h>
#include <stdlib.h>

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 32);
}

uint32_t text_hash(Text text) {
    uint64_t hash = text.length, word = 0;
    if (text.length < sizeof word) {
        for (uint32_t i = 0; i < text.length; i++)
            word = word << 8 | (uint8_t)text.chars[i];
        return (uint32_t)mix(hash << 56, word);
    }
    // The last word may overlap the one before it.
    const char *last = text.chars + text.length - sizeof word;
    for (const char *at = text.chars; at < last; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = mix(hash, word);
    }
    memcpy(&word, last, sizeof word);
    return (uint32_t)mix(hash, word);
}

void buffer_free(Buffer *buffer) {
    free(buffer->chars);
    *buffer = (Buffer){0};
}

// Lengthens the buffer, and returns where the new characters go.
static char *extend(Buffer *buffer, size_t count) {
    size_t start = buffer->length;
    buffer->length += count;
    if (buffer->length >= buffer->capacity) {
        buffer->capacity = MAX(buffer->length * 2, 128);
        buffer->chars = memory_resize(buffer->chars, buffer->capacity);
    }
    buffer->chars[buffer->length] = '\0';
    return buffer->chars + start;
}

void buffer_append(Buffer *buffer, Text text) {
    if (text.length)
        memcpy(extend(buffer, text.length), text.chars, text.length);
}

void buffer_append_char(Buffer *buffer, char character) { *extend(buffer, 1) = character; }

void buffer_append_replacing(Buffer *buffer, Text text, char from, char to) {
    char *out = extend(buffer, text.length);
    for (uint32_t i = 0; i < text.length; i++)
        out[i] = (char)(text.chars[i] == from ? to : text.chars[i]);
}

void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int count = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (count > 0)
        vsnprintf(extend(buffer, count), (size_t)count + 1, format, arguments);
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_string(const Buffer *buffer) {
    if (!buffer->chars)
        return "";
    buffer->chars[buffer->length] = '\0'; // the owner may have cut the length
    return buffer->chars;
}
