#include "jit/x64/assembler.h"

#include <string.h>

typedef enum {
    FIXUP_JUMP,     // inserts a jump to a label
    FIXUP_ALIGN,    // inserts padding
    FIXUP_RELATIVE, // the four bytes at `position` hold the distance from the instruction's end to a label
    FIXUP_OUTSIDE,  // the same, to an address
    FIXUP_TABLE,    // the same, to a place in the table
    FIXUP_DISTANCE, // the four bytes hold the distance between two labels
} FixupKind;

struct AsmFixup {
    uint32_t position; // in `bytes`
    uint32_t shift;    // bytes inserted by this fixup and all before it
    uint8_t kind, size;
    union {
        uint8_t condition, trailing_bytes, alignment;
    };
    uint8_t max_padding;
    Label target;
    union {
        Label base;
        int32_t table_offset;
        const uint8_t *address;
    };
};

struct AsmPlace {
    uint32_t position, fixups_before;
};

typedef struct {
    uint8_t form, prefix, map, opcode, extension;
} Encoding;

#define AS_ENCODING(name, mnemonic, form, prefix, map, opcode, extension) {FORM_##form, prefix, map, opcode, extension},
static const Encoding encodings[] = {X64_INSTRUCTIONS(AS_ENCODING)};

enum { UNBOUND = -1, SHORT_JUMP_SIZE = 2, LONGEST_INSTRUCTION = 16, LONGEST_NO_OP = 8 };

static void make_room(Assembler *a, uint32_t size) {
    while (a->bytes.count + size > a->bytes.capacity)
        a->bytes.items = list_grow(a->arena, a->bytes.items, &a->bytes.capacity, 1);
}

// The caller has made room.
static void put(Assembler *a, uint32_t byte) { a->bytes.items[a->bytes.count++] = (uint8_t)byte; }

static void put_alone(Assembler *a, uint32_t byte) {
    make_room(a, 1);
    put(a, byte);
}

void asm_data(Assembler *a, const void *data, uint32_t size) {
    make_room(a, size);
    memcpy(a->bytes.items + a->bytes.count, data, size);
    a->bytes.count += size;
}

static void put_number(Assembler *a, int64_t value, uint32_t size) { asm_data(a, &value, size); }

static void add_fixup(Assembler *a, AsmFixup fixup) {
    fixup.position = a->bytes.count;
    LIST_PUSH_IN(a->arena, a->fixups, fixup);
}

static void put_patched_word(Assembler *a, AsmFixup fixup) {
    add_fixup(a, fixup);
    put_number(a, 0, 4);
}

Label asm_label(Assembler *a) {
    LIST_PUSH_IN(a->arena, a->labels, ((AsmPlace){(uint32_t)UNBOUND, 0}));
    return (Label){a->labels.count};
}

void asm_bind(Assembler *a, Label label) {
    a->labels.items[label.id - 1] = (AsmPlace){a->bytes.count, a->fixups.count};
}

Label asm_here(Assembler *a) {
    Label label = asm_label(a);
    asm_bind(a, label);
    return label;
}

void asm_align(Assembler *a, uint32_t alignment, uint32_t max_padding) {
    add_fixup(a, (AsmFixup){.kind = FIXUP_ALIGN, .alignment = (uint8_t)alignment, .max_padding = (uint8_t)max_padding});
}

void asm_label_distance(Assembler *a, Label target, Label base) {
    put_patched_word(a, (AsmFixup){.kind = FIXUP_DISTANCE, .target = target, .base = base});
}

