// big_integers.h: BigInteger's inner loops, in 64-bit limbs. The arrays hold ints, most significant first.
// Like those of helpers.h, these neither collect nor throw, and lengths are positive and in bounds.
#pragma once

#include "model/object.h"

// Sets the first x_length + y_length ints of the product.
void big_multiply(Ref x, int32_t x_length, Ref y, int32_t y_length, Ref product);
// Sets the first `length` ints of the product to a * b / 2^(32 * length), modulo the odd modulus.
// The length is even, and `inverse` is -1 / modulus, modulo 2^64.
void big_montgomery_multiply(Ref a, Ref b, Ref modulus, int32_t length, uint64_t inverse, Ref product);
