#include "os/fault.h"
#include "os/file.h"
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

static struct {
    int signal;
    const char *name;
    struct sigaction previous;
} kinds[] = {{SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"}, {SIGFPE, "SIGFPE"}, {SIGILL, "SIGILL"}};

static void (*reporter)(const Fault *fault);
static bool (*_Atomic handler)(Fault *fault);
static _Thread_local sigjmp_buf *guarded_access;

#if defined(__x86_64__)
#define CONTEXT_PC(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define CONTEXT_SP(context) ((context)->uc_mcontext.gregs[REG_RSP])
#elif defined(__aarch64__)
#define CONTEXT_PC(context) ((context)->uc_mcontext.pc)
#define CONTEXT_SP(context) ((context)->uc_mcontext.sp)
#else
#error "Say where this processor's signal context keeps the program counter and the stack pointer."
#endif

// If the JDK's libjsig is preloaded, it keeps later handlers from replacing the VM's, and gives them out here.
static struct sigaction *(*saved_by_jsig)(int signal);

static void tell_jsig(const char *function) { ((void (*)(void))dlsym(RTLD_DEFAULT, function))(); }

// Does what the kernel would have done for that handler.
static bool pass_on(struct sigaction *previous, int signal, siginfo_t *info, void *context) {
    if (saved_by_jsig && saved_by_jsig(signal))
        previous = saved_by_jsig(signal);
    if (previous->sa_handler == SIG_DFL || previous->sa_handler == SIG_IGN)
        return false;
    struct sigaction action = *previous;
    if (action.sa_flags & SA_RESETHAND)
        previous->sa_handler = SIG_DFL;
    if (!(action.sa_flags & SA_NODEFER))
        sigaddset(&action.sa_mask, signal);
    pthread_sigmask(SIG_BLOCK, &action.sa_mask, NULL); // until this signal's handler returns
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(signal, info, context);
    else
        action.sa_handler(signal);
    return true;
}

static void on_fault(int signal, siginfo_t *info, void *raw_context) {
    bool is_from_instruction = info->si_code > 0; // and not from kill
    if (is_from_instruction && signal == SIGBUS && guarded_access)
        siglongjmp(*guarded_access, 1);
    size_t kind = 0;
    while (kinds[kind].signal != signal)
        kind++;
    ucontext_t *context = raw_context;
    Fault fault = {signal,
                   kinds[kind].name,
                   (uintptr_t)info->si_addr,
                   (uintptr_t)CONTEXT_PC(context),
                   (uintptr_t)CONTEXT_SP(context),
                   context};
    bool (*handle)(Fault *) = handler;
    if (is_from_instruction && handle && handle(&fault)) {
        CONTEXT_PC(context) = (__typeof__(CONTEXT_PC(context)))fault.pc;
        CONTEXT_SP(context) = (__typeof__(CONTEXT_SP(context)))fault.stack_pointer;
    } else if (!pass_on(&kinds[kind].previous, signal, info, context)) {
        reporter(&fault);
        fatal_end(true);
    }
}

void os_faults_setup(void (*report)(const Fault *fault)) {
    reporter = report;
    // SA_NODEFER leaves the signal mask alone, so that jumping out of the handler needs no system call.
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART};
    saved_by_jsig = dlsym(RTLD_DEFAULT, "JVM_get_signal_action");
    if (saved_by_jsig)
        tell_jsig("JVM_begin_signal_setting");
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        sigaction(kinds[i].signal, &action, &kinds[i].previous);
    if (saved_by_jsig)
        tell_jsig("JVM_end_signal_setting");
}

void os_faults_unblock(void) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        sigaddset(&set, kinds[i].signal);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

#if defined(__x86_64__)
void os_fault_clear_register(Fault *fault, uint32_t number) {
    static const int places[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                 REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    ((ucontext_t *)fault->context)->uc_mcontext.gregs[places[number]] = 0;
}
#endif

void os_fault_set_handler(bool (*handle)(Fault *fault)) { handler = handle; }

// The VM's only long jump. It leaves nothing but `access`, which holds no resources.
bool os_access_guarded(void (*access)(void *context), void *context) {
    sigjmp_buf escape;
    if (sigsetjmp(escape, 0)) {
        guarded_access = NULL;
        return false;
    }
    guarded_access = &escape;
    access(context);
    guarded_access = NULL;
    return true;
}

bool os_signal_stack_install(void *start, size_t bytes) {
    stack_t previous;
    if (sigaltstack(&(stack_t){.ss_sp = start, .ss_size = bytes}, &previous) != 0)
        return false;
    if (previous.ss_flags & SS_DISABLE)
        return true;
    sigaltstack(&previous, NULL);
    return false;
}

void os_signal_stack_remove(void) { sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL); }

// dladdr knows only exported names, so the others come from the file's own symbol table.
static const char *find_function(const MappedFile *file, uintptr_t offset, uintptr_t *start) {
    const ElfW(Ehdr) *header = (const void *)file->data;
    if (file->size < sizeof *header || header->e_shoff + header->e_shnum * sizeof(ElfW(Shdr)) > file->size)
        return NULL;
    const ElfW(Shdr) *sections = (const void *)(file->data + header->e_shoff);
    for (const ElfW(Shdr) *section = sections; section < sections + header->e_shnum; section++) {
        if (section->sh_type != SHT_SYMTAB && section->sh_type != SHT_DYNSYM)
            continue;
        const ElfW(Sym) *symbols = (const void *)(file->data + section->sh_offset);
        for (const ElfW(Sym) *symbol = symbols; symbol < symbols + section->sh_size / sizeof *symbol; symbol++) {
            if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && offset - symbol->st_value < symbol->st_size) {
                *start = symbol->st_value;
                return (const char *)file->data + sections[section->sh_link].sh_offset + symbol->st_name;
            }
        }
    }
    return NULL;
}