// ModRM, SIB and displacement.
static void put_operands(Assembler *a, uint32_t reg, Operand operand, uint32_t immediate_size) {
    uint32_t reg_field = (reg & 7) << 3, base = operand.base & 7;
    if (operand.kind == OPERAND_REGISTER) {
        put(a, 0xc0 | reg_field | base);
        return;
    }
    if (operand.kind != OPERAND_MEMORY) {
        put(a, reg_field | 5);
        put_patched_word(a, (AsmFixup){.kind = operand.kind == OPERAND_LABEL ? FIXUP_RELATIVE : FIXUP_TABLE,
                                       .trailing_bytes = (uint8_t)immediate_size,
                                       .target = {(uint32_t)operand.displacement},
                                       .table_offset = operand.displacement});
        return;
    }
    ASSERT(operand.index != RSP);
    uint32_t scaled_index = operand.index == NO_REGISTER ? 4 << 3 : operand.log2_scale << 6 | (operand.index & 7) << 3;
    if (operand.base == NO_REGISTER) {
        put(a, reg_field | 4);
        put(a, scaled_index | 5);
        put_number(a, operand.displacement, 4);
        return;
    }
    uint32_t mode = operand.displacement == 0 && base != RBP ? 0 : fits_int8(operand.displacement) ? 1 : 2;
    bool needs_sib = operand.index != NO_REGISTER || base == RSP;
    put(a, mode << 6 | reg_field | (needs_sib ? 4 : base));
    if (needs_sib)
        put(a, scaled_index | base);
    put_number(a, operand.displacement, mode * mode);
}

// The bits W, R, X and B. NO_REGISTER has bit 3 clear.
static uint32_t extension_bits(Width width, uint32_t reg, Operand operand) {
    return (width == W64) << 3 | (reg & 8) >> 1 | (operand.index & 8) >> 2 | (operand.base & 8) >> 3;
}

// Without a REX prefix the byte registers 4 to 7 are ah to bh.
static bool byte_needs_rex(uint32_t reg) { return reg >= RSP && reg <= RDI; }

static void encode(Assembler *a, Encoding encoding, Width width, uint32_t reg, Operand operand,
                   uint32_t immediate_size) {
    make_room(a, LONGEST_INSTRUCTION);
    if (width == W16)
        put(a, 0x66);
    if (encoding.prefix)
        put(a, encoding.prefix);
    uint32_t rex = extension_bits(width, reg, operand);
    bool has_byte_operand = encoding.form == FORM_R_M8 || encoding.form == FORM_M_R8 || encoding.form == FORM_M8;
    if (rex || (encoding.form == FORM_M_R8 && byte_needs_rex(reg)) ||
        (has_byte_operand && operand.kind == OPERAND_REGISTER && byte_needs_rex(operand.base)))
        put(a, 0x40 | rex);
    if (encoding.map)
        put(a, 0x0f);
    if (encoding.map > 1)
        put(a, encoding.map == 2 ? 0x38 : 0x3a);
    put(a, encoding.opcode);
    put_operands(a, reg, operand, immediate_size);
}

void asm_op(Assembler *a, X64Opcode opcode, Width width, Register reg, Operand operand) {
    ASSERT(reg != NO_REGISTER && (operand.kind != OPERAND_REGISTER || operand.base != NO_REGISTER));
    encode(a, encodings[opcode], width, reg, operand, 0);
}

void asm_op_imm8(Assembler *a, X64Opcode opcode, Register reg, Operand operand, uint8_t immediate) {
    encode(a, encodings[opcode], W32, reg, operand, 1);
    put_alone(a, immediate);
}

void asm_unary(Assembler *a, X64Opcode opcode, Width width, Operand operand) {
    encode(a, encodings[opcode], width, encodings[opcode].extension, operand, 0);
}

static uint32_t prefix_bits(VexOpcode encoding) {
    return encoding.prefix == 0x66 ? 1 : encoding.prefix == 0xf3 ? 2 : encoding.prefix == 0xf2 ? 3 : 0;
}

