// The JVM_* functions through which libverify reads a class. They describe it as its file does.
#include "jni/env.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/verify.h"

typedef struct {
    jint start, end, handler, catch_type;
} ExceptionTableEntry;

// The caller's reference keeps the class alive, and metadata never moves.
static const Class *class_of(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return jni_class(mirror);
}

// Arrays and primitives declare nothing.
static const ClassFile *file_of(JNIEnv *env, jclass mirror) {
    static const ClassFile empty;
    const ClassFile *file = verify_file_of(class_of(env, mirror));
    return file ? file : &empty;
}

static const MemberInfo *method_of(JNIEnv *env, jclass mirror, jint number) {
    return &file_of(env, mirror)->methods[number];
}

static CodeInfo code_of(JNIEnv *env, jclass mirror, jint number) {
    const MemberInfo *method = method_of(env, mirror, number);
    return method->code ? class_file_code(file_of(env, mirror), method) : (CodeInfo){0};
}

static PoolMember member_of(JNIEnv *env, jclass mirror, jint index) {
    return pool_member(file_of(env, mirror), (uint32_t)index);
}

static Bytes exceptions_of(JNIEnv *env, jclass mirror, jint number) {
    return class_file_attribute(file_of(env, mirror), method_of(env, mirror, number)->attributes, TEXT("Exceptions"));
}

JVM_EXPORT(jclass, JVM_FindClassFromClass, JNIEnv *env, const char *name, jboolean initialize, jclass from) {
    ENTER_VM(env);
    Class *cls = class_load(t, from ? jni_class(from)->loader : &boot_loader, text_of(name));
    TRY_OR_NULL(cls && (!initialize || class_initialize(t, cls)));
    return jni_local_class(t, cls);
}

JVM_EXPORT(jboolean, JVM_IsSameClassPackage, JNIEnv *env, jclass first, jclass second) {
    return class_same_package(class_of(env, first), class_of(env, second));
}

JVM_EXPORT(void, JVM_ReleaseUTF, UNUSED const char *text) {} // each text lasts until the verification ends

JVM_EXPORT(const char *, JVM_GetClassNameUTF, JNIEnv *env, jclass cls) { return class_of(env, cls)->name->chars; }
JVM_EXPORT(jint, JVM_GetClassCPEntriesCount, JNIEnv *env, jclass cls) { return file_of(env, cls)->pool_count; }
JVM_EXPORT(jint, JVM_GetClassFieldsCount, JNIEnv *env, jclass cls) { return file_of(env, cls)->field_count; }
JVM_EXPORT(jint, JVM_GetClassMethodsCount, JNIEnv *env, jclass cls) { return file_of(env, cls)->method_count; }

JVM_EXPORT(void, JVM_GetClassCPTypes, JNIEnv *env, jclass cls, unsigned char *tags) {
    const ClassFile *file = file_of(env, cls);
    for (uint32_t index = 0; index < file->pool_count; index++)
        tags[index] = pool_tag(file, index);
}

JVM_EXPORT(jint, JVM_GetFieldIxModifiers, JNIEnv *env, jclass cls, jint number) {
    return file_of(env, cls)->fields[number].flags;
}

JVM_EXPORT(const char *, JVM_GetMethodIxNameUTF, JNIEnv *env, jclass cls, jint number) {
    return verify_keep_text(pool_utf8(file_of(env, cls), method_of(env, cls, number)->name));
}
JVM_EXPORT(const char *, JVM_GetMethodIxSignatureUTF, JNIEnv *env, jclass cls, jint number) {
    return verify_keep_text(pool_utf8(file_of(env, cls), method_of(env, cls, number)->descriptor));
}
JVM_EXPORT(jint, JVM_GetMethodIxModifiers, JNIEnv *env, jclass cls, jint number) {
    return method_of(env, cls, number)->flags;
}
JVM_EXPORT(jint, JVM_GetMethodIxArgsSize, JNIEnv *env, jclass cls, jint number) {
    return (jint)class_file_argument_slots(file_of(env, cls), method_of(env, cls, number));
}
JVM_EXPORT(jboolean, JVM_IsConstructorIx, JNIEnv *env, jclass cls, jint number) {
    return text_equals(pool_utf8(file_of(env, cls), method_of(env, cls, number)->name), TEXT("<init>"));
}
// Tamp adds no methods to a class.
JVM_EXPORT(jboolean, JVM_IsVMGeneratedMethodIx, UNUSED JNIEnv *env, UNUSED jclass cls, UNUSED jint number) {
    return JNI_FALSE;
}

