#include "runtime/verify.h"

#include "archive/archive.h"
#include "classfile/verifier.h"
#include "runtime/jdk_library.h"
#include "runtime/loading.h"
#include "runtime/members.h"
#include "runtime/throw.h"
#include "threads/safepoint.h"
#include <jni.h>

// Older classes have no stack maps. Classes of this very version may have wrong ones, and then get a second try.
enum { FIRST_VERSION_WITH_MAPS = 50 };

// A hidden class can't be found by its name.
static Class *class_named(Thread *t, Class *cls, Text name) {
    return symbol_is(cls->name, name) ? cls : class_load(t, cls->loader, name);
}

// JVMS 4.10.1.2: any class passes for an interface, so the source is loaded only if the target is a class.
static bool test_assignable(Thread *t, Class *cls, Text target_name, Text source_name, bool *holds) {
    Class *target = class_named(t, cls, target_name);
    TRY(target);
    *holds = class_is_interface(target);
    if (source_name.chars[0] == '[') {
        *holds = target->loader == &boot_loader && (text_equals(target_name, TEXT("java/lang/Cloneable")) ||
                                                    text_equals(target_name, TEXT("java/io/Serializable")));
    } else if (!*holds) {
        Class *source = class_named(t, cls, source_name);
        TRY(source);
        while (source && source != target)
            source = source->super;
        *holds = source != NULL;
    }
    return true;
}

static const Class *superclass_named(const Class *cls, Text name) {
    do
        cls = cls->super;
    while (cls && !symbol_is(cls->name, name));
    return cls;
}

static bool is_protected_elsewhere(const Class *cls, const ClassFile *file, const Class *owner, uint16_t index) {
    PoolMember member = pool_member(file, index);
    if (pool_tag(file, index) == POOL_FIELD) {
        const Field *field = field_lookup(owner, member.name, member.descriptor);
        return field && field->flags & ACC_PROTECTED && !class_same_package(cls, field->holder);
    }
    for (; owner; owner = owner->super) {
        const Method *method = class_declared_method(owner, member.name, member.descriptor);
        if (method)
            return method->flags & ACC_PROTECTED && !class_same_package(cls, owner);
    }
    return false;
}

static bool test_protected(Thread *t, Class *cls, const ClassFile *file, const Constraint *constraint, bool *holds) {
    *holds = true;
    if (!superclass_named(cls, constraint->target))
        return true;
    const Class *owner = class_named(t, cls, constraint->target);
    TRY(owner);
    if (!class_is_subtype(cls, owner) || !is_protected_elsewhere(cls, file, owner, constraint->member))
        return true;
    // Were Object to pass for an interface here too, any interface could clone and finalize any object.
    *holds = false;
    return text_equals(constraint->source, TEXT("java/lang/Object")) ||
           test_assignable(t, cls, symbol_text(cls->name), constraint->source, holds);
}

static bool test_constraint(Thread *t, Class *cls, const ClassFile *file, const Constraint *constraint, bool *holds) {
    return constraint->kind == CONSTRAINT_PROTECTED
               ? test_protected(t, cls, file, constraint, holds)
               : test_assignable(t, cls, constraint->target, constraint->source, holds);
}

// In Class.verified, each of these is followed by its two names.
typedef struct {
    uint16_t kind, member, target_length, source_length;
} KeptConstraint;

static void keep_constraints(Class *cls, const ConstraintList *constraints) {
    if (!archives.output_path || cls->is_hidden)
        return;
    BUFFER(kept);
    for (const Constraint *one = constraints->items; one < constraints->items + constraints->count; one++) {
        KeptConstraint header = {one->kind, one->member, (uint16_t)one->target.length, (uint16_t)one->source.length};
        buffer_append(&kept, (Text){(const char *)&header, sizeof header});
        buffer_append(&kept, one->target);
        buffer_append(&kept, one->source);
    }
    uint8_t *data = memcpy(metaspace_allocate(cls->space, kept.length + 1), buffer_string(&kept), kept.length);
    cls->verified.length = (uint32_t)kept.length;
    STORE_RELEASE(cls->verified.data, data);
}

// The same bytes passed in an earlier run, so only what depends on other classes is left to check.
static bool replay_constraints(Thread *t, Class *cls, bool *hold) {
    const char *at = (const char *)LOAD_ACQUIRE(cls->verified.data);
    *hold = at != NULL;
    for (const char *end = at ? at + cls->verified.length : NULL; *hold && at < end;) {
        KeptConstraint kept;
        memcpy(&kept, at, sizeof kept);
        Text target = {at + sizeof kept, kept.target_length},
             source = {target.chars + target.length, kept.source_length};
        TRY(test_constraint(t, cls, cls->file, &(Constraint){kept.kind, kept.member, target, source}, hold));
        at = source.chars + source.length;
    }
    return true;
}

