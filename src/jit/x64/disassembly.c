// disassembly.c: prints code with Capstone, which is opened only when somebody asks.
#include "jit/backend.h"

#include "base/log.h"
#include "os/file.h"
#include <capstone/capstone.h>
#include <inttypes.h>

#define QUOTE(number) #number
#define LIBRARY_NAME(version) "libcapstone.so." QUOTE(version)
#define IMPORT(name) ((__typeof__(&(name)))os_library_find(capstone, #name))

void backend_print(const CompiledCode *code, const char *name) {
    const char *error;
    void *capstone = os_library_open(LIBRARY_NAME(CS_API_MAJOR), &error);
    if (!capstone) {
        log_error("Cannot disassemble %s: %s", name, error);
        return;
    }
    csh handle;
    REQUIRE(IMPORT(cs_open)(CS_ARCH_X86, CS_MODE_64, &handle) == CS_ERR_OK);
    IMPORT(cs_option)(handle, CS_OPT_SKIPDATA, CS_OPT_ON);
    cs_insn *instructions;
    size_t count =
        IMPORT(cs_disasm)(handle, code->space.start, code->space.size, (uintptr_t)code->space.start, 0, &instructions);
    BUFFER(text);
    for (const cs_insn *one = instructions; one < instructions + count; one++)
        buffer_format(&text, "  0x%" PRIx64 "  %s %s\n", one->address, one->mnemonic, one->op_str);
    log_print(stdout, "Code of %s\n%s", name, buffer_string(&text));
    IMPORT(cs_free)(instructions, count);
    IMPORT(cs_close)(&handle);
    os_library_close(capstone);
}
