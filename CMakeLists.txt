# The Makefile configures this once for each variant, in build/VARIANT.
cmake_minimum_required(VERSION 3.21)
project(tamp LANGUAGES C)

set(TAMP_VARIANT release CACHE STRING "release, checked or sanitized")
set(TAMP_JDK "" CACHE PATH "The JDK that supplies jni.h and jvmti.h")
set(TAMP_PREFIX ${CMAKE_BINARY_DIR} CACHE PATH "Where bin/tamp and lib/tamp/libjvm.so go")
if(NOT EXISTS ${TAMP_JDK}/include/jni.h)
    message(FATAL_ERROR "No include/jni.h in the JDK '${TAMP_JDK}'. Run 'scripts/install-packages build', or pass JDK=FOLDER.")
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_ARCHIVE_CREATE "<CMAKE_AR> qcT <TARGET> <OBJECTS>")

if(TAMP_VARIANT STREQUAL release)
    add_compile_options(-O2 -g)
elseif(TAMP_VARIANT STREQUAL checked)
    add_compile_options(-O1 -g -DTAMP_CHECKED=1)
elseif(TAMP_VARIANT STREQUAL sanitized)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_compile_options(-O1 -g -DTAMP_CHECKED=1 -fno-omit-frame-pointer ${sanitizers})
    add_link_options(${sanitizers})
elseif(TAMP_VARIANT STREQUAL races)
    add_compile_options(-O1 -g -DTAMP_CHECKED=1 -fsanitize=thread -Wno-tsan)
    add_link_options(-fsanitize=thread)
else()
    message(FATAL_ERROR "Unknown variant '${TAMP_VARIANT}': choose release, checked, sanitized or races.")
endif()

add_compile_options(-std=gnu11 -D_GNU_SOURCE -fPIC -fvisibility=hidden -fno-semantic-interposition
    -fno-strict-aliasing -fwrapv -ffp-contract=off -fno-math-errno -ftls-model=initial-exec
    -Werror -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wold-style-definition -Wvla -Wundef
    -Wwrite-strings -Wformat-security -Wredundant-decls -Wno-missing-field-initializers)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    add_compile_options(-mpopcnt) # a full collection counts bits for every reference
    set(has_compiler ON)
else()
    add_compile_options(-fsigned-char -DTAMP_INTERPRETS_ONLY)
endif()
include_directories(src)
include_directories(SYSTEM ${TAMP_JDK}/include ${TAMP_JDK}/include/linux)

# Paths in objects are relative to the checkout, so that checkouts share ccache's results.
file(RELATIVE_PATH build_folder ${CMAKE_SOURCE_DIR} ${CMAKE_BINARY_DIR})
add_compile_options(-fdebug-prefix-map=${CMAKE_BINARY_DIR}=${build_folder}
    -fmacro-prefix-map=${CMAKE_SOURCE_DIR}/= -fmacro-prefix-map=../../=)
find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_C_COMPILER_LAUNCHER env CCACHE_BASEDIR=${CMAKE_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

file(GLOB_RECURSE vm_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
file(GLOB interpreter_sources CONFIGURE_DEPENDS src/interp/*.c)
list(REMOVE_ITEM vm_sources ${cli_sources})
file(GLOB_RECURSE compiler_sources src/jit/*.c)
file(GLOB stand_in_sources src/jit/absent/*.c)
list(REMOVE_ITEM compiler_sources ${stand_in_sources})
if(has_compiler)
    list(REMOVE_ITEM vm_sources ${stand_in_sources})
else()
    list(REMOVE_ITEM vm_sources ${compiler_sources})
endif()
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    # Both passes merge the interpreter's dispatch jumps into one, which the branch predictor handles badly.
    set_source_files_properties(${interpreter_sources} PROPERTIES COMPILE_OPTIONS "-fno-gcse;-fno-crossjumping")
endif()
set(vm_libraries ffi z m)

add_library(vm_objects OBJECT ${vm_sources})
add_library(vm STATIC $<TARGET_OBJECTS:vm_objects>)
target_link_libraries(vm INTERFACE ${vm_libraries})

set(exports ${CMAKE_SOURCE_DIR}/src/boot/exports.map)
add_library(jvm SHARED $<TARGET_OBJECTS:vm_objects>)
target_link_libraries(jvm PRIVATE ${vm_libraries})
target_link_options(jvm PRIVATE LINKER:--version-script=${exports},--no-undefined,--build-id,-Bsymbolic,-z,noexecstack)
set_target_properties(jvm PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${TAMP_PREFIX}/lib/tamp LINK_DEPENDS ${exports})

file(GLOB training_sources CONFIGURE_DEPENDS training/*.java)
set(training_jar ${TAMP_PREFIX}/lib/tamp/training.jar)
add_custom_command(OUTPUT ${training_jar} DEPENDS ${training_sources}
    COMMAND ${CMAKE_COMMAND} -E rm -rf training
    COMMAND ${TAMP_JDK}/bin/javac -Xlint:all -Werror -encoding UTF-8 --release 17 -d training ${training_sources}
    COMMAND ${TAMP_JDK}/bin/jar --create --file ${training_jar} --main-class Training -C training .)
add_custom_target(training_program ALL DEPENDS ${training_jar})

add_executable(tamp ${cli_sources})
target_link_libraries(tamp PRIVATE vm)
set_target_properties(tamp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${TAMP_PREFIX}/bin)

add_executable(stopwatch bench/stopwatch.c)

# tests/unit/FOLDER/NAME_test.c becomes unit/FOLDER_NAME_test. The folder's other C files are linked into each.
add_custom_target(unit_tests)
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_SOURCE_DIR}/tests/unit tests/unit/*_test.c)
if(NOT has_compiler)
    list(FILTER unit_sources EXCLUDE REGEX "^jit/")
endif()
foreach(source ${unit_sources})
    string(REGEX REPLACE "\\.c$" "" name ${source})
    string(REPLACE / _ name ${name})
    get_filename_component(folder ${source} DIRECTORY)
    file(GLOB support CONFIGURE_DEPENDS tests/unit/${folder}/*.c)
    list(FILTER support EXCLUDE REGEX "_test\\.c$")
    add_executable(${name} EXCLUDE_FROM_ALL tests/unit/${source} ${support})
    target_include_directories(${name} PRIVATE tests/unit)
    target_compile_definitions(${name} PRIVATE TEST_JDK="${TAMP_JDK}")
    target_link_libraries(${name} PRIVATE vm cmocka capstone)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY unit)
    add_dependencies(unit_tests ${name})
endforeach()
