// Declarations of types, constructors and exceptions.
#include "syntax/parser.h"

// variance = ["+" | "-" | "!" | "+!" | "-!" | "!+" | "!-"], with or without a blank inside
static void parse_variance(Parser *parser, AstTypeParam *param) {
    while (at(parser, TOKEN_PLUS) || at(parser, TOKEN_MINUS) || at(parser, TOKEN_BANG) ||
           at(parser, TOKEN_ADD_OPERATOR) || at(parser, TOKEN_PREFIX_OPERATOR)) {
        for (const char *mark = parser->token->symbol->text; *mark; mark++) {
            if (*mark == '!' && !param->injective)
                param->injective = true;
            else if ((*mark == '+' || *mark == '-') && param->variance == AST_VARIANCE_NONE)
                param->variance = *mark == '+' ? AST_VARIANCE_PLUS : AST_VARIANCE_MINUS;
            else
                fail_expecting(parser, "a type parameter");
        }
        advance(parser);
    }
}

// type-param = variance type-var
static AstTypeParam parse_type_param(Parser *parser) {
    AstTypeParam param = {0};
    parse_variance(parser, &param);
    if (!at(parser, TOKEN_QUOTE) && !at(parser, TOKEN_UNDERSCORE))
        fail_expecting(parser, "a type's name or parameter");
    param.var = parse_type_var(parser);
    parse_keyword_attributes(parser);
    return param;
}

// type-params = [type-param | "(" type-param kind-annotation {"," type-param kind-annotation} ")"]
static AstTypeParams parse_type_params(Parser *parser) {
    AstTypeParams params = {0};
    const Token *opener = parser->token;
    if (accept(parser, TOKEN_LEFT_PAREN)) {
        do {
            AstTypeParam param = parse_type_param(parser);
            param.var.kind = parse_kind_annotation(parser);
            VEC_PUSH(parser->arena, &params, param);
        } while (accept(parser, TOKEN_COMMA));
        expect_closer(parser, TOKEN_RIGHT_PAREN, opener);
    } else if (!at(parser, TOKEN_LOWER_NAME) && !at(parser, TOKEN_UPPER_NAME)) {
        VEC_PUSH(parser->arena, &params, parse_type_param(parser));
    }
    return params;
}

static void parse_global_prefix(Parser *parser, AstFieldDecl *field) {
    if (at(parser, TOKEN_GLOBAL))
        VEC_PUSH(parser->arena, &field->modalities, parse_mode_keyword(parser));
}

// field-decl = ["mutable"] ["global_"] lower-name ":" poly-type ["@@" modalities] {attribute}
static AstFieldDecl parse_field_decl(Parser *parser) {
    Span start = here(parser);
    AstFieldDecl field = {.is_mutable = accept(parser, TOKEN_MUTABLE)};
    parse_global_prefix(parser, &field);
    field.name = expect_name(parser, TOKEN_LOWER_NAME);
    expect(parser, TOKEN_COLON);
    field.type = parse_poly_type(parser, parse_bare_type);
    parse_modes(parser, TOKEN_AT_AT, &field.modalities);
    parse_attributes(parser, TOKEN_ATTRIBUTE, &field.attributes);
    field.span = since(parser, start);
    return field;
}

// record-decl = ("{" | "#{") field-decl {";" {attribute} field-decl} [";" {attribute}] "}"
static AstFieldDecls parse_record_decl(Parser *parser) {
    const Token *opener = advance(parser);
    AstFieldDecls fields = {0};
    do {
        VEC_PUSH(parser->arena, &fields, parse_field_decl(parser));
        if (!accept(parser, TOKEN_SEMI)) break;
        parse_attributes(parser, TOKEN_ATTRIBUTE, &VEC_LAST(fields).attributes);
    } while (!at(parser, TOKEN_RIGHT_BRACE));
    expect_closer(parser, TOKEN_RIGHT_BRACE, opener);
    return fields;
}

// constructor-arguments = record-decl | argument {"*" argument}
// argument = ["global_"] applied-type ["@@" modalities]
static void parse_constructor_arguments(Parser *parser, AstConstructorDecl *decl) {
    decl->inline_record = at(parser, TOKEN_LEFT_BRACE);
    if (decl->inline_record) {
        decl->arguments = parse_record_decl(parser);
        return;
    }
    do {
        AstFieldDecl argument = {.span = here(parser)};
        parse_global_prefix(parser, &argument);
        argument.type = parse_applied_type(parser);
        parse_modes(parser, TOKEN_AT_AT, &argument.modalities);
        argument.span = since(parser, argument.span);
        VEC_PUSH(parser->arena, &decl->arguments, argument);
    } while (accept(parser, TOKEN_STAR));
}