void asm_evex_vector(Assembler *a, VexOpcode encoding, Width width, Register reg, Register extra, Operand operand) {
    enum { LOW_REGISTER = 0x10, FIXED = 4, WHOLE_AND_UNMASKED = 0x48, LONG_DISPLACEMENT_AND_INDEX = 0x84 };
    uint32_t bits = extension_bits(width, reg, operand);
    make_room(a, LONGEST_INSTRUCTION);
    put(a, 0x62);
    put(a, (~bits & 7) << 5 | LOW_REGISTER | encoding.map);
    put(a, (bits & 8) << 4 | (~extra & 15) << 3 | FIXED | prefix_bits(encoding));
    put(a, WHOLE_AND_UNMASKED);
    put(a, encoding.opcode);
    if (operand.kind == OPERAND_REGISTER) {
        put_operands(a, reg, operand, 0);
        return;
    }
    // A short displacement would be scaled, by a size that depends on the instruction.
    put(a, LONG_DISPLACEMENT_AND_INDEX | (reg & 7) << 3);
    put(a, (uint32_t)operand.log2_scale << 6 | (operand.index == NO_REGISTER ? RSP : operand.index & 7U) << 3 |
               (operand.base & 7U));
    put_number(a, operand.displacement, sizeof(int32_t));
}

void asm_vex_vector(Assembler *a, VexOpcode encoding, Width width, bool is_wide, Register reg, Register extra,
                    Operand operand) {
    uint32_t bits = extension_bits(width, reg, operand);
    make_room(a, LONGEST_INSTRUCTION);
    put(a, 0xc4);
    put(a, (~bits & 7) << 5 | encoding.map);
    put(a, (bits & 8) << 4 | (~extra & 15) << 3 | is_wide << 2 | prefix_bits(encoding));
    put(a, encoding.opcode);
    put_operands(a, reg, operand, 0);
}

void asm_vex(Assembler *a, X64Opcode opcode, Width width, Register reg, Register extra, Operand operand) {
    Encoding encoding = encodings[opcode];
    asm_vex_vector(a, (VexOpcode){encoding.prefix, encoding.map, encoding.opcode}, width, false, reg, extra, operand);
}

void asm_clear_upper_lanes(Assembler *a) { asm_data(a, (const uint8_t[]){0xc5, 0xf8, 0x77}, 3); }

// `opcode` is that of the wide form; the byte form's is one less.
static void encode_with_immediate(Assembler *a, uint8_t opcode, Width width, uint32_t reg, Operand operand,
                                  int32_t immediate, Width immediate_width) {
    uint32_t size = 1U << MIN(immediate_width, W32);
    Encoding encoding = {.form = width == W8 ? FORM_M8 : FORM_M, .opcode = (uint8_t)(opcode - (width == W8))};
    encode(a, encoding, width, reg, operand, size);
    put_number(a, immediate, size);
}

void asm_op_imm(Assembler *a, X64Opcode opcode, Width width, Operand operand, int32_t immediate) {
    ASSERT(opcode <= X64_CMP);
    bool is_short = width != W8 && fits_int8(immediate);
    encode_with_immediate(a, is_short ? 0x83 : 0x81, width, encodings[opcode].extension, operand, immediate,
                          is_short ? W8 : width);
}

void asm_op_imm32(Assembler *a, X64Opcode opcode, Operand operand, int32_t immediate) {
    encode_with_immediate(a, 0x81, W32, encodings[opcode].extension, operand, immediate, W32);
}

void asm_shift_imm(Assembler *a, X64Opcode opcode, Width width, Register reg, uint32_t count) {
    encode_with_immediate(a, 0xc1, width, encodings[opcode].extension, in_register(reg), (int32_t)count, W8);
}

void asm_test_imm(Assembler *a, Width width, Operand operand, int32_t immediate) {
    encode_with_immediate(a, 0xf7, width, 0, operand, immediate, width);
}

void asm_store_imm(Assembler *a, Width width, Operand operand, int32_t immediate) {
    encode_with_immediate(a, 0xc7, width, 0, operand, immediate, width);
}

