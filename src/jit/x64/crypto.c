#include "jit/crypto.h"

#include "jit/x64/target.h"
#include <immintrin.h>
#include <math.h>
#include <pthread.h>
#include <zlib.h>

#define WITH(features) __attribute__((target("sse4.2," features)))
#define UNROLLED _Pragma("GCC unroll 20")

bool crypto_has(CryptoUnit unit) {
    const CpuFeatures *cpu = cpu_features();
    if (unit == CRYPTO_VECTORS)
        return cpu->has_avx2;
    return unit == CRYPTO_AES ? cpu->has_aes : unit == CRYPTO_CARRYLESS ? cpu->has_carryless : cpu->has_sha;
}

static ALWAYS_INLINE __m128i load(const void *from) { return _mm_loadu_si128(from); }
static ALWAYS_INLINE void store(void *to, __m128i value) { _mm_storeu_si128(to, value); }

WITH("ssse3") static ALWAYS_INLINE __m128i swap_words(__m128i x) {
    return _mm_shuffle_epi8(x, _mm_set_epi64x(0x0c0d0e0f08090a0b, 0x0405060700010203));
}
WITH("ssse3") static ALWAYS_INLINE __m128i swap_all(__m128i x) {
    return _mm_shuffle_epi8(x, _mm_set_epi64x(0x0001020304050607, 0x08090a0b0c0d0e0f));
}
WITH("ssse3") static ALWAYS_INLINE __m128i round_key(AesKey key, size_t round) {
    return swap_words(load(key.words + 4 * round));
}

// Several blocks side by side hide the latency of a round.
WITH("aes") static ALWAYS_INLINE void encrypt_blocks(AesKey key, __m128i *blocks, int count) {
    UNROLLED for (int i = 0; i < count; i++) blocks[i] ^= round_key(key, 0);
    for (size_t round = 1; round < key.rounds; round++) {
        __m128i words = round_key(key, round);
        UNROLLED for (int i = 0; i < count; i++) blocks[i] = _mm_aesenc_si128(blocks[i], words);
    }
    UNROLLED for (int i = 0; i < count; i++) blocks[i] = _mm_aesenclast_si128(blocks[i], round_key(key, key.rounds));
}

WITH("aes") void crypto_aes_encrypt(AesKey key, const uint8_t *in, uint8_t *out) {
    __m128i block = load(in);
    encrypt_blocks(key, &block, 1);
    store(out, block);
}

WITH("aes") static ALWAYS_INLINE __m128i decrypt_block(AesKey key, __m128i block) {
    block ^= round_key(key, 1);
    for (size_t round = 2; round <= key.rounds; round++)
        block = _mm_aesdec_si128(block, round_key(key, round));
    return _mm_aesdeclast_si128(block, round_key(key, 0));
}

WITH("aes") void crypto_aes_decrypt(AesKey key, const uint8_t *in, uint8_t *out) {
    store(out, decrypt_block(key, load(in)));
}

WITH("aes")
static ALWAYS_INLINE void count_blocks(AesKey key, __uint128_t *counter, const uint8_t *in, uint8_t *out, int count) {
    __m128i blocks[8];
    UNROLLED for (int i = 0; i < count; i++, ++*counter) blocks[i] =
        swap_all(_mm_set_epi64x((int64_t)(*counter >> 64), (int64_t)*counter));
    encrypt_blocks(key, blocks, count);
    UNROLLED for (size_t i = 0; i < (size_t)count; i++)
        store(out + i * AES_BLOCK, load(in + i * AES_BLOCK) ^ blocks[i]);
}

WITH("aes") void crypto_aes_counter(AesKey key, uint8_t *counter, const uint8_t *in, uint8_t *out, size_t blocks) {
    __uint128_t number;
    store(&number, swap_all(load(counter)));
    size_t done = 0;
    for (; done + 8 <= blocks; done += 8)
        count_blocks(key, &number, in + done * AES_BLOCK, out + done * AES_BLOCK, 8);
    for (; done < blocks; done++)
        count_blocks(key, &number, in + done * AES_BLOCK, out + done * AES_BLOCK, 1);
    store(counter, swap_all(load(&number)));
}

WITH("aes")
void crypto_aes_chain(AesKey key, bool decrypts, uint8_t *chain, const uint8_t *in, uint8_t *out, size_t blocks) {
    __m128i previous = load(chain);
    for (; blocks > 0; blocks--, in += AES_BLOCK, out += AES_BLOCK) {
        __m128i block = load(in);
        if (decrypts) {
            store(out, decrypt_block(key, block) ^ previous);
        } else {
            block ^= previous;
            encrypt_blocks(key, &block, 1);
            store(out, block);
        }
        previous = block;
    }
    store(chain, previous);
}

