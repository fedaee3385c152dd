// intrinsics_arrays.c: copying, making and searching arrays, and the arrays inside strings.
#include "jit/helpers.h"
#include "jit/intrinsics.h"

enum { MAX_LATIN1 = 0xff, MAX_ASCII = 0x7f };

static Node *int_of(const Builder *b, int32_t value) { return constant_int(b->graph, value); }
static uint64_t writes_to(BasicType element) { return alias_bit(alias_of_array(element)); }

static Node *guarded_length(Builder *b, Node *array) {
    intrinsic_guard_non_null(b, array);
    return build_array_length(b, array);
}

// Guards that `count` elements from `start` are among the first `length`.
static void guard_range(Builder *b, Node *start, Node *count, Node *length) {
    intrinsic_guard(b, COND_BELOW_EQUAL, start, length);
    intrinsic_guard(b, COND_BELOW_EQUAL, count, emit_binary(&b->emitter, IR_SUB, length, start));
}

static void copy_elements(Builder *b, BasicType element, Node *source, Node *from, Node *target, Node *to,
                          Node *count) {
    if (element == TYPE_REFERENCE)
        LEAF_CALL(b, helper_copy_references, writes_to(element), VALUE_NONE, source, from, target, to, count);
    else
        LEAF_CALL(b, helper_copy_primitives, writes_to(element), VALUE_NONE, source, from, target, to, count,
                  int_of(b, (int32_t)type_log2_size(element)));
}

// The type of the elements if the arrays are known to need no check of each, or can be guessed to. Else TYPE_VOID.
static BasicType guard_compatible(Builder *b, Node *source, Node *target) {
    Emitter *e = &b->emitter;
    Class *from = build_array_class(b, source);
    Class *to = build_array_class(b, target);
    Class *known = from ? from : to;
    if (!known)
        return TYPE_VOID;
    intrinsic_guard_non_null(b, source);
    intrinsic_guard_non_null(b, target);
    if (known->element_type != TYPE_REFERENCE) {
        intrinsic_guard(b, COND_EQUAL, emit_class_index(e, source), emit_class_index(e, target));
        return known->element_type;
    }
    bool fits = source == target || (from && to && stamp_at(e->block, target).exact && broker_is_subtype(from, to));
    return fits ? TYPE_REFERENCE : TYPE_VOID;
}

static bool array_copy(Builder *b, const Call *call, UNUSED int variant) {
    Node **in = call->arguments;
    BasicType element = intrinsic_may_guard(b) ? guard_compatible(b, in[0], in[2]) : TYPE_VOID;
    if (element == TYPE_VOID) {
        TRY(intrinsic_may_guard(b) && !build_has_trapped(b, DEOPT_EXCEPTION));
        RUNTIME_CALL(b, helper_array_copy, build_state_in_call(b), VALUE_NONE, in[0], in[1], in[2], in[3], in[4]);
    } else {
        guard_range(b, in[1], in[4], build_array_length(b, in[0]));
        guard_range(b, in[3], in[4], build_array_length(b, in[2]));
        copy_elements(b, element, in[0], in[1], in[2], in[3], in[4]);
    }
    return intrinsic_result(b, call, NULL);
}

static bool clone_object(Builder *b, const Call *call, UNUSED int variant) {
    Node *original = call->arguments[0];
    Stamp stamp = stamp_at(b->emitter.block, original);
    Node *copy = NULL;
    if (stamp.exact && class_is_array(stamp.klass)) {
        Node *length = build_array_length(b, original);
        copy = build_new_array(b, stamp.klass, length);
        copy_elements(b, stamp.klass->element_type, original, int_of(b, 0), copy, int_of(b, 0), length);
    } else {
        TRY(stamp.klass && stamp.klass->is_cloneable);
        copy = RUNTIME_CALL(b, helper_clone, build_state_in_call(b), VALUE_REF, original);
        copy->stamp = stamp;
    }
    return intrinsic_result(b, call, copy);
}

