// libFuzzer's way into the parser, the verifier, the frame maps and the null pointer messages.
#include "classfile/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    BUFFER(message);
    Outcome outcome = exercise_class((Bytes){data, (uint32_t)size}, false, &message);
    REQUIRE((outcome == CLASS_ACCEPTED) == (message.length == 0));
    return 0;
}
