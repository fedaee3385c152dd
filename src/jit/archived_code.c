// After its evidence an entry has, as variable-length numbers: the frame's words; the methods that scopes name; the
// classes of virtual objects; the relocations, each with its kind, its offset and any metadata that it names; and the
// lengths of the sites, records and detached instructions, which follow as they are.
#include "jit/archived_code.h"

#include "archive/identity.h"
#include "base/compile_commands.h"
#include "base/log.h"
#include "base/options.h"

#include "gc/barrier.h"
#include "jit/backend.h"
#include "jit/evidence.h"
#include "jit/replay.h"
#include "runtime/assumptions.h"
#include "runtime/throw.h"

// Then the compiler is left to make code that fits this run.
enum { MOST_ATTEMPTS = 250 };

typedef struct {
    uint32_t obstacle : 23, is_settled : 1, attempts : 8;
} Progress;

static Progress *progress[LAYER_COUNT]; // by number; NULL if the layer's code is of no use

uint64_t archived_code_environment(void) {
    uint64_t words[] = {backend_environment(),    options.inline_calls,      options.use_intrinsics,
                        options.escape_analysis,  options.optimize_loops,    options.deoptimize_a_lot,
                        options.use_interpreter,  options.skip_finalizers,   compile_commands_count(),
                        options.use_vector_loops, (uintptr_t)barriers.tables};
    return archive_checksum(words, sizeof words, 0);
}

void archived_code_setup(void) {
    for (Layer layer = LAYER_BASE; layer < LAYER_COUNT; layer++) {
        Bytes section = archive_section(layer, SECTION_CODE);
        if (section.length == 0 || !options.use_compiler)
            continue;
        if (*(const uint64_t *)section.data == archived_code_environment() && compile_commands_count() == 0)
            progress[layer] = memory_allocate((archives.layers[layer].header->compiled_count + 1) * sizeof(Progress));
        else
            LOG(LOG_CDS, "Not using the %s layer's code: it is for another CPU, collector or set of options",
                layer == LAYER_TOP ? "top" : "base");
    }
}

bool archived_code_is_waiting(Layer layer, const ArchivedCode *entry) {
    return progress[layer] && !progress[layer][entry->number].is_settled;
}

static void write_relocation(RecordWriter *writer, const CompiledCode *code, Relocation relocation) {
    record_write_number(writer, (uint64_t)relocation.offset << RELOCATION_KIND_BITS | relocation.kind);
    if (relocation.kind == RELOCATION_METHOD)
        evidence_write_method(writer, relocation_metadata(code->space.start, relocation));
    else if (relocation_names_metadata(relocation))
        record_write_number(writer, code_relocated_class(code, relocation)->index);
}

static void append(Buffer *buffer, const void *data, size_t size) {
    buffer_append(buffer, (Text){data, (uint32_t)size});
}

bool archived_code_write(const CompiledCode *code, uint32_t number, Buffer *entries) {
    TRY(code_can_detach(code));
    const CodeDescription *description = &code->description;
    SCRATCH_ARENA(arena);
    RecordWriter writer = {.arena = &arena};
    record_write_number(&writer, description->frame_words);
    record_write_number(&writer, description->methods.count);
    for (uint32_t i = 0; i < description->methods.count; i++)
        evidence_write_method(&writer, description->methods.items[i]);
    record_write_number(&writer, description->classes.count);
    for (uint32_t i = 0; i < description->classes.count; i++)
        record_write_number(&writer, description->classes.items[i]->index);
    record_write_number(&writer, description->relocations.count);
    for (uint32_t i = 0; i < description->relocations.count; i++)
        write_relocation(&writer, code, description->relocations.items[i]);
    record_write_number(&writer, description->barrier_bytes);
    record_write_number(&writer, description->sites.count);
    record_write_number(&writer, description->records.length);
    record_write_number(&writer, code->space.size);

    size_t start = entries->length;
    append(entries, &(ArchivedCode){0, number, description->loop_bci, code->evidence.length}, sizeof(ArchivedCode));
    append(entries, code->evidence.data, code->evidence.length);
    append(entries, writer.bytes.items, writer.bytes.count);
    append(entries, description->sites.items, description->sites.count * sizeof(SiteIndex));
    append(entries, description->records.data, description->records.length);
    append(entries, code->space.start, code->space.size);
    // This process's addresses stay out of the file.
    code_detach(code, (uint8_t *)entries->chars + entries->length - code->space.size);
    append(entries, "\0\0\0", align_up(entries->length, 4) - entries->length);
    ((ArchivedCode *)(entries->chars + start))->size = (uint32_t)(entries->length - start);
    return true;
}

typedef struct {
    CodeDescription description;
    const void **metadata; // that each relocation names, or NULL
    Bytes instructions;
} UnpackedCode;

static const void *read_metadata(Relocation relocation, const uint8_t **cursor) {
    if (relocation.kind == RELOCATION_METHOD)
        return replay_read_method(cursor);
    return relocation_names_metadata(relocation) ? class_table[record_read_number(cursor)] : NULL;
}