// Leaves to the native method all that may throw or collect.
static bool new_array_of_unknown(Builder *b, const Call *call) {
    Node *thread = emit(&b->emitter, node_new(b->graph, IR_THREAD, VALUE_I64, 0));
    intrinsic_guard_non_null(b, call->arguments[0]);
    Node *array = LEAF_CALL(b, helper_try_new_array, 0, VALUE_REF, thread,
                            intrinsic_class_of_mirror(b, call->arguments[0]), call->arguments[1]);
    Fork fork = build_fork(b, comparison(COND_NOT_EQUAL, array, constant_null(b->graph)), 0.99F);
    build_enter(b, fork.yes);
    intrinsic_result(b, call, array);
    build_enter(b, fork.no);
    return intrinsic_result(b, call, build_plain_call(b, call, IR_CALL_DIRECT, NULL));
}

static bool new_array(Builder *b, const Call *call, UNUSED int variant) {
    Class *component = intrinsic_constant_class(call->arguments[0]);
    Class *klass = component ? broker_array_of(component) : NULL;
    TRY(intrinsic_may_guard(b));
    if (!klass)
        return new_array_of_unknown(b, call);
    intrinsic_guard(b, COND_GREATER_EQUAL, call->arguments[1], int_of(b, 0));
    return intrinsic_result(b, call, build_new_array(b, klass, call->arguments[1]));
}

static Access char_in_bytes(void) { return (Access){ARRAY_DATA_OFFSET, 1, TYPE_CHAR, alias_of_array(TYPE_BYTE), NULL}; }

// The library has checked the index before it calls these two.
static bool get_char(Builder *b, const Call *call, UNUSED int variant) {
    Stamp stamp = stamp_of_type(TYPE_CHAR, NULL);
    return intrinsic_result(b, call,
                            emit_load(&b->emitter, call->arguments[0], call->arguments[1], char_in_bytes(), 0, stamp));
}

static bool put_char(Builder *b, const Call *call, UNUSED int variant) {
    emit_store(&b->emitter, call->arguments[0], call->arguments[1], char_in_bytes(), call->arguments[2]);
    return intrinsic_result(b, call, NULL);
}

static bool bytes_equal(Builder *b, const Call *call, UNUSED int variant) {
    Node **in = call->arguments;
    TRY(intrinsic_may_guard(b));
    Node *length = guarded_length(b, in[0]);
    Fork fork = build_fork(b, comparison(COND_EQUAL, length, guarded_length(b, in[1])), 0.5F);
    build_enter(b, fork.no);
    intrinsic_result(b, call, int_of(b, 0));
    build_enter(b, fork.yes);
    Node *equal = LEAF_CALL(b, helper_bytes_equal, 0, VALUE_I32, in[0], in[1], length);
    equal->stamp = stamp_of_type(TYPE_BOOLEAN, NULL);
    return intrinsic_result(b, call, equal);
}

static bool compare_strings(Builder *b, const Call *call, int is_wide) {
    Node **in = call->arguments;
    TRY(intrinsic_may_guard(b));
    intrinsic_guard_non_null(b, in[0]);
    intrinsic_guard_non_null(b, in[1]);
    return intrinsic_result(
        b, call, LEAF_CALL(b, is_wide ? helper_compare_utf16 : helper_compare_latin1, 0, VALUE_I32, in[0], in[1]));
}

static void guard_span(Builder *b, Node *array, bool is_wide, Node *start, Node *end) {
    intrinsic_guard(b, COND_BELOW_EQUAL, end,
                    emit_binary(&b->emitter, IR_SHR, guarded_length(b, array), int_of(b, is_wide)));
    intrinsic_guard(b, COND_BELOW_EQUAL, start, end);
}

// value, char, from, end
static bool find_char(Builder *b, const Call *call, int is_wide) {
    Node **in = call->arguments;
    TRY(intrinsic_may_guard(b));
    guard_span(b, in[0], is_wide, in[2], in[3]);
    return intrinsic_result(
        b, call, LEAF_CALL(b, is_wide ? helper_find_char : helper_find_byte, 0, VALUE_I32, in[0], in[2], in[3], in[1]));
}

enum { LATIN1_IN_LATIN1, LATIN1_IN_UTF16, UTF16_IN_UTF16 };

