// Type expressions and type declarations.
#pragma once

#include "syntax/ast_common.h"

// One alternative of a polymorphic variant type: a tag, or (with no name) an inherited type.
typedef struct {
    AstName tag;
    bool constant;      // The tag may stand alone: `A, or `A of & int.
    AstTypes arguments; // The types joined by `&`.
    AstType *inherited;
} AstRowField;

typedef enum {
    AST_ROW_EXACT,    // [ ... ]
    AST_ROW_AT_LEAST, // [> ... ]
    AST_ROW_AT_MOST,  // [< ... > `A `B ]
} AstRowKind;

typedef struct {
    const AstPath *path;
    AstType *type;
} AstPackageConstraint;

// `S with type t = int and type M.u = string`
typedef struct {
    const AstPath *path;
    VEC(AstPackageConstraint) constraints;
} AstPackage;

typedef enum {
    AST_TYPE_VAR,           // 'a, _, ('a : float64), (_ : float64)
    AST_TYPE_ARROW,         // l:t @ local -> u @ local
    AST_TYPE_TUPLE,         // t * u
    AST_TYPE_UNBOXED_TUPLE, // #(t * u)
    AST_TYPE_CONSTRUCTOR,   // (t, u) M.name; the name of `float#` is "float#"
    AST_TYPE_ALIAS,         // t as 'a
    AST_TYPE_VARIANT,       // [ `A | `B of t ]
    AST_TYPE_POLY,          // 'a 'b. t
    AST_TYPE_PACKAGE,       // (module S with type t = u)
    AST_TYPE_OPEN,          // M.(t)
} AstTypeKind;

struct AstType {
    AstTypeKind kind;
    Span span;
    bool parenthesized; // Parentheses round an arrow's result stop the currying rule of modes.
    AstAttributes attributes;
    union {
        AstTypeVar var; // AST_TYPE_VAR; `_` has no name.
        struct {
            AstLabel label;
            AstType *parameter; // For `?l:t` this is `t`, not `t option`.
            AstType *result;
            AstModes parameter_modes, result_modes;
        } arrow;
        AstTypes tuple; // AST_TYPE_TUPLE, AST_TYPE_UNBOXED_TUPLE
        struct {
            const AstPath *path;
            AstTypes arguments;
        } constructor;
        struct {
            AstType *type;
            AstTypeVar var;
        } alias;
        struct {
            AstRowKind kind;
            VEC(AstRowField) fields;
            AstNames present; // The tags after `>` in AST_ROW_AT_MOST.
        } variant;
        struct {
            AstTypeVars vars; // Never empty.
            AstType *body;
        } poly;
        AstPackage package;
        struct {
            const AstPath *path;
            AstType *body;
        } open;
    };
};

// A record's field, or (with no name) one argument of a constructor.
typedef struct {
    AstName name;
    Span span;
    bool is_mutable;
    AstType *type;
    AstModes modalities;
    AstAttributes attributes;
} AstFieldDecl;
typedef VEC(AstFieldDecl) AstFieldDecls;

// A constructor of a variant, of an extensible type or of `exn`.
typedef struct {
    AstName name;
    Span span;
    AstTypeVars vars; // C : 'a. ...
    AstFieldDecls arguments;
    bool inline_record;
    AstType *result;       // Only in GADT syntax.
    const AstPath *rebind; // Only in `exception E = M.F` and `type t += A = M.B`.
    AstAttributes attributes;
} AstConstructorDecl;
typedef VEC(AstConstructorDecl) AstConstructorDecls;

typedef enum { AST_VARIANCE_NONE, AST_VARIANCE_PLUS, AST_VARIANCE_MINUS } AstVariance;

typedef struct {
    AstTypeVar var; // `_` has no name.
    AstVariance variance;
    bool injective;
} AstTypeParam;
typedef VEC(AstTypeParam) AstTypeParams;

// `constraint left = right`
typedef struct {
    Span span;
    AstType *left, *right;
} AstTypeConstraint;

typedef enum {
    AST_DECL_ABSTRACT, // Also an abbreviation, which has a manifest.
    AST_DECL_VARIANT,
    AST_DECL_RECORD,
    AST_DECL_UNBOXED_RECORD,
    AST_DECL_OPEN,
} AstTypeDeclKind;

typedef struct {
    AstTypeDeclKind kind;
    AstName name;
    Span span;
    AstTypeParams params;
    AstKind *annotation; // type t : float64
    AstType *manifest;   // type t = manifest
    bool is_private;
    AstConstructorDecls constructors; // AST_DECL_VARIANT
    AstFieldDecls fields;             // AST_DECL_RECORD, AST_DECL_UNBOXED_RECORD
    VEC(AstTypeConstraint) constraints;
    AstAttributes attributes;
} AstTypeDecl;

// `type ... and ...`
typedef struct {
    bool recursive; // False for `nonrec` and for `:=`.
    VEC(AstTypeDecl *) decls;
} AstTypeGroup;

// `type 'a M.t += A | B`
typedef struct {
    const AstPath *path;
    AstTypeParams params;
    bool is_private;
    AstConstructorDecls constructors;
    AstAttributes attributes;
} AstTypeExtension;
