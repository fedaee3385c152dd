#include "jit/x64/access_length.h"

enum { OPERAND_SIZE_PREFIX = 0x66, ESCAPE = 0x0f, LONG_VEX = 0xc4, SHORT_VEX = 0xc5 };
typedef enum { MAP_PLAIN, MAP_0F, MAP_0F38, MAP_0F3A } OpcodeMap;

static bool is_prefix(uint8_t byte) {
    return byte == OPERAND_SIZE_PREFIX || byte == 0xf0 || byte == 0xf2 || byte == 0xf3 || (byte & 0xf0) == 0x40;
}

// Steps over what selects the map.
static OpcodeMap read_map(const uint8_t **at) {
    const uint8_t *bytes = *at;
    if (bytes[0] == LONG_VEX || bytes[0] == SHORT_VEX) {
        *at += bytes[0] == LONG_VEX ? 3 : 2;
        return bytes[0] == LONG_VEX ? bytes[1] & 3 : MAP_0F;
    }
    OpcodeMap map = bytes[0] != ESCAPE ? MAP_PLAIN : bytes[1] == 0x38 ? MAP_0F38 : bytes[1] == 0x3a ? MAP_0F3A : MAP_0F;
    *at += MIN(map, 2);
    return map;
}

// The ModRM byte, any SIB byte and the displacement.
static uint32_t address_length(const uint8_t *address) {
    enum { HAS_INDEX_BYTE = 4, NO_BASE = 5 };
    uint32_t mode = address[0] >> 6, has_index_byte = (address[0] & 7) == HAS_INDEX_BYTE;
    bool lacks_base = mode == 0 && (address[has_index_byte] & 7) == NO_BASE;
    return 1 + has_index_byte + (mode == 1 ? 1 : mode == 2 || lacks_base ? 4 : 0);
}

static uint32_t immediate_length(OpcodeMap map, uint8_t opcode, uint32_t extension, uint32_t full_length) {
    if (map != MAP_PLAIN) // in the first map: the shuffles, comparisons and word insertion
        return map == MAP_0F3A ||
               (map == MAP_0F && (opcode == 0x70 || opcode == 0xc2 || opcode == 0xc4 || opcode == 0xc6));
    switch (opcode) {
    case 0x6b: // imul
    case 0x80: // arithmetic
    case 0x83:
    case 0xc0: // shifts
    case 0xc1:
    case 0xc6: return 1; // mov
    case 0x69:
    case 0x81:
    case 0xc7: return full_length;
    case 0xf6: return extension == 0; // test
    case 0xf7: return extension == 0 ? full_length : 0;
    default: return 0;
    }
}

uint32_t x64_access_length(const uint8_t *instruction) {
    const uint8_t *at = instruction;
    uint32_t full_length = sizeof(uint32_t);
    for (; is_prefix(*at); at++)
        if (*at == OPERAND_SIZE_PREFIX)
            full_length = sizeof(uint16_t);
    OpcodeMap map = read_map(&at);
    return (uint32_t)(at + 1 - instruction) + address_length(at + 1) +
           immediate_length(map, at[0], at[1] >> 3 & 7, full_length);
}
