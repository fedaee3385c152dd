#include "boot/compile_all.h"

#include "base/options.h"
#include "classfile/opcodes.h"
#include "interp/link.h"
#include "model/profile.h"
#include "runtime/compiled.h"
#include "runtime/throw.h"

// The compiler leaves out whatever follows an unresolved instruction.
static void resolve_instructions(Thread *t, Method *method) {
    method_prepare(method);
    CodeInfo code = method_code_info(method);
    for (uint32_t bci = 0; bci < code.length; bci += instruction_decode(code.bytecode, bci).length) {
        HANDLE_SCOPE(t);
        if (method->code[bci].operation == DO_link)
            link_instruction(t, &(InterpretedFrame){.method = method, .pc = method->code + bci});
        exception_take(t);
    }
}

void compile_all_boot_methods(Thread *t) {
    LIST_OF(Method *) methods = {0};
    for (uint32_t index = 0; index < class_index_end; index++) {
        const Class *cls = class_table[index];
        if (!cls || cls->loader != &boot_loader || cls->is_hidden || !class_is_initialized(cls))
            continue;
        for (uint32_t i = 0; i < cls->method_count; i++)
            if (cls->methods[i].kind == METHOD_BYTECODE)
                LIST_PUSH(methods, &cls->methods[i]);
    }
    for (uint32_t i = 0; i < methods.count; i++)
        resolve_instructions(t, methods.items[i]);
    for (uint32_t i = 0; i < methods.count; i++) {
        methods.items[i]->invocations = (uint32_t)options.compile_threshold;
        compiled_method_is_hot(t, methods.items[i]);
    }
    LIST_FREE(methods);
}
