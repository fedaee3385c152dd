// The checked form of the JNI functions that lend native code the contents of an array or a string.
// Each loan is recorded, and is a copy between two guards, which show a write beyond either end.
#include "base/table.h"
#include "jni/checks.h"
#include "runtime/strings.h"

enum { GUARD_BYTES = 64, GUARD_PATTERN = 0xab };

typedef struct {
    const char *lender; // the function's name
    uint8_t *lent;      // what native code holds
    void *plain;        // what the plain function gave; the same for a critical array, which is never copied
    size_t bytes;
} Loan;

static Table loans;
static Mutex loans_lock;

static uint32_t hash_of(const void *lent) { return text_hash((Text){(const char *)&lent, sizeof lent}); }

static bool is_same_loan(const void *entry, const void *key) {
    const Loan *loan = entry, *wanted = key;
    return loan->lent == wanted->lent && strcmp(loan->lender, wanted->lender) == 0;
}

static void *record(Loan loan) {
    LOCKED(&loans_lock);
    table_add(&loans, hash_of(loan.lent), memcpy(memory_allocate(sizeof loan), &loan, sizeof loan));
    return loan.lent;
}

static void *lend_copy(const char *lender, const void *plain, size_t bytes) {
    TRY_OR_NULL(plain);
    uint8_t *block = memset(memory_allocate(bytes + 2 * GUARD_BYTES), GUARD_PATTERN, bytes + 2 * GUARD_BYTES);
    return record((Loan){lender, memcpy(block + GUARD_BYTES, plain, bytes), (void *)plain, bytes});
}

static bool has_intact_guards(const Loan *loan) {
    for (size_t i = 0; i < GUARD_BYTES; i++)
        TRY(*(loan->lent - 1 - i) == GUARD_PATTERN && loan->lent[loan->bytes + i] == GUARD_PATTERN);
    return true;
}

// Gives what to hand to the plain function. Only JNI_COMMIT leaves the loan open.
static void *take_back(const Thread *t, const char *lender, const void *lent, jint mode) {
    const char *what = lender + strlen("Get");
    if (mode != 0 && mode != JNI_COMMIT && mode != JNI_ABORT)
        jni_fail(t, "Unrecognized array release mode");
    LOCKED(&loans_lock);
    Loan *loan = table_find(&loans, hash_of(lent), is_same_loan, &(Loan){lender, (uint8_t *)lent});
    if (!loan)
        jni_fail(t, "Release%s called on something not allocated by %s", what, lender);
    void *plain = loan->plain;
    bool is_copy = loan->lent != plain;
    if (is_copy && !has_intact_guards(loan))
        jni_fail(t, "Release%s: failed bounds check", what);
    if (is_copy)
        memcpy(plain, loan->lent, loan->bytes);
    if (is_copy && mode == JNI_COMMIT)
        return plain;
    if (is_copy)
        free(loan->lent - GUARD_BYTES);
    table_remove(&loans, hash_of(lent), loan);
    free(loan);
    return plain;
}

#define AS_ELEMENT_FUNCTIONS(Name, Type, member, type)                                                            \
    static Type *JNICALL get_##Name(JNIEnv *env, jarray array, jboolean *is_copy) {                               \
        size_t count;                                                                                             \
        CHECK_CALL(Get##Name##ArrayElements, JNI_ORDINARY, count = array_length(jni_check_array(t, array, type))) \
        Type *plain = jni_plain.named.Get##Name##ArrayElements(env, array, is_copy);                              \
        return lend_copy("Get" #Name "ArrayElements", plain, count * sizeof(Type));                               \
    }                                                                                                             \
    static void JNICALL release_##Name(JNIEnv *env, jarray array, Type *elements, jint mode) {                    \
        CHECK_CALL(Release##Name##ArrayElements, JNI_ALLOWS_PENDING, jni_check_array(t, array, type),             \
                   elements = take_back(t, "Get" #Name "ArrayElements", elements, mode))                          \
        jni_plain.named.Release##Name##ArrayElements(env, array, elements, mode);                                 \
    }
JNI_PRIMITIVES(AS_ELEMENT_FUNCTIONS)

static void *JNICALL get_critical(JNIEnv *env, jarray array, jboolean *is_copy) {
    CHECK_CALL(GetPrimitiveArrayCritical, JNI_ALLOWS_CRITICAL, jni_check_primitive_array(t, array))
    void *elements = jni_plain.named.GetPrimitiveArrayCritical(env, array, is_copy);
    jni_count_critical(1);
    return record((Loan){"GetPrimitiveArrayCritical", elements, elements});
}

static void JNICALL release_critical(JNIEnv *env, jarray array, void *elements, jint mode) {
    CHECK_CALL(ReleasePrimitiveArrayCritical, JNI_ALLOWS_CRITICAL | JNI_ALLOWS_PENDING,
               jni_check_primitive_array(t, array), take_back(t, "GetPrimitiveArrayCritical", elements, mode))
    jni_plain.named.ReleasePrimitiveArrayCritical(env, array, elements, mode);
    jni_count_critical(-1);
}

// `bytes` is the size of the text at `plain`, which has `length` UTF-16 units, with the zero after it.
#define STRING_FUNCTIONS(Name, Char, is_critical, bytes)                                                       \
    static const Char *JNICALL get_##Name(JNIEnv *env, jstring string, jboolean *is_copy) {                    \
        UNUSED size_t length;                                                                                  \
        CHECK_CALL(Get##Name, (is_critical) ? JNI_ALLOWS_CRITICAL : JNI_ORDINARY, jni_check_string(t, string), \
                   length = string_length(jni_object(string)))                                                 \
        const Char *plain = jni_plain.named.Get##Name(env, string, is_copy);                                   \
        TRY_OR_NULL(plain);                                                                                    \
        jni_count_critical(is_critical);                                                                       \
        return lend_copy("Get" #Name, plain, bytes);                                                           \
    }                                                                                                          \
    static void JNICALL release_##Name(JNIEnv *env, jstring string, const Char *chars) {                       \
        CHECK_CALL(Release##Name, JNI_ALLOWS_PENDING | ((is_critical) ? JNI_ALLOWS_CRITICAL : 0),              \
                   jni_check_string(t, string), chars = chars ? take_back(t, "Get" #Name, chars, 0) : NULL)    \
        jni_plain.named.Release##Name(env, string, chars);                                                     \
        jni_count_critical(-(is_critical));                                                                    \
    }
STRING_FUNCTIONS(StringChars, jchar, false, (length + 1) * sizeof(jchar))
STRING_FUNCTIONS(StringCritical, jchar, true, (length + 1) * sizeof(jchar))
STRING_FUNCTIONS(StringUTFChars, char, false, strlen(plain) + 1)

#define INSTALL_PAIR(Name, suffix)   \
    table->Get##Name = get_##suffix; \
    table->Release##Name = release_##suffix;
#define INSTALL_ELEMENT_FUNCTIONS(Name, ...) INSTALL_PAIR(Name##ArrayElements, Name)

void jni_install_buffer_checks(JniTable *table) {
    JNI_PRIMITIVES(INSTALL_ELEMENT_FUNCTIONS)
    INSTALL_PAIR(PrimitiveArrayCritical, critical)
    INSTALL_PAIR(StringChars, StringChars)
    INSTALL_PAIR(StringCritical, StringCritical)
    INSTALL_PAIR(StringUTFChars, StringUTFChars)
}
