// Module expressions and module types.
#include "syntax/parser.h"

static AstModule *make_module(Parser *parser, AstModule module, Span start) {
    module.span = since(parser, start);
    return arena_copy(parser->arena, &module, sizeof module);
}

static AstModuleType *make_module_type(Parser *parser, AstModuleType type, Span start) {
    type.span = since(parser, start);
    return arena_copy(parser->arena, &type, sizeof type);
}

AstModule *path_module(Parser *parser, const AstPath *path) {
    AstModule module = {.kind = AST_MODULE_PATH, .span = path->span, .path = path};
    return arena_copy(parser->arena, &module, sizeof module);
}

// functor-param = "(" [module-name ":" module-type] ")"
static AstFunctorParam parse_functor_param(Parser *parser) {
    const Token *opener = expect(parser, TOKEN_LEFT_PAREN);
    AstFunctorParam param = {.name.span = opener->span};
    if (!at(parser, TOKEN_RIGHT_PAREN)) {
        param.name = parse_module_name(parser);
        expect(parser, TOKEN_COLON);
        param.type = parse_module_type(parser);
    }
    expect_closer(parser, TOKEN_RIGHT_PAREN, opener);
    return param;
}

// Reads {functor-param} and then a body, and makes a functor for each parameter.
static AstModule *parse_functors(Parser *parser, AstModule *(*parse_body)(Parser *)) {
    if (!at(parser, TOKEN_LEFT_PAREN)) return parse_body(parser);
    uint32_t depth = descend(parser);
    Span start = here(parser);
    AstModule module = {.kind = AST_MODULE_FUNCTOR, .functor.param = parse_functor_param(parser)};
    module.functor.body = parse_functors(parser, parse_body);
    parser->depth = depth;
    return make_module(parser, module, start);
}

// Likewise for module types, where the separator comes before the result.
static AstModuleType *parse_functor_types(Parser *parser, TokenKind separator) {
    if (!at(parser, TOKEN_LEFT_PAREN)) {
        expect(parser, separator);
        return parse_module_type(parser);
    }
    uint32_t depth = descend(parser);
    Span start = here(parser);
    AstModuleType type = {.kind = AST_MODULE_TYPE_FUNCTOR,
                          .functor.param = parse_functor_param(parser)};
    type.functor.result = parse_functor_types(parser, separator);
    parser->depth = depth;
    return make_module_type(parser, type, start);
}

static AstModule *constrain_module(Parser *parser, AstModule *module, AstModuleType *type,
                                   Span start) {
    if (!type) return module;
    return make_module(
        parser, (AstModule){.kind = AST_MODULE_CONSTRAINT, .constraint = {module, type}}, start);
}

// ascription = [":" module-type]
static AstModuleType *parse_ascription(Parser *parser) {
    AstModuleType *type = accept(parser, TOKEN_COLON) ? parse_module_type(parser) : NULL;
    if (at(parser, TOKEN_AT)) fail_unsupported(parser, "Modes on modules");
    return type;
}

// unpack = "val" expr [":" package-type] [":>" package-type]
static AstModule *parse_unpack(Parser *parser) {
    Span start = advance(parser)->span;
    parse_keyword_attributes(parser);
    AstExpr *value = parse_expr(parser);
    AstConstraint constraint = {0};
    if (accept(parser, TOKEN_COLON)) constraint.type = parse_package_type(parser);
    if (accept(parser, TOKEN_COLON_GREATER)) constraint.coercion = parse_package_type(parser);
    value = constrain_expr(parser, value, constraint, value->span);
    return make_module(parser, (AstModule){.kind = AST_MODULE_UNPACK, .unpack = value}, start);
}

// parenthesized-module = "(" (unpack | module ascription) ")"
static AstModule *parse_parenthesized_module(Parser *parser) {
    const Token *opener = advance(parser);
    AstModule *module = at(parser, TOKEN_VAL) ? parse_unpack(parser) : parse_module(parser);
    module = constrain_module(parser, module, parse_ascription(parser), opener->span);
    expect_closer(parser, TOKEN_RIGHT_PAREN, opener);
    return module;
}

// functor-body = "->" module
static AstModule *parse_functor_body(Parser *parser) {
    expect(parser, TOKEN_ARROW);
    return parse_module(parser);
}

// functor-keyword = "functor" {attribute}, which a parameter must follow
static bool accept_functor_keyword(Parser *parser) {
    if (!accept(parser, TOKEN_FUNCTOR)) return false;
    parse_keyword_attributes(parser);
    if (!at(parser, TOKEN_LEFT_PAREN)) fail_expecting(parser, "a functor's parameter");
    return true;
}

// atomic-module = module-path | parenthesized-module | "struct" {attribute} structure "end"
//               | functor-keyword {functor-param} functor-body
static AstModule *parse_atomic_module(Parser *parser) {
    if (at(parser, TOKEN_UPPER_NAME)) return path_module(parser, parse_module_path(parser));
    if (at(parser, TOKEN_LEFT_PAREN)) return parse_parenthesized_module(parser);
    if (accept_functor_keyword(parser)) return parse_functors(parser, parse_functor_body);
    const Token *opener = parser->token;
    if (!accept(parser, TOKEN_STRUCT)) fail_expecting(parser, "a module");
    AstModule module = {.kind = AST_MODULE_STRUCTURE,
                        .attributes = parse_keyword_attributes(parser)};
    module.structure = parse_structure(parser);
    expect_closer(parser, TOKEN_END, opener);
    return make_module(parser, module, opener->span);
}

