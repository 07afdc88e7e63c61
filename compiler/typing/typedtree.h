// The typed tree of the core language. It is complete once its whole unit is checked, and is only
// meaningful if that found no errors.
//
// Annotations, coercions, local opens of paths and `(type a)` leave no node. Binding operators are
// applications, and a format is its string. `function` is a parameter and a match on it.
//
// Regions surround the body of a function, the body and condition of a loop, and each right side of
// a structure's `let`. A `Region` says whether anything is placed in it.
#pragma once

#include "typing/checker.h"

typedef struct Pattern Pattern;
typedef struct Expr Expr;
typedef struct TypedModule TypedModule;
typedef struct TypedItem TypedItem;
typedef VEC(Pattern *) Patterns;
typedef VEC(Expr *) Exprs;

// A variable that a pattern binds. Both sides of an or-pattern share theirs.
typedef struct {
    const Ident *ident;
    ValueDecl *decl;
} Variable;
typedef VEC(Variable) Variables;

typedef enum {
    PATTERN_ANY,
    PATTERN_BIND, // `p as x`; a plain `x` is `_ as x`.
    PATTERN_CONSTANT,
    PATTERN_RANGE,
    PATTERN_TUPLE,
    PATTERN_UNBOXED_TUPLE,
    PATTERN_CONSTRUCT,
    PATTERN_VARIANT,
    PATTERN_RECORD, // Of any RecordForm.
    PATTERN_ARRAY,
    PATTERN_OR,
    PATTERN_LAZY,
} PatternKind;

struct Pattern {
    PatternKind kind;
    Span span;
    Type *type;
    const Env *env;              // With the GADT equations that hold once it has matched.
    const ModeWords *annotation; // May be NULL.
    bool is_constrained;         // Its type is written.
    union {
        struct {
            Pattern *pattern;
            Variable variable; // For `(module M)`, the identifier is that of the module.
        } bind;
        AstConstant constant;
        struct {
            uint8_t low, high;
        } range;
        Patterns elements; // PATTERN_TUPLE, PATTERN_UNBOXED_TUPLE, PATTERN_ARRAY
        struct {
            const ConstructorDecl *constructor;
            Patterns arguments; // One for each declared argument; an inline record is one.
        } construct;
        struct {
            Symbol tag;
            Pattern *argument; // May be NULL.
        } variant;
        struct {
            const TypeDecl *decl;
            Patterns fields; // One for each declared field, PATTERN_ANY if it is not mentioned.
        } record;
        struct {
            Pattern *left, *right;
        } either;       // PATTERN_OR
        Pattern *inner; // PATTERN_LAZY
    };
};

// `| pattern | exception exception_pattern when guard -> body`. One pattern may be NULL; if neither
// is, they bind the same variables. The cases of `try` have only `pattern`.
typedef struct {
    Pattern *pattern, *exception_pattern;
    Expr *guard; // May be NULL.
    Expr *body;
} Case;
typedef VEC(Case) Cases;

// What happens to a value that no case matches.
typedef enum {
    UNMATCHED_IMPOSSIBLE,
    UNMATCHED_FAILS,      // Match_failure
    UNMATCHED_RERAISES,   // The subject is an exception.
    UNMATCHED_REPERFORMS, // The subject is a written pair of an effect and its continuation.
} Unmatched;

typedef struct {
    bool is_used;
} Region;

typedef struct {
    Span span;
    Pattern *pattern;
    Expr *value;
    bool is_partial;
    bool mentions_group; // In a `let rec`, a value that is no function names one of the group.
    AstAttributes attributes;
} Binding;

struct Bindings {
    bool recursive;   // Then every pattern is a variable.
    bool is_unpacked; // It is the expression of `(val e)`.
    VEC(Binding) bindings;
    Variables variables; // All that the patterns bind, in order.
    Region region;       // Only for an item of a structure.
};

typedef struct {
    const Arrow *arrow; // Its label, its type as callers see it, and the type of what follows.
    Pattern *pattern;
    // If not NULL, the argument is an option, and `pattern` matches its contents or else this.
    Expr *default_value;
    bool is_partial;
} Parameter;

struct Function {
    VEC(Parameter) parameters; // Never empty.
    Expr *body;
    Region region;
    // From `fun[@a]` and from the `let` that names it: `inline` and others.
    AstAttributes attributes;
    ZeroAllocClaim zero_alloc; // From its attributes, and from signatures that it must match.
};

