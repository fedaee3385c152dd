// library.h: the classes and fields of the class library that the VM's lower floors use. jdk/ fills the table in.
// Code in jdk/ itself looks up whatever else it needs by name.
#pragma once

#include "model/class.h"

// Loaded at start, in this order, and not yet initialised.
#define LIBRARY_CLASSES(X)                                                         \
    X(Object, "java/lang/Object")                                                  \
    X(Class, "java/lang/Class")                                                    \
    X(String, "java/lang/String")                                                  \
    X(Cloneable, "java/lang/Cloneable")                                            \
    X(Serializable, "java/io/Serializable")                                        \
    X(Boolean, "java/lang/Boolean")                                                \
    X(Character, "java/lang/Character")                                            \
    X(Float, "java/lang/Float")                                                    \
    X(Double, "java/lang/Double")                                                  \
    X(Byte, "java/lang/Byte")                                                      \
    X(Short, "java/lang/Short")                                                    \
    X(Integer, "java/lang/Integer")                                                \
    X(Long, "java/lang/Long")                                                      \
    X(ClassLoader, "java/lang/ClassLoader")                                        \
    X(Module, "java/lang/Module")                                                  \
    X(System, "java/lang/System")                                                  \
    X(Throwable, "java/lang/Throwable")                                            \
    X(Error, "java/lang/Error")                                                    \
    X(LinkageError, "java/lang/LinkageError")                                      \
    X(ClassNotFoundException, "java/lang/ClassNotFoundException")                  \
    X(StackTraceElement, "java/lang/StackTraceElement")                            \
    X(Reference, "java/lang/ref/Reference")                                        \
    X(SoftReference, "java/lang/ref/SoftReference")                                \
    X(WeakReference, "java/lang/ref/WeakReference")                                \
    X(FinalReference, "java/lang/ref/FinalReference")                              \
    X(PhantomReference, "java/lang/ref/PhantomReference")                          \
    X(Finalizer, "java/lang/ref/Finalizer")                                        \
    X(Thread, "java/lang/Thread")                                                  \
    X(ThreadGroup, "java/lang/ThreadGroup")                                        \
    X(ReflectMethod, "java/lang/reflect/Method")                                   \
    X(ReflectConstructor, "java/lang/reflect/Constructor")                         \
    X(ReflectField, "java/lang/reflect/Field")                                     \
    X(MethodAccessorImpl, "jdk/internal/reflect/MethodAccessorImpl")               \
    X(PlatformClassLoader, "jdk/internal/loader/ClassLoaders$PlatformClassLoader") \
    X(AppClassLoader, "jdk/internal/loader/ClassLoaders$AppClassLoader")           \
    X(MethodHandle, "java/lang/invoke/MethodHandle")                               \
    X(VarHandle, "java/lang/invoke/VarHandle")                                     \
    X(MethodType, "java/lang/invoke/MethodType")                                   \
    X(LambdaForm, "java/lang/invoke/LambdaForm")                                   \
    X(MemberName, "java/lang/invoke/MemberName")                                   \
    X(ResolvedMethodName, "java/lang/invoke/ResolvedMethodName")                   \
    X(CallSite, "java/lang/invoke/CallSite")                                       \
    X(MethodHandleNatives, "java/lang/invoke/MethodHandleNatives")

// Not in every JDK, and then NULL.
#define OPTIONAL_LIBRARY_CLASSES(X)                                        \
    X(MagicAccessorImpl, "jdk/internal/reflect/MagicAccessorImpl")         \
    X(DelegatingClassLoader, "jdk/internal/reflect/DelegatingClassLoader") \
    X(StackChunk, "jdk/internal/vm/StackChunk")                            \
    X(ThreadFields, "java/lang/Thread$FieldHolder")

