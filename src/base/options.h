// options.h: every option of the VM, in one table. The values are fixed once the VM has started, but for those
// that tools/vm_flags.c lets a tool change.
#pragma once

#include "base/list.h"
#include "base/text.h"
#include <stdarg.h>
#include <stdio.h>

typedef bool OptionFlag;        // -XX:+Name, -XX:-Name
typedef int64_t OptionNumber;   // -XX:Name=12
typedef size_t OptionSize;      // -XX:Name=12m
typedef double OptionPercent;   // -XX:Name=12.5
typedef const char *OptionText; // -XX:Name=text

#define OPTIONS(X) /* type, member, -XX name, default, meaning */                                                    \
    X(Size, max_heap_size, "MaxHeapSize", 0, "Largest heap (-Xmx); 0 is a quarter of the memory")                    \
    X(Size, initial_heap_size, "InitialHeapSize", 0, "Smallest heap (-Xms)")                                         \
    X(Percent, max_ram_percentage, "MaxRAMPercentage", 25, "The largest heap as a share of the memory")              \
    X(Percent, initial_ram_percentage, "InitialRAMPercentage", 0, "The smallest heap as a share of the memory")      \
    X(Size, max_direct_memory, "MaxDirectMemorySize", 0, "Limit on direct buffers; 0 is the largest heap")           \
    X(Size, max_metaspace_size, "MaxMetaspaceSize", 0, "Limit on class metadata, at most 896 MB")                    \
    X(Flag, exit_on_out_of_memory, "ExitOnOutOfMemoryError", false, "Exit with status 3 when memory runs out")       \
    X(Flag, crash_on_out_of_memory, "CrashOnOutOfMemoryError", false, "Abort when memory runs out")                  \
    X(Text, on_out_of_memory, "OnOutOfMemoryError", NULL, "A shell command to run then; %p is the process")          \
    X(Text, on_error, "OnError", NULL, "A shell command to run after a crash")                                       \
    X(Text, error_file, "ErrorFile", NULL, "Where the crash report goes, if not to standard error")                  \
    X(Flag, create_core_dump, "CreateCoredumpOnCrash", true, "Abort after a crash, instead of exiting with 1")       \
    X(Flag, ignore_unrecognized, "IgnoreUnrecognizedVMOptions", false, "Skip unknown options")                       \
    X(Flag, print_flags, "PrintFlagsFinal", false, "Print every flag's value")                                       \
    X(Flag, print_flags_help, "PrintFlagsHelp", false, "Print these tables")                                         \
    X(Flag, print_given_flags, "PrintCommandLineFlags", false, "Print the flags that were set")                      \
    X(Size, max_ram, "MaxRAM", 0, "The memory to size the heap by; 0 asks the system")                               \
    X(Number, active_processor_count, "ActiveProcessorCount", -1, "The processors to count on; -1 asks the system")  \
    X(Flag, use_container_support, "UseContainerSupport", true, "Follow the limits of control groups")               \
    X(Number, thread_stack_kb, "ThreadStackSize", 1024, "A thread's stack in KB (-Xss)")                             \
    X(Number, gc_threads, "ParallelGCThreads", 0, "Collector threads; 0 follows the processors")                     \
    X(Flag, use_concurrent_gc, "UseShenandoahGC", false, "Use the concurrent collector")                             \
    X(Flag, use_zgc, "UseZGC", false, "The same as UseShenandoahGC")                                                 \
    X(Text, concurrent_mode, "ShenandoahGCMode", "satb", "Its mode: satb or traversal")                              \
    X(Text, concurrent_heuristics, "ShenandoahGCHeuristics", "adaptive", "Stress: or aggressive")                    \
    X(Number, concurrent_threads, "ConcGCThreads", 0, "Its threads; 0 is a quarter of them all")                     \
    X(Number, garbage_threshold, "ShenandoahGarbageThreshold", -1, "Percent of garbage to move a region for")        \
    X(Number, free_threshold, "ShenandoahFreeThreshold", -1, "Percent of the heap free to start a cycle")            \
    X(Number, shortcut_limit, "SATBShortcutLimit", 50, "Times a store log is filtered and kept; 0 is no limit")      \
    X(Number, max_log_flushes, "ShenandoahMaxSATBBufferFlushes", 5, "Flushes of logs before final mark")             \
    X(Flag, fail_evacuation_a_lot, "ShenandoahOOMDuringEvacALot", false, "Stress: copies often find no room")        \
    X(Flag, fail_allocation_a_lot, "ShenandoahAllocFailureALot", false, "Stress: cycles degenerate or fall back")    \
    X(Flag, alternate_fields, "AlternateFields", true, "Order fields so that runs of references merge")              \
    X(Flag, use_shape_table, "UseShapeTable", true, "Trace objects without reading their classes")                   \
    X(Number, idle_millis, "IdleCollectionMillis", 10000, "Shrink the heap after so long idle; 0 never does")        \
    X(Flag, disable_explicit_gc, "DisableExplicitGC", false, "Ignore System.gc()")                                   \
    X(Number, collect_every, "CollectEvery", 0, "Stress: collect at every Nth slow allocation, with tiny buffers")   \
    X(Number, class_index_limit, "ClassIndexLimit", 4194304, "Run out of class indexes early, for testing")          \
    X(Flag, verify_heap, "VerifyHeap", false, "Check the heap around each collection")                               \
    X(Flag, verify_remote, "BytecodeVerificationRemote", true, "Verify classes of loaders other than the boot one")  \
    X(Flag, verify_local, "BytecodeVerificationLocal", false, "Verify the boot loader's classes")                    \
    X(Flag, use_direct_linking, "UseDirectLinking", true, "Link lambdas, concatenation and records in the VM")       \
    X(Flag, helpful_null_messages, "ShowCodeDetailsInExceptionMessages", true, "Say what was null")                  \
    X(Number, max_trace_depth, "MaxJavaStackTraceDepth", 1024, "Frames kept in a stack trace")                       \
    X(Flag, reduce_signal_usage, "ReduceSignalUsage", false, "Leave shutdown signals alone (-Xrs)")                  \
    X(Flag, check_jni, "CheckJNICalls", false, "Check each JNI call for misuse (-Xcheck:jni)")                       \
    X(Flag, raise_file_limit, "MaxFDLimit", true, "Raise the limit on open files to the hard one")                   \
    X(Flag, output_to_stderr, "DisplayVMOutputToStderr", false, "Print listings and thread dumps on standard error") \
    X(Flag, print_concurrent_locks, "PrintConcurrentLocks", false, "List java.util.concurrent locks on SIGQUIT")     \
    X(Flag, dump_heap_when_full, "HeapDumpOnOutOfMemoryError", false, "Dump the heap at the first OutOfMemoryError") \
    X(Text, heap_dump_path, "HeapDumpPath", NULL, "The file or folder for that dump")                                \
    X(Number, heap_dump_gzip_level, "HeapDumpGzipLevel", 0, "How hard to compress it, from 0 to 9")                  \
    X(Flag, disable_attach, "DisableAttachMechanism", false, "Refuse jcmd, jstack and jmap")                         \
    X(Flag, start_attach_listener, "StartAttachListener", false, "Listen for those tools from the start")            \
    X(Flag, allow_dynamic_agents, "EnableDynamicAgentLoading", true, "Let tools load agents into the running VM")    \
    X(Flag, use_perf_data, "UsePerfData", true, "Keep counters for jps and jstat")                                   \
    X(Flag, hide_perf_data, "PerfDisableSharedMem", false, "The same as switching UsePerfData off")                  \
    X(Flag, use_archives, "UseSharedSpaces", true, "Use and write archives (off: -Xshare:off)")                      \
    X(Flag, require_archives, "RequireSharedSpaces", false, "Refuse to start without them (-Xshare:on)")             \
    X(Flag, verify_archives, "VerifySharedSpaces", false, "Checksum the base layer too before using it")             \
    X(Flag, dump_base, "DumpSharedSpaces", false, "Write the base layer and exit (-Xshare:dump)")                    \
    X(Text, top_archive, "SharedDynamicArchiveFile", NULL, "The top layer to use, in place of the cache")            \
    X(Flag, dump_top, "DynamicDumpSharedSpaces", false, "Write that layer at exit (-Xshare:dynamicDump)")            \
    X(Flag, refresh_top, "AutoCreateSharedArchive", false, "Write that layer when it is missing or stale")           \
    X(Text, top_archive_output, "ArchiveClassesAtExit", NULL, "Write a top layer there at exit")                     \
    X(Flag, use_compiler, "UseCompiler", true, "Compile hot methods (off: -Xint)")                                   \
    X(Flag, use_interpreter, "UseInterpreter", true, "Interpret methods until they are hot (off: -Xcomp)")           \
    X(Flag, background_compilation, "BackgroundCompilation", true, "Run on while compiling (off: -Xbatch)")          \
    X(Flag, print_compilation, "PrintCompilation", false, "Print a line for each compilation")                       \
    X(Size, code_cache_size, "ReservedCodeCacheSize", 240 * MB, "Room for compiled code")                            \
    X(Flag, write_perf_map, "WritePerfMap", false, "Name compiled code for perf, in /tmp/perf-PID.map")              \
    X(Number, compile_threshold, "CompileThreshold", 2000, "Calls before a method is compiled")                      \
    X(Number, loop_threshold, "BackEdgeThreshold", 30000, "Trips before a running loop is compiled")                 \
    X(Flag, inline_calls, "Inline", true, "Inline calls")                                                            \
    X(Flag, use_intrinsics, "InlineIntrinsics", true, "Use the compiler's own forms of library methods")             \
    X(Flag, escape_analysis, "DoEscapeAnalysis", true, "Leave out objects that don't escape")                        \
    X(Flag, optimize_loops, "OptimizeLoops", true, "Move work and range checks out of loops")                        \
    X(Flag, use_vector_loops, "UseSuperWord", true, "Run simple loops with vector instructions")                     \
    X(Number, first_compilation, "CIStart", 0, "Skip the compilations numbered below this")                          \
    X(Number, last_compilation, "CIStop", -1, "Skip the compilations numbered above this")                           \
    X(Text, print_code, "PrintCode", NULL, "Disassemble methods whose Class::name holds this text")                  \
    X(Text, profile_file, "Profile", NULL, "Sample CPU time, and write flame-graph stacks to this file")             \
    X(Text, print_ir, "PrintIR", NULL, "Print the IR of methods whose Class::name holds this text")                  \
    X(Flag, compile_all_at_exit, "CompileAllAtExit", false, "Stress: compile every boot method after main")          \
    X(Flag, deoptimize_a_lot, "DeoptimizeALot", false, "Stress: deoptimise at every chance")