void asm_multiply_imm(Assembler *a, Width width, Register reg, Operand operand, int32_t immediate) {
    bool is_short = fits_int8(immediate);
    encode_with_immediate(a, is_short ? 0x6b : 0x69, width, reg, operand, immediate, is_short ? W8 : W32);
}

// For the instructions that hold their register in the opcode.
static void encode_short(Assembler *a, Width width, bool is_escaped, uint32_t opcode, Register reg) {
    make_room(a, LONGEST_INSTRUCTION);
    uint32_t rex = extension_bits(width, 0, in_register(reg));
    if (rex)
        put(a, 0x40 | rex);
    if (is_escaped)
        put(a, 0x0f);
    put(a, opcode | (reg & 7));
}

void asm_move_imm(Assembler *a, Register reg, int64_t immediate) {
    bool is_narrow = immediate == (uint32_t)immediate;
    if (!is_narrow && fits_int32(immediate)) {
        asm_store_imm(a, W64, in_register(reg), (int32_t)immediate);
        return;
    }
    encode_short(a, is_narrow ? W32 : W64, false, 0xb8, reg);
    put_number(a, immediate, is_narrow ? 4 : 8);
}

void asm_move(Assembler *a, Width width, Register to, Register from) {
    if (to == from)
        return;
    if (register_is_vector(to) && register_is_vector(from))
        asm_op(a, X64_MOVAPS, W32, to, in_register(from));
    else if (register_is_vector(from))
        asm_op(a, X64_MOVD_TO, width, from, in_register(to));
    else
        asm_op(a, register_is_vector(to) ? X64_MOVD : X64_LOAD, width, to, in_register(from));
}

void asm_load(Assembler *a, Width width, Register to, Operand from) {
    if (width < W32)
        asm_op(a, width == W8 ? X64_MOVZX8 : X64_MOVZX16, W32, to, from);
    else if (from.kind == OPERAND_REGISTER)
        asm_move(a, width, to, from.base);
    else if (register_is_vector(to))
        asm_op(a, width == W64 ? X64_MOVSD : X64_MOVSS, W32, to, from);
    else
        asm_op(a, X64_LOAD, width, to, from);
}

void asm_store(Assembler *a, Width width, Operand to, Register from) {
    if (to.kind == OPERAND_REGISTER)
        asm_move(a, width, to.base, from);
    else if (register_is_vector(from))
        asm_op(a, width == W64 ? X64_MOVSD_TO : X64_MOVSS_TO, W32, from, to);
    else
        asm_op(a, width == W8 ? X64_STORE8 : X64_STORE, width, from, to);
}

void asm_set(Assembler *a, ConditionCode code, Register reg) {
    encode(a, (Encoding){.form = FORM_M8, .map = 1, .opcode = (uint8_t)(0x90 | code)}, W32, 0, in_register(reg), 0);
}

void asm_move_if(Assembler *a, ConditionCode code, Width width, Register reg, Operand operand) {
    encode(a, (Encoding){.form = FORM_R_M, .map = 1, .opcode = (uint8_t)(0x40 | code)}, width, reg, operand, 0);
}

void asm_swap_bytes(Assembler *a, Width width, Register reg) { encode_short(a, width, true, 0xc8, reg); }
void asm_extend_sign(Assembler *a, Width width) { encode_short(a, width, false, 0x99, RAX); }
void asm_push(Assembler *a, Register reg) { encode_short(a, W32, false, 0x50, reg); }
void asm_pop(Assembler *a, Register reg) { encode_short(a, W32, false, 0x58, reg); }
void asm_lock(Assembler *a) { put_alone(a, 0xf0); }
void asm_pause(Assembler *a) { asm_data(a, "\xf3\x90", 2); }
void asm_return(Assembler *a) { put_alone(a, 0xc3); }
void asm_trap(Assembler *a) { put_number(a, 0x0b0f, 2); }

