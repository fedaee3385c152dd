// An HPROF file is a run of records, each a tag, a time and a length. Heap segments hold records of their own, with no
// length. Numbers are big-endian. An object's id is its address, and a name's is that of its Symbol.
#include "tools/heap_dump.h"
#include "base/log.h"
#include "base/options.h"
#include "base/table.h"
#include "code/frame.h"
#include "gc/barrier.h"
#include "gc/heap.h"
#include "gc/host.h"
#include "gc/walk.h"
#include "os/file.h"
#include "os/machine.h"
#include "runtime/java_thread.h"
#include "runtime/loading.h"
#include "runtime/strings.h"
#include "runtime/throw.h"
#include "tools/management_table.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

enum { RECORD_TEXT = 1, RECORD_CLASS, RECORD_FRAME = 4, RECORD_TRACE, RECORD_SEGMENT = 0x1c, RECORD_END = 0x2c };
enum {
    ROOT_LOCAL = 3,
    ROOT_CLASS = 5,
    ROOT_THREAD = 8,
    DUMP_CLASS = 0x20,
    DUMP_INSTANCE,
    DUMP_REFERENCES,
    DUMP_PRIMITIVES,
    ROOT_UNKNOWN = 0xff
};
enum { ID_SIZE = 8, HPROF_REFERENCE = 2, EMPTY_TRACE = 1, NATIVE_LINE = -3 };

// A segment's length has 32 bits, so one is ended once it has reached the first size, and arrays are cut to the second.
#define SEGMENT_BYTES (256 * MB)
#define LARGEST_ARRAY_BYTES (3 * GB)

// A reference in a thread's frame, which counts from the top of its trace.
typedef struct {
    const Ref *slot;
    uint32_t thread_serial, frame_number;
} Local;

typedef struct {
    FILE *file;
    size_t position, segment_start;
    Table written_names;
    Table locals; // of Local
    Arena arena;
    uint64_t frame_count;
} Dump;

static void put(Dump *dump, uint64_t value, size_t size) {
    for (size_t i = size; i-- > 0;)
        putc_unlocked((uint8_t)(value >> 8 * i), dump->file);
    dump->position += size;
}
static void put_id(Dump *dump, const void *address) { put(dump, (uintptr_t)address, ID_SIZE); }

static void put_bytes(Dump *dump, const void *bytes, size_t count) {
    fwrite(bytes, 1, count, dump->file);
    dump->position += count;
}

static void begin_record(Dump *dump, uint8_t tag, size_t length) {
    put(dump, tag, 1);
    put(dump, 0, 4);
    put(dump, length, 4);
}

static bool is_same_id(const void *entry, const void *key) { return entry == key; }

static uint32_t hash_of(const void *address) { return (uint32_t)((uintptr_t)address >> 2); }

static void write_text(Dump *dump, const void *id, Text text) {
    uint32_t hash = hash_of(id);
    if (table_find(&dump->written_names, hash, is_same_id, id))
        return;
    table_add(&dump->written_names, hash, (void *)id);
    begin_record(dump, RECORD_TEXT, ID_SIZE + text.length);
    put_id(dump, id);
    put_bytes(dump, text.chars, text.length);
}

static void write_symbol(Dump *dump, const Symbol *symbol) { write_text(dump, symbol, symbol_text(symbol)); }

// A primitive type's mirror is dumped as an instance.
static const Class *dumped_class(uint32_t index) {
    const Class *cls = class_table[index];
    return cls && cls->kind != CLASS_PRIMITIVE && class_mirror(cls) ? cls : NULL;
}

static void write_class_names(Dump *dump, const Class *cls) {
    write_symbol(dump, cls->name);
    for (uint32_t i = 0; i < cls->field_count + cls->injected_field_count; i++)
        write_symbol(dump, cls->fields[i].name);
    begin_record(dump, RECORD_CLASS, 2 * (4 + (size_t)ID_SIZE));
    put(dump, cls->index, 4);
    put_id(dump, class_mirror(cls));
    put(dump, EMPTY_TRACE, 4);
    put_id(dump, cls->name);
}

static void write_frame(Dump *dump, const Method *method, uint32_t bci) {
    const ClassFile *file = method->pool->file;
    Text source = class_file_source_name(file);
    source = source.chars ? source : TEXT("Unknown Source");
    write_text(dump, source.chars, source);
    write_symbol(dump, method->name);
    write_symbol(dump, method->descriptor);
    begin_record(dump, RECORD_FRAME, 4 * ID_SIZE + 2 * 4);
    put(dump, ++dump->frame_count, ID_SIZE);
    put_id(dump, method->name);
    put_id(dump, method->descriptor);
    put_id(dump, source.chars);
    put(dump, method->holder->index, 4);
    put(dump, (uint32_t)(method->flags & ACC_NATIVE ? NATIVE_LINE : class_file_line_number(file, method->info, bci)),
        4);
}