static UnpackedCode unpack(Arena *arena, Method *method, const ArchivedCode *entry) {
    const uint8_t *cursor = (const uint8_t *)(entry + 1) + entry->evidence_length;
    CodeDescription description = {
        .method = method, .loop_bci = entry->loop_bci, .frame_words = (uint32_t)record_read_number(&cursor)};
    description.methods.count = (uint32_t)record_read_number(&cursor);
    description.methods.items = ARENA_ARRAY(arena, Method *, description.methods.count);
    for (uint32_t i = 0; i < description.methods.count; i++)
        description.methods.items[i] = replay_read_method(&cursor);
    description.classes.count = (uint32_t)record_read_number(&cursor);
    description.classes.items = ARENA_ARRAY(arena, Class *, description.classes.count);
    for (uint32_t i = 0; i < description.classes.count; i++)
        description.classes.items[i] = class_table[record_read_number(&cursor)];
    description.relocations.count = (uint32_t)record_read_number(&cursor);
    description.relocations.items = ARENA_ARRAY(arena, Relocation, description.relocations.count);
    const void **metadata = ARENA_ARRAY(arena, const void *, description.relocations.count);
    for (uint32_t i = 0; i < description.relocations.count; i++) {
        uint64_t word = record_read_number(&cursor);
        description.relocations.items[i] =
            (Relocation){word % (1 << RELOCATION_KIND_BITS), word >> RELOCATION_KIND_BITS};
        metadata[i] = read_metadata(description.relocations.items[i], &cursor);
    }
    description.barrier_bytes = (uint32_t)record_read_number(&cursor);
    description.sites.count = (uint32_t)record_read_number(&cursor);
    description.records.length = (uint32_t)record_read_number(&cursor);
    uint32_t size = (uint32_t)record_read_number(&cursor);
    description.sites.items = (SiteIndex *)(uintptr_t)cursor;
    description.records.data = cursor + description.sites.count * sizeof(SiteIndex);
    return (UnpackedCode){description, metadata, {description.records.data + description.records.length, size}};
}

static void relocate(const CompiledCode *code, const UnpackedCode *unpacked) {
    code_attach(code, unpacked->instructions.data);
    uint8_t *instructions = code_cache_writable(&code->space);
    for (uint32_t i = 0; i < unpacked->description.relocations.count; i++)
        if (unpacked->metadata[i])
            relocation_set_metadata(instructions, unpacked->description.relocations.items[i], unpacked->metadata[i]);
}

static bool install(const Replay *replay, Method *method, const ArchivedCode *entry, Layer layer) {
    UnpackedCode unpacked = unpack(replay->arena, method, entry);
    LOCKED(&class_hierarchy_lock);
    TRY(archived_code_is_waiting(layer, entry));
    for (uint32_t i = 0; i < replay->dependencies.count; i++)
        TRY(assumption_holds(&replay->dependencies.items[i], replay->objects.items));
    CompiledCode *code =
        code_new(&unpacked.description, unpacked.instructions.length, replay->objects.items, replay->objects.count);
    TRY(code);
    relocate(code, &unpacked);
    code->evidence = archived_code_evidence(entry);
    code->is_archived = true;
    code_publish(code, replay->dependencies.items, replay->dependencies.count);
    progress[layer][entry->number].is_settled = true;
    return true;
}

static ArchivedStatus attempt(Thread *t, Method *method, const ArchivedCode *entry, Layer layer) {
    HANDLE_SCOPE(t);
    SCRATCH_ARENA(arena);
    Progress *own = &progress[layer][entry->number];
    Replay replay = {.thread = t, .arena = &arena, .obstacle = own->obstacle};
    ReplayResult result = replay_evidence(&replay, archived_code_evidence(entry));
    if (result == REPLAY_HOLDS && install(&replay, method, entry, layer)) {
        LOG(LOG_CDS_CODE, "installed %s", METHOD_NAME(method));
        return ARCHIVED_INSTALLED;
    }
    LOCKED(&class_hierarchy_lock);
    own->obstacle = replay.obstacle;
    if (result == REPLAY_NOT_YET && own->attempts++ < MOST_ATTEMPTS)
        return ARCHIVED_WAITING;
    own->is_settled = true;
    const uint8_t *obstacle = archived_code_evidence(entry).data + replay.obstacle + 1;
    LOG(LOG_CDS_CODE, "%s %s, at evidence of kind %u", result == REPLAY_NOT_YET ? "gave up on" : "rejected",
        METHOD_NAME(method), obstacle[-1]);
    return ARCHIVED_NONE;
}

ArchivedStatus archived_code_try(Thread *t, Method *method, int32_t loop_bci) {
    if (!progress[LAYER_BASE] && !progress[LAYER_TOP])
        return ARCHIVED_NONE;
    MethodRecord record = archive_find_method(method);
    FOR_EACH_ARCHIVED_CODE(entry, record.code)
    if (entry->loop_bci == loop_bci && archived_code_is_waiting(record.layer, entry))
        return attempt(t, method, entry, record.layer);
    return ARCHIVED_NONE;
}