typedef struct {
    const char *key, *value;
} Property;

// One -ea or -da option. An empty name with `is_package` is the unnamed package.
typedef struct {
    const char *name; // with dots, and without the trailing "..."
    bool is_package, enable;
} AssertionRule;

typedef struct {
#define AS_MEMBER(type, member, name, initial, meaning) Option##type member;
    OPTIONS(AS_MEMBER)
#undef AS_MEMBER
    const char *java_home;
    int jdk_version;                    // 17, 21 or 25
    const char *boot_class_path_append; // -Xbootclasspath/a, or NULL
    const char *top_archive_copy;       // -XX:AOTMode=create: copy the top layer there and exit; or NULL
    bool enable_preview, skip_finalizers;
    bool user_assertions, system_assertions;
    LIST_OF(AssertionRule) assertion_rules; // in command-line order
    LIST_OF(const char *) agents;           // -javaagent, -agentlib and -agentpath options, whole
    LIST_OF(Property) properties;           // the VM's own, -D, and those that module options become
    LIST_OF(const char *) arguments;        // as RuntimeMXBean.getInputArguments reports them
    // From a program that embeds the VM, or NULL.
    int (*vfprintf_hook)(FILE *stream, const char *format, va_list arguments);
    void (*exit_hook)(int status);
    void (*abort_hook)(void);
} Options;

extern Options options;

// The value of a system property, or NULL.
const char *options_property(const char *key);
// Copies both strings.
void options_set_property(const char *key, const char *value);
// Appends `arguments`, with spaces between them.
void options_append_arguments(Buffer *buffer);
static inline uint32_t options_trace_depth(void) {
    return options.max_trace_depth > 0 ? (uint32_t)options.max_trace_depth : UINT32_MAX;
}
