// Patterns and expressions. The parser has already rewritten these forms:
//     [a; b]        a :: b :: [], where `::` takes a pair
//     a + b, -a     applications of "+" and "~-"; the sign of a literal is part of the literal
//     a.(i) <- v    Array.set a i v; likewise String for s.[i], and Bigarray for a.{i}
//     a.%(i; j)     an application of ".%(;..)" to `a` and an array
//     {x; y : t}    {x = x; y = (y : t)}; likewise ~x, ?x and `let* x in`
//     let f x = e   let f = fun x -> e
//     local_ e      (e : @ local)
#pragma once

#include "syntax/ast_type.h"

typedef struct {
    const AstPath *label;
    AstPattern *pattern;
} AstFieldPattern;

typedef enum {
    AST_PATTERN_ANY,            // _
    AST_PATTERN_VAR,            // x
    AST_PATTERN_ALIAS,          // p as x
    AST_PATTERN_CONSTANT,       // 1
    AST_PATTERN_RANGE,          // 'a' .. 'z'
    AST_PATTERN_TUPLE,          // p, q
    AST_PATTERN_UNBOXED_TUPLE,  // #(p, q)
    AST_PATTERN_CONSTRUCT,      // C (type a) p
    AST_PATTERN_VARIANT,        // `A p
    AST_PATTERN_RECORD,         // {x = p; _}
    AST_PATTERN_UNBOXED_RECORD, // #{x = p; _}
    AST_PATTERN_ARRAY,          // [|p; q|]
    AST_PATTERN_OR,             // p | q
    AST_PATTERN_CONSTRAINT,     // (p : t @ local)
    AST_PATTERN_TYPE,           // #t
    AST_PATTERN_LAZY,           // lazy p
    AST_PATTERN_UNPACK,         // (module M); with `: S` it sits inside a constraint
    AST_PATTERN_EXCEPTION,      // exception p
    AST_PATTERN_EFFECT,         // effect p, k
    AST_PATTERN_OPEN,           // M.(p)
} AstPatternKind;

struct AstPattern {
    AstPatternKind kind;
    Span span;
    AstAttributes attributes;
    union {
        AstName name; // AST_PATTERN_VAR, AST_PATTERN_UNPACK
        struct {
            AstPattern *pattern;
            AstName name;
        } alias;
        AstConstant constant;
        struct {
            uint8_t low, high; // In order.
        } range;
        AstPatterns elements; // AST_PATTERN_TUPLE, AST_PATTERN_UNBOXED_TUPLE, AST_PATTERN_ARRAY
        struct {
            const AstPath *path;
            AstTypeVars existentials;
            AstPattern *argument; // May be NULL. Several arguments are one tuple.
        } construct;
        struct {
            Symbol tag;
            AstPattern *argument; // May be NULL.
        } variant;
        struct {
            VEC(AstFieldPattern) fields;
            bool open;
        } record; // AST_PATTERN_RECORD, AST_PATTERN_UNBOXED_RECORD
        struct {
            AstPattern *left, *right;
        } either; // AST_PATTERN_OR
        struct {
            AstPattern *pattern;
            AstType *type; // NULL if there are only modes.
            AstModes modes;
        } constraint;
        const AstPath *type; // AST_PATTERN_TYPE
        AstPattern *inner;   // AST_PATTERN_LAZY, AST_PATTERN_EXCEPTION
        struct {
            AstPattern *pattern, *continuation;
        } effect;
        struct {
            const AstPath *path;
            AstPattern *pattern;
        } open;
    };
};

typedef struct {
    AstPattern *pattern;
    AstExpr *guard; // May be NULL.
    AstExpr *body;  // AST_EXPR_UNREACHABLE in a refutation case.
} AstCase;
typedef VEC(AstCase) AstCases;

// `: type @ modes :> coercion`. Each part may be absent.
typedef struct {
    AstType *type, *coercion;
    AstModes modes;
} AstConstraint;

// `pattern : type @ modes = value`
typedef struct {
    Span span;
    AstPattern *pattern;
    AstTypeVars abstract_types; // let f : type a b. t = ...
    AstType *type;              // May be NULL, or AST_TYPE_POLY.
    AstModes modes; // let x @ local = ..., let local_ x = ..., let (f @ portable) x = ...
    AstExpr *value;
    AstAttributes attributes; // From both let[@a] and [@@a].
    bool is_instance;         // Of a template.
} AstBinding;

typedef struct {
    bool recursive;
    bool is_mutable; // `let mutable`: one binding, of a variable.
    VEC(AstBinding) bindings;
} AstBindings;

typedef enum { AST_PARAM_VALUE, AST_PARAM_TYPE } AstParamKind;

typedef struct {
    AstParamKind kind;
    Span span;
    union {
        struct {
            AstLabel label;
            AstPattern *pattern;
            AstExpr *default_value; // May be NULL.
            AstModes modes;         // Of (p : t @ local); the pattern does not repeat them.
        }; // AST_PARAM_VALUE
        AstTypeVar type; // AST_PARAM_TYPE: (type a)
    };
} AstParam;

// `fun params : result -> body`, or `fun params : result -> function cases`, which takes one more
// argument; `result` then describes the whole `function`. There is always a value parameter or a
// case: `fun (type a) -> e` is AST_EXPR_NEW_TYPE.
typedef struct {
    VEC(AstParam) params;
    AstConstraint result;
    AstExpr *body; // NULL if there are cases.
    AstCases cases;
    Span cases_span;
} AstFunction;