typedef struct {
    __m128i low, middle, high;
} Product;

WITH("pclmul") static ALWAYS_INLINE void add_product(Product *sum, __m128i a, __m128i b) {
    sum->low ^= _mm_clmulepi64_si128(a, b, 0x00);
    sum->middle ^= _mm_clmulepi64_si128(a, b, 0x01) ^ _mm_clmulepi64_si128(a, b, 0x10);
    sum->high ^= _mm_clmulepi64_si128(a, b, 0x11);
}

// With its bits reversed, GCM's polynomial is x^128 + x^127 + x^126 + x^121 + 1.
#define GHASH_POLYNOMIAL ((int64_t)0xc200000000000000U)

// Divides by x^128, in two steps of Montgomery's reduction.
WITH("pclmul") static ALWAYS_INLINE __m128i reduce(Product sum) {
    __m128i low = sum.low ^ _mm_slli_si128(sum.middle, 8), polynomial = _mm_set_epi64x(0, GHASH_POLYNOMIAL);
    for (int step = 0; step < 2; step++)
        low = _mm_shuffle_epi32(low, 0x4e) ^ _mm_clmulepi64_si128(low, polynomial, 0x00);
    return low ^ sum.high ^ _mm_srli_si128(sum.middle, 8);
}

WITH("pclmul") static ALWAYS_INLINE __m128i multiply(__m128i a, __m128i b) {
    Product product = {0};
    add_product(&product, a, b);
    return reduce(product);
}

WITH("pclmul") void crypto_ghash(uint64_t *state, const uint64_t *key, const uint8_t *data, size_t blocks) {
    enum { STRIDE = 8 };
    // A product of reversed numbers is one place short, which multiplying the key by x makes up for.
    int64_t carry = (int64_t)key[0] >> 63;
    __m128i powers[STRIDE] = {_mm_set_epi64x((int64_t)(key[0] << 1 | key[1] >> 63) ^ (carry & GHASH_POLYNOMIAL),
                                             (int64_t)(key[1] << 1) ^ (carry & 1))};
    __m128i hash = _mm_set_epi64x((int64_t)state[0], (int64_t)state[1]);
    for (int i = 1; blocks >= STRIDE && i < STRIDE; i++)
        powers[i] = multiply(powers[i - 1], powers[0]);
    for (; blocks >= STRIDE; blocks -= STRIDE) {
        Product sum = {0};
        UNROLLED for (int i = STRIDE - 1; i >= 0; i--, data += AES_BLOCK) {
            add_product(&sum, swap_all(load(data)) ^ hash, powers[i]);
            hash = _mm_setzero_si128();
        }
        hash = reduce(sum);
    }
    for (; blocks > 0; blocks--, data += AES_BLOCK)
        hash = multiply(swap_all(load(data)) ^ hash, powers[0]);
    store(state, _mm_shuffle_epi32(hash, 0x4e));
}

WITH("sha") static ALWAYS_INLINE __m128i sha1_rounds(__m128i abcd, __m128i words, int stage) {
    switch (stage) {
    case 0: return _mm_sha1rnds4_epu32(abcd, words, 0);
    case 1: return _mm_sha1rnds4_epu32(abcd, words, 1);
    case 2: return _mm_sha1rnds4_epu32(abcd, words, 2);
    default: return _mm_sha1rnds4_epu32(abcd, words, 3);
    }
}

WITH("sha") void crypto_sha1(uint32_t *state, const uint8_t *block) {
    __m128i first_abcd = _mm_shuffle_epi32(load(state), 0x1b), first_e = _mm_set_epi32((int)state[4], 0, 0, 0);
    __m128i abcd = first_abcd, earlier = abcd, w[4];
    UNROLLED for (size_t i = 0; i < 20; i++) {
        w[i % 4] =
            i < 4 ? swap_all(load(block + 16 * i))
                  : _mm_sha1msg2_epu32(_mm_sha1msg1_epu32(w[i % 4], w[(i + 1) % 4]) ^ w[(i + 2) % 4], w[(i + 3) % 4]);
        __m128i words = i == 0 ? _mm_add_epi32(first_e, w[0]) : _mm_sha1nexte_epu32(earlier, w[i % 4]);
        earlier = abcd;
        abcd = sha1_rounds(abcd, words, (int)(i / 5));
    }
    store(state, _mm_shuffle_epi32(_mm_add_epi32(abcd, first_abcd), 0x1b));
    state[4] = (uint32_t)_mm_extract_epi32(_mm_sha1nexte_epu32(earlier, first_e), 3);
}

