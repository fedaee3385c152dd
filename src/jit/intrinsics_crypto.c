// intrinsics_crypto.c: AES, GHASH, SHA-1, SHA-256 Base64 and checksums. Each is a leaf call with the method's own
// arguments. One that may decline does so before it has changed anything, and the method's bytecode then runs instead.
#include "gc/barrier.h"
#include "jit/crypto.h"
#include "jit/intrinsics.h"
#include "runtime/members.h"

enum { DECLINED = -1 };

static uint32_t find_offset(const Object *object, Text name, Text descriptor, uint32_t *cache) {
    const Field *field = field_lookup(object_class(object), name, descriptor);
    STORE_RELAXED(*cache, field ? field->offset : 0);
    return field ? field->offset : 0;
}

// 0 if this release of the library has no such field.
#define OFFSET_IN(object, name, descriptor)                                                                    \
    __extension__({                                                                                            \
        static uint32_t cache;                                                                                 \
        LOAD_RELAXED(cache) ? LOAD_RELAXED(cache) : find_offset(object, TEXT(name), TEXT(descriptor), &cache); \
    })

static Object *load_at(const Object *object, uint32_t offset) { return offset ? heap_load(object, offset) : NULL; }
#define FIELD_OF(object, name, descriptor) load_at(object, OFFSET_IN(object, name, descriptor))

// NULL unless the array has that many bytes there.
static uint8_t *range_of(const Object *array, int32_t start, int64_t size) {
    return array && start >= 0 && size >= 0 && start + size <= array_length(array) ? ARRAY_DATA(uint8_t, array) + start
                                                                                   : NULL;
}

static bool read_key(const Object *cipher, AesKey *key) {
    const Object *words = FIELD_OF(cipher, "K", "[I");
    TRY(words);
    *key = (AesKey){ARRAY_DATA(uint32_t, words), (uint32_t)array_length(words) / 4 - 1};
    return key->rounds - 1 < MAX_AES_ROUNDS;
}

static int32_t crypt_block(Ref cipher, const uint8_t *in, uint8_t *out,
                           void (*crypt)(AesKey, const uint8_t *, uint8_t *)) {
    AesKey key;
    TRY_OR(in && out && read_key(ref_object(cipher), &key), DECLINED);
    crypt(key, in, out);
    return 0;
}

static int32_t encrypt_block(Ref cipher, Ref in, int32_t in_start, Ref out, int32_t out_start) {
    return crypt_block(cipher, range_of(ref_object(in), in_start, AES_BLOCK),
                       range_of(ref_object(out), out_start, AES_BLOCK), crypto_aes_encrypt);
}

static int32_t decrypt_block(Ref cipher, Ref in, int32_t in_start, Ref out, int32_t out_start) {
    return crypt_block(cipher, range_of(ref_object(in), in_start, AES_BLOCK),
                       range_of(ref_object(out), out_start, AES_BLOCK), crypto_aes_decrypt);
}

// False unless the mode's cipher is AES.
static bool read_embedded_key(const Object *mode, AesKey *key) {
    const Object *cipher = FIELD_OF(mode, "embeddedCipher", "Lcom/sun/crypto/provider/SymmetricCipher;");
    return cipher && symbol_is(object_class(cipher)->name, TEXT("com/sun/crypto/provider/AESCrypt")) &&
           read_key(cipher, key);
}

static int32_t crypt_chained(Ref mode, const uint8_t *in, uint8_t *out, int32_t size, bool decrypts) {
    uint8_t *chain = range_of(FIELD_OF(ref_object(mode), "r", "[B"), 0, AES_BLOCK);
    AesKey key;
    // The library's decryption reads its input again after writing, so where they overlap its own code has to run.
    TRY_OR(chain && in && out && size % AES_BLOCK == 0 && read_embedded_key(ref_object(mode), &key), DECLINED);
    TRY_OR(out >= in + size || (decrypts ? out + size : out) <= in, DECLINED);
    crypto_aes_chain(key, decrypts, chain, in, out, (size_t)size / AES_BLOCK);
    return size;
}

static int32_t encrypt_chained(Ref mode, Ref in, int32_t in_start, int32_t size, Ref out, int32_t out_start) {
    return crypt_chained(mode, range_of(ref_object(in), in_start, size), range_of(ref_object(out), out_start, size),
                         size, false);
}