void asm_jump_if(Assembler *a, ConditionCode code, Label target) {
    add_fixup(a, (AsmFixup){.kind = FIXUP_JUMP, .size = SHORT_JUMP_SIZE, .condition = code, .target = target});
}

static uint32_t long_jump_size(ConditionCode code) { return code == CC_ALWAYS ? 5 : 6; }
static uint32_t long_jump_opcode(ConditionCode code) { return code == CC_ALWAYS ? 0xe9 : 0x800f | code << 8; }

void asm_jump_outside_if(Assembler *a, ConditionCode code, const void *target) {
    put_number(a, long_jump_opcode(code), long_jump_size(code) - 4);
    put_patched_word(a, (AsmFixup){.kind = FIXUP_OUTSIDE, .address = target});
}

void asm_call_outside(Assembler *a, const void *target) {
    put_alone(a, 0xe8);
    put_patched_word(a, (AsmFixup){.kind = FIXUP_OUTSIDE, .address = target});
}

static uint32_t operand_bytes(const uint8_t *mod_rm) {
    uint32_t mode = *mod_rm >> 6, has_sib = (*mod_rm & 7) == RSP;
    bool has_no_base = mode == 0 && (mod_rm[has_sib] & 7) == RBP;
    return 1 + has_sib + (has_no_base ? 4 : mode * mode);
}

// For an opcode of one byte.
static uint32_t immediate_bytes(uint8_t opcode, uint32_t reg, bool is_16_bit) {
    switch (opcode) {
    case 0x6b:
    case 0x80:
    case 0x83:
    case 0xc6: return 1;
    case 0x69:
    case 0x81:
    case 0xc7: return is_16_bit ? 2 : 4;
    case 0xf6: return reg == 0;
    case 0xf7: return reg != 0 ? 0 : is_16_bit ? 2 : 4;
    default: return 0;
    }
}

MemoryInstruction asm_decode_access(const uint8_t *instruction) {
    const uint8_t *at = instruction;
    bool is_16_bit = false;
    for (; *at == 0xf0 || *at == 0x66 || *at == 0xf2 || *at == 0xf3; at++)
        is_16_bit |= *at == 0x66;
    uint32_t rex = (*at & 0xf0) == 0x40 ? *at++ : 0, map = *at == 0x0f;
    uint8_t opcode = at[map];
    at += map + 1;
    uint32_t reg = *at >> 3 & 7;
    MemoryInstruction decoded = {(uint32_t)(at - instruction) + operand_bytes(at), NO_REGISTER};
    decoded.length += map ? 0 : immediate_bytes(opcode, reg, is_16_bit);
    for (X64Opcode row = X64_LOAD; row <= X64_MOVSXD; row++)
        if (encodings[row].map == map && encodings[row].opcode == opcode && row != X64_STORE && row != X64_STORE8)
            decoded.loaded = reg | (rex & 4) << 1;
    return decoded;
}

uint32_t asm_offset_of(const Assembler *a, Label label) {
    AsmPlace place = a->labels.items[label.id - 1];
    REQUIRE(place.position != (uint32_t)UNBOUND);
    return place.position + (place.fixups_before ? a->fixups.items[place.fixups_before - 1].shift : 0);
}

// Returns the number of bytes inserted.
static uint32_t place_fixups(Assembler *a) {
    uint32_t shift = 0;
    for (uint32_t i = 0; i < a->fixups.count; i++) {
        AsmFixup *fixup = &a->fixups.items[i];
        if (fixup->kind == FIXUP_ALIGN) {
            uint32_t padding = -(fixup->position + shift) & (fixup->alignment - 1U);
            fixup->size = padding <= fixup->max_padding ? (uint8_t)padding : 0;
        }
        shift += fixup->size;
        fixup->shift = shift;
    }
    return shift;
}

static int32_t jump_distance(const Assembler *a, const AsmFixup *jump) {
    return (int32_t)(asm_offset_of(a, jump->target) - (jump->position + jump->shift));
}