// value, its count, wanted, its count, from
static bool find_string(Builder *b, const Call *call, int variant) {
    static const Helper helpers[] = {HELPER(helper_find_latin1), HELPER(helper_find_latin1_in_utf16),
                                     HELPER(helper_find_utf16)};
    Node **in = call->arguments;
    TRY(intrinsic_may_guard(b));
    guard_span(b, in[0], variant != LATIN1_IN_LATIN1, in[4], in[1]);
    guard_span(b, in[2], variant == UTF16_IN_UTF16, int_of(b, 1), in[3]);
    return intrinsic_result(b, call, LEAF_CALL(b, helpers[variant], 0, VALUE_I32, in[0], in[4], in[1], in[2], in[3]));
}

static bool count_positives(Builder *b, const Call *call, int asks_for_negatives) {
    Node **in = call->arguments;
    TRY(intrinsic_may_guard(b));
    guard_range(b, in[1], in[2], guarded_length(b, in[0]));
    Node *result = LEAF_CALL(b, helper_count_positives, 0, VALUE_I32, in[0], in[1], in[2]);
    if (asks_for_negatives)
        result = emit_select(&b->emitter, comparison(COND_NOT_EQUAL, result, in[2]), int_of(b, 1), int_of(b, 0));
    return intrinsic_result(b, call, result);
}

// For (source, from, target, to, count), where the chars are in an array of `holder`: chars, or bytes in pairs.
static bool guard_conversion(Builder *b, Node **in, uint32_t chars_at, BasicType holder) {
    TRY(intrinsic_may_guard(b));
    for (uint32_t at = 0; at <= 2; at += 2) {
        Node *length = guarded_length(b, in[at]);
        if (at == chars_at && holder == TYPE_BYTE)
            length = emit_binary(&b->emitter, IR_SHR, length, int_of(b, 1));
        guard_range(b, in[at + 1], in[4], length);
    }
    return true;
}

static bool inflate(Builder *b, const Call *call, int holder) {
    Node **in = call->arguments;
    TRY(guard_conversion(b, in, 2, (BasicType)holder));
    LEAF_CALL(b, helper_inflate, writes_to((BasicType)holder), VALUE_NONE, in[0], in[1], in[2], in[3], in[4]);
    return intrinsic_result(b, call, NULL);
}

static Node *compressed_count(Builder *b, Node **in, int32_t limit) {
    return LEAF_CALL(b, helper_compress, writes_to(TYPE_BYTE), VALUE_I32, in[0], in[1], in[2], in[3], in[4],
                     int_of(b, limit));
}

static bool encode(Builder *b, const Call *call, int limit) {
    TRY(guard_conversion(b, call->arguments, 0, TYPE_CHAR));
    return intrinsic_result(b, call, compressed_count(b, call->arguments, limit));
}

// Where a char doesn't fit, JDK 17's own code gives 0 and later ones the count so far. Its callers take either.
static bool compress(Builder *b, const Call *call, int holder) {
    TRY(guard_conversion(b, call->arguments, 0, (BasicType)holder));
    return intrinsic_result(b, call, compressed_count(b, call->arguments, MAX_LATIN1));
}

static bool hash_string(Builder *b, const Call *call, int log2_size) {
    TRY(intrinsic_may_guard(b));
    Node *bytes = call->arguments[0];
    Node *count = emit_binary(&b->emitter, IR_SHR, guarded_length(b, bytes), int_of(b, log2_size));
    Helper helper = log2_size ? HELPER(helper_hash_utf16) : HELPER(helper_hash_latin1);
    return intrinsic_result(b, call,
                            build_leaf_call(b, helper, 0, NODE(b->graph, IR_CALL_LEAF, VALUE_I32, bytes, count)));
}