// A thread and its trace have the same serial number. With no thread, the trace is empty.
static void write_trace(Dump *dump, const Thread *thread, uint32_t serial) {
    uint64_t first = dump->frame_count;
    if (thread)
        for (MethodWalk walk = method_walk(thread); method_walk_next(&walk);)
            write_frame(dump, walk.method, walk.bci);
    begin_record(dump, RECORD_TRACE, 3 * (size_t)4 + (dump->frame_count - first) * ID_SIZE);
    put(dump, serial, 4);
    put(dump, thread ? serial : 0, 4);
    put(dump, dump->frame_count - first, 4);
    while (first < dump->frame_count)
        put(dump, ++first, ID_SIZE);
}

static void write_thread_root(Dump *dump, const Thread *thread, uint32_t serial) {
    put(dump, ROOT_THREAD, 1);
    put_id(dump, ref_object(thread->object));
    put(dump, serial, 4);
    put(dump, serial, 4);
}

typedef struct {
    Dump *dump;
    Local local;
} LocalFinder;

static bool is_local_in(const void *local, const void *slot) { return ((const Local *)local)->slot == slot; }

static void note_local(Ref *slot, void *context) {
    LocalFinder *finder = context;
    finder->local.slot = slot;
    table_add(&finder->dump->locals, hash_of(slot), arena_copy(&finder->dump->arena, &finder->local, sizeof(Local)));
}

// What a compiled frame holds is put down to its innermost method.
static void find_locals(Dump *dump, const Thread *thread, uint32_t serial) {
    LocalFinder finder = {dump, {.thread_serial = serial}};
    for (MethodWalk walk = method_walk(thread); method_walk_next(&walk); finder.local.frame_number++)
        if (walk.scope == 0)
            frame_visit_roots((Thread *)thread, walk.frame, note_local, &finder);
}

static void write_threads(Dump *dump, void (*write_thread)(Dump *dump, const Thread *thread, uint32_t serial)) {
    uint32_t serial = EMPTY_TRACE;
    for (const Thread *thread = threads_first(); thread; thread = thread->next)
        if (java_thread_live_object(thread))
            write_thread(dump, thread, ++serial);
}

static void begin_segment(Dump *dump) {
    begin_record(dump, RECORD_SEGMENT, 0);
    dump->segment_start = dump->position;
}

static void end_segment(Dump *dump) {
    size_t end = dump->position;
    fseeko(dump->file, (off_t)dump->segment_start - 4, SEEK_SET);
    put(dump, end - dump->segment_start, 4);
    dump->position = end;
    fseeko(dump->file, (off_t)end, SEEK_SET);
}

// HPROF numbers the primitive types as newarray does.
static void put_type(Dump *dump, BasicType type) { put(dump, type == TYPE_REFERENCE ? HPROF_REFERENCE : type, 1); }
static size_t dumped_size(BasicType type) {
    return type == TYPE_REFERENCE ? ID_SIZE : (size_t)1 << type_log2_size(type);
}

static void put_value(Dump *dump, const Object *object, size_t offset, BasicType type) {
    uint64_t bits = 0;
    if (type == TYPE_REFERENCE)
        bits = (uintptr_t)heap_load(object, offset);
    else
        memcpy(&bits, (const uint8_t *)object + offset, dumped_size(type));
    put(dump, bits, dumped_size(type));
}

// Injected fields are dumped too, since some of them keep objects alive.
#define FOR_EACH_FIELD(field, cls, statics)                                                  \
    for (const Field *field = (cls)->fields;                                                 \
         field != (cls)->fields + (cls)->field_count + (cls)->injected_field_count; field++) \
        if (field_is_static(field) == (statics))

static size_t instance_bytes(const Class *cls) {
    size_t bytes = 0;
    for (; cls; cls = cls->super)
        FOR_EACH_FIELD(field, cls, false) bytes += dumped_size(field->type);
    return bytes;
}

static void put_field(Dump *dump, const Field *field, const Object *holder) {
    put_id(dump, field->name);
    put_type(dump, field->type);
    if (holder)
        put_value(dump, holder, field->offset, field->type);
}

