// Tells the library what the -ea and -da options ask for.
#include "base/options.h"
#include "jdk/reflection.h"
#include "jni/env.h"
#include "runtime/loading.h"
#include "runtime/objects.h"
#include "runtime/strings.h"

// How closely the rule fits the class: 0 for not at all, and most for the class's own name.
static uint32_t rule_fit(const AssertionRule *rule, Text class_name) {
    Text name = text_of(rule->name);
    if (!rule->is_package)
        return text_equals(class_name, name) ? UINT32_MAX : 0;
    if (name.length == 0)
        return !memchr(class_name.chars, '.', class_name.length);
    bool encloses =
        class_name.length > name.length && text_starts_with(class_name, name) && class_name.chars[name.length] == '.';
    return encloses ? name.length : 0;
}

JVM_EXPORT(jboolean, JVM_DesiredAssertionStatus, JNIEnv *env, UNUSED jclass unused, jclass mirror) {
    ENTER_VM(env);
    const Class *cls = jni_class(mirror);
    bool enabled = cls->loader == &boot_loader ? options.system_assertions : options.user_assertions;
    if (cls->kind != CLASS_INSTANCE || !options.assertion_rules.count)
        return enabled && cls->kind == CLASS_INSTANCE;
    BUFFER(name);
    class_append_name(&name, cls);
    uint32_t best = 1;
    for (uint32_t i = 0; i < options.assertion_rules.count; i++) {
        uint32_t fit = rule_fit(&options.assertion_rules.items[i], buffer_text(&name));
        if (fit >= best) {
            best = fit;
            enabled = options.assertion_rules.items[i].enable;
        }
    }
    return enabled;
}

static bool store_rules(Thread *t, Handle directives, bool of_packages, uint32_t names_offset,
                        uint32_t enabled_offset) {
    SCRATCH_ARENA(scratch);
    Text *names = ARENA_ARRAY(&scratch, Text, options.assertion_rules.count);
    uint8_t *enabled = ARENA_ARRAY(&scratch, uint8_t, options.assertion_rules.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < options.assertion_rules.count; i++) {
        const AssertionRule *rule = &options.assertion_rules.items[i];
        if (rule->is_package == of_packages) {
            names[count] = text_of(rule->name);
            enabled[count++] = rule->enable;
        }
    }
    TRY(store_field_result(t, directives, names_offset, string_array_new(t, names, count)));
    Object *flags = array_new(t, library.arrays[TYPE_BOOLEAN], (int32_t)count);
    if (flags && count)
        memcpy(ARRAY_DATA(uint8_t, flags), enabled, count);
    return store_field_result(t, directives, enabled_offset, flags);
}

JVM_EXPORT(jobject, JVM_AssertionStatusDirectives, JNIEnv *env, UNUSED jclass unused) {
    ENTER_VM(env);
    Class *kind = class_load_system(t, "java/lang/AssertionStatusDirectives");
    jobject directives = kind ? jni_local(t, object_new(t, kind)) : NULL;
    TRY_OR_NULL(directives &&
                store_rules(t, jni_handle(directives), false, FIELD_OFFSET(kind, "classes"),
                            FIELD_OFFSET(kind, "classEnabled")) &&
                store_rules(t, jni_handle(directives), true, FIELD_OFFSET(kind, "packages"),
                            FIELD_OFFSET(kind, "packageEnabled")));
    OBJECT_FIELD(uint8_t, jni_object(directives), FIELD_OFFSET(kind, "deflt")) = options.user_assertions;
    return directives;
}
