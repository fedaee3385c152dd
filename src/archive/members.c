#include "archive/members.h"

MemberFacts member_facts(const ClassFile *file, const MemberInfo *info) {
    Text descriptor = pool_utf8(file, info->descriptor);
    MemberFacts facts = {symbol_acquire(pool_utf8(file, info->name)), symbol_acquire(descriptor)};
    bool is_method = descriptor.chars[0] == '(';
    facts.sizes.type = type_of_letter((is_method ? descriptor_result(descriptor) : descriptor).chars[0]);
    if (is_method)
        facts.sizes.parameter_slots = (uint8_t)descriptor_parameter_slots(descriptor);
    if (is_method && info->code) {
        CodeInfo code = class_file_code(file, info);
        facts.sizes.max_stack = code.max_stack;
        facts.sizes.max_locals = code.max_locals;
    }
    return facts;
}

static const uint8_t *layer_symbols[LAYER_COUNT];

static const Symbol *archived_symbol(uint32_t word) {
    return (const Symbol *)(layer_symbols[word % LAYER_COUNT] + align_down(word, LAYER_COUNT));
}

static const ArchivedMember *member_at(ClassRecord found, uint32_t number) {
    return (const ArchivedMember *)archive_slice(found.layer, SECTION_CLASSES, found.record->members).data + number;
}

MemberFacts archive_member_facts(ClassRecord found, uint32_t number) {
    const ArchivedMember *member = member_at(found, number);
    return (MemberFacts){archived_symbol(member->name), archived_symbol(member->descriptor), member->sizes};
}

const void *archive_prepared_code(const Method *method) {
    const Class *cls = method->holder;
    ClassRecord found = archive_class_at(cls->index);
    TRY_OR_NULL(found.record && method->pool == &cls->pool);
    uint32_t offset = member_at(found, cls->field_count + (uint32_t)(method - cls->methods))->prepared;
    return archive_slice(found.layer, SECTION_CLASSES, (Slice){offset}).data;
}

void archive_share_symbols(void) {
    for (Layer layer = LAYER_BASE; layer < LAYER_COUNT; layer++) {
        Bytes keys = archive_section(layer, SECTION_SYMBOL_KEYS);
        layer_symbols[layer] = archive_section(layer, SECTION_SYMBOLS).data;
        if (keys.length > 0)
            symbols_share(
                (SharedSymbols){layer_symbols[layer], (const uint32_t *)keys.data, keys.length / sizeof(uint32_t)});
    }
}
