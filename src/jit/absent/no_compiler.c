// no_compiler.c: replaces all of jit/ on a CPU that has no back end. No method ever has code, so no frame is compiled,
// and the interpreter never calls through Method.entry.
#include "base/options.h"
#include "jit/archived_code.h"
#include "jit/replay.h"
#include "runtime/compiled.h"
#include "runtime/foreign_stubs.h"

bool compile_at_first_call;

void compiled_setup(void) { ASSERT(!options.use_compiler); }
const void *compiled_initial_entry(UNUSED MethodKind kind) { return NULL; }
void compiled_start(UNUSED Thread *t) {}
void compiled_method_is_hot(UNUSED Thread *t, UNUSED Method *method) {}
void compiled_method_is_first_called(UNUSED Thread *t, UNUSED Method *method) {}
bool compiled_enter_loop(UNUSED Thread *t, UNUSED Transfer *transfer) { return false; }
bool foreign_stub_new(UNUSED const UpcallHandler *handler, UNUSED CodeSpace *stub) { return false; }

// Archives hold classes and objects, and no code.
uint64_t archived_code_environment(void) { return 0; }
void archived_code_setup(void) {}
bool archived_code_is_waiting(UNUSED Layer layer, UNUSED const ArchivedCode *entry) { return false; }
bool archived_code_write(UNUSED const CompiledCode *code, UNUSED uint32_t number, UNUSED Buffer *entries) {
    return false;
}
bool replay_names_only(UNUSED Bytes evidence, UNUSED bool (*accepts)(uint32_t class_index)) { return false; }
