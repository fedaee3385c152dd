#include "jit/big_integers.h"

#include <stdlib.h>
#include <string.h>

typedef uint64_t Limb; // least significant first
__extension__ typedef unsigned __int128 WideLimb;

enum { LIMB_BITS = 64, LOCAL_LIMBS = 512 };

static size_t limb_count(int32_t length) { return ((size_t)length + 1) / 2; }

// Returns the place after the limbs.
static Limb *read_limbs(Limb *limbs, Ref array, int32_t length) {
    const uint32_t *ints = ARRAY_DATA(uint32_t, ref_object(array));
    for (int32_t low = length - 1; low >= 0; low -= 2)
        *limbs++ = (low > 0 ? (Limb)ints[low - 1] << 32 : 0) | ints[low];
    return limbs;
}

static void write_limbs(const Limb *limbs, Ref array, int32_t length) {
    uint32_t *ints = ARRAY_DATA(uint32_t, ref_object(array));
    for (int32_t i = 0; i < length; i++)
        ints[length - 1 - i] = (uint32_t)(limbs[i / 2] >> i % 2 * 32);
}

// sum += x * factor; returns the carry.
static inline Limb add_multiple(Limb *sum, const Limb *x, size_t count, Limb factor) {
    Limb carry = 0;
    for (size_t i = 0; i < count; i++) {
        WideLimb product = (WideLimb)x[i] * factor + sum[i] + carry;
        sum[i] = (Limb)product;
        carry = (Limb)(product >> LIMB_BITS);
    }
    return carry;
}

// The product starts as zeros.
static void multiply(Limb *product, const Limb *x, size_t x_count, const Limb *y, size_t y_count) {

    for (size_t i = 0; i < y_count; i++)
        product[x_count + i] = add_multiple(product + i, x, x_count, y[i]);
}

typedef struct {
    Limb *allocated;
    Limb local[LOCAL_LIMBS];
} Scratch;

// Zeroed.
static Limb *scratch_take(Scratch *scratch, size_t count) {
    scratch->allocated = count > LOCAL_LIMBS ? memory_allocate(count * sizeof(Limb)) : NULL;
    return scratch->allocated ? scratch->allocated : memset(scratch->local, 0, count * sizeof(Limb));
}

void big_multiply(Ref x, int32_t x_length, Ref y, int32_t y_length, Ref product) {
    Scratch scratch;
    Limb *x_limbs = scratch_take(&scratch, 2 * (limb_count(x_length) + limb_count(y_length)));
    Limb *y_limbs = read_limbs(x_limbs, x, x_length);
    Limb *result = read_limbs(y_limbs, y, y_length);
    multiply(result, x_limbs, limb_count(x_length), y_limbs, limb_count(y_length));
    write_limbs(result, product, x_length + y_length);
    free(scratch.allocated);
}

// difference = x - y; returns the borrow.
static bool subtract(Limb *difference, const Limb *x, const Limb *y, size_t count) {
    bool borrow = false;
    for (size_t i = 0; i < count; i++) {
        WideLimb wide = (WideLimb)x[i] - y[i] - borrow;
        difference[i] = (Limb)wide;
        borrow = wide >> LIMB_BITS;
    }
    return borrow;
}

void big_montgomery_multiply(Ref a, Ref b, Ref modulus, int32_t length, uint64_t inverse, Ref product) {
    Scratch scratch;
    size_t count = limb_count(length);

    Limb *a_limbs = scratch_take(&scratch, 5 * count);
    Limb *b_limbs = read_limbs(a_limbs, a, length);
    Limb *modulus_limbs = read_limbs(b_limbs, b, length);
    Limb *sum = read_limbs(modulus_limbs, modulus, length);
    multiply(sum, a_limbs, count, b_limbs, count);
    // Adding multiples of the modulus clears the low half, limb by limb, and leaves less than twice the modulus above
    // it.
    Limb overflow = 0;
    for (size_t i = 0; i < count; i++) {
        WideLimb top =
            (WideLimb)add_multiple(sum + i, modulus_limbs, count, sum[i] * inverse) + sum[count + i] + overflow;
        sum[count + i] = (Limb)top;
        overflow = (Limb)(top >> LIMB_BITS);
    }
    bool is_reduced = subtract(sum, sum + count, modulus_limbs, count) && !overflow;
    write_limbs(is_reduced ? sum + count : sum, product, length);
    free(scratch.allocated);
}
