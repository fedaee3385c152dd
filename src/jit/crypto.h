// crypto.h: the library's ciphers, digests and checksums on the CPU's own instructions. Defined by the back end.
// Ranges are in bounds, and need no alignment.
#pragma once

#include "base/base.h"

typedef enum { CRYPTO_AES, CRYPTO_CARRYLESS, CRYPTO_SHA, CRYPTO_VECTORS } CryptoUnit;
bool crypto_has(CryptoUnit unit);

enum { AES_BLOCK = 16, SHA_BLOCK = 64, MAX_AES_ROUNDS = 14 };

// Four big-endian words for each round and one more. A decryption key is that of the equivalent inverse cipher
// (FIPS 197, 5.3.5), with its last round's words first.
typedef struct {
    const uint32_t *words;
    uint32_t rounds;
} AesKey;

void crypto_aes_encrypt(AesKey key, const uint8_t *in, uint8_t *out);
void crypto_aes_decrypt(AesKey key, const uint8_t *in, uint8_t *out);
// Counter mode over whole blocks. The counter is one big-endian number, and is advanced.
void crypto_aes_counter(AesKey key, uint8_t *counter, const uint8_t *in, uint8_t *out, size_t blocks);

// Cipher block chaining. `chain` is the last block of cipher text, before and after. `out` is not just ahead of `in`.
void crypto_aes_chain(AesKey key, bool decrypts, uint8_t *chain, const uint8_t *in, uint8_t *out, size_t blocks);

// The state and the key are each two words, the more significant first.
void crypto_ghash(uint64_t *state, const uint64_t *key, const uint8_t *data, size_t blocks);

void crypto_sha1(uint32_t *state, const uint8_t *block);
void crypto_sha256(uint32_t *state, const uint8_t *block);

// On the register's bits as they are, with no inversion before or after.
typedef enum { CRC_32, CRC_32C } CrcKind;
uint32_t crypto_crc(CrcKind kind, uint32_t crc, const uint8_t *data, size_t size);
uint32_t crypto_adler(uint32_t sums, const uint8_t *data, size_t size);

// Base64, in groups of three bytes and four letters. Decoding stops at a group with any other character, and returns
// the groups done. Defined by x64/base64.c, for CRYPTO_VECTORS.
void crypto_base64_encode(const uint8_t *bytes, uint8_t *letters, size_t groups, bool is_for_urls);
size_t crypto_base64_decode(const uint8_t *letters, uint8_t *bytes, size_t groups, bool is_for_urls);