// constructor-signature = quantifier [constructor-arguments "->"] applied-type
static void parse_constructor_signature(Parser *parser, AstConstructorDecl *decl) {
    decl->vars = parse_quantifier(parser);
    parse_constructor_arguments(parser, decl);
    AstFieldDecl first = decl->arguments.items[0];
    if (at(parser, TOKEN_ARROW) || decl->inline_record || decl->arguments.count > 1 ||
        first.modalities.count > 0) {
        expect(parser, TOKEN_ARROW);
        decl->result = parse_applied_type(parser);
    } else {
        decl->result = first.type;
        decl->arguments.count = 0;
    }
}

// constructor-decl = constructor-name ["of" constructor-arguments | ":" constructor-signature
//                    | "=" constructor-path] {attribute}
// Only the constructors of extensible types have the last form.
static AstConstructorDecl parse_constructor_decl(Parser *parser, bool extensible) {
    AstConstructorDecl decl = {.name = parse_constructor_name(parser)};
    if (accept(parser, TOKEN_OF))
        parse_constructor_arguments(parser, &decl);
    else if (accept(parser, TOKEN_COLON))
        parse_constructor_signature(parser, &decl);
    else if (extensible && accept(parser, TOKEN_EQUAL))
        decl.rebind = parse_constructor_path(parser);
    parse_attributes(parser, TOKEN_ATTRIBUTE, &decl.attributes);
    decl.span = since(parser, decl.name.span);
    return decl;
}

// constructor-decls = "|" | ["|"] constructor-decl {"|" constructor-decl}
static AstConstructorDecls parse_constructor_decls(Parser *parser, bool extensible) {
    AstConstructorDecls decls = {0};
    if (accept(parser, TOKEN_BAR) && !extensible && !at_constructor_name(parser)) return decls;
    do VEC_PUSH(parser->arena, &decls, parse_constructor_decl(parser, extensible));
    while (accept(parser, TOKEN_BAR));
    return decls;
}

// exception-decl = "exception" {attribute} constructor-decl {item-attribute}
AstConstructorDecl *parse_exception_decl(Parser *parser) {
    expect(parser, TOKEN_EXCEPTION);
    AstAttributes attributes = parse_keyword_attributes(parser);
    AstConstructorDecl decl = parse_constructor_decl(parser, true);
    add_attributes(parser, &decl.attributes, attributes);
    parse_attributes(parser, TOKEN_ITEM_ATTRIBUTE, &decl.attributes);
    return arena_copy(parser->arena, &decl, sizeof decl);
}

static bool at_constructor_decls(const Parser *parser) {
    if (at(parser, TOKEN_UPPER_NAME))
        return peek(parser, 1) != TOKEN_DOT && peek(parser, 1) != TOKEN_LEFT_PAREN;
    return at(parser, TOKEN_BAR) || at_constructor_name(parser);
}

// representation = constructor-decls | record-decl | ".."
// Returns false if there is none.
static bool parse_representation(Parser *parser, AstTypeDecl *decl) {
    if (at_constructor_decls(parser)) {
        decl->kind = AST_DECL_VARIANT;
        decl->constructors = parse_constructor_decls(parser, false);
    } else if (at(parser, TOKEN_LEFT_BRACE) || at(parser, TOKEN_HASH_BRACE)) {
        decl->kind = at(parser, TOKEN_LEFT_BRACE) ? AST_DECL_RECORD : AST_DECL_UNBOXED_RECORD;
        decl->fields = parse_record_decl(parser);
    } else if (accept(parser, TOKEN_DOT_DOT)) {
        decl->kind = AST_DECL_OPEN;
    }
    return decl->kind != AST_DECL_ABSTRACT;
}

// type-definition = ["private"] (type | representation) | type "=" ["private"] representation
static void parse_type_definition(Parser *parser, AstTypeDecl *decl) {
    decl->is_private = accept(parser, TOKEN_PRIVATE);
    if (parse_representation(parser, decl)) return;
    decl->manifest = parse_type(parser);
    if (decl->is_private || !accept(parser, TOKEN_EQUAL)) return;
    decl->is_private = accept(parser, TOKEN_PRIVATE);
    if (!parse_representation(parser, decl)) fail_expecting(parser, "constructors or fields");
}