static pthread_once_t constants_once = PTHREAD_ONCE_INIT;
static uint32_t sha256_constants[64];
static __m128i crc_folds[2][3]; // by CrcKind: across four blocks, one, and sixteen

// x^power modulo a CRC's polynomial, with its bits reversed as a carry-less product needs them.
static int64_t crc_power(uint32_t polynomial, uint32_t power) {
    uint32_t remainder = 1U << 31;
    while (power-- > 0)
        remainder = remainder >> 1 ^ (remainder & 1 ? polynomial : 0);
    return (int64_t)remainder << 1;
}

static void compute_constants(void) {
    // FIPS 180-4, 4.2.2: the fractions of the cube roots of the first primes.
    for (uint32_t number = 2, count = 0; count < COUNT_OF(sha256_constants); number++) {
        uint32_t divisor = 2;
        while (number % divisor != 0)
            divisor++;
        if (divisor == number)
            sha256_constants[count++] = (uint32_t)(uint64_t)ldexp(cbrt(number), 32);
    }
    static const uint32_t polynomials[] = {[CRC_32] = 0xedb88320, [CRC_32C] = 0x82f63b78},
                          distances[] = {512, 128, 2048};
    for (size_t kind = 0; kind < COUNT_OF(polynomials); kind++)
        for (size_t i = 0; i < COUNT_OF(distances); i++)
            crc_folds[kind][i] = _mm_set_epi64x(crc_power(polynomials[kind], distances[i] - 32),
                                                crc_power(polynomials[kind], distances[i] + 32));
}

WITH("sha") void crypto_sha256(uint32_t *state, const uint8_t *block) {
    pthread_once(&constants_once, compute_constants);
    __m128i dcba = _mm_shuffle_epi32(load(state), 0x1b), hgfe = _mm_shuffle_epi32(load(state + 4), 0x1b);
    __m128i first_abef = _mm_unpackhi_epi64(hgfe, dcba), first_cdgh = _mm_unpacklo_epi64(hgfe, dcba);
    __m128i abef = first_abef, cdgh = first_cdgh, w[4];
    UNROLLED for (size_t i = 0; i < 16; i++) {
        w[i % 4] = i < 4 ? swap_words(load(block + 16 * i))
                         : _mm_sha256msg2_epu32(_mm_add_epi32(_mm_sha256msg1_epu32(w[i % 4], w[(i + 1) % 4]),
                                                              _mm_alignr_epi8(w[(i + 3) % 4], w[(i + 2) % 4], 4)),
                                                w[(i + 3) % 4]);
        __m128i words = _mm_add_epi32(w[i % 4], load(sha256_constants + 4 * i));
        cdgh = _mm_sha256rnds2_epu32(cdgh, abef, words);
        abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_shuffle_epi32(words, 0x0e));
    }
    abef = _mm_add_epi32(abef, first_abef);
    cdgh = _mm_add_epi32(cdgh, first_cdgh);
    store(state, _mm_shuffle_epi32(_mm_unpackhi_epi64(cdgh, abef), 0x1b));
    store(state + 4, _mm_shuffle_epi32(_mm_unpacklo_epi64(cdgh, abef), 0x1b));
}

WITH("crc32") static uint32_t crc_of_few(CrcKind kind, uint32_t crc, const uint8_t *data, size_t size) {
    if (kind == CRC_32)
        return ~(uint32_t)crc32_z(~crc, data, size);
    for (; size >= sizeof(uint64_t); size -= sizeof(uint64_t), data += sizeof(uint64_t))
        crc = (uint32_t)_mm_crc32_u64(crc, (uint64_t)_mm_cvtsi128_si64(_mm_loadu_si64(data)));
    for (; size > 0; size--)
        crc = _mm_crc32_u8(crc, *data++);
    return crc;
}

WITH("pclmul") static ALWAYS_INLINE __m128i fold(__m128i earlier, __m128i powers, __m128i later) {
    return _mm_clmulepi64_si128(earlier, powers, 0x00) ^ _mm_clmulepi64_si128(earlier, powers, 0x11) ^ later;
}

WITH("avx512f,vpclmulqdq") static ALWAYS_INLINE __m512i fold_wide(__m512i earlier, __m128i powers, __m512i later) {
    __m512i all = _mm512_broadcast_i32x4(powers);
    return _mm512_clmulepi64_epi128(earlier, all, 0x00) ^ _mm512_clmulepi64_epi128(earlier, all, 0x11) ^ later;
}