// value, from, end, target, to
static bool get_chars(Builder *b, const Call *call, UNUSED int variant) {
    Node **in = call->arguments;
    TRY(intrinsic_may_guard(b));
    Node *count = emit_binary(&b->emitter, IR_SUB, in[2], in[1]);
    guard_range(b, in[1], count, emit_binary(&b->emitter, IR_SHR, guarded_length(b, in[0]), int_of(b, 1)));
    guard_range(b, in[4], count, guarded_length(b, in[3]));
    copy_elements(b, TYPE_CHAR, in[0], in[1], in[3], in[4], count);
    return intrinsic_result(b, call, NULL);
}

// chars, from, count
static bool to_bytes(Builder *b, const Call *call, UNUSED int variant) {
    Node **in = call->arguments;
    TRY(intrinsic_may_guard(b));
    guard_range(b, in[1], in[2], guarded_length(b, in[0]));
    intrinsic_guard(b, COND_BELOW, in[2], int_of(b, INT32_MAX / 4));
    Node *bytes = build_new_array(b, library.arrays[TYPE_BYTE], emit_binary(&b->emitter, IR_SHL, in[2], int_of(b, 1)));
    LEAF_CALL(b, helper_copy_primitives, writes_to(TYPE_BYTE), VALUE_NONE, in[0], in[1], bytes, int_of(b, 0), in[2],
              int_of(b, 1));
    return intrinsic_result(b, call, bytes);
}

// A result of -1 says that no elements are left unchecked.
static bool mismatch(Builder *b, const Call *call, UNUSED int variant) {
    Node **in = call->arguments;
    return intrinsic_result(b, call,
                            LEAF_CALL(b, helper_mismatch, 0, VALUE_I32, in[0], in[1], in[2], in[3], in[4], in[5]));
}

const Intrinsic array_intrinsics[] = {
    {"java/lang/System", "arraycopy", "(", array_copy, 0},
    {"java/lang/Object", "clone", "()", clone_object, 0},
    {"java/lang/reflect/Array", "newArray", "(", new_array, 0},
    {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", "(", mismatch, 0},
    {"java/lang/StringUTF16", "getChar", "([BI)", get_char, 0},
    {"java/lang/StringUTF16", "putChar", "([BII)", put_char, 0},
    {"java/lang/StringUTF16", "getChars", "([BII[CI)", get_chars, 0},
    {"java/lang/StringUTF16", "toBytes", "([CII)", to_bytes, 0},
    {"java/lang/StringUTF16", "hashCode", "([B)", hash_string, 1},
    {"java/lang/StringLatin1", "hashCode", "([B)", hash_string, 0},
    {"java/lang/StringLatin1", "equals", "([B[B)", bytes_equal, 0},
    {"java/lang/StringLatin1", "compareTo", "([B[B)", compare_strings, false},
    {"java/lang/StringUTF16", "compareTo", "([B[B)", compare_strings, true},
    {"java/lang/StringLatin1", "indexOfChar", "([BIII)", find_char, false},
    {"java/lang/StringUTF16", "indexOfCharUnsafe", "([BIII)", find_char, true},
    {"java/lang/StringUTF16", "indexOfChar", "([BIII)", find_char, true},
    {"java/lang/StringLatin1", "indexOf", "([BI[BII)", find_string, LATIN1_IN_LATIN1},
    {"java/lang/StringUTF16", "indexOfLatin1Unsafe", "([BI[BII)", find_string, LATIN1_IN_UTF16},
    {"java/lang/StringUTF16", "indexOfUnsafe", "([BI[BII)", find_string, UTF16_IN_UTF16},
    {"java/lang/StringLatin1", "inflate", "([BI[CII)", inflate, TYPE_CHAR},
    {"java/lang/StringLatin1", "inflate", "([BI[BII)", inflate, TYPE_BYTE},
    {"java/lang/StringUTF16", "compress", "([CI[BII)", compress, TYPE_CHAR},
    {"java/lang/StringUTF16", "compress", "([BI[BII)", compress, TYPE_BYTE},
    {"java/lang/StringCoding", "hasNegatives", "([BII)", count_positives, true},
    {"java/lang/StringCoding", "countPositives", "([BII)", count_positives, false},
    {"java/lang/StringCoding", "implEncodeAsciiArray", "([CI[BII)", encode, MAX_ASCII},
    {"sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)", encode, MAX_LATIN1},
    {0},
};
