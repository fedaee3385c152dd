#include "runtime/redefinition.h"
#include "base/options.h"
#include "runtime/assumptions.h"
#include "runtime/class_builder.h"
#include "runtime/linking.h"
#include "runtime/throw.h"
#include "runtime/verify.h"
#include "threads/safepoint.h"

bool class_is_redefinable(const Class *cls) { return cls->kind == CLASS_INSTANCE && !cls->is_hidden; }

static Bytes file_bytes(const ClassFile *file) { return (Bytes){file->bytes, file->length}; }
static Text bytes_as_text(Bytes bytes) { return (Text){(const char *)bytes.data, bytes.length}; }
static bool bytes_equal(Bytes a, Bytes b) { return text_equals(bytes_as_text(a), bytes_as_text(b)); }

static Pool *current_version(Class *cls) { return cls->redefinition ? cls->redefinition->current : &cls->pool; }

Bytes class_untransformed_bytes(const Class *cls) {
    return cls->redefinition ? cls->redefinition->untransformed : file_bytes(cls->file);
}

static void set_versions(Class *cls, Pool *current, Bytes untransformed) {
    Bytes kept = class_untransformed_bytes(cls);
    if (bytes_equal(untransformed, file_bytes(current->file)))
        kept = file_bytes(current->file);
    else if (!bytes_equal(untransformed, kept))
        kept = (Bytes){
            memcpy(metaspace_allocate(cls->space, untransformed.length), untransformed.data, untransformed.length),
            untransformed.length};
    if (!cls->redefinition)
        cls->redefinition = METASPACE_NEW(cls->space, Redefinition);
    *cls->redefinition = (Redefinition){current, kept};
}

void class_keep_untransformed(Class *cls, Bytes bytes) { set_versions(cls, &cls->pool, bytes); }

static Text class_entry(const ClassFile *file, uint16_t index) { return index ? pool_text(file, index) : NO_TEXT; }

static bool have_same_supertypes(const ClassFile *old, const ClassFile *new) {
    TRY(text_equals(class_entry(old, old->super_class), class_entry(new, new->super_class)) &&
        old->interface_count == new->interface_count);
    for (uint32_t i = 0; i < old->interface_count; i++)
        TRY(text_equals(pool_text(old, class_file_interface(old, i)), pool_text(new, class_file_interface(new, i))));
    return true;
}

static bool is_same_member(const ClassFile *old, const MemberInfo *before, const ClassFile *new,
                           const MemberInfo *after) {
    return text_equals(pool_utf8(old, before->name), pool_utf8(new, after->name)) &&
           text_equals(pool_utf8(old, before->descriptor), pool_utf8(new, after->descriptor));
}

// ACC_SYNTHETIC may come from an attribute, which tools add and drop freely.
static bool have_same_flags(uint16_t before, uint16_t after) { return !((before ^ after) & ~ACC_SYNTHETIC); }

static bool have_same_fields(const ClassFile *old, const ClassFile *new) {
    TRY(old->field_count == new->field_count);
    for (uint32_t i = 0; i < old->field_count; i++)
        TRY(is_same_member(old, &old->fields[i], new, &new->fields[i]) &&
            have_same_flags(old->fields[i].flags, new->fields[i].flags));
    return true;
}

// The attribute is a list of classes in any order, which starts `skipped` bytes into it.
static bool have_same_classes(const ClassFile *old, const ClassFile *new, Text name, uint32_t skipped) {
    Bytes before = class_file_attribute(old, old->attributes, name),
          after = class_file_attribute(new, new->attributes, name);
    TRY(before.length == after.length);
    for (uint32_t at = skipped; at < before.length; at += 2) {
        uint32_t match = skipped;
        while (match < after.length &&
               !text_equals(pool_text(old, read_u16(before.data + at)), pool_text(new, read_u16(after.data + match))))
            match += 2;
        TRY(match < after.length);
    }
    return true;
}

static bool is_record(const ClassFile *file) {
    return class_file_attribute(file, file->attributes, TEXT("Record")).data;
}

// The methods usually keep their order, so the search starts at the same place.
static const MemberInfo *matching_method(const ClassFile *old, uint32_t number, const ClassFile *new) {
    for (uint32_t i = 0; i < new->method_count; i++) {
        const MemberInfo *candidate = &new->methods[(number + i) % new->method_count];
        if (is_same_member(old, &old->methods[number], new, candidate))
            return candidate;
    }
    return NULL;
}

