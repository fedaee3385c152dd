// Strings. Native code always gets a copy of the characters, with a zero after them.
#include "runtime/strings.h"
#include "jni/functions.h"
#include "runtime/throw.h"

static jstring JNICALL new_string(JNIEnv *env, const jchar *chars, jsize length) {
    ENTER_VM(env);
    if (length < 0) {
        throw_new(t, NEGATIVE_ARRAY_SIZE_EXCEPTION, "%d", length);
        return NULL;
    }
    return jni_local(t, string_new_utf16(t, chars, length));
}

static jstring JNICALL new_string_utf8(JNIEnv *env, const char *chars) {
    ENTER_VM(env);
    return chars ? jni_local(t, string_new(t, text_of(chars))) : NULL;
}

static jsize JNICALL get_length(JNIEnv *env, jstring string) {
    ENTER_VM(env);
    return string_length(jni_object(string));
}

static jlong JNICALL get_long_utf8_length(JNIEnv *env, jstring string) {
    ENTER_VM(env);
    BUFFER(utf8);
    string_append_utf8(&utf8, jni_object(string));
    return (jlong)utf8.length;
}

static jsize JNICALL get_utf8_length(JNIEnv *env, jstring string) {
    jlong length = get_long_utf8_length(env, string);
    return (jsize)MIN(length, INT32_MAX - 1);
}

static const jchar *JNICALL get_chars(JNIEnv *env, jstring string, jboolean *is_copy) {
    ENTER_VM(env);
    int32_t length = string_length(jni_object(string));
    jchar *chars = malloc(((size_t)length + 1) * sizeof *chars);
    TRY_OR_NULL(chars);
    string_copy_utf16(jni_object(string), 0, length, chars);
    chars[length] = 0;
    jni_note_copy(is_copy, true);
    return chars;
}

static const char *JNICALL get_utf8(JNIEnv *env, jstring string, jboolean *is_copy) {
    ENTER_VM(env);
    Buffer utf8 = {0};
    string_append_utf8(&utf8, jni_object(string));
    buffer_append_char(&utf8, '\0');
    jni_note_copy(is_copy, true);
    return utf8.chars;
}

static void JNICALL release_chars(UNUSED JNIEnv *env, UNUSED jstring string, const jchar *chars) {
    free((void *)chars);
}
static void JNICALL release_utf8(UNUSED JNIEnv *env, UNUSED jstring string, const char *chars) { free((void *)chars); }

static bool check_region(Thread *t, jstring string, jsize start, jsize count) {
    return jni_region_fits(start, count, string_length(jni_object(string))) || throw_plain(t, STRING_INDEX_EXCEPTION);
}

static void JNICALL get_region(JNIEnv *env, jstring string, jsize start, jsize count, jchar *chars) {
    ENTER_VM(env);
    if (check_region(t, string, start, count))
        string_copy_utf16(jni_object(string), start, count, chars);
}

static void JNICALL get_utf8_region(JNIEnv *env, jstring string, jsize start, jsize count, char *chars) {
    ENTER_VM(env);
    if (!check_region(t, string, start, count) || !chars)
        return;
    BUFFER(utf8);
    string_append_utf8_range(&utf8, jni_object(string), start, count);
    memcpy(chars, buffer_string(&utf8), utf8.length + 1);
}

void jni_install_strings(JniTable *table) {
    table->NewString = new_string;
    table->NewStringUTF = new_string_utf8;
    table->GetStringLength = get_length;
    table->GetStringUTFLength = get_utf8_length;
    INSTALL_BY_SLOT(table, SLOT_GET_STRING_UTF_LENGTH_AS_LONG, get_long_utf8_length);
    table->GetStringChars = table->GetStringCritical = get_chars;
    table->ReleaseStringChars = table->ReleaseStringCritical = release_chars;
    table->GetStringUTFChars = get_utf8;
    table->ReleaseStringUTFChars = release_utf8;
    table->GetStringRegion = get_region;
    table->GetStringUTFRegion = get_utf8_region;
}