// False if loading throws. Otherwise `*result` has the verdict.
static bool check_types(Thread *t, Class *cls, const ClassFile *file, VerifierResult *result, Buffer *message) {
    SCRATCH_ARENA(arena);
    VerifierInput input = {file, symbol_text(cls->name)};
    ConstraintList constraints;
    *result = verifier_run(input, &arena, &constraints, message);
    for (uint32_t i = 0; i < constraints.count; i++) {
        bool holds = false;
        TRY(test_constraint(t, cls, file, &constraints.items[i], &holds));
        if (!holds) {
            buffer_free(message);
            input.refuted_constraint = i + 1;
            *result = verifier_run(input, &arena, &constraints, message);
            REQUIRE(*result != VERIFIER_OK);
            break;
        }
    }
    if (*result == VERIFIER_OK && file == cls->file)
        keep_constraints(cls, &constraints);
    return true;
}

typedef struct {
    const Class *cls;
    const ClassFile *file;
    Arena *texts;
} Inference;

// The innermost. Verifications nest, since loading a class can run a loader's code.
static _Thread_local const Inference *inference;

const ClassFile *verify_file_of(const Class *cls) {
    return inference && inference->cls == cls ? inference->file : cls->file;
}

const char *verify_keep_text(Text text) {
    return memcpy(arena_allocate(inference->texts, text.length + 1), text.chars, text.length);
}

typedef jboolean InferenceVerifier(JNIEnv *env, jclass cls, char *message, jint message_size, jint major_version);
enum { INFERRED_OK = 1, INFERRED_NO_MEMORY, INFERRED_FORMAT_ERROR };

static jboolean call_libverify(Thread *t, const Class *cls, char *message, jint message_size) {
    static InferenceVerifier *found;
    JNIEnv *env = (JNIEnv *)t;
    jboolean verdict = INFERRED_NO_MEMORY;
    thread_enter_safe(t);
    if (!LOAD_ACQUIRE(found))
        STORE_RELEASE(found, jdk_library_function("verify", "VerifyClassForMajorVersion"));
    if ((*env)->PushLocalFrame(env, 1) == JNI_OK) {
        jclass mirror = (*env)->NewLocalRef(env, (jobject)mirror_handle(cls).slot);
        verdict = LOAD_ACQUIRE(found)(env, mirror, message, message_size, inference->file->major_version);
        (*env)->PopLocalFrame(env, NULL);
    }
    thread_leave_safe(t);
    return verdict;
}

// JVMS 4.10.2, by the JDK's libverify. A message from the first try is the more useful, and is kept.
static bool infer_types(Thread *t, const Class *cls, const ClassFile *file, const Buffer *first_message) {
    SCRATCH_ARENA(texts);
    const Inference *outer = inference, own = {cls, file, &texts};
    inference = &own;
    jint message_size = cls->name->length + 256;
    char *message = arena_allocate(&texts, (size_t)message_size);
    jboolean verdict = call_libverify(t, cls, message, message_size);
    inference = outer;
    TRY(!exception_is_pending(t));
    ThrowableKind error = verdict == INFERRED_FORMAT_ERROR ? CLASS_FORMAT_ERROR
                          : verdict == INFERRED_NO_MEMORY  ? OUT_OF_MEMORY_ERROR
                                                           : VERIFY_ERROR;
    return verdict == INFERRED_OK ||
           throw_new(t, error, "%s", first_message->length ? buffer_string(first_message) : message);
}

bool verify_version(Thread *t, Class *cls, const ClassFile *file) {
    BUFFER(message);
    if (file->major_version >= FIRST_VERSION_WITH_MAPS) {
        VerifierResult result = VERIFIER_OK;
        TRY(check_types(t, cls, file, &result, &message));
        if (result == VERIFIER_OK)
            return true;
        if (file->major_version > FIRST_VERSION_WITH_MAPS || result == VERIFIER_UNREADABLE_MAP)
            return throw_new(t, result == VERIFIER_TYPE_ERROR ? VERIFY_ERROR : CLASS_FORMAT_ERROR, "%s",
                             buffer_string(&message));
    }
    return infer_types(t, cls, file, &message);
}

bool verify_class(Thread *t, Class *cls) {
    bool holds;
    return replay_constraints(t, cls, &holds) && (holds || verify_version(t, cls, cls->file));
}