static jvmtiError compare_methods(const ClassFile *old, const ClassFile *new) {
    if (new->method_count > old->method_count)
        return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_ADDED;
    for (uint32_t i = 0; i < old->method_count; i++) {
        const MemberInfo *match = matching_method(old, i, new);
        if (!match)
            return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_DELETED;
        if (!have_same_flags(old->methods[i].flags, match->flags))
            return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED;
    }
    return JVMTI_ERROR_NONE;
}

static jvmtiError compare_shapes(const ClassFile *old, const ClassFile *new) {
    if (!text_equals(pool_text(old, old->this_class), pool_text(new, new->this_class)))
        return JVMTI_ERROR_NAMES_DONT_MATCH;
    if (!have_same_supertypes(old, new))
        return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED;
    if (!have_same_flags(old->flags, new->flags))
        return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED;
    if (!have_same_classes(old, new, TEXT("NestHost"), 0) || !have_same_classes(old, new, TEXT("NestMembers"), 2) ||
        !have_same_classes(old, new, TEXT("PermittedSubclasses"), 2) || is_record(old) != is_record(new))
        return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED;
    if (!have_same_fields(old, new))
        return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED;
    return compare_methods(old, new);
}

static jvmtiError check_version(Thread *t, const NewVersion *version, Arena *arena, ClassFile *file) {
    Class *cls = version->cls;
    if (!class_is_redefinable(cls))
        return JVMTI_ERROR_UNMODIFIABLE_CLASS;
    BUFFER(message);
    ParseSettings settings = {.privileged = cls->loader->is_privileged,
                              .enable_preview = options.enable_preview,
                              .java_version = (uint16_t)options.jdk_version};
    ParseResult parsed = class_file_parse(version->bytes, settings, arena, file, &message);
    if (parsed != PARSE_OK)
        return parsed == PARSE_UNSUPPORTED_VERSION ? JVMTI_ERROR_UNSUPPORTED_VERSION : JVMTI_ERROR_INVALID_CLASS_FORMAT;
    jvmtiError error = compare_shapes(cls->file, file);
    if (error ||
        (class_link(t, cls) && (!options.verify_remote || cls->loader->is_reflection || verify_version(t, cls, file))))
        return error;
    exception_take(t);
    return JVMTI_ERROR_FAILS_VERIFICATION;
}

static Pool *build_version(Class *cls, const ClassFile *file) {
    Pool *pool = METASPACE_NEW(cls->space, Pool);
    *pool = (Pool){cls, class_keep_file(cls->space, &(ParsedClass){*file}, false),
                   METASPACE_ARRAY(cls->space, uint32_t, file->pool_count),
                   METASPACE_ARRAY(cls->space, Method, cls->method_count)};
    for (uint32_t i = 0; i < cls->method_count; i++) {
        Method *method = &pool->methods[i];
        method_build(pool, matching_method(cls->file, i, pool->file), method);
        method->dispatch_index = cls->methods[i].dispatch_index;
        symbol_release(method->name); // the first version holds both for as long as the class lives
        symbol_release(method->descriptor);
    }
    return pool;
}

// At a safepoint.
static void install(Thread *t, const NewVersion *version, const ClassFile *file) {
    Class *cls = version->cls;
    Pool *old = current_version(cls);
    bool differs = !bytes_equal(version->bytes, file_bytes(old->file));
    set_versions(cls, differs ? build_version(cls, file) : old, version->untransformed);
    if (!differs)
        return;
    for (Method *method = old->methods; method < old->methods + cls->method_count; method++)
        if (method->kind == METHOD_BYTECODE)
            method->flags |= METHOD_REPLACED;
    assumptions_class_redefined(t, cls);
}

jvmtiError classes_redefine(Thread *t, const NewVersion *versions, uint32_t count) {
    SCRATCH_ARENA(scratch);
    ClassFile *files = ARENA_ARRAY(&scratch, ClassFile, count);
    for (uint32_t i = 0; i < count; i++) {
        jvmtiError error = check_version(t, &versions[i], &scratch, &files[i]);
        if (error)
            return error;
    }
    safepoint_begin(t);
    for (uint32_t i = 0; i < count; i++)
        install(t, &versions[i], &files[i]);
    safepoint_end(t);
    return JVMTI_ERROR_NONE;
}