enum { WIDE_STRIDE = 4 * sizeof(__m512i) };

// Folds whole strides, at least one, into the lanes, which stand for the first 64 bytes. Returns the bytes done.
WITH("avx512f,vpclmulqdq") static size_t fold_strides(CrcKind kind, __m128i *lanes, const uint8_t *data, size_t size) {
    __m512i rows[4];
    UNROLLED for (size_t i = 0; i < 4; i++) rows[i] = _mm512_loadu_si512(i ? data + 64 * i : (const uint8_t *)lanes);
    size_t done = WIDE_STRIDE;
    for (; done + WIDE_STRIDE <= size; done += WIDE_STRIDE)
        UNROLLED for (size_t i = 0; i < 4; i++) rows[i] =
            fold_wide(rows[i], crc_folds[kind][2], _mm512_loadu_si512(data + done + 64 * i));
    UNROLLED for (size_t i = 1; i < 4; i++) rows[0] = fold_wide(rows[0], crc_folds[kind][0], rows[i]);
    _mm512_storeu_si512(lanes, rows[0]);
    return done;
}

// Folds the data into 16 bytes that have the same remainder.
WITH("pclmul,crc32") uint32_t crypto_crc(CrcKind kind, uint32_t crc, const uint8_t *data, size_t size) {
    __m128i lanes[4];
    if (size < sizeof lanes)
        return crc_of_few(kind, crc, data, size);
    pthread_once(&constants_once, compute_constants);
    UNROLLED for (size_t i = 0; i < 4; i++) lanes[i] = load(data + 16 * i);
    lanes[0] ^= _mm_cvtsi32_si128((int)crc);
    size_t done = size >= 2 * WIDE_STRIDE && cpu_features()->has_wide_carryless ? fold_strides(kind, lanes, data, size)
                                                                                : sizeof lanes;
    for (; done + sizeof lanes <= size; done += sizeof lanes)
        UNROLLED for (size_t i = 0; i < 4; i++) lanes[i] =
            fold(lanes[i], crc_folds[kind][0], load(data + done + 16 * i));
    __m128i folded = lanes[0];
    UNROLLED for (size_t i = 1; i < 4; i++) folded = fold(folded, crc_folds[kind][1], lanes[i]);
    for (; done + sizeof folded <= size; done += sizeof folded)
        folded = fold(folded, crc_folds[kind][1], load(data + done));
    return crc_of_few(kind, crc_of_few(kind, 0, (const uint8_t *)&folded, sizeof folded), data + done, size - done);
}

WITH("avx2") static ALWAYS_INLINE uint64_t sum_of_ints(__m256i ints) {
    uint32_t lanes[8];
    _mm256_storeu_si256((__m256i *)lanes, ints);
    uint64_t sum = 0;
    UNROLLED for (size_t i = 0; i < COUNT_OF(lanes); i++) sum += lanes[i];
    return sum;
}

// RFC 1950. The second sum gains each byte once for each place from it to the end: its place in its block of 32 gives
// a weight, and the sums before each block give the rest.
WITH("avx2") uint32_t crypto_adler(uint32_t sums, const uint8_t *data, size_t size) {
    enum { MODULUS = 65521, BLOCK = sizeof(__m256i), MOST_BLOCKS = 512 };
    const __m256i zero = _mm256_setzero_si256(), weights = _mm256_set_epi64x(0x0102030405060708, 0x090a0b0c0d0e0f10,
                                                                             0x1112131415161718, 0x191a1b1c1d1e1f20);
    while (size >= BLOCK) {
        size_t blocks = MIN(size / BLOCK, (size_t)MOST_BLOCKS);
        __m256i plain = zero, earlier = zero, weighted = zero;
        for (size_t i = 0; i < blocks; i++, data += BLOCK) {
            __m256i bytes = _mm256_loadu_si256((const __m256i *)data);
            earlier = _mm256_add_epi32(earlier, plain);
            plain = _mm256_add_epi32(plain, _mm256_sad_epu8(bytes, zero));
            weighted = _mm256_add_epi32(weighted,
                                        _mm256_madd_epi16(_mm256_maddubs_epi16(bytes, weights), _mm256_set1_epi16(1)));
        }
        uint64_t first = sums & UINT16_MAX,
                 second = (sums >> 16) + BLOCK * (blocks * first + sum_of_ints(earlier)) + sum_of_ints(weighted);
        sums = (uint32_t)(second % MODULUS << 16 | (first + sum_of_ints(plain)) % MODULUS);
        size -= blocks * BLOCK;
    }
    return (uint32_t)adler32_z(sums, data, size);
}