// jdk/library_fields.c says what each is called in the library, or that it is injected.
#define LIBRARY_FIELDS(X)                                                    \
    X(string_value)                                                          \
    X(string_coder)                                                          \
    X(mirror_loader)                                                         \
    X(mirror_module)                                                         \
    X(mirror_component)                                                      \
    X(mirror_class_data)                                                     \
    X(mirror_class_index)            /* int */                               \
    X(mirror_size)                   /* int: Class.mirror_size */            \
    X(mirror_static_reference_count) /* int */                               \
    X(mirror_constants)              /* Object[]: see runtime/resolve.h */   \
    X(mirror_protection_domain)                                              \
    X(mirror_modifiers) /* these two are 0 unless the library has them */    \
    X(mirror_is_primitive)                                                   \
    X(mirror_signers)                                                        \
    X(mirror_array_mirror) /* keeps the array class alive */                 \
    X(mirror_next_mirror)  /* the loader's list of the classes it defined */ \
    X(mirror_initialization_error)                                           \
    X(loader_parent)                                                         \
    X(loader_name)                                                           \
    X(loader_name_and_id)                                                    \
    X(loader_unnamed_module)                                                 \
    X(loader_parallel_lock_map)                                              \
    X(loader_data) /* long: its Loader */                                    \
    X(loader_first_mirror)                                                   \
    X(loader_kept_alive)                                                     \
    X(module_loader)                                                         \
    X(module_name)                                                           \
    X(module_data) /* long: its Module */                                    \
    X(module_next) /* keeps the named modules of a loader alive */           \
    X(throwable_backtrace)                                                   \
    X(throwable_depth)                                                       \
    X(throwable_message)                                                     \
    X(throwable_cause)                                                       \
    X(throwable_stack_trace)                                                 \
    X(reference_referent)                                                    \
    X(reference_next)                                                        \
    X(reference_discovered)                                                  \
    X(soft_reference_timestamp)                                              \
    X(soft_reference_clock) /* static */                                     \
    X(thread_data)          /* long: its Thread */                           \
    X(thread_id)                                                             \
    X(thread_name)                                                           \
    X(thread_fields) /* if not 0, the object that has the next five */       \
    X(thread_group)                                                          \
    X(thread_priority)                                                       \
    X(thread_daemon)                                                         \
    X(thread_status)                                                         \
    X(thread_stack_size)                                                     \
    X(thread_interrupted)                                                    \
    X(thread_park_blocker)                                                   \
    X(chunk_word_count)                                                      \
    X(chunk_words)                                                           \
    X(chunk_references)                                                      \
    X(method_handle_type)                                                    \
    X(method_handle_form)                                                    \
    X(method_type_result)                                                    \
    X(method_type_parameters)                                                \
    X(lambda_form_entry)                                                     \
    X(member_name_class)                                                     \
    X(member_name_name)                                                      \
    X(member_name_type)                                                      \
    X(member_name_flags)                                                     \
    X(member_name_method)     /* a ResolvedMethodName */                     \
    X(member_name_field)      /* long: its Field */                          \
    X(resolved_method_target) /* long: its Method */                         \
    X(resolved_method_holder) /* the mirror, to keep the method alive */     \
    X(system_security)        /* static */                                   \
    X(call_site_target)

typedef struct {
    struct {
#define AS_CLASS_MEMBER(member, name) Class *member;
        LIBRARY_CLASSES(AS_CLASS_MEMBER)
        OPTIONAL_LIBRARY_CLASSES(AS_CLASS_MEMBER)
#undef AS_CLASS_MEMBER
    } classes;
    Class *primitives[TYPE_LIMIT]; // void too
    Class *arrays[TYPE_LIMIT];     // by component type; Object[] for TYPE_REFERENCE
    bool is_complete;
} Library;

typedef struct {
#define AS_OFFSET_MEMBER(member) uint32_t member;
    LIBRARY_FIELDS(AS_OFFSET_MEMBER)
#undef AS_OFFSET_MEMBER
} LibraryOffsets;

extern Library library;
extern LibraryOffsets offsets;

// Every mirror has a class, primitives' too.
static inline Class *mirror_class(const Object *mirror) {
    return class_table[OBJECT_FIELD(uint32_t, mirror, offsets.mirror_class_index)];
}

// Defined by jdk/, and called for each class that the boot loader defines while the table is being filled.
typedef struct {
    const char *name, *descriptor;
} InjectedField;
enum { MAX_INJECTED_FIELDS = 16 };
uint32_t library_injected_fields(Text class_name, InjectedField injected[MAX_INJECTED_FIELDS]);
// Before the layout, this enters a class in `library`. After it, the offsets of its fields.
void library_note_class(Class *cls);
void library_note_offsets(const Class *cls);
// Fills in what the library expects in a new mirror.
void library_note_mirror(Class *cls, Object *mirror);
