// Reading and writing fields. Final ones can be written, as System.setOut needs.
#include "jni/functions.h"
#include "jni/values.h"
#include "runtime/objects.h"

static ALWAYS_INLINE Object *holder_of(const Field *field, jobject target) {
    return UNLIKELY(field_is_static(field)) ? class_mirror(field->holder) : jni_object(target);
}

static ALWAYS_INLINE jvalue get_field(JNIEnv *env, jobject target, jfieldID id, BasicType type) {
    ENTER_VM(env);
    const Field *field = (const Field *)id;
    return jni_from_value(t, type,
                          object_read(holder_of(field, target), field->offset, type, field->flags & ACC_VOLATILE));
}

static ALWAYS_INLINE void set_field(JNIEnv *env, jobject target, jfieldID id, BasicType type, jvalue value) {
    ENTER_VM(env);
    const Field *field = (const Field *)id;
    object_write(holder_of(field, target), field->offset, type, field->flags & ACC_VOLATILE, jni_to_value(type, value));
}

#define AS_ACCESSORS(Name, Type, member, type)                                             \
    static Type JNICALL get_##Name(JNIEnv *env, jobject target, jfieldID id) {             \
        return get_field(env, target, id, type).member;                                    \
    }                                                                                      \
    static void JNICALL set_##Name(JNIEnv *env, jobject target, jfieldID id, Type value) { \
        set_field(env, target, id, type, (jvalue){.member = value});                       \
    }
JNI_TYPES(AS_ACCESSORS)

#define INSTALL_ACCESSORS(Name, ...)                                      \
    table->Get##Name##Field = table->GetStatic##Name##Field = get_##Name; \
    table->Set##Name##Field = table->SetStatic##Name##Field = set_##Name;

void jni_install_fields(JniTable *table) { JNI_TYPES(INSTALL_ACCESSORS) }