static int32_t decrypt_chained(Ref mode, Ref in, int32_t in_start, int32_t size, Ref out, int32_t out_start) {
    return crypt_chained(mode, range_of(ref_object(in), in_start, size), range_of(ref_object(out), out_start, size),
                         size, true);
}

static int32_t crypt_in_counter_mode(Ref self, Ref input, int32_t in_start, int32_t size, Ref output,
                                     int32_t out_start) {
    Object *mode = ref_object(self);
    uint8_t *counter = range_of(FIELD_OF(mode, "counter", "[B"), 0, AES_BLOCK);
    uint8_t *stream = range_of(FIELD_OF(mode, "encryptedCounter", "[B"), 0, AES_BLOCK);
    const uint8_t *in = range_of(ref_object(input), in_start, size);
    uint8_t *out = range_of(ref_object(output), out_start, size);
    uint32_t used_offset = OFFSET_IN(mode, "used", "I");
    AesKey key;
    TRY_OR(counter && stream && in && out && used_offset && read_embedded_key(mode, &key), DECLINED);
    // Output that runs just ahead of the input feeds back byte by byte.
    TRY_OR(out <= in || out >= in + size, DECLINED);
    uint32_t used = OBJECT_FIELD(uint32_t, mode, used_offset);
    for (size_t done = 0; done < (size_t)size;) {
        size_t blocks = ((size_t)size - done) / AES_BLOCK;
        if (used < AES_BLOCK) {
            out[done] = in[done] ^ stream[used++];
            done++;
        } else if (blocks > 0) {
            crypto_aes_counter(key, counter, in + done, out + done, blocks);
            done += blocks * AES_BLOCK;
        } else {
            crypto_aes_counter(key, counter, (const uint8_t[AES_BLOCK]){0}, stream, 1);
            used = 0;
        }
    }
    OBJECT_FIELD(uint32_t, mode, used_offset) = used;
    return size;
}

static bool has_elements(const Object *array, int32_t count) { return array && array_length(array) >= count; }

static int32_t hash_blocks(Ref bytes, int32_t start, int32_t blocks, Ref state, Ref key) {
    const uint8_t *data = range_of(ref_object(bytes), start, (int64_t)blocks * AES_BLOCK);
    TRY_OR(data && has_elements(ref_object(state), 2) && has_elements(ref_object(key), 2), DECLINED);
    crypto_ghash(ARRAY_DATA(uint64_t, ref_object(state)), ARRAY_DATA(uint64_t, ref_object(key)), data, (size_t)blocks);
    return 0;
}

static int32_t compress(Object *state, int32_t words, const uint8_t *block,
                        void (*digest)(uint32_t *, const uint8_t *)) {
    TRY_OR(block && has_elements(state, words), DECLINED);
    digest(ARRAY_DATA(uint32_t, state), block);
    return 0;
}

static int32_t compress_sha1(Ref self, Ref bytes, int32_t start) {
    return compress(FIELD_OF(ref_object(self), "state", "[I"), 5, range_of(ref_object(bytes), start, SHA_BLOCK),
                    crypto_sha1);
}

static int32_t compress_sha256(Ref self, Ref bytes, int32_t start) {
    return compress(FIELD_OF(ref_object(self), "state", "[I"), 8, range_of(ref_object(bytes), start, SHA_BLOCK),
                    crypto_sha256);
}

static int32_t encode_base64(Ref in, int32_t start, int32_t end, Ref out, int32_t out_start, int32_t is_for_urls) {
    int64_t size = (int64_t)end - start;
    const uint8_t *bytes = range_of(ref_object(in), start, size);
    uint8_t *letters = range_of(ref_object(out), out_start, size / 3 * 4);
    TRY_OR(bytes && letters && size % 3 == 0 && in.bits != out.bits, DECLINED);
    crypto_base64_encode(bytes, letters, (size_t)size / 3, is_for_urls);
    return 0;
}

// Its caller decodes whatever is left.
static int32_t decode_base64(Ref in, int32_t start, int32_t end, Ref out, int32_t out_start, int32_t is_for_urls) {
    int64_t size = (int64_t)end - start;
    const uint8_t *letters = range_of(ref_object(in), start, size);
    uint8_t *bytes = range_of(ref_object(out), out_start, 0);
    TRY_OR(bytes && letters && in.bits != out.bits, DECLINED);
    int64_t groups = MIN(size / 4, (array_length(ref_object(out)) - out_start) / 3);
    return 3 * (int32_t)crypto_base64_decode(letters, bytes, (size_t)groups, is_for_urls);
}

