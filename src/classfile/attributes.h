// attributes.h: the attributes that the VM knows (JVMS 4.7), and where and since which version each has a meaning.
#pragma once

#include "classfile/class_file.h"

typedef enum {
    IN_CLASS = 1 << 0,
    IN_FIELD = 1 << 1,
    IN_METHOD = 1 << 2,
    IN_CODE = 1 << 3,
    IN_COMPONENT = 1 << 4,
    IN_CLASS_OR_MEMBER = IN_CLASS | IN_FIELD | IN_METHOD,
    IN_DECLARATION = IN_CLASS_OR_MEMBER | IN_COMPONENT,
} AttributePlace;

#define ATTRIBUTES(X) /* name, first major version, places, may be repeated */ \
    X(Code, 45, IN_METHOD, false)                                              \
    X(LineNumberTable, 45, IN_CODE, true)                                      \
    X(LocalVariableTable, 45, IN_CODE, true)                                   \
    X(LocalVariableTypeTable, 49, IN_CODE, true)                               \
    X(StackMapTable, 50, IN_CODE, false)                                       \
    X(ConstantValue, 45, IN_FIELD, true)                                       \
    X(Exceptions, 45, IN_METHOD, false)                                        \
    X(MethodParameters, 45, IN_METHOD, false)                                  \
    X(Synthetic, 45, IN_CLASS_OR_MEMBER, true)                                 \
    X(Deprecated, 45, IN_CLASS_OR_MEMBER, true)                                \
    X(Signature, 49, IN_DECLARATION, false)                                    \
    X(SourceFile, 45, IN_CLASS, false)                                         \
    X(SourceDebugExtension, 45, IN_CLASS, false)                               \
    X(InnerClasses, 45, IN_CLASS, false)                                       \
    X(EnclosingMethod, 49, IN_CLASS, false)                                    \
    X(BootstrapMethods, 51, IN_CLASS, false)                                   \
    X(NestHost, 55, IN_CLASS, false)                                           \
    X(NestMembers, 55, IN_CLASS, false)                                        \
    X(Record, 60, IN_CLASS, false)                                             \
    X(PermittedSubclasses, 61, IN_CLASS, false)                                \
    X(AnnotationDefault, 49, IN_METHOD, false)                                 \
    X(RuntimeVisibleAnnotations, 49, IN_DECLARATION, false)                    \
    X(RuntimeInvisibleAnnotations, 49, IN_DECLARATION, false)                  \
    X(RuntimeVisibleTypeAnnotations, 49, IN_DECLARATION, false)                \
    X(RuntimeInvisibleTypeAnnotations, 49, IN_DECLARATION, false)              \
    X(RuntimeVisibleParameterAnnotations, 49, IN_METHOD, false)                \
    X(RuntimeInvisibleParameterAnnotations, 49, IN_METHOD, false)

#define AS_KIND(name, since, places, repeats) ATTRIBUTE_##name,
typedef enum { ATTRIBUTES(AS_KIND) ATTRIBUTE_UNKNOWN } AttributeKind;
#undef AS_KIND

typedef struct {
    Text name;
    uint8_t since, places;
    bool repeats;
} AttributeInfo;

extern const AttributeInfo attribute_info[ATTRIBUTE_UNKNOWN + 1];

AttributeKind attribute_kind(Text name);

// Goes through the checked attributes of one name: while (attribute_search_next(&search)) use(search.body);
typedef struct {
    const ClassFile *file;
    Text name;
    const uint8_t *next;
    uint32_t remaining;
    Bytes body;
} AttributeSearch;

AttributeSearch attribute_search(const ClassFile *file, Attributes attributes, Text name);
bool attribute_search_next(AttributeSearch *search);

// The ANNOTATION_* bits for the body of a RuntimeVisibleAnnotations attribute, which may be malformed.
uint16_t attribute_vm_annotations(const ClassFile *file, Bytes body);
