// base64.c: the alphabets of RFC 4648, four groups at a time. Each group is one 32-bit lane.
#include "jit/crypto.h"

#include <immintrin.h>
#include <string.h>

#define WITH_VECTORS __attribute__((target("avx2")))
typedef int8_t Letters __attribute__((vector_size(16)));
typedef uint32_t Groups __attribute__((vector_size(16)));
enum { BLOCK = 4 };

static int8_t letter_62(bool is_for_urls) { return is_for_urls ? '-' : '+'; }
static int8_t letter_63(bool is_for_urls) { return is_for_urls ? '_' : '/'; }

WITH_VECTORS static ALWAYS_INLINE Letters encode(__m128i bytes, bool is_for_urls) {
    Groups bits = (Groups)_mm_shuffle_epi8(bytes, _mm_setr_epi8(2, 1, 0, -1, 5, 4, 3, -1, 8, 7, 6, -1, 11, 10, 9, -1));
    Letters digits = (Letters)(bits >> 18 | (bits >> 4 & 0x3f00) | (bits << 10 & 0x3f0000) | (bits << 24 & 0x3f000000));
    Letters usual = digits + 'A' + ((digits > 25) & ('a' - 26 - 'A')) + ((digits > 51) & ('0' - 52 - ('a' - 26)));
    return (usual & (digits < 62)) | ((digits == 62) & letter_62(is_for_urls)) |
           ((digits == 63) & letter_63(is_for_urls));
}

WITH_VECTORS void crypto_base64_encode(const uint8_t *bytes, uint8_t *letters, size_t groups, bool is_for_urls) {
    for (; 3 * groups >= sizeof(__m128i); groups -= BLOCK, bytes += (size_t)3 * BLOCK, letters += sizeof(Letters))
        _mm_storeu_si128((__m128i *)letters, (__m128i)encode(_mm_loadu_si128((const __m128i *)bytes), is_for_urls));
    for (; groups > 0; groups--, bytes += 3, letters += 4)
        _mm_storeu_si32(letters,
                        (__m128i)encode(_mm_cvtsi32_si128(bytes[0] | bytes[1] << 8 | bytes[2] << 16), is_for_urls));
}

// Returns the number of groups before the first that is not valid.
WITH_VECTORS static ALWAYS_INLINE size_t decode(Letters in, __m128i *bytes, bool is_for_urls) {
    Letters upper = (in >= 'A') & (in <= 'Z'), lower = (in >= 'a') & (in <= 'z'), digit = (in >= '0') & (in <= '9');
    Letters is_62 = in == letter_62(is_for_urls), is_63 = in == letter_63(is_for_urls);
    Groups digits = (Groups)((upper & (in - 'A')) | (lower & (in - ('a' - 26))) | (digit & (in + (52 - '0'))) |
                             (is_62 & 62) | (is_63 & 63));
    Groups bits = (digits & 0x3f) << 18 | (digits & 0x3f00) << 4 | (digits & 0x3f0000) >> 10 | digits >> 24;
    *bytes = _mm_shuffle_epi8((__m128i)bits, _mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1));
    return (size_t)__builtin_ctz(~(uint32_t)_mm_movemask_epi8((__m128i)(upper | lower | digit | is_62 | is_63))) / 4;
}

WITH_VECTORS size_t crypto_base64_decode(const uint8_t *letters, uint8_t *bytes, size_t groups, bool is_for_urls) {
    size_t done = 0;
    __m128i block;
    for (; groups - done >= BLOCK &&
           decode((Letters)_mm_loadu_si128((const __m128i *)(letters + 4 * done)), &block, is_for_urls) == BLOCK;
         done += BLOCK)
        memcpy(bytes + 3 * done, &block, (size_t)3 * BLOCK);
    for (; done < groups && decode((Letters)_mm_loadu_si32(letters + 4 * done), &block, is_for_urls) > 0; done++)
        memcpy(bytes + 3 * done, &block, 3);
    return done;
}
