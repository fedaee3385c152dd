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
    for (; length >= 2; length -= 2)
        *limbs++ = (Limb)ints[length - 2] << 32 | ints[length - 1];
    if (length)
        *limbs++ = ints[0];
    return limbs;
}

static void write_limbs(const Limb *limbs, Ref array, int32_t length) {
    uint32_t *ints = ARRAY_DATA(uint32_t, ref_object(array));
    for (; length >= 2; length -= 2, limbs++) {
        ints[length - 2] = (uint32_t)(*limbs >> 32);
        ints[length - 1] = (uint32_t)*limbs;
    }
    if (length)
        ints[0] = (uint32_t)*limbs;
}

// The sum of one column of a long multiplication. Working by columns keeps it in registers.
typedef struct {
    WideLimb low;
    Limb high;
} Column;

static ALWAYS_INLINE void column_add(Column *column, WideLimb addend) {
    column->high += __builtin_add_overflow(column->low, addend, &column->low);
}

// Adds x[i] * y[number - i] for i from `first` to before `end`.
static ALWAYS_INLINE void column_add_products(Column *column, const Limb *x, const Limb *y, size_t number, size_t first,
                                              size_t end) {
    _Pragma("GCC unroll 4") for (size_t i = first; i < end; i++) column_add(column, (WideLimb)x[i] * y[number - i]);
}

// Gives the column's digit, and leaves the carry to the next.
static ALWAYS_INLINE Limb column_finish(Column *column) {
    Limb digit = (Limb)column->low;
    *column = (Column){column->low >> LIMB_BITS | (WideLimb)column->high << LIMB_BITS, 0};
    return digit;
}

// The first i for which y[number - i] exists.
static size_t first_row(size_t number, size_t y_count) { return number < y_count ? 0 : number - y_count + 1; }

static void multiply(Limb *product, const Limb *x, size_t x_count, const Limb *y, size_t y_count) {
    Column column = {0};
    for (size_t number = 0; number < x_count + y_count; number++) {
        column_add_products(&column, x, y, number, first_row(number, y_count), MIN(number + 1, x_count));
        product[number] = column_finish(&column);
    }
}

// Each product of two different limbs comes twice.
static void square(Limb *product, const Limb *x, size_t count) {
    Column column = {0};
    for (size_t number = 0; number < 2 * count; number++) {
        Column half = {0};
        column_add_products(&half, x, x, number, first_row(number, count), (number + 1) / 2);
        column_add(&column, half.low);
        column_add(&column, half.low);
        column.high += 2 * half.high;
        if (number % 2 == 0)
            column_add(&column, (WideLimb)x[number / 2] * x[number / 2]);
        product[number] = column_finish(&column);
    }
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
    if (x.bits == y.bits && x_length == y_length)
        square(result, x_limbs, limb_count(x_length));
    else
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
    Limb *modulus_limbs = a.bits == b.bits ? b_limbs : read_limbs(b_limbs, b, length);
    Limb *sum = read_limbs(modulus_limbs, modulus, length);
    if (a.bits == b.bits)
        square(sum, a_limbs, count);
    else
        multiply(sum, a_limbs, count, b_limbs, count);
    // Adding a multiple of the modulus clears the low half, which takes the factor's limbs instead, and leaves less
    // than twice the modulus above it.
    Column column = {0};
    for (size_t number = 0; number < 2 * count; number++) {
        column_add(&column, sum[number]);
        column_add_products(&column, sum, modulus_limbs, number, first_row(number, count), MIN(number, count));
        if (number < count) {
            sum[number] = (Limb)column.low * inverse;
            column_add(&column, (WideLimb)sum[number] * modulus_limbs[0]);
            column_finish(&column);
        } else {
            sum[number] = column_finish(&column);
        }
    }
    bool overflow = column.low != 0;
    bool is_reduced = subtract(sum, sum + count, modulus_limbs, count) && !overflow;
    write_limbs(is_reduced ? sum + count : sum, product, length);
    free(scratch.allocated);
}
