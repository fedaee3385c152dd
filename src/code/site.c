#include "code/site.h"

#include <string.h>

enum { SOURCE_KIND_BITS = 3 };

uint32_t record_begin(RecordWriter *writer) {
    if (!writer->bytes.count)
        record_write_number(writer, 0);
    return writer->bytes.count;
}

uint32_t record_end(RecordWriter *writer, uint32_t begun, uint32_t similar) {
    const uint8_t *bytes = writer->bytes.items;
    uint32_t size = writer->bytes.count - begun;
    if (!similar || similar + size > begun || memcmp(bytes + similar, bytes + begun, size) != 0)
        return begun;
    writer->bytes.count = begun;
    return similar;
}

void record_write_number(RecordWriter *writer, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        LIST_PUSH_IN(writer->arena, writer->bytes, (uint8_t)(number | 0x80));
    LIST_PUSH_IN(writer->arena, writer->bytes, (uint8_t)number);
}

static uint32_t read_small(const uint8_t **cursor) { return (uint32_t)record_read_number(cursor); }

// The first number holds the kind, which of the optional members follow, and the small ones.
enum { HAS_VIRTUAL_OBJECTS = 1 << 2, DETAILS_SHIFT = 3, THROW_DEOPTIMIZES = 1 << 2, HAS_LANDING_PAD = 1 << 3 };

void record_write_site(RecordWriter *writer, const Site *site) {
    uint32_t details = site->kind == SITE_EXIT
                           ? site->reason
                           : site->result_slots | (site->deoptimizes_on_throw ? THROW_DEOPTIMIZES : 0) |
                                 (site->landing_pad ? HAS_LANDING_PAD : 0);
    record_write_number(writer,
                        site->kind | (site->virtual_objects ? HAS_VIRTUAL_OBJECTS : 0) | details << DETAILS_SHIFT);
    record_write_number(writer, site->scope);
    if (site->virtual_objects)
        record_write_number(writer, site->virtual_objects);
    if (site->landing_pad)
        record_write_number(writer, site->landing_pad);
}

Site record_read_site(const uint8_t **cursor) {
    uint32_t first = read_small(cursor), details = first >> DETAILS_SHIFT;
    Site site = {.kind = first & 3, .scope = read_small(cursor)};
    if (first & HAS_VIRTUAL_OBJECTS)
        site.virtual_objects = read_small(cursor);
    if (site.kind == SITE_EXIT) {
        site.reason = details;
        return site;
    }
    site.result_slots = details & 3;
    site.deoptimizes_on_throw = details & THROW_DEOPTIMIZES;
    if (details & HAS_LANDING_PAD)
        site.landing_pad = read_small(cursor);
    site.roots = *cursor;
    return site;
}

void record_write_scope(RecordWriter *writer, const ScopeHeader *scope) {
    record_write_number(writer, scope->caller);
    record_write_number(writer, scope->method);
    record_write_number(writer, scope->bci << 1 | scope->in_call);
    record_write_number(writer, scope->local_count);
    record_write_number(writer, scope->stack_count << 1 | (scope->lock_count != 0));
    if (scope->lock_count)
        record_write_number(writer, scope->lock_count);
}

ScopeHeader record_read_scope(const uint8_t **cursor) {
    ScopeHeader scope;
    scope.caller = read_small(cursor);
    scope.method = read_small(cursor);
    uint32_t place = read_small(cursor);
    scope.bci = place >> 1;
    scope.in_call = place & 1;
    scope.local_count = read_small(cursor);
    uint32_t stack = read_small(cursor);
    scope.stack_count = stack >> 1;
    scope.lock_count = stack & 1 ? read_small(cursor) : 0;
    return scope;
}

// A constant that is too large to share a number with its kind follows a SOURCE_NONE with a payload of 1.
void record_write_source(RecordWriter *writer, Source source) {
    bool is_large = source.number >> (64 - SOURCE_KIND_BITS);
    if (is_large)
        record_write_number(writer, 1 << SOURCE_KIND_BITS | SOURCE_NONE);
    record_write_number(writer, is_large ? source.number : source.number << SOURCE_KIND_BITS | source.kind);
}

Source record_read_source(const uint8_t **cursor) {
    uint64_t first = record_read_number(cursor);
    Source source = {first & ((1 << SOURCE_KIND_BITS) - 1), first >> SOURCE_KIND_BITS};
    if (source.kind == SOURCE_NONE && source.number)
        return (Source){SOURCE_CONSTANT, record_read_number(cursor)};
    return source;
}

void record_write_virtual(RecordWriter *writer, const VirtualHeader *object) {
    record_write_number(writer, object->name);
    record_write_number(writer, object->cls);
    record_write_number(writer, (uint32_t)object->length);
    record_write_number(writer, object->field_count);
}

VirtualHeader record_read_virtual(const uint8_t **cursor) {
    VirtualHeader object;
    object.name = read_small(cursor);
    object.cls = read_small(cursor);
    object.length = (int32_t)read_small(cursor);
    object.field_count = read_small(cursor);
    return object;
}