// The format has no place for a mirror's own fields, so those that hold references appear among its statics.
static void put_fields(Dump *dump, const Class *cls, bool statics) {
    LIST_OF(const Field *) fields = {0};
    FOR_EACH_FIELD(field, cls, statics) LIST_PUSH(fields, field);
    FOR_EACH_FIELD(field, library.classes.Class, false) {
        if (statics && field->type == TYPE_REFERENCE && heap_load(class_mirror(cls), field->offset))
            LIST_PUSH(fields, field);
    }
    put(dump, fields.count, 2);
    for (uint32_t i = 0; i < fields.count; i++)
        put_field(dump, fields.items[i], statics ? class_mirror(cls) : NULL);
    LIST_FREE(fields);
}

static void begin_object(Dump *dump, uint8_t tag, const Object *object) {
    if (dump->position - dump->segment_start > SEGMENT_BYTES) {
        end_segment(dump);
        begin_segment(dump);
    }
    put(dump, tag, 1);
    put_id(dump, object);
    put(dump, EMPTY_TRACE, 4);
}

static void write_class(Dump *dump, const Class *cls) {
    const Object *mirror = class_mirror(cls);
    begin_object(dump, DUMP_CLASS, mirror);
    const Object *links[] = {cls->super ? class_mirror(cls->super) : NULL,
                             loader_object(cls->loader),
                             heap_load(mirror, offsets.mirror_signers),
                             heap_load(mirror, offsets.mirror_protection_domain),
                             NULL,
                             NULL};
    for (size_t i = 0; i < COUNT_OF(links); i++)
        put_id(dump, links[i]);
    put(dump, instance_bytes(cls), 4);
    put(dump, 0, 2); // no constant pool entries
    put_fields(dump, cls, true);
    put_fields(dump, cls, false);
    if (class_is_permanent(cls)) {
        put(dump, ROOT_CLASS, 1);
        put_id(dump, mirror);
    }
}

static void write_array(Dump *dump, const Object *array, const Class *cls) {
    BasicType type = cls->element_type;
    size_t length = MIN((size_t)array_length(array), LARGEST_ARRAY_BYTES / dumped_size(type));
    begin_object(dump, type == TYPE_REFERENCE ? DUMP_REFERENCES : DUMP_PRIMITIVES, array);
    put(dump, length, 4);
    if (type == TYPE_REFERENCE)
        put_id(dump, class_mirror(cls));
    else
        put_type(dump, type);
    if (dumped_size(type) == 1)
        put_bytes(dump, ARRAY_DATA(uint8_t, array), length);
    else
        for (size_t i = 0; i < length; i++)
            put_value(dump, array, ARRAY_DATA_OFFSET + (i << type_log2_size(type)), type);
}

static void write_object(Object *object, void *context) {
    Dump *dump = context;
    const Class *cls = object_class(object);
    if (class_is_array(cls)) {
        write_array(dump, object, cls);
    } else if (cls != library.classes.Class || mirror_class(object)->kind == CLASS_PRIMITIVE) {
        begin_object(dump, DUMP_INSTANCE, object);
        put_id(dump, class_mirror(cls));
        put(dump, instance_bytes(cls), 4);
        for (; cls; cls = cls->super)
            FOR_EACH_FIELD(field, cls, false) put_value(dump, object, field->offset, field->type);
    }
}

static void write_if_root(const Object *holder, const Ref *slot, void *context) {
    Dump *dump = context;
    const Object *object = ref_object(*slot);
    if (holder || object_class(object) == library.classes.Class)
        return;
    const Local *local = table_find(&dump->locals, hash_of(slot), is_local_in, slot);
    put(dump, local ? ROOT_LOCAL : ROOT_UNKNOWN, 1);
    put_id(dump, object);
    if (local) {
        put(dump, local->thread_serial, 4);
        put(dump, local->frame_number, 4);
    }
}

static void write_classes(Dump *dump, void (*write)(Dump *dump, const Class *cls)) {
    for (uint32_t index = 0; index < class_index_end; index++)
        if (dumped_class(index))
            write(dump, dumped_class(index));
}

static void write_dump(Dump *dump) {
    static const char format[] = "JAVA PROFILE 1.0.2";
    put_bytes(dump, format, sizeof format);
    put(dump, ID_SIZE, 4);
    put(dump, (uint64_t)(os_wall_clock_nanos() / NANOS_PER_MILLI), 8);
    write_classes(dump, write_class_names);
    write_trace(dump, NULL, EMPTY_TRACE);
    write_threads(dump, write_trace);
    begin_segment(dump);
    write_classes(dump, write_class);
    write_threads(dump, write_thread_root);
    write_threads(dump, find_locals);
    heap_walk(&(HeapWalk){write_object, write_if_root, dump});
    end_segment(dump);
    begin_record(dump, RECORD_END, 0);
}

