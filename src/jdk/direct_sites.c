#include "jdk/direct_sites.h"
#include "base/options.h"
#include "gc/barrier.h"
#include "model/library.h"
#include "runtime/access.h"
#include "runtime/loading.h"
#include "runtime/resolve.h"
#include "runtime/throw.h"

#define INVOKE "java/lang/invoke/"
#define METHOD_TYPE "L" INVOKE "MethodType;"
#define BOOTSTRAP(parameters) \
    "(L" INVOKE "MethodHandles$Lookup;Ljava/lang/String;" METHOD_TYPE parameters ")L" INVOKE "CallSite;"

typedef enum { FACTORY_LAMBDA, FACTORY_LAMBDA_WITH_OPTIONS, FACTORY_CONCAT, FACTORY_RECORD, FACTORY_OTHER } Factory;

static const struct {
    const char *class_name, *name, *descriptor;
} factories[] = {
    [FACTORY_LAMBDA] = {INVOKE "LambdaMetafactory", "metafactory",
                        BOOTSTRAP(METHOD_TYPE "L" INVOKE "MethodHandle;" METHOD_TYPE)},
    [FACTORY_LAMBDA_WITH_OPTIONS] = {INVOKE "LambdaMetafactory", "altMetafactory", BOOTSTRAP("[Ljava/lang/Object;")},
    [FACTORY_CONCAT] = {INVOKE "StringConcatFactory", "makeConcatWithConstants",
                        BOOTSTRAP("Ljava/lang/String;[Ljava/lang/Object;")},
    [FACTORY_RECORD] = {"java/lang/runtime/ObjectMethods", "bootstrap",
                        "(L" INVOKE "MethodHandles$Lookup;Ljava/lang/String;L" INVOKE "TypeDescriptor;Ljava/lang/Class;"
                        "Ljava/lang/String;[L" INVOKE "MethodHandle;)Ljava/lang/Object;"},
};

static Factory factory_of(Thread *t, Class *caller, uint32_t handle_index) {
    const uint8_t *handle = pool_data(caller->file, handle_index);
    if (handle[0] != REF_INVOKE_STATIC || pool_tag(caller->file, read_u16(handle + 1)) != POOL_METHOD)
        return FACTORY_OTHER;
    PoolMember method = pool_member(caller->file, read_u16(handle + 1));
    Factory factory = 0;
    while (factory < FACTORY_OTHER &&
           !(text_equals(method.name, text_of(factories[factory].name)) &&
             text_equals(method.descriptor, text_of(factories[factory].descriptor)) &&
             text_equals(pool_text(caller->file, method.owner), text_of(factories[factory].class_name))))
        factory++;
    // No loader can give another class for such a name, but a program's own may refuse it.
    return caller->loader->is_builtin || resolve_class(t, &caller->pool, method.owner) ? factory : FACTORY_OTHER;
}

uint16_t direct_site_argument(const DirectSite *site, uint32_t number, PoolTag tag) {
    uint16_t index = number < site->argument_count ? read_u16(site->arguments + (size_t)2 * number) : 0;
    return pool_tag(site->caller->file, index) == tag ? index : 0;
}

Class *direct_site_define(Thread *t, ClassWriter *writer, Class *host, bool is_strong) {
    ClassDefinition definition = {
        .loader = host->loader,
        .bytes = class_writer_finish(writer),
        .source = host->name->chars,
        .protection_domain = handle_new(t, heap_load(class_mirror(host), offsets.mirror_protection_domain)),
        .is_generated = true,
        .is_hidden = true,
        .is_strong = is_strong,
        .nest_host = class_nest_host(t, host),
    };
    Class *cls = definition.bytes.data && definition.nest_host ? class_define(t, &definition) : NULL;
    TRY_OR_NULL(cls);
    handle_new(t, class_mirror(cls));
    return cls;
}

// Only the library's own generator follows these.
static bool has_lambda_properties(void) {
    return options_property("jdk.internal.lambda.dumpProxyClasses") ||
           options_property("jdk.internal.lambda.disableEagerInitialization");
}

bool linker_link_directly(Thread *t, Class *caller, uint32_t index, DirectCall *call) {
    if (!options.use_direct_linking)
        return true;
    PoolMember entry = pool_member(caller->file, index);
    const uint8_t *specifier = caller->file->bytes + caller->file->bootstraps[entry.owner];
    DirectSite site = {caller, index, entry.name, entry.descriptor, read_u16(specifier + 2), specifier + 4};
    Factory factory = factory_of(t, caller, read_u16(specifier));
    bool is_linked = false;
    if (factory == FACTORY_CONCAT)
        is_linked = concat_site_link(t, &site, call);
    else if (factory == FACTORY_RECORD)
        is_linked = record_site_link(t, &site, call);
    else if (factory != FACTORY_OTHER && !has_lambda_properties())
        is_linked = lambda_site_link(t, &site, factory == FACTORY_LAMBDA_WITH_OPTIONS, call);
    if (!is_linked && object_is_instance(ref_object(t->exception), library.classes.LinkageError))
        exception_take(t);
    return !exception_is_pending(t);
}