// type-constraints = {"constraint" type "=" type}
static void parse_type_constraints(Parser *parser, AstTypeDecl *decl) {
    while (accept(parser, TOKEN_CONSTRAINT)) {
        AstType *left = parse_type(parser);
        expect(parser, TOKEN_EQUAL);
        AstType *right = parse_type(parser);
        VEC_PUSH(parser->arena, &decl->constraints, {since(parser, left->span), left, right});
    }
}

// What declarations and extensions begin with.
typedef struct {
    Span start;
    AstAttributes attributes;
    bool nonrec;
    AstTypeParams params;
    const AstPath *path;
} TypeHead;

// type-head = ("type" | "and") {attribute} ["nonrec"] type-params type-path
static TypeHead parse_type_head(Parser *parser) {
    const Token *keyword = advance(parser);
    TypeHead head = {.start = keyword->span, .attributes = parse_keyword_attributes(parser)};
    head.nonrec = keyword->kind == TOKEN_TYPE && accept(parser, TOKEN_NONREC);
    head.params = parse_type_params(parser);
    head.path = parse_type_path(parser);
    return head;
}

static AstTypeDecl *new_type_decl(Parser *parser, TypeHead head) {
    AstTypeDecl decl = {
        .name = last_name(head.path), .params = head.params, .attributes = head.attributes};
    return arena_copy(parser->arena, &decl, sizeof decl);
}

// type-decl = type-head kind-annotation [("=" | ":=") type-definition] type-constraints
//             {item-attribute}
static AstTypeDecl *parse_type_decl(Parser *parser, TypeHead head, TokenKind equals) {
    if (head.path->prefix)
        parser_fail(parser, head.path->span, "Syntax error: a new type's name has no module");
    AstTypeDecl *decl = new_type_decl(parser, head);
    decl->annotation = parse_kind_annotation(parser);
    if (accept(parser, equals)) parse_type_definition(parser, decl);
    parse_type_constraints(parser, decl);
    parse_attributes(parser, TOKEN_ITEM_ATTRIBUTE, &decl->attributes);
    decl->span = since(parser, head.start);
    return decl;
}

// type-extension = type-head "+=" ["private"] constructor-decls {item-attribute}
static AstTypeExtension parse_type_extension(Parser *parser, TypeHead head) {
    AstTypeExtension extension = {
        .path = head.path, .params = head.params, .attributes = head.attributes};
    extension.is_private = accept(parser, TOKEN_PRIVATE);
    extension.constructors = parse_constructor_decls(parser, true);
    parse_attributes(parser, TOKEN_ITEM_ATTRIBUTE, &extension.attributes);
    return extension;
}

// type-item = type-extension | type-decl {type-decl}
TypeItem parse_type_item(Parser *parser) {
    TypeHead head = parse_type_head(parser);
    if (accept(parser, TOKEN_PLUS_EQUAL))
        return (TypeItem){.is_extension = true, .extension = parse_type_extension(parser, head)};
    TypeItem item = {.is_substitution = at(parser, TOKEN_COLON_EQUAL)};
    item.group.recursive = !head.nonrec && !item.is_substitution;
    TokenKind equals = item.is_substitution ? TOKEN_COLON_EQUAL : TOKEN_EQUAL;
    for (;; head = parse_type_head(parser)) {
        VEC_PUSH(parser->arena, &item.group.decls, parse_type_decl(parser, head, equals));
        if (!at(parser, TOKEN_AND)) return item;
    }
}

// with-type = type-head ("=" ["private"] | ":=") bare-type type-constraints
AstWith parse_with_type(Parser *parser) {
    TypeHead head = parse_type_head(parser);
    AstWith with = {.kind = AST_WITH_TYPE, .path = head.path, .type = new_type_decl(parser, head)};
    with.destructive = accept(parser, TOKEN_COLON_EQUAL);
    if (!with.destructive) expect(parser, TOKEN_EQUAL);
    with.type->is_private = !with.destructive && accept(parser, TOKEN_PRIVATE);
    with.type->manifest = parse_bare_type(parser);
    parse_type_constraints(parser, with.type);
    with.span = with.type->span = since(parser, head.start);
    return with;
}
