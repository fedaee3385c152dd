// helpers.h: the C functions that compiled code calls. Those that take a Thread may collect and throw; the others do
// neither.
#pragma once

#include "threads/thread.h"

void helper_throw(Thread *t, Ref exception);
void helper_throw_null_pointer(Thread *t);
void helper_throw_division(Thread *t);
void helper_throw_array_index(Thread *t, int32_t index, int32_t length);
void helper_throw_negative_size(Thread *t, int32_t length);
void helper_throw_class_cast(Thread *t, Ref object, const Class *target);
void helper_throw_array_store(Thread *t, Ref object, const Class *component);

void helper_initialize(Thread *t, Class *klass);
void helper_register_finalizer(Thread *t, Ref object);
// The lengths are in t->arguments.
Ref helper_new_multi_array(Thread *t, Class *klass, int32_t dimensions);
Ref helper_clone(Thread *t, Ref object);
void helper_array_copy(Thread *t, Ref source, int32_t source_index, Ref target, int32_t target_index, int32_t count);

// Neither collects nor throws: null unless the array class exists and the thread's buffer has room.
Ref helper_try_new_array(Thread *t, const Class *component, int32_t length);

float helper_float_remainder(float x, float y);
double helper_double_remainder(double x, double y);
// 0 for null.
int32_t helper_identity_hash(Ref object);

// In the rest, ranges are in bounds. Indexes and counts are in elements.
void helper_copy_primitives(Ref source, int32_t source_index, Ref target, int32_t target_index, int32_t count,
                            int32_t log2_size);
void helper_copy_references(Ref source, int32_t source_index, Ref target, int32_t target_index, int32_t count);
// The arrays have one length.
int32_t helper_bytes_equal(Ref a, Ref b, int32_t length);
// The first element that differs, or -1. The places are as Unsafe gives them.
int32_t helper_mismatch(Ref a, int64_t a_offset, Ref b, int64_t b_offset, int32_t count, int32_t log2_size);
// As String.compareTo.
int32_t helper_compare_latin1(Ref a, Ref b);
int32_t helper_compare_utf16(Ref a, Ref b);
// As String.hashCode.
int32_t helper_hash_latin1(Ref bytes, int32_t count);
int32_t helper_hash_utf16(Ref bytes, int32_t count);
// These five give -1 for "not found". A string that is wanted is not empty.
int32_t helper_find_byte(Ref bytes, int32_t from, int32_t end, int32_t wanted);
int32_t helper_find_char(Ref text, int32_t from, int32_t end, int32_t wanted);
int32_t helper_find_latin1(Ref text, int32_t from, int32_t end, Ref wanted, int32_t count);
int32_t helper_find_utf16(Ref text, int32_t from, int32_t end, Ref wanted, int32_t count);
int32_t helper_find_latin1_in_utf16(Ref text, int32_t from, int32_t end, Ref wanted, int32_t count);
// The number of bytes before the first negative one.
int32_t helper_count_positives(Ref bytes, int32_t from, int32_t count);
void helper_inflate(Ref bytes, int32_t from, Ref chars, int32_t to, int32_t count);
// Gives the number of chars that came before the first one above `limit`, and were copied.
int32_t helper_compress(Ref chars, int32_t from, Ref bytes, int32_t to, int32_t count, int32_t limit);