// Arguments are in the order of the parameters. An optional one is already an option. One with no
// value is omitted: the application is then a closure that takes the omitted ones in order.
typedef struct {
    const Arrow *arrow; // The parameter that it is given for.
    Expr *value;
    const Arrow *deferred; // If it is omitted, its arrow in the type of the application.
} Argument;

typedef struct {
    Expr *function;
    VEC(Argument) arguments;
    // It ends a function, whose region ends first. Never set under [@nontail], under `exclave_` in
    // a loop, or for a primitive that is given exactly its arguments.
    bool is_tail;
    ZeroAllocClaim zero_alloc; // As in `(f [@zero_alloc assume]) x`.
    AstAttributes attributes;
} Application;

typedef enum {
    EXPR_VARIABLE, // `decl->is_mutable` tells a `let mutable` variable.
    EXPR_CONSTANT,
    EXPR_LET,
    EXPR_FUNCTION,
    EXPR_APPLY,
    EXPR_MATCH,
    EXPR_TRY,
    EXPR_HANDLE, // A `match` or `try` with effect cases.
    EXPR_TUPLE,
    EXPR_UNBOXED_TUPLE,
    EXPR_CONSTRUCT,
    EXPR_VARIANT,
    EXPR_RECORD, // Of any RecordForm, like the next two.
    EXPR_FIELD,
    EXPR_SET_FIELD,
    EXPR_SET_VARIABLE,
    EXPR_ARRAY,
    EXPR_IF,
    EXPR_SEQUENCE,
    EXPR_WHILE,
    EXPR_FOR,
    EXPR_LET_ITEM, // `let module`, `let exception`, and `let open` of more than a path.
    EXPR_PACK,
    EXPR_ASSERT,
    EXPR_LAZY,
    EXPR_EXCLAVE, // Ends the innermost region, then evaluates `inner` in the one outside.
    EXPR_EXTENSION_CONSTRUCTOR,
    EXPR_UNREACHABLE, // A refutation case, or an expression with an error.
} ExprKind;

struct Expr {
    ExprKind kind;
    Span span;
    Type *type;
    const Env *env;
    const ModeWords *annotation; // May be NULL.
    bool is_stack;               // Written with `stack_`.
    // Its block or closure goes in the current region, as written or as inferred. For an
    // application: the callee or primitive may put its result there.
    bool is_local;
    union {
        struct {
            const Path *path;
            const ValueDecl *decl;
        } variable;
        AstConstant constant;
        struct {
            Bindings *bindings;
            Expr *body;
        } let;
        Function *function;
        Application apply;
        struct {
            Expr *subject;
            Cases cases;
            Unmatched unmatched;
        } match; // EXPR_MATCH, EXPR_TRY
        struct {
            // Four functions: of `()`, of the body's value, of an exception, and of an effect and
            // its continuation.
            Expr *body, *on_value, *on_exception, *on_effect;
        } handle;
        Exprs elements; // EXPR_TUPLE, EXPR_UNBOXED_TUPLE, EXPR_ARRAY, EXPR_SEQUENCE
        struct {
            const ConstructorDecl *constructor;
            // One for each declared argument. An inline record is one, and is the whole value.
            Exprs arguments;
        } construct;
        struct {
            Symbol tag;
            Expr *argument; // May be NULL.
        } variant;
        struct {
            const TypeDecl *decl;
            Expr *base;        // May be NULL.
            Exprs fields;      // One for each declared field, NULL if it is copied from `base`.
            Types field_types; // Of each field, in this instance.
        } record;
        struct {
            Expr *record;
            const FieldDecl *field;
            Expr *value; // Only for EXPR_SET_FIELD.
        } field;
        struct {
            Variable variable;
            Expr *value;
        } set_variable;
        struct {
            Expr *condition, *then_branch;
            Expr *else_branch; // May be NULL.
        } conditional;
        struct {
            Expr *condition, *body;
            Region condition_region, body_region;
        } while_loop;
        struct {
            Variable index;
            Expr *first, *last, *body;
            bool downward;
            Region region;
        } for_loop;
        struct {
            TypedItem *item;
            Expr *body;
        } let_item;
        TypedModule *pack; // Already coerced to the signature of the package.
        Expr *inner;       // EXPR_ASSERT, EXPR_EXCLAVE; for EXPR_LAZY, a function of `()`.
        const ConstructorDecl *extension_constructor;
    };
};
