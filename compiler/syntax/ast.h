// The syntax tree: modules, signatures and their items, over the core language of ast_expr.h.
//
// A tree exists only for a file without syntax errors. Objects, classes and unknown extensions
// never appear in one, since the parser refuses them. Nor do templates: each instance is an
// ordinary binding, and the instance of `f` at kind float64 is named "f [@kind float64]".
#pragma once

#include "syntax/ast_expr.h"

typedef struct AstItem AstItem;
typedef struct AstSigItem AstSigItem;

typedef struct {
    Span span;
    VEC(AstItem *) items;
} AstStructure;

typedef struct {
    Span span;
    AstModes modalities; // sig @@ portable ... end
    VEC(AstSigItem *) items;
} AstSignature;

// `(X : S)`. The `()` of a generative functor has no type.
typedef struct {
    AstName name;
    AstModuleType *type;
} AstFunctorParam;

typedef enum {
    AST_MODULE_PATH,       // M.N
    AST_MODULE_STRUCTURE,  // struct ... end
    AST_MODULE_FUNCTOR,    // functor (X : S) -> m
    AST_MODULE_APPLY,      // f (m), f ()
    AST_MODULE_CONSTRAINT, // (m : S)
    AST_MODULE_UNPACK,     // (val e); with `: S`, `e` is a constraint
} AstModuleKind;

struct AstModule {
    AstModuleKind kind;
    Span span;
    AstAttributes attributes;
    union {
        const AstPath *path;
        AstStructure structure;
        struct {
            AstFunctorParam param;
            AstModule *body;
        } functor;
        struct {
            AstModule *functor;
            AstModule *argument; // NULL for `()`.
        } apply;
        struct {
            AstModule *module;
            AstModuleType *type;
        } constraint;
        AstExpr *unpack;
    };
};

typedef enum { AST_WITH_TYPE, AST_WITH_MODULE, AST_WITH_MODULE_TYPE } AstWithKind;

typedef struct {
    AstWithKind kind;
    Span span;
    const AstPath *path;
    bool destructive; // `:=`
    union {
        AstTypeDecl *type; // Named after the path's last component.
        const AstPath *module;
        AstModuleType *module_type;
    };
} AstWith;

typedef enum {
    AST_MODULE_TYPE_PATH,      // M.S
    AST_MODULE_TYPE_SIGNATURE, // sig ... end
    AST_MODULE_TYPE_FUNCTOR,   // functor (X : S) -> T, S -> T
    AST_MODULE_TYPE_WITH,      // S with type t = u
    AST_MODULE_TYPE_OF,        // module type of m
    AST_MODULE_TYPE_ALIAS,     // the N of `module M = N` in a signature
} AstModuleTypeKind;

struct AstModuleType {
    AstModuleTypeKind kind;
    Span span;
    AstAttributes attributes;
    union {
        const AstPath *path; // AST_MODULE_TYPE_PATH, AST_MODULE_TYPE_ALIAS
        AstSignature signature;
        struct {
            AstFunctorParam param;
            AstModuleType *result;
        } functor;
        struct {
            AstModuleType *base;
            VEC(AstWith) constraints;
        } with;
        AstModule *of;
    };
};

// `val name : type @@ modalities`, or `external name : type @@ modalities = "a" "b"`.
typedef struct {
    AstName name;
    Span span;
    AstType *type;
    AstModes modalities;
    VEC(Slice) primitives; // Empty for `val`.
    AstAttributes attributes;
} AstValueDecl;

// `module M (X : S) : T = m` arrives as `module M = functor (X : S) -> (m : T)`.
typedef struct {
    AstName name;
    Span span;
    AstModule *module;
    AstAttributes attributes;
} AstModuleBinding;

// `module M : S @@ modalities`
typedef struct {
    AstName name;
    Span span;
    AstModuleType *type;
    AstModes modalities;
    AstAttributes attributes;
} AstModuleDecl;

typedef struct {
    AstName name;
    AstModuleType *type; // NULL if it is abstract.
    AstAttributes attributes;
} AstModuleTypeDecl;

typedef enum {
    AST_ITEM_EXPR,
    AST_ITEM_LET,
    AST_ITEM_EXTERNAL,
    AST_ITEM_TYPES,
    AST_ITEM_TYPE_EXTENSION,
    AST_ITEM_EXCEPTION,
    AST_ITEM_MODULE,
    AST_ITEM_RECURSIVE_MODULES,
    AST_ITEM_MODULE_TYPE,
    AST_ITEM_OPEN,
    AST_ITEM_INCLUDE,
    AST_ITEM_ATTRIBUTE, // [@@@name]
} AstItemKind;

struct AstItem {
    AstItemKind kind;
    Span span;
    union {
        AstExpr *expr;
        AstBindings let;
        AstValueDecl external;
        AstTypeGroup types;
        AstTypeExtension type_extension;
        AstConstructorDecl *exception;
        AstModuleBinding module;
        VEC(AstModuleBinding) recursive_modules;
        AstModuleTypeDecl module_type;
        AstModule *open;
        AstModule *include;
        AstAttribute attribute;
    };
};

typedef enum {
    AST_SIG_VALUE, // val, external
    AST_SIG_TYPES,
    AST_SIG_TYPE_SUBSTITUTION, // type t := u
    AST_SIG_TYPE_EXTENSION,
    AST_SIG_EXCEPTION,
    AST_SIG_MODULE,
    AST_SIG_MODULE_SUBSTITUTION, // module M := N
    AST_SIG_RECURSIVE_MODULES,
    AST_SIG_MODULE_TYPE,
    AST_SIG_MODULE_TYPE_SUBSTITUTION, // module type S := T
    AST_SIG_OPEN,
    AST_SIG_INCLUDE,
    AST_SIG_ATTRIBUTE, // [@@@name]
} AstSigItemKind;

struct AstSigItem {
    AstSigItemKind kind;
    Span span;
    union {
        AstValueDecl value;
        AstTypeGroup types; // AST_SIG_TYPES, AST_SIG_TYPE_SUBSTITUTION
        AstTypeExtension type_extension;
        AstConstructorDecl *exception;
        AstModuleDecl module;
        struct {
            AstName name;
            const AstPath *path;
        } module_substitution;
        VEC(AstModuleDecl) recursive_modules;
        AstModuleTypeDecl module_type; // AST_SIG_MODULE_TYPE, AST_SIG_MODULE_TYPE_SUBSTITUTION
        const AstPath *open;
        struct {
            AstModuleType *type;
            AstModes modalities;
        } include;
        AstAttribute attribute;
    };
};