// module = atomic-module {parenthesized-module | "(" ")" | attribute}
AstModule *parse_module(Parser *parser) {
    uint32_t depth = descend(parser);
    Span start = here(parser);
    AstModule *module = parse_atomic_module(parser);
    for (;; descend(parser)) {
        parse_attributes(parser, TOKEN_ATTRIBUTE, &module->attributes);
        if (!at(parser, TOKEN_LEFT_PAREN)) break;
        AstModule apply = {.kind = AST_MODULE_APPLY, .apply.functor = module};
        if (!accept_pair(parser, TOKEN_LEFT_PAREN, TOKEN_RIGHT_PAREN))
            apply.apply.argument = parse_parenthesized_module(parser);
        module = make_module(parser, apply, start);
    }
    parser->depth = depth;
    return module;
}

// module-body = ascription "=" module
static AstModule *parse_module_body(Parser *parser) {
    Span start = here(parser);
    AstModuleType *type = parse_ascription(parser);
    expect(parser, TOKEN_EQUAL);
    return constrain_module(parser, parse_module(parser), type, start);
}

// module-definition = {functor-param} module-body
AstModule *parse_module_definition(Parser *parser) {
    return parse_functors(parser, parse_module_body);
}

// module-declaration = "=" module-path | {functor-param} ":" module-type
AstModuleType *parse_module_declaration(Parser *parser) {
    if (!accept(parser, TOKEN_EQUAL)) return parse_functor_types(parser, TOKEN_COLON);
    const AstPath *path = parse_module_path(parser);
    return make_module_type(parser, (AstModuleType){.kind = AST_MODULE_TYPE_ALIAS, .path = path},
                            path->span);
}

static bool at_functor_param(const Parser *parser) {
    return at(parser, TOKEN_LEFT_PAREN) &&
           (peek(parser, 1) == TOKEN_RIGHT_PAREN || peek(parser, 2) == TOKEN_COLON);
}

// atomic-module-type = [functor-keyword] functor-param {functor-param} "->" module-type
//                    | "(" module-type ")" | "sig" {attribute} signature "end"
//                    | "module" "type" "of" {attribute} module | module-type-path
static AstModuleType *parse_atomic_module_type(Parser *parser) {
    if (accept_functor_keyword(parser) || at_functor_param(parser))
        return parse_functor_types(parser, TOKEN_ARROW);
    const Token *first = parser->token;
    if (accept(parser, TOKEN_LEFT_PAREN)) {
        AstModuleType *inner = parse_module_type(parser);
        expect_closer(parser, TOKEN_RIGHT_PAREN, first);
        return inner;
    }
    AstModuleType type = {.kind = AST_MODULE_TYPE_PATH};
    if (accept(parser, TOKEN_SIG)) {
        type.kind = AST_MODULE_TYPE_SIGNATURE;
        type.attributes = parse_keyword_attributes(parser);
        type.signature = parse_signature(parser);
        expect_closer(parser, TOKEN_END, first);
    } else if (accept_pair(parser, TOKEN_MODULE, TOKEN_TYPE)) {
        expect(parser, TOKEN_OF);
        type.kind = AST_MODULE_TYPE_OF;
        type.attributes = parse_keyword_attributes(parser);
        type.of = parse_module(parser);
    } else {
        type.path = parse_module_type_path(parser);
    }
    return make_module_type(parser, type, first->span);
}

// with-module = "module" module-path ("=" | ":=") applied-path
//             | "module" "type" module-type-path ("=" | ":=") atomic-module-type
static AstWith parse_with_module(Parser *parser) {
    Span start = expect(parser, TOKEN_MODULE)->span;
    bool is_type = accept(parser, TOKEN_TYPE);
    AstWith with = {.kind = is_type ? AST_WITH_MODULE_TYPE : AST_WITH_MODULE,
                    .path = is_type ? parse_module_type_path(parser) : parse_module_path(parser)};
    with.destructive = accept(parser, TOKEN_COLON_EQUAL);
    if (!with.destructive) expect(parser, TOKEN_EQUAL);
    if (is_type)
        with.module_type = parse_atomic_module_type(parser);
    else
        with.module = parse_applied_path(parser);
    with.span = since(parser, start);
    return with;
}

// with-constraints = "with" (with-type | with-module) {"and" (with-type | with-module)}
// Any other "and" begins the next of some recursive modules.
static AstModuleType *parse_with_constraints(Parser *parser, AstModuleType *base) {
    AstModuleType type = {.kind = AST_MODULE_TYPE_WITH, .with.base = base};
    do {
        advance(parser);
        VEC_PUSH(parser->arena, &type.with.constraints,
                 at(parser, TOKEN_TYPE) ? parse_with_type(parser) : parse_with_module(parser));
    } while (at(parser, TOKEN_AND) &&
             (peek(parser, 1) == TOKEN_TYPE || peek(parser, 1) == TOKEN_MODULE));
    return make_module_type(parser, type, base->span);
}

// module-type = atomic-module-type {with-constraints | attribute} ["->" module-type]
AstModuleType *parse_module_type(Parser *parser) {
    uint32_t depth = descend(parser);
    AstModuleType *type = parse_atomic_module_type(parser);
    for (;; descend(parser)) {
        parse_attributes(parser, TOKEN_ATTRIBUTE, &type->attributes);
        if (!at(parser, TOKEN_WITH)) break;
        type = parse_with_constraints(parser, type);
    }
    if (accept(parser, TOKEN_ARROW)) {
        AstFunctorParam param = {.name.span = type->span, .type = type};
        AstModuleType functor = {.kind = AST_MODULE_TYPE_FUNCTOR,
                                 .functor = {param, parse_module_type(parser)}};
        type = make_module_type(parser, functor, type->span);
    }
    parser->depth = depth;
    return type;
}
