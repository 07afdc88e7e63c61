// The typed tree of modules. Items that leave nothing at run time have no node.
//
// A structure is a block, with the fields that module_types.h describes; an alias has one like any
// other module. A functor is a function of one argument, which is `()` if it is generative.
#pragma once

#include "typing/module_types.h"
#include "typing/typedtree.h"

// How to turn a module into one of a less specific type. NULL leaves it as it is.
typedef struct Coercion Coercion;

// One field of the new block: a field of the old one, or a primitive made into a value.
typedef struct {
    uint32_t position;
    const Coercion *coercion;
    const ValueDecl *primitive; // If not NULL, `position` and `coercion` mean nothing.
    Type *type;                 // The type at which the primitive is exported.
    const Env *env;             // That of `type`.
} FieldCoercion;

typedef enum { COERCION_STRUCTURE, COERCION_FUNCTOR } CoercionKind;

struct Coercion {
    CoercionKind kind;
    union {
        VEC(FieldCoercion) fields;
        struct {
            const Coercion *argument, *result;
        } functor;
    };
};

typedef struct {
    VEC(TypedItem *) items;
    Idents fields; // What the block holds, in order. The items bind them.
} TypedStructure;

typedef enum {
    MODULE_PATH,
    MODULE_STRUCTURE,
    MODULE_FUNCTOR,
    MODULE_APPLY,
    MODULE_COERCE,
    MODULE_UNPACK,
} ModuleKind;

struct TypedModule {
    ModuleKind kind;
    Span span;
    const ModuleType *type;
    const Env *env;
    union {
        const Path *path;
        TypedStructure structure;
        struct {
            const Ident *parameter;
            TypedModule *body;
        } functor;
        struct {
            TypedModule *functor;
            TypedModule *argument; // Already coerced. NULL for `()`.
        } apply;
        struct {
            TypedModule *module;
            const Coercion *coercion; // May be NULL.
        } coerce;
        Bindings *unpack; // One binding, `_ = e`, whose value is the module.
    };
};

typedef struct {
    const Ident *ident; // Named "_" if it has no name in the source.
    TypedModule *module;
} ModuleBinding;
typedef VEC(ModuleBinding) ModuleBindings;

typedef struct {
    const Ident *ident;
    const ConstructorDecl *decl;
    const Path *rebind; // The constructor that it renames, or NULL for a new one.
} ExtensionBinding;
typedef VEC(ExtensionBinding) ExtensionBindings;

typedef enum {
    ITEM_LET, // Also an expression.
    ITEM_EXTENSIONS,
    ITEM_MODULE,
    // Each module's `type` is the declared one, and the item's `env` has all of them.
    ITEM_RECURSIVE_MODULES,
    ITEM_INCLUDE, // Also `open` of more than a path.
} ItemKind;

struct TypedItem {
    ItemKind kind;
    Span span;
    const Env *env;
    union {
        Bindings *let;
        ExtensionBindings extensions;
        ModuleBinding module;
        ModuleBindings recursive_modules;
        struct {
            TypedModule *module;
            Idents fields; // Binds each field of the module, in order.
        } include;
    };
};
