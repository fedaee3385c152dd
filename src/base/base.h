// base.h: the attributes, assertions and small arithmetic that every folder uses.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NO_INLINE __attribute__((noinline))
#define MUST_CHECK __attribute__((warn_unused_result))
#define UNUSED __attribute__((unused))
#define EXPORT __attribute__((visibility("default")))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define ON_SCOPE_EXIT(function) __attribute__((cleanup(function)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

#define KB ((size_t)1024)
#define MB (KB * KB)
#define GB (MB * KB)

// Passes a failure (false or NULL) on to the caller. TRY_OR_NULL is for callers that return a pointer.
#define TRY_OR(call, failure)  \
    do {                       \
        if (UNLIKELY(!(call))) \
            return failure;    \
    } while (0)
#define TRY(call) TRY_OR(call, false)
#define TRY_OR_NULL(call) TRY_OR(call, NULL)

// Reports a bug in the VM, with the Java and native frames, and aborts.
_Noreturn void fatal_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3, 4);
#define FATAL(...) fatal_at(__FILE__, __LINE__, __VA_ARGS__)
// Names the function that prints the frames after the message.
void fatal_set_reporter(void (*report)(void));
// Calls an embedder's abort hook, and aborts or exits with 1.
_Noreturn void fatal_end(bool dumps_core);

#ifndef TAMP_CHECKED
#define TAMP_CHECKED 0
#endif
// REQUIRE holds in every build, ASSERT is evaluated only in the checked one.
#define REQUIRE(condition) (LIKELY(condition) ? (void)0 : FATAL("check failed: %s", #condition))
#define ASSERT(condition) (TAMP_CHECKED ? REQUIRE(condition) : (void)0)

// For plain fields that other threads read without a lock.
#define LOAD_ACQUIRE(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define LOAD_RELAXED(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define STORE_RELEASE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#define STORE_RELAXED(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELAXED)

// `alignment` is a power of two.
static inline size_t align_up(size_t size, size_t alignment) { return (size + alignment - 1) & ~(alignment - 1); }
static inline size_t align_down(size_t size, size_t alignment) { return size & ~(alignment - 1); }

// Ends the process with one line that says what there was no memory or address space for.
_Noreturn void memory_exhausted(const char *purpose);
// Zeroed C heap memory, released with free(). Running out of it ends the process with a message.
void *memory_allocate(size_t bytes);
void *memory_resize(void *memory, size_t bytes);
