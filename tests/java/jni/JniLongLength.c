#include "report.h"

NATIVE(jlong, JniLongLength_length, __attribute__((unused)) jclass cls, jstring text) {
    return JNI(GetStringUTFLengthAsLong, text);
}
