// Exercises the genuine class files on standard input: each is a line with its length and name, and then its bytes.
// Then it does the same for the JDK's image, and times the parser and the verifier on it.
#include "classfile/exercise.h"
#include "classfile/frame_map.h"
#include "classfile/samples.h"
#include "classfile/verifier.h"
#include <stdio.h>
#include <time.h>

static uint32_t accepted, refused;

static void survey(Text name, Bytes bytes) {
    BUFFER(message);
    if (exercise_class(bytes, true, &message) == CLASS_ACCEPTED) {
        accepted++;
        return;
    }
    refused++;
    printf("%.*s: %.*s\n", TEXT_ARGS(name), (int)strcspn(message.chars, "\n"), message.chars);
}

static void survey_input(void) {
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        char *name = NULL;
        uint32_t length = (uint32_t)strtoul(line, &name, 10);
        uint8_t *data = memory_allocate(length + 1);
        REQUIRE(fread(data, 1, length, stdin) == length);
        survey((Text){name + 1, (uint32_t)strlen(name) - 2}, (Bytes){data, length});
        free(data);
    }
}

static bool image_class(uint32_t number, JimageResource *resource) {
    REQUIRE(jimage_resource(sample_image(), number, resource));
    return text_equals(resource->extension, TEXT("class")) && !text_equals(resource->base, TEXT("module-info"));
}

typedef enum { PARSE_TRUSTED, PARSE_CHECKED, AND_VERIFY, AND_ANALYSE, STAGE_COUNT } Stage;

static void run_stage(Stage stage, Bytes bytes) {
    SCRATCH_ARENA(arena);
    BUFFER(message);
    ClassFile file;
    ParseSettings settings = {.privileged = true, .trusted = stage == PARSE_TRUSTED || stage == AND_ANALYSE};
    REQUIRE(class_file_parse(bytes, settings, &arena, &file, &message) == PARSE_OK);
    if (stage == AND_VERIFY)
        verifier_run((VerifierInput){&file, pool_text(&file, file.this_class)}, &arena, &(ConstraintList){0}, &message);
    for (uint32_t i = 0; stage == AND_ANALYSE && i < file.method_count; i++)
        if (file.methods[i].code)
            method_flow_analyse(&arena, &file, &file.methods[i]);
}

static void time_stages(void) {
    static const char *const names[STAGE_COUNT] = {"parse, trusted", "parse, checked", "parse, checked, and verify",
                                                   "parse, trusted, and analyse flow"};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        clock_t start = clock();
        double classes = 0;
        JimageResource resource;
        for (uint32_t number = 0; number < sample_image()->table_length; number++) {
            if (image_class(number, &resource)) {
                run_stage(stage, resource.bytes);
                classes++;
            }
        }
        printf("%6.1f microseconds a class of the image: %s\n",
               (double)(clock() - start) * 1e6 / CLOCKS_PER_SEC / classes, names[stage]);
    }
}

int main(void) {
    survey_input();
    JimageResource resource;
    for (uint32_t number = 0; number < sample_image()->table_length; number++)
        if (image_class(number, &resource))
            survey(resource.base, resource.bytes);
    printf("%u classes accepted, %u refused\n", accepted, refused);
    time_stages();
    return refused > 0;
}
