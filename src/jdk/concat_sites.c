// String concatenation as straight-line calls of StringConcatHelper: it measures each piece, allocates the bytes once,
// and fills them from the end. A long carries the length, and later the position, with the coder above it.
#include "base/options.h"
#include "gc/host.h"
#include "jdk/direct_sites.h"
#include "runtime/loading.h"
#include "runtime/method_handles.h"
#include "runtime/strings.h"

#define HELPER "java/lang/StringConcatHelper"
#define STRING "Ljava/lang/String;"

enum { RECIPE_ARGUMENT = 1, RECIPE_CONSTANT = 2, MAX_CONCAT_SLOTS = 200, CONCAT_STACK = 6 };
#define UTF16_CODER (INT64_C(1) << 32)

// Text, or else an argument.
typedef struct {
    Text text;
    BasicType type;
    uint32_t local;
} Piece;

typedef LIST_OF(Piece) Pieces;

static bool read_recipe(const DirectSite *site, Arena *arena, Pieces *pieces) {
    const ClassFile *file = site->caller->file;
    uint16_t index = direct_site_argument(site, 0, POOL_STRING);
    TRY(index);
    Text recipe = pool_text(file, index);
    Parameters parameters = parameters_of(site->descriptor);
    uint32_t constants = 1, local = 0;
    for (uint32_t at = 0, start = 0; at < recipe.length; start = at) {
        Piece piece = {0};
        char tag = recipe.chars[at++];
        if (tag == RECIPE_ARGUMENT) {
            TRY(parameters_next(&parameters));
            piece = (Piece){NO_TEXT, parameters.type, local};
            local += type_slots(parameters.type);
        } else if (tag == RECIPE_CONSTANT) {
            TRY(index = direct_site_argument(site, constants++, POOL_STRING));
            piece.text = pool_text(file, index);
        } else {
            while (at < recipe.length && recipe.chars[at] != RECIPE_ARGUMENT && recipe.chars[at] != RECIPE_CONSTANT)
                at++;
            piece.text = text_slice(recipe, start, at);
        }
        LIST_PUSH_IN(arena, *pieces, piece);
    }
    return !parameters_next(&parameters) && constants == site->argument_count && local <= MAX_CONCAT_SLOTS;
}

// The type is written into the descriptor's one %s.
static void emit_helper_call(ClassWriter *writer, Text owner, Text name, const char *format, BasicType type) {
    BUFFER(descriptor);
    buffer_format(&descriptor, format, type == TYPE_REFERENCE ? STRING : (char[]){type_letter(type), 0});
    bytecode_call(writer, OP_invokestatic, POOL_METHOD, owner, name, buffer_text(&descriptor));
}

// Leaves a String, or a primitive that the helper takes, in the argument's own local.
static void emit_stringify(ClassWriter *writer, Piece *piece) {
    if (piece->type == TYPE_BYTE || piece->type == TYPE_SHORT)
        piece->type = TYPE_INT;
    if (piece->type != TYPE_REFERENCE && piece->type != TYPE_FLOAT && piece->type != TYPE_DOUBLE)
        return;
    bytecode_load(writer, piece->type, piece->local);
    if (piece->type == TYPE_REFERENCE)
        bytecode_call(writer, OP_invokestatic, POOL_METHOD, TEXT(HELPER), TEXT("stringOf"),
                      TEXT("(Ljava/lang/Object;)" STRING));
    else
        emit_helper_call(writer, TEXT("java/lang/String"), TEXT("valueOf"), "(%s)" STRING, piece->type);
    piece->type = TYPE_REFERENCE;
    bytecode_store(writer, TYPE_REFERENCE, piece->local);
}

static int64_t measure_text(Text text, int64_t measure) {
    for (uint32_t at = 0; at < text.length; measure++)
        if (utf8_next(text, &at) > UINT8_MAX)
            measure |= UTF16_CODER;
    return measure;
}

static void emit_concatenation(ClassWriter *writer, const Pieces *pieces, uint32_t bytes_local) {
    Piece *const end = pieces->items + pieces->count;
    int64_t measure = 0;
    for (Piece *piece = pieces->items; piece < end; piece++) {
        if (piece->text.chars)
            measure = measure_text(piece->text, measure);
        else
            emit_stringify(writer, piece);
    }
    bytecode_long(writer, measure);
    for (const Piece *piece = pieces->items; piece < end; piece++) {
        if (piece->text.chars)
            continue;
        bytecode_load(writer, piece->type, piece->local);
        emit_helper_call(writer, TEXT(HELPER), TEXT("mix"), "(J%s)J", piece->type);
    }
    bytecode_opcode(writer, OP_dup2);
    bytecode_call(writer, OP_invokestatic, POOL_METHOD, TEXT(HELPER), TEXT("newArray"), TEXT("(J)[B"));
    bytecode_store(writer, TYPE_REFERENCE, bytes_local);
    for (uint32_t i = pieces->count; i-- > 0;) {
        const Piece *piece = &pieces->items[i];
        bytecode_load(writer, TYPE_REFERENCE, bytes_local);
        if (piece->text.chars)
            bytecode_string(writer, piece->text);
        else
            bytecode_load(writer, piece->type, piece->local);
        // JDK 25 has only the form that also takes a prefix.
        bool takes_prefix = options.jdk_version >= 25;
        if (takes_prefix)
            bytecode_string(writer, TEXT(""));
        emit_helper_call(writer, TEXT(HELPER), TEXT("prepend"), takes_prefix ? "(J[B%s" STRING ")J" : "(J[B%s)J",
                         piece->text.chars ? TYPE_REFERENCE : piece->type);
    }
    bytecode_load(writer, TYPE_REFERENCE, bytes_local);
    bytecode_opcode(writer, OP_dup_x2);
    bytecode_opcode(writer, OP_pop);
    bytecode_call(writer, OP_invokestatic, POOL_METHOD, TEXT(HELPER), TEXT("newString"), TEXT("([BJ)" STRING));
    bytecode_return(writer, TYPE_REFERENCE);
}

bool concat_site_link(Thread *t, const DirectSite *site, DirectCall *call) {
    SCRATCH_ARENA(arena);
    Pieces pieces = {0};
    TRY(text_equals(descriptor_result(site->descriptor), TEXT(STRING)) && read_recipe(site, &arena, &pieces));
    BUFFER(erased);
    buffer_append_char(&erased, '(');
    for (Parameters parameters = parameters_of(site->descriptor); parameters_next(&parameters);) {
        TRY(method_type_class(t, site->caller, parameters.text));
        buffer_append(&erased, parameters.type == TYPE_REFERENCE ? TEXT("Ljava/lang/Object;") : parameters.text);
    }
    buffer_append(&erased, TEXT(")" STRING));

    CLASS_WRITER(writer);
    uint32_t slots = descriptor_parameter_slots(site->descriptor);
    class_writer_begin(&writer, TEXT(HELPER "$$Concat"));
    emit_concatenation(&writer, &pieces, slots);
    class_writer_add_method(&writer, ACC_PRIVATE | ACC_STATIC, DIRECT_TARGET_NAME, buffer_text(&erased), CONCAT_STACK,
                            slots + 1);
    Class *helper = class_load_system(t, HELPER);
    call->generated = helper ? direct_site_define(t, &writer, helper, class_is_permanent(site->caller)) : NULL;
    return call->generated != NULL;
}