JVM_EXPORT(jint, JVM_GetMethodIxLocalsCount, JNIEnv *env, jclass cls, jint number) {
    return code_of(env, cls, number).max_locals;
}
JVM_EXPORT(jint, JVM_GetMethodIxMaxStack, JNIEnv *env, jclass cls, jint number) {
    return code_of(env, cls, number).max_stack;
}
JVM_EXPORT(jint, JVM_GetMethodIxByteCodeLength, JNIEnv *env, jclass cls, jint number) {
    return (jint)code_of(env, cls, number).length;
}
JVM_EXPORT(jint, JVM_GetMethodIxExceptionTableLength, JNIEnv *env, jclass cls, jint number) {
    return code_of(env, cls, number).handler_count;
}

JVM_EXPORT(void, JVM_GetMethodIxByteCode, JNIEnv *env, jclass cls, jint number, unsigned char *bytecode) {
    CodeInfo code = code_of(env, cls, number);
    if (code.bytecode)
        memcpy(bytecode, code.bytecode, code.length);
}

JVM_EXPORT(void, JVM_GetMethodIxExceptionTableEntry, JNIEnv *env, jclass cls, jint number, jint position,
           ExceptionTableEntry *entry) {
    CodeInfo code = code_of(env, cls, number);
    Handler handler = code_handler(&code, (uint32_t)position);
    *entry = (ExceptionTableEntry){handler.start, handler.end, handler.handler, handler.catch_type};
}

JVM_EXPORT(jint, JVM_GetMethodIxExceptionsCount, JNIEnv *env, jclass cls, jint number) {
    Bytes exceptions = exceptions_of(env, cls, number);
    return exceptions.data ? read_u16(exceptions.data) : 0;
}

JVM_EXPORT(void, JVM_GetMethodIxExceptionIndexes, JNIEnv *env, jclass cls, jint number, unsigned short *indexes) {
    Bytes exceptions = exceptions_of(env, cls, number);
    for (uint32_t at = 2; at < exceptions.length; at += 2)
        *indexes++ = read_u16(exceptions.data + at);
}

JVM_EXPORT(const char *, JVM_GetCPClassNameUTF, JNIEnv *env, jclass mirror, jint index) {
    const Class *cls = class_of(env, mirror);
    const ClassFile *file = verify_file_of(cls);
    return index == file->this_class ? cls->name->chars : verify_keep_text(pool_text(file, (uint32_t)index));
}
JVM_EXPORT(const char *, JVM_GetCPFieldClassNameUTF, JNIEnv *env, jclass cls, jint index) {
    return JVM_GetCPClassNameUTF(env, cls, member_of(env, cls, index).owner);
}
JVM_EXPORT(const char *, JVM_GetCPMethodClassNameUTF, JNIEnv *env, jclass cls, jint index) {
    return JVM_GetCPFieldClassNameUTF(env, cls, index);
}
JVM_EXPORT(const char *, JVM_GetCPMethodNameUTF, JNIEnv *env, jclass cls, jint index) {
    return verify_keep_text(member_of(env, cls, index).name);
}
JVM_EXPORT(const char *, JVM_GetCPFieldSignatureUTF, JNIEnv *env, jclass cls, jint index) {
    return verify_keep_text(member_of(env, cls, index).descriptor);
}
JVM_EXPORT(const char *, JVM_GetCPMethodSignatureUTF, JNIEnv *env, jclass cls, jint index) {
    return JVM_GetCPFieldSignatureUTF(env, cls, index);
}

// These two give -1 unless `holder` itself declares the member.
JVM_EXPORT(jint, JVM_GetCPFieldModifiers, JNIEnv *env, jclass cls, jint index, jclass holder) {
    PoolMember member = member_of(env, cls, index);
    const Field *field = class_declared_field(class_of(env, holder), member.name, member.descriptor);
    return field ? field->flags : -1;
}
JVM_EXPORT(jint, JVM_GetCPMethodModifiers, JNIEnv *env, jclass cls, jint index, jclass holder) {
    PoolMember member = member_of(env, cls, index);
    const Method *method = class_declared_method(class_of(env, holder), member.name, member.descriptor);
    return method ? method->flags : -1;
}