typedef struct {
    AstLabel label;
    AstExpr *value;
} AstArgument;

typedef struct {
    const AstPath *label;
    AstExpr *value;
} AstFieldValue;

// `let* pattern = value` or `and* pattern = value`
typedef struct {
    AstName name; // "let*", "and*"
    AstPattern *pattern;
    AstExpr *value;
} AstBindingOperator;

typedef enum {
    AST_EXPR_IDENT,                 // M.x
    AST_EXPR_CONSTANT,              // 1
    AST_EXPR_LET,                   // let p = e in body
    AST_EXPR_FUNCTION,              // fun p -> e, function cases
    AST_EXPR_APPLY,                 // f a ~l:b
    AST_EXPR_MATCH,                 // match e with cases
    AST_EXPR_TRY,                   // try e with cases
    AST_EXPR_TUPLE,                 // a, b
    AST_EXPR_UNBOXED_TUPLE,         // #(a, b)
    AST_EXPR_CONSTRUCT,             // C e
    AST_EXPR_VARIANT,               // `A e
    AST_EXPR_RECORD,                // {base with x = e}
    AST_EXPR_UNBOXED_RECORD,        // #{base with x = e}
    AST_EXPR_FIELD,                 // e.x
    AST_EXPR_UNBOXED_FIELD,         // e.#x
    AST_EXPR_SET_FIELD,             // e.x <- value
    AST_EXPR_SET_VARIABLE,          // x <- value
    AST_EXPR_ARRAY,                 // [|a; b|]
    AST_EXPR_IF,                    // if c then a else b
    AST_EXPR_SEQUENCE,              // a; b; c
    AST_EXPR_WHILE,                 // while c do body done
    AST_EXPR_FOR,                   // for i = a to b do body done
    AST_EXPR_CONSTRAINT,            // (e : t @ local), (e : t :> u)
    AST_EXPR_LET_MODULE,            // let module M = m in body
    AST_EXPR_LET_EXCEPTION,         // let exception E in body
    AST_EXPR_OPEN,                  // let open m in body, M.(body)
    AST_EXPR_LET_OPERATOR,          // let* p = e and* q = f in body
    AST_EXPR_NEW_TYPE,              // fun (type a) -> body
    AST_EXPR_PACK,                  // (module m); with `: S` it sits inside a constraint
    AST_EXPR_ASSERT,                // assert e
    AST_EXPR_LAZY,                  // lazy e
    AST_EXPR_STACK,                 // stack_ e
    AST_EXPR_EXCLAVE,               // exclave_ e
    AST_EXPR_EXTENSION_CONSTRUCTOR, // [%extension_constructor M.C]
    AST_EXPR_UNREACHABLE,           // .
} AstExprKind;

struct AstExpr {
    AstExprKind kind;
    Span span;
    AstAttributes attributes;
    union {
        const AstPath *path; // AST_EXPR_IDENT, AST_EXPR_EXTENSION_CONSTRUCTOR
        AstConstant constant;
        struct {
            AstBindings bindings;
            AstExpr *body;
        } let;
        AstFunction *function;
        struct {
            AstExpr *function;
            VEC(AstArgument) arguments;
        } apply;
        struct {
            AstExpr *subject;
            AstCases cases;
        } match; // AST_EXPR_MATCH, AST_EXPR_TRY
        // AST_EXPR_TUPLE, AST_EXPR_UNBOXED_TUPLE, AST_EXPR_ARRAY, AST_EXPR_SEQUENCE
        AstExprs elements;
        struct {
            const AstPath *path;
            AstExpr *argument; // May be NULL. Several arguments are one tuple.
        } construct;
        struct {
            Symbol tag;
            AstExpr *argument; // May be NULL.
        } variant;
        struct {
            AstExpr *base; // May be NULL.
            VEC(AstFieldValue) fields;
        } record; // AST_EXPR_RECORD, AST_EXPR_UNBOXED_RECORD
        struct {
            AstExpr *record;
            const AstPath *label;
            AstExpr *value; // Only for AST_EXPR_SET_FIELD.
        } field;            // AST_EXPR_FIELD, AST_EXPR_UNBOXED_FIELD, AST_EXPR_SET_FIELD
        struct {
            AstName name;
            AstExpr *value;
        } set_variable;
        struct {
            AstExpr *condition, *then_branch;
            AstExpr *else_branch; // May be NULL.
        } conditional;            // AST_EXPR_IF
        struct {
            AstExpr *condition, *body;
        } while_loop;
        struct {
            AstName index;
            AstExpr *first, *last, *body;
            bool downward;
        } for_loop;
        struct {
            AstExpr *value;
            AstConstraint to;
        } constraint;
        struct {
            AstName name;
            AstModule *module;
            AstExpr *body;
        } let_module;
        struct {
            AstConstructorDecl *constructor;
            AstExpr *body;
        } let_exception;
        struct {
            AstModule *module;
            AstExpr *body;
        } open;
        struct {
            VEC(AstBindingOperator) bindings; // The `let`, then each `and`.
            AstExpr *body;
        } let_operator;
        struct {
            AstTypeVar type;
            AstExpr *body;
        } new_type;
        AstModule *pack;
        AstExpr *inner; // AST_EXPR_ASSERT, AST_EXPR_LAZY, AST_EXPR_STACK, AST_EXPR_EXCLAVE
    };
};
