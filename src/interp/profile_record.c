// A record is a ProfileHeader, the cells, and a Patch for each trap and each switch case that was taken.
#include "interp/profile_record.h"

#include "classfile/opcodes.h"
#include "interp/operations.h"

typedef struct {
    uint32_t invocations, back_edges;
    uint32_t cell_count, patch_count;
} ProfileHeader;

enum { PATCH_TRAPS = UINT16_MAX };

typedef struct {
    uint16_t bci;
    uint16_t target; // 0 for a switch's default, its cases from 1, or PATCH_TRAPS
    uint32_t value;
} Patch;

static void append(Buffer *record, const void *data, size_t size) {
    buffer_append(record, (Text){data, (uint32_t)size});
}

static SwitchTarget *switch_target(const CodeUnit *instruction, uint32_t number) {
    SwitchProfile *table = profile_switch_at(instruction);
    return number ? &table->cases[number - 1] : &table->otherwise;
}

static void add_patch(Buffer *record, uint32_t bci, uint32_t target, uint32_t value) {
    if (!value)
        return;
    append(record, &(Patch){(uint16_t)bci, (uint16_t)target, value}, sizeof(Patch));
    ((ProfileHeader *)record->chars)->patch_count++;
}

void profile_record_write(const Method *method, bool is_for_other_programs, Buffer *record) {
    CodeInfo info = method_code_info(method);
    const CodeUnit *code = method->code;
    ProfileHeader header = {method->invocations, method->back_edges, profile_cell_count(&info)};
    append(record, &header, sizeof header);
    append(record, (const ProfileCell *)code - header.cell_count, header.cell_count * sizeof(ProfileCell));
    size_t cells_end = record->length;
    for (uint32_t bci = 0; bci < info.length; bci += instruction_length(info.bytecode, bci)) {
        Opcode opcode = info.bytecode[bci];
        add_patch(record, bci, PATCH_TRAPS, code[bci].traps);
        if (opcode >= OP_invokevirtual && opcode <= OP_invokedynamic) {
            CallProfile *call = profile_cell((CodeUnit *)(record->chars + cells_end), code + bci);
            call->target.bits = 0;
            if (is_for_other_programs && (opcode == OP_invokevirtual || opcode == OP_invokeinterface))
                ((TypeProfile *)(call + 1))->origin = PROFILE_BORROWED;
        }
        if (opcode_info[opcode].flags & OPCODE_SWITCHES)
            for (uint32_t i = 0; i <= profile_switch_at(code + bci)->case_count; i++)
                add_patch(record, bci, i, switch_target(code + bci, i)->count);
    }
}

void profile_record_read(Method *method, CodeUnit *code, Bytes record) {
    const ProfileHeader *header = (const ProfileHeader *)record.data;
    const ProfileCell *cells = (const ProfileCell *)(header + 1);
    const Patch *patches = (const Patch *)(cells + header->cell_count);
    memcpy((ProfileCell *)code - header->cell_count, cells, header->cell_count * sizeof(ProfileCell));
    for (const Patch *patch = patches; patch < patches + header->patch_count; patch++) {
        if (patch->target == PATCH_TRAPS)
            code[patch->bci].traps = (uint8_t)patch->value;
        else
            switch_target(code + patch->bci, patch->target)->count = patch->value;
    }
    method->invocations = header->invocations;
    method->back_edges = header->back_edges;
}
