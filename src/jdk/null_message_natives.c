// NullPointerException.getExtendedNPEMessage.
#include "base/options.h"
#include "classfile/null_message.h"
#include "jni/env.h"
#include "runtime/backtrace.h"
#include "runtime/strings.h"

JVM_EXPORT(jstring, JVM_GetExtendedNPEMessage, JNIEnv *env, jthrowable throwable) {
    ENTER_VM(env);
    Method *method = NULL;
    uint32_t bci = 0;
    TRY_OR_NULL(options.helpful_null_messages && backtrace_top(jni_object(throwable), &method, &bci));
    BUFFER(message);
    TRY_OR_NULL(method->kind == METHOD_BYTECODE &&
                null_message_append(&message, method->pool->file, method->info, bci));
    return jni_local(t, string_new(t, buffer_text(&message)));
}
