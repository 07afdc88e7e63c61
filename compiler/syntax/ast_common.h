// The leaves of the syntax tree: names, literals, attributes, modes and kinds.
#pragma once

#include "support/source.h"
#include "support/symbol.h"

typedef struct AstType AstType;
typedef struct AstPattern AstPattern;
typedef struct AstExpr AstExpr;
typedef struct AstModule AstModule;
typedef struct AstModuleType AstModuleType;

typedef VEC(AstType *) AstTypes;
typedef VEC(AstPattern *) AstPatterns;
typedef VEC(AstExpr *) AstExprs;

// An operator's name has no parentheses, and a type variable's has no quote. Where the grammar
// allows `_` or nothing in place of a name, `symbol` is NULL.
typedef struct {
    Symbol symbol;
    Span span;
} AstName;
typedef VEC(AstName) AstNames;

// The words after `@` (modes) or `@@` (modalities). The parser does not judge them. `local_` and
// `global_` arrive as "local" and "global".
typedef AstNames AstModes;

typedef enum { AST_PATH_NAME, AST_PATH_DOT, AST_PATH_APPLY } AstPathKind;

// `x`, `M.x` or `F(M)`. The built-in constructors are named "()", "[]", "::", "true" and "false".
typedef struct AstPath AstPath;
struct AstPath {
    AstPathKind kind;
    Span span;
    Symbol name;             // AST_PATH_NAME, AST_PATH_DOT
    const AstPath *prefix;   // AST_PATH_DOT; the functor of AST_PATH_APPLY
    const AstPath *argument; // AST_PATH_APPLY
};

typedef enum { AST_LABEL_NONE, AST_LABEL_NAMED, AST_LABEL_OPTIONAL } AstLabelKind;

typedef struct {
    AstLabelKind kind;
    Symbol name;
} AstLabel;

typedef enum {
    AST_CONSTANT_INT,
    AST_CONSTANT_CHAR,
    AST_CONSTANT_INT32,
    AST_CONSTANT_INT64,
    AST_CONSTANT_NATIVEINT,
    AST_CONSTANT_FLOAT,
    AST_CONSTANT_STRING,
} AstConstantKind;

typedef struct {
    AstConstantKind kind;
    bool unboxed; // Written with `#`: `#1.0`, `#1l`, `#1L` or `#1n`.
    union {
        int64_t integer; // The first five kinds: in range, and sign-extended.
        double real;
        Slice string; // Escapes are decoded, and a zero byte follows.
    };
} AstConstant;

// `[@name payload]`, with any number of `@`. The name loses an "ocaml." prefix. Of the payload only
// what the compiler's own attributes use is kept: `[@inline never]`, `[@warning "-8"]`.
typedef struct {
    Symbol name;
    Span span;
    AstNames words; // The payload's identifiers.
    Slice string;   // Its first string literal; `data` is NULL if it has none.
} AstAttribute;
typedef VEC(AstAttribute) AstAttributes;

typedef enum {
    AST_KIND_DEFAULT, // _
    AST_KIND_NAME,    // value, float64, immediate, immutable_data, ...
    AST_KIND_PRODUCT, // value & float64
    AST_KIND_MOD,     // value mod portable contended
    AST_KIND_WITH,    // immutable_data with 'a @@ portable
} AstKindKind;

// The kind of a type. Wherever an annotation is optional, NULL means that there is none.
typedef struct AstKind AstKind;
struct AstKind {
    AstKindKind kind;
    Span span;
    union {
        Symbol name;            // AST_KIND_NAME
        VEC(AstKind *) factors; // AST_KIND_PRODUCT
        struct {
            AstKind *base;
            AstModes modes;
            AstType *type; // Only for AST_KIND_WITH.
        } bounded;         // AST_KIND_MOD, AST_KIND_WITH
    };
};

// A binder of a type variable or of a locally abstract type: `'a`, `('a : float64)`, `a`.
typedef struct {
    AstName name;
    AstKind *kind;
} AstTypeVar;
typedef VEC(AstTypeVar) AstTypeVars;

// Returns the first attribute of that name, or NULL.
const AstAttribute *ast_find_attribute(AstAttributes attributes, const char *name);
bool ast_attribute_has_word(const AstAttribute *attribute, const char *word);

// The path as it is written in a program.
const char *ast_path_text(Arena *arena, const AstPath *path);