// The callers of these have checked the range.
static uint32_t crc32_of_array(uint32_t crc, Ref bytes, int32_t start, int32_t size) {
    return ~crypto_crc(CRC_32, ~crc, ARRAY_DATA(uint8_t, ref_object(bytes)) + start, (size_t)size);
}

static uint32_t adler_of_array(uint32_t sums, Ref bytes, int32_t start, int32_t size) {
    return crypto_adler(sums, ARRAY_DATA(uint8_t, ref_object(bytes)) + start, (size_t)size);
}

static uint32_t crc32_of_byte(uint32_t crc, int32_t byte) {
    return ~crypto_crc(CRC_32, ~crc, &(uint8_t){(uint8_t)byte}, 1);
}

static uint32_t crc32c_of_array(uint32_t crc, Ref bytes, int32_t start, int32_t end) {
    return crypto_crc(CRC_32C, crc, ARRAY_DATA(uint8_t, ref_object(bytes)) + start, (size_t)(end - start));
}

#define CRYPTO_METHODS(X) /* helper, unit, whether it may decline, class, method, descriptor */               \
    X(encrypt_block, AES, true, "com/sun/crypto/provider/AESCrypt", "implEncryptBlock", "([BI[BI)V")          \
    X(decrypt_block, AES, true, "com/sun/crypto/provider/AESCrypt", "implDecryptBlock", "([BI[BI)V")          \
    X(crypt_in_counter_mode, AES, true, "com/sun/crypto/provider/CounterMode", "implCrypt", "([BII[BI)I")     \
    X(encrypt_chained, AES, true, "com/sun/crypto/provider/CipherBlockChaining", "implEncrypt", "([BII[BI)I") \
    X(decrypt_chained, AES, true, "com/sun/crypto/provider/CipherBlockChaining", "implDecrypt", "([BII[BI)I") \
    X(adler_of_array, VECTORS, false, "java/util/zip/Adler32", "updateBytes", "(I[BII)I")                     \
    X(encode_base64, VECTORS, true, "java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V")                 \
    X(decode_base64, VECTORS, true, "java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I")                \
    X(hash_blocks, CARRYLESS, true, "com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)V")          \
    X(compress_sha1, SHA, true, "sun/security/provider/SHA", "implCompress0", "([BI)V")                       \
    X(compress_sha256, SHA, true, "sun/security/provider/SHA2", "implCompress0", "([BI)V")                    \
    X(crc32_of_array, CARRYLESS, false, "java/util/zip/CRC32", "updateBytes0", "(I[BII)I")                    \
    X(crc32_of_byte, CARRYLESS, false, "java/util/zip/CRC32", "update", "(II)I")                              \
    X(crc32c_of_array, CARRYLESS, false, "java/util/zip/CRC32C", "updateBytes", "(I[BII)I")

#define AS_VARIANT(helper, ...) VARIANT_##helper,
enum { CRYPTO_METHODS(AS_VARIANT) };

static bool call_helper(Builder *b, const Call *call, int variant) {
#define AS_HELPER(helper, unit, may_decline, ...) {HELPER(helper), CRYPTO_##unit, may_decline},
    static const struct {
        Helper function;
        CryptoUnit unit;
        bool may_decline;
    } helpers[] = {CRYPTO_METHODS(AS_HELPER)};
    bool may_decline = helpers[variant].may_decline;
    TRY(crypto_has(helpers[variant].unit) && (!may_decline || intrinsic_may_guard(b)));
    // Base64's methods have more arguments than a leaf takes. They need neither their receiver nor any after these.
    enum { MOST_ARGUMENTS = 6 };
    uint32_t count = call->method->argument_slots;
    Node *node = node_with_inputs(b->graph, IR_CALL_LEAF, VALUE_I32, MIN(count, MOST_ARGUMENTS),
                                  call->arguments + (count > MOST_ARGUMENTS));
    Node *result = build_leaf_call(b, helpers[variant].function, ALL_ALIASES, node);
    if (may_decline)
        intrinsic_guard(b, COND_NOT_EQUAL, result, constant_int(b->graph, DECLINED));
    return intrinsic_result(b, call, call->result_type == TYPE_VOID ? NULL : result);
}

#define AS_ROW(helper, unit, may_decline, holder, name, descriptor) \
    {holder, name, descriptor, call_helper, VARIANT_##helper},
const Intrinsic crypto_intrinsics[] = {CRYPTO_METHODS(AS_ROW){0}};