static bool write_plain(Thread *t, FILE *file, bool only_live) {
    Dump dump = {.file = file};
    if (only_live)
        heap_collect(t);
    safepoint_begin(t);
    write_dump(&dump);
    safepoint_end(t);
    table_free(&dump.written_names);
    table_free(&dump.locals);
    arena_free(&dump.arena);
    return fflush(file) == 0 && !ferror(file);
}

static bool compress_into(int descriptor, FILE *plain, int64_t level) {
    gzFile packed = gzdopen(dup(descriptor), (char[]){'w', 'b', (char)('0' + MIN(level, 9)), '\0'});
    TRY(packed);
    char block[BUFSIZ];
    rewind(plain);
    bool is_written = true;
    for (size_t count; is_written && (count = fread(block, 1, sizeof block, plain)) > 0;)
        is_written = gzwrite(packed, block, (unsigned)count) > 0;
    return gzclose(packed) == Z_OK && is_written && !ferror(plain);
}

// A segment's length is filled in afterwards, so the plain dump comes first, in a file beside the other that has no
// name. The program runs on while that is compressed.
static bool write_compressed(Thread *t, int descriptor, HeapDumpRequest request) {
    BUFFER(name);
    buffer_format(&name, "%s.XXXXXX", request.path);
    int temporary = mkostemp(name.chars, O_CLOEXEC);
    TRY(temporary >= 0);
    unlink(name.chars);
    FILE *plain = fdopen(temporary, "w+");
    REQUIRE(plain);
    bool is_written = write_plain(t, plain, request.only_live);
    thread_enter_safe(t);
    is_written = is_written && compress_into(descriptor, plain, request.gzip_level);
    int error = errno;
    fclose(plain);
    thread_leave_safe(t);
    errno = error;
    return is_written;
}

// Returns the file's size, or -1 with errno set.
static int64_t heap_dump_write(Thread *t, HeapDumpRequest request) {
    if (request.may_overwrite && os_is_file(request.path))
        unlink(request.path);
    // The heap may hold secrets, so only the owner may read the file.
    int descriptor = open(request.path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    TRY_OR(descriptor >= 0, -1);
    FILE *file = fdopen(descriptor, "w");
    REQUIRE(file);
    bool is_written =
        request.gzip_level ? write_compressed(t, descriptor, request) : write_plain(t, file, request.only_live);
    int64_t size = lseek(descriptor, 0, SEEK_END);
    return fclose(file) == 0 && is_written ? size : -1;
}

void heap_dump_write_telling(Thread *t, HeapDumpRequest request, Buffer *out) {
    buffer_format(out, "Dumping heap to %s ...\n", request.path);
    int64_t start = os_monotonic_nanos(), size = heap_dump_write(t, request);
    if (size < 0)
        buffer_format(out, "Unable to create %s: %s\n", request.path, strerror(errno));
    else
        buffer_format(out, "Heap dump file created [%ld bytes in %.3f secs]\n", size,
                      (double)(os_monotonic_nanos() - start) / NANOS_PER_SECOND);
}

static void dump_full_heap(Thread *t, const char *what) {
    const char *given = options.heap_dump_path ? options.heap_dump_path : "";
    BUFFER(path);
    BUFFER(out);
    buffer_format(&path, "%s", given);
    if (!*given || os_is_directory(given))
        buffer_format(&path, "%sjava_pid%d.hprof%s", *given ? "/" : "", getpid(),
                      options.heap_dump_gzip_level ? ".gz" : "");
    heap_dump_write_telling(t, (HeapDumpRequest){buffer_string(&path), .gzip_level = options.heap_dump_gzip_level},
                            &out);
    log_print(stdout, "java.lang.OutOfMemoryError: %s\n%s", what, buffer_string(&out));
}

void heap_dump_setup(void) { out_of_memory_action = options.dump_heap_when_full ? dump_full_heap : NULL; }

jint management_dump_heap(JNIEnv *env, jstring path, jboolean only_live) {
    ENTER_VM(env);
    BUFFER(name);
    string_append_utf8(&name, jni_object(path));
    if (heap_dump_write(t, (HeapDumpRequest){buffer_string(&name), only_live}) >= 0)
        return 0;
    Text reason = text_of(strerror(errno));
    Class *cls = class_load_system(t, "java/io/IOException");
    if (cls)
        throw_class(t, cls, reason, null_handle);
    return -1;
}