// Jumps start short and only ever grow, so this ends.
uint32_t asm_layout(Assembler *a) {
    for (;;) {
        uint32_t size = a->bytes.count + place_fixups(a);
        bool grew = false;
        for (uint32_t i = 0; i < a->fixups.count; i++) {
            AsmFixup *fixup = &a->fixups.items[i];
            if (fixup->kind == FIXUP_JUMP && fixup->size == SHORT_JUMP_SIZE && !fits_int8(jump_distance(a, fixup))) {
                fixup->size = (uint8_t)long_jump_size(fixup->condition);
                grew = true;
            }
        }
        if (!grew)
            return size;
    }
}

void asm_visit_outside_words(const Assembler *a, void (*visit)(uint32_t offset, bool is_in_table, void *context),
                             void *context) {
    for (uint32_t i = 0; i < a->fixups.count; i++) {
        const AsmFixup *fixup = &a->fixups.items[i];
        if (fixup->kind == FIXUP_OUTSIDE || fixup->kind == FIXUP_TABLE)
            visit(fixup->position + fixup->shift, fixup->kind == FIXUP_TABLE, context);
    }
}

static void write_padding(uint8_t *destination, uint32_t size) {
    static const uint64_t no_ops[LONGEST_NO_OP] = {0x90,     0x9066,     0x001f0f, 0x00401f0f,
                                                   0x441f0f, 0x441f0f66, 0x801f0f, 0x841f0f};
    for (uint32_t piece; size; destination += piece, size -= piece) {
        piece = MIN(size, LONGEST_NO_OP);
        memcpy(destination, &no_ops[piece - 1], piece);
    }
}

static void write_jump(const Assembler *a, const AsmFixup *jump, uint8_t *destination) {
    uint64_t distance = (uint32_t)jump_distance(a, jump);
    uint64_t instruction = jump->size == SHORT_JUMP_SIZE
                               ? (jump->condition == CC_ALWAYS ? 0xeb : 0x70U | jump->condition) | distance << 8
                               : long_jump_opcode(jump->condition) | distance << 8 * (jump->size - 4);
    memcpy(destination, &instruction, jump->size);
}

static int64_t patched_value(const Assembler *a, const AsmFixup *fixup, const uint8_t *address, const uint8_t *table) {
    int64_t end = (int64_t)fixup->position + fixup->shift + 4 + fixup->trailing_bytes;
    switch (fixup->kind) {
    case FIXUP_OUTSIDE: return fixup->address - (address + end);
    case FIXUP_TABLE: return table + fixup->table_offset - (address + end);
    case FIXUP_RELATIVE: return asm_offset_of(a, fixup->target) - end;
    default: return (int64_t)asm_offset_of(a, fixup->target) - asm_offset_of(a, fixup->base);
    }
}

void asm_copy(const Assembler *a, uint8_t *destination, const uint8_t *address, const void *table) {
    uint32_t copied = 0;
    for (uint32_t i = 0; i < a->fixups.count; i++) {
        const AsmFixup *fixup = &a->fixups.items[i];
        if (fixup->position > copied)
            memcpy(destination, a->bytes.items + copied, fixup->position - copied);
        destination += fixup->position - copied;
        copied = fixup->position;
        if (fixup->kind == FIXUP_JUMP) {
            write_jump(a, fixup, destination);
        } else if (fixup->kind == FIXUP_ALIGN) {
            write_padding(destination, fixup->size);
        } else {
            int64_t value = patched_value(a, fixup, address, table);
            REQUIRE(fits_int32(value));
            int32_t word = (int32_t)value;
            memcpy(destination, &word, sizeof word);
            destination += sizeof word;
            copied += sizeof word;
        }
        destination += fixup->size;
    }
    if (a->bytes.count > copied)
        memcpy(destination, a->bytes.items + copied, a->bytes.count - copied);
}
