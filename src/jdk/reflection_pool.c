// The natives of jdk.internal.reflect.ConstantPool. The object that stands for a pool is its class's mirror.
#include "jdk/reflection.h"
#include "jni/env.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/members.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

enum {
    METHOD_TAGS = TAG_BIT(POOL_METHOD) | TAG_BIT(POOL_INTERFACE_METHOD),
    MEMBER_TAGS = METHOD_TAGS | TAG_BIT(POOL_FIELD),
};

static Class *entry_class(Thread *t, Class *cls, uint32_t index, bool may_load) {
    return may_load ? reflection_pool_class(t, cls, index)
                    : class_find_loaded(cls->loader, pool_text(cls->file, index));
}

static Object *member_at(Thread *t, Class *cls, uint32_t index, bool may_load) {
    PoolMember member = pool_member(cls->file, index);
    Class *owner = entry_class(t, cls, member.owner, may_load);
    TRY_OR_NULL(owner && class_link(t, owner));
    bool is_field = pool_tag(cls->file, index) == POOL_FIELD;
    Field *field = is_field ? field_lookup(owner, member.name, member.descriptor) : NULL;
    Method *method = is_field ? NULL : method_lookup(owner, member.name, member.descriptor);
    if (field || method)
        return field ? reflected_field_new(t, field) : reflected_method_new(t, method);
    Class *failure = class_load_system(t, "java/lang/RuntimeException");
    if (failure)
        throw_class(t, failure,
                    is_field ? TEXT("Unable to look up field in target class")
                             : TEXT("Unable to look up method in target class"),
                    null_handle);
    return NULL;
}

static Object *member_texts(Thread *t, const ClassFile *file, uint32_t index) {
    PoolMember member = pool_member(file, index);
    return string_array_new(t, (Text[]){pool_text(file, member.owner), member.name, member.descriptor}, 3);
}

static Object *name_and_type_texts(Thread *t, const ClassFile *file, const uint8_t *data) {
    return string_array_new(t, (Text[]){pool_utf8(file, read_u16(data)), pool_utf8(file, read_u16(data + 2))}, 2);
}

// `answer` may use `t`, `cls` and `index`.
#define POOL_QUERY(Result, name, tags, answer)                                                                   \
    JVM_EXPORT(Result, JVM_ConstantPoolGet##name, JNIEnv *env, UNUSED jobject pool, jclass mirror, jint index) { \
        ENTER_VM(env);                                                                                           \
        Class *cls = jni_class(mirror);                                                                          \
        return reflection_check_pool_index(t, cls->file, index, tags) ? (Result)(answer) : (Result)0;            \
    }
#define OBJECT_QUERY(name, tags, answer) POOL_QUERY(jobject, name, tags, jni_local(t, answer))
#define DATA pool_data(cls->file, index)

OBJECT_QUERY(ClassAt, TAG_BIT(POOL_CLASS), mirror_or_null(entry_class(t, cls, index, true)))
OBJECT_QUERY(ClassAtIfLoaded, TAG_BIT(POOL_CLASS), mirror_or_null(entry_class(t, cls, index, false)))
OBJECT_QUERY(MethodAt, METHOD_TAGS, member_at(t, cls, index, true))
OBJECT_QUERY(MethodAtIfLoaded, METHOD_TAGS, member_at(t, cls, index, false))
OBJECT_QUERY(FieldAt, TAG_BIT(POOL_FIELD), member_at(t, cls, index, true))
OBJECT_QUERY(FieldAtIfLoaded, TAG_BIT(POOL_FIELD), member_at(t, cls, index, false))
OBJECT_QUERY(MemberRefInfoAt, MEMBER_TAGS, member_texts(t, cls->file, index))
OBJECT_QUERY(NameAndTypeRefInfoAt, TAG_BIT(POOL_NAME_AND_TYPE), name_and_type_texts(t, cls->file, DATA))
OBJECT_QUERY(StringAt, TAG_BIT(POOL_STRING), string_intern_text(t, pool_text(cls->file, index)))
OBJECT_QUERY(UTF8At, TAG_BIT(POOL_UTF8), string_new(t, pool_utf8(cls->file, index)))
POOL_QUERY(jint, ClassRefIndexAt, MEMBER_TAGS, read_u16(DATA))
POOL_QUERY(jint, NameAndTypeRefIndexAt, MEMBER_TAGS | TAG_BIT(POOL_INVOKE_DYNAMIC), read_u16(DATA + 2))
POOL_QUERY(jint, IntAt, TAG_BIT(POOL_INTEGER), read_u32(DATA))
POOL_QUERY(jlong, LongAt, TAG_BIT(POOL_LONG), read_u64(DATA))
POOL_QUERY(jfloat, FloatAt, TAG_BIT(POOL_FLOAT), ((Value){.bits = read_u32(DATA)}).f)
POOL_QUERY(jdouble, DoubleAt, TAG_BIT(POOL_DOUBLE), ((Value){.bits = read_u64(DATA)}).d)
POOL_QUERY(jbyte, TagAt, UINT32_MAX, pool_tag(cls->file, index))

JVM_EXPORT(jint, JVM_ConstantPoolGetSize, JNIEnv *env, UNUSED jobject pool, jclass mirror) {
    ENTER_VM(env);
    return jni_class(mirror)->file->pool_count;
}

JVM_EXPORT(jobject, JVM_GetClassConstantPool, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Class *kind = jni_class(mirror)->file ? class_load_system(t, "jdk/internal/reflect/ConstantPool") : NULL;
    Object *pool = kind ? object_new(t, kind) : NULL;
    if (pool)
        heap_store(pool, FIELD_OFFSET(kind, "constantPoolOop"), jni_object(mirror));
    return jni_local(t, pool);
}
