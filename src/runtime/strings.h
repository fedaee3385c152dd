// strings.h: java.lang.String objects. Text is modified UTF-8. NULL means that an exception is pending.
// They work before String is initialised.
#pragma once

#include "threads/handles.h"

Object *string_new(Thread *t, Text text);
Object *string_new_utf16(Thread *t, const uint16_t *chars, int32_t length);
typedef Object *StringMaker(Thread *t, Text text);
// Both give a String[].
Object *string_array_made_by(Thread *t, StringMaker *make, const Text *texts, uint32_t count);
static inline Object *string_array_new(Thread *t, const Text *texts, uint32_t count) {
    return string_array_made_by(t, string_new, texts, count);
}
// The table is weak.
Object *string_intern_text(Thread *t, Text text);
Object *string_intern(Thread *t, Handle string);

// These never poll.
bool string_is_interned(const Object *string);
int32_t string_length(const Object *string);
uint16_t string_char_at(const Object *string, int32_t index);
void string_append_utf8(Buffer *buffer, const Object *string);
void string_append_utf8_range(Buffer *buffer, const Object *string, int32_t start, int32_t count);
void string_copy_utf16(const Object *string, int32_t start, int32_t count, uint16_t *chars);

// Decodes the UTF-16 unit at `*at`, and steps over it. A byte that starts no sequence stands for itself.
uint16_t utf8_next(Text text, uint32_t *at);