typedef struct {
    const char *library; // its file's name
    uintptr_t offset, function_start;
    char function[128]; // empty if it has no name
} CodePlace;

static bool find_place(uintptr_t pc, CodePlace *place) {
    Dl_info library;
    TRY(dladdr((void *)pc, &library));
    const char *slash = strrchr(library.dli_fname, '/');
    *place = (CodePlace){slash ? slash + 1 : library.dli_fname, pc - (uintptr_t)library.dli_fbase};
    MappedFile file;
    if (os_map_file(library.dli_fname, &file)) {
        const char *name = find_function(&file, place->offset, &place->function_start);
        snprintf(place->function, sizeof place->function, "%s", name ? name : "");
        os_unmap_file(&file);
    }
    return true;
}

bool os_append_function_name(Buffer *name, uintptr_t pc) {
    CodePlace place;
    TRY(find_place(pc, &place));
    buffer_append(name, text_of(place.function[0] ? place.function : place.library));
    return true;
}

uintptr_t os_context_pc(const void *context) { return (uintptr_t)CONTEXT_PC((const ucontext_t *)context); }

static void print_frame(uintptr_t pc, bool is_return_address) {
    CodePlace place;
    // A call that never returns may be its function's last instruction.
    if (!find_place(pc - is_return_address, &place)) {
        fprintf(stderr, "\t%#zx\n", pc);
        return;
    }
    uintptr_t offset = place.offset + is_return_address;
    fprintf(stderr, "\t[%s+%#zx]", place.library, offset);
    if (place.function[0])
        fprintf(stderr, " %s+%#zx", place.function, offset - place.function_start);
    fputc('\n', stderr);
}

void os_print_native_frames(uintptr_t first_pc) {
    if (first_pc)
        print_frame(first_pc, false); // before unwinding, which a damaged stack may defeat
    void *frames[64];
    int count = backtrace(frames, COUNT_OF(frames)), first = 1;
    for (int i = 0; i < count; i++)
        if ((uintptr_t)frames[i] == first_pc)
            first = i + 1;
    for (int i = first; i < count; i++)
        print_frame((uintptr_t)frames[i], true);
}
