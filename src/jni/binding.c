#include "jni/binding.h"

#include "base/list.h"
#include "base/options.h"
#include "jni/library_calls.h"
#include "os/file.h"
#include "runtime/lifecycle.h"
#include "runtime/math.h"
#include "runtime/members.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

Text (*binding_unwrapped_name)(const Method *method);
static void *java_library;
static LIST_OF(void *) agent_libraries;
static Mutex agent_libraries_lock;

bool binding_open_java_library(Buffer *error) {
    BUFFER(path);
    buffer_format(&path, "%s/lib/libjava.so", options.java_home);
    const char *reason = NULL;
    java_library = os_library_open(buffer_string(&path), &reason);
    if (!java_library)
        buffer_format(error, "Cannot load the JDK's native library: %s", reason);
    return java_library;
}

static ffi_cif *plan_call(const Method *method, const NativeBinding *binding) {
    static ffi_type *const ffi_types[TYPE_LIMIT] = {
        [TYPE_BOOLEAN] = &ffi_type_uint8, [TYPE_CHAR] = &ffi_type_uint16, [TYPE_FLOAT] = &ffi_type_float,
        [TYPE_DOUBLE] = &ffi_type_double, [TYPE_BYTE] = &ffi_type_sint8,  [TYPE_SHORT] = &ffi_type_sint16,
        [TYPE_INT] = &ffi_type_sint32,    [TYPE_LONG] = &ffi_type_sint64, [TYPE_REFERENCE] = &ffi_type_pointer,
        [TYPE_VOID] = &ffi_type_void,
    };
    uint32_t leading = 1 + method_is_static(method), count = leading + binding->count;
    ffi_type **types = METASPACE_ARRAY(method->holder->space, ffi_type *, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = ffi_types[i < leading ? TYPE_REFERENCE : binding->arguments[i - leading].type];
    ffi_cif *plan = METASPACE_NEW(method->holder->space, ffi_cif);
    REQUIRE(ffi_prep_cif(plan, FFI_DEFAULT_ABI, count, ffi_types[method->result_type], types) == FFI_OK);
    return plan;
}

static void place_arguments(const Method *method, NativeBinding *binding) {
    uint32_t slots = 0, integers = 1 + method_is_static(method), floats = DIRECT_INTEGERS;
    for (NativeArgument *one = binding->arguments; one < binding->arguments + binding->count; one++) {
        slots += type_slots(one->type);
        one->slot = (uint8_t)(slots - 1);
        one->word = (uint16_t)(type_is_floating(one->type) && !binding->call_plan ? floats++ : integers++);
    }
}

static NativeBinding *binding_of(Method *method) {
    NativeBinding *known = LOAD_ACQUIRE(method->native);
    if (known)
        return known;
    NativeBinding *binding =
        metaspace_allocate(method->holder->space, sizeof *binding + method->argument_slots * sizeof(NativeArgument));
    binding->builtin = builtin_find(method);
    if (!method_is_static(method))
        binding->arguments[binding->count++].type = TYPE_REFERENCE;
    uint32_t floats = 0;
    for (Parameters p = parameters_of(symbol_text(method->descriptor)); parameters_next(&p);) {
        binding->arguments[binding->count++].type = (uint8_t)p.type;
        floats += type_is_floating(p.type);
    }
    uint32_t integers = 1 + method_is_static(method) + binding->count - floats;
    if (!binding->builtin && (integers > DIRECT_INTEGERS || floats > DIRECT_FLOATS))
        binding->call_plan = plan_call(method, binding);
    place_arguments(method, binding);
    bool won = __atomic_compare_exchange_n(&method->native, &known, binding, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return won ? binding : known;
}

void binding_register(Method *method, void *function) { STORE_RELEASE(binding_of(method)->function, function); }

static bool is_alphanumeric(uint32_t unit) {
    return (unit >= '0' && unit <= '9') || ((unit | 0x20) >= 'a' && (unit | 0x20) <= 'z');
}

// JNI specification, "Resolving Native Method Names". False if a part starts with a digit that would read as an escape.
static bool append_mangled(Buffer *symbol, Text name) {
    bool starts_part = true;
    for (uint32_t at = 0; at < name.length;) {
        uint16_t unit = utf8_next(name, &at);
        if (starts_part && unit >= '0' && unit <= '3')
            return false;
        starts_part = unit == '/';
        if (is_alphanumeric(unit) || unit == '/')
            buffer_append_char(symbol, (char)(unit == '/' ? '_' : unit));
        else if (unit == '_' || unit == ';' || unit == '[')
            buffer_format(symbol, "_%c", unit == '_' ? '1' : unit == ';' ? '2' : '3');
        else
            buffer_format(symbol, "_0%04x", unit);
    }
    return true;
}

void binding_add_agent_library(void *library) {
    LOCKED(&agent_libraries_lock);
    LIST_PUSH(agent_libraries, library);
}

void *binding_agent_library(uint32_t number) {
    LOCKED(&agent_libraries_lock);
    return number < agent_libraries.count ? agent_libraries.items[number] : NULL;
}

static bool find_symbol(Thread *t, const Method *method, const Buffer *symbol, void **function) {
    *function = method->holder->loader == &boot_loader ? os_library_find(java_library, buffer_string(symbol)) : NULL;
    // No other library can have been loaded before the class library has started.
    TRY(*function || vm_phase == VM_STARTING || library_find_native(t, method, buffer_string(symbol), function));
    for (uint32_t i = 0; !*function && binding_agent_library(i); i++)
        *function = os_library_find(binding_agent_library(i), buffer_string(symbol));
    return true;
}

// Tries the short name, then the one with the parameter types.
static bool find_function(Thread *t, const Method *method, Text name, void **function) {
    BUFFER(symbol);
    buffer_append(&symbol, TEXT("Java_"));
    if (!append_mangled(&symbol, symbol_text(method->holder->name)))
        return true;
    buffer_append_char(&symbol, '_');
    if (!append_mangled(&symbol, name))
        return true;
    TRY(find_symbol(t, method, &symbol, function));
    if (*function)
        return true;

    Text descriptor = symbol_text(method->descriptor);
    buffer_append(&symbol, TEXT("__"));
    if (!append_mangled(&symbol,
                        text_slice(descriptor, 1, descriptor.length - descriptor_result(descriptor).length - 1)))
        return true;
    return find_symbol(t, method, &symbol, function);
}

// For the classes whose natives are all built in.
static int64_t register_nothing(void) { return 0; }

NativeBinding *binding_resolve(Thread *t, Method *method) {
    NativeBinding *binding = binding_of(method);
    if (binding->builtin || LOAD_ACQUIRE(binding->function))
        return binding;
    if (method_is_polymorphic(method)) {
        throw_new(t, UNSUPPORTED_OPERATION_EXCEPTION, "%s.%s cannot be invoked reflectively",
                  strrchr(method->holder->name->chars, '/') + 1, method->name->chars);
        return NULL;
    }
    void *function = NULL;
    TRY_OR_NULL(find_function(t, method, symbol_text(method->name), &function));
    Text unwrapped = !function && binding_unwrapped_name ? binding_unwrapped_name(method) : NO_TEXT;
    TRY_OR_NULL(!unwrapped.chars || find_function(t, method, unwrapped, &function));
    if (!function && method->holder->loader == &boot_loader && symbol_is(method->name, TEXT("registerNatives")))
        function = (void *)register_nothing;
    if (!function) {
        throw_new(t, UNSATISFIED_LINK_ERROR, "'%s'", METHOD_NAME(method));
        return NULL;
    }
    math_note_native(method, function);
    STORE_RELEASE(binding->function, function);
    return binding;
}
