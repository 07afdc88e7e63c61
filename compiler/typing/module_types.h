// The types of modules.
//
// A signature binds an identifier for each item, and its items refer to each other through these.
// At run time a structure is a block with one field for each item that `sig_item_has_field`.
#pragma once

#include "typing/checker.h"

typedef struct ModuleType ModuleType;

typedef enum { SIG_VALUE, SIG_TYPE, SIG_EXTENSION, SIG_MODULE, SIG_MODULE_TYPE } SigItemKind;

typedef struct {
    SigItemKind kind;
    bool continues_group; // It is introduced by `and`.
    bool is_recursive;    // A module of a `module rec`.
    const Ident *ident;
    Span span;
    union {
        const ValueDecl *stored_value; // Read it with `sig_item_value`.
        const TypeDecl *type;
        const ConstructorDecl *extension;
        const ModuleType *module; // SIG_MODULE; SIG_MODULE_TYPE, where NULL means abstract.
    };
} SigItem;
typedef VEC(SigItem) Signature;

typedef struct {
    const Ident *parameter;           // Never NULL, even if it has no name in the source.
    const ModuleType *parameter_type; // NULL if the functor is generative.
    const ModuleType *result;
} FunctorType;

typedef enum {
    MODULE_TYPE_NAMED, // The module type at `path`.
    MODULE_TYPE_ALIAS, // The type of nothing but the module at `path`.
    MODULE_TYPE_SIGNATURE,
    MODULE_TYPE_FUNCTOR,
    MODULE_TYPE_ERROR, // Stands for a mistake that has been reported, and has every component.
} ModuleTypeKind;

struct ModuleType {
    ModuleTypeKind kind;
    union {
        const Path *path;
        Signature signature;
        FunctorType functor;
    };
};

// Names of different namespaces do not hide each other.
typedef enum {
    NAMESPACE_VALUE,
    NAMESPACE_TYPE,
    NAMESPACE_CONSTRUCTOR,
    NAMESPACE_FIELD,
    NAMESPACE_UNBOXED_FIELD,
    NAMESPACE_MODULE,
    NAMESPACE_MODULE_TYPE,
} Namespace;

// A key for a name in a namespace. Symbols lie at least eight bytes apart, so keys are distinct.
static inline const void *name_key(Namespace space, Symbol name) {
    return (const char *)name + space;
}

// What a message calls a name of that namespace: "value", "module type".
const char *namespace_noun(Namespace space);
Namespace sig_item_namespace(const SigItem *item);
const char *sig_item_noun(const SigItem *item);
const ValueDecl *sig_item_value(const SigItem *item);
// All but types, module types and primitives have one.
bool sig_item_has_field(const SigItem *item);
// The identifiers of the items that have fields, in the order of the fields.
typedef VEC(const Ident *) Idents;
Idents signature_fields(Checker *ck, Signature signature);
// A vector of the same items, which can be changed.
Signature signature_copy(Checker *ck, Signature signature);
// The item of that name, or NULL.
SigItem *signature_find(Signature signature, Namespace space, Symbol name);

const ModuleType *module_type_at(Checker *ck, ModuleTypeKind kind, const Path *path);
const ModuleType *module_type_signature(Checker *ck, Signature signature);
const ModuleType *module_type_functor(Checker *ck, FunctorType functor);
const ModuleType *module_type_error(void);

// Replaces a name with its definition. A result that is still MODULE_TYPE_NAMED is abstract.
const ModuleType *module_type_unfold(Checker *ck, const Env *env, const ModuleType *type);
// The same, and replaces an alias with the strengthened type of its module.
const ModuleType *module_type_expand(Checker *ck, const Env *env, const ModuleType *type);
// Adds to `type` that its abstract types are those of the module at `path` (Leroy, "Manifest types,
// modules, and separate compilation", 1994). With `as_aliases`, its modules become aliases.
const ModuleType *module_type_strengthen(Checker *ck, const Env *env, const ModuleType *type,
                                         const Path *path, bool as_aliases);
// The type of the module expression `path`: an alias where there can be one.
const ModuleType *module_type_of_path(Checker *ck, const Env *env, const Path *path);
