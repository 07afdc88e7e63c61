// The items of structures and signatures.
#include "syntax/template.h"

// value-decl = {attribute} value-name ":" poly-type ["@@" modalities] ["=" string {string}]
//              {item-attribute}
// The strings are there exactly if the keyword before it is "external".
static AstValueDecl parse_value_decl(Parser *parser, const Token *keyword) {
    AstValueDecl decl = {.attributes = parse_keyword_attributes(parser)};
    decl.name = parse_value_name(parser);
    expect(parser, TOKEN_COLON);
    decl.type = parse_poly_type(parser, parse_type);
    parse_modes(parser, TOKEN_AT_AT, &decl.modalities);
    if (keyword->kind == TOKEN_EXTERNAL) {
        expect(parser, TOKEN_EQUAL);
        if (!at_string(parser)) fail_expecting(parser, "the name of a primitive, in quotes");
        while (at_string(parser))
            VEC_PUSH(parser->arena, &decl.primitives, advance(parser)->constant->string);
    }
    parse_attributes(parser, TOKEN_ITEM_ATTRIBUTE, &decl.attributes);
    decl.span = since(parser, keyword->span);
    return decl;
}

typedef VEC(AstValueDecl) ValueDecls;

// value-decls = ("val" | "external") ["%template"] value-decl
static ValueDecls parse_value_decls(Parser *parser) {
    const Token *keyword = advance(parser);
    bool is_template = accept_template(parser);
    const Token *first = parser->token;
    AstValueDecl decl = parse_value_decl(parser, keyword);
    ValueDecls decls = {0};
    if (!is_template) {
        VEC_PUSH(parser->arena, &decls, decl);
        return decls;
    }
    for (Template template = template_open(parser, first, decl.attributes);
         template_next(parser, &template);) {
        decl = parse_value_decl(parser, keyword);
        decl.name.symbol = template_instance_name(parser, &template, decl.name.symbol);
        VEC_PUSH(parser->arena, &decls, decl);
    }
    return decls;
}

// open = "open" ["!"] {attribute} module
void parse_open_keyword(Parser *parser) {
    advance(parser);
    accept(parser, TOKEN_BANG);
    parse_keyword_attributes(parser);
}

static void parse_include_keyword(Parser *parser) {
    advance(parser);
    if (at(parser, TOKEN_FUNCTOR) && peek(parser, 1) != TOKEN_LEFT_PAREN)
        fail_unsupported(parser, "Included functors");
    parse_keyword_attributes(parser);
}

// module-type-decl = "module" "type" {attribute} name [("=" | ":=") module-type] {item-attribute}
// `substitutes` is NULL where ":=" is not allowed.
static AstModuleTypeDecl parse_module_type_decl(Parser *parser, bool *substitutes) {
    accept_pair(parser, TOKEN_MODULE, TOKEN_TYPE);
    AstModuleTypeDecl decl = {.attributes = parse_keyword_attributes(parser)};
    decl.name = parse_any_name(parser);
    if (substitutes) *substitutes = at(parser, TOKEN_COLON_EQUAL);
    if (accept(parser, substitutes && *substitutes ? TOKEN_COLON_EQUAL : TOKEN_EQUAL))
        decl.type = parse_module_type(parser);
    parse_attributes(parser, TOKEN_ITEM_ATTRIBUTE, &decl.attributes);
    return decl;
}

// What the definition and the declaration of a module begin with.
typedef struct {
    Span start;
    AstAttributes attributes;
    bool recursive;
    AstName name;
} ModuleHead;

// module-head = ("module" {attribute} ["rec"] | "and" {attribute}) module-name
static ModuleHead parse_module_head(Parser *parser) {
    const Token *keyword = advance(parser);
    ModuleHead head = {.start = keyword->span, .attributes = parse_keyword_attributes(parser)};
    head.recursive = keyword->kind == TOKEN_MODULE && accept(parser, TOKEN_REC);
    head.name = parse_module_name(parser);
    return head;
}

// module-binding = module-head module-definition {item-attribute}
static AstModuleBinding parse_module_binding(Parser *parser, ModuleHead head) {
    AstModule *module = parse_module_definition(parser);
    parse_attributes(parser, TOKEN_ITEM_ATTRIBUTE, &head.attributes);
    add_warning_scopes(parser, head.attributes, head.start);
    return (AstModuleBinding){head.name, since(parser, head.start), module, head.attributes};
}

// module-item = module-type-decl | module-binding {module-binding}
static AstItem parse_module_item(Parser *parser) {
    if (peek(parser, 1) == TOKEN_TYPE)
        return (AstItem){.kind = AST_ITEM_MODULE_TYPE,
                         .module_type = parse_module_type_decl(parser, NULL)};
    ModuleHead head = parse_module_head(parser);
    if (!head.recursive)
        return (AstItem){.kind = AST_ITEM_MODULE, .module = parse_module_binding(parser, head)};
    AstItem item = {.kind = AST_ITEM_RECURSIVE_MODULES};
    for (;; head = parse_module_head(parser)) {
        VEC_PUSH(parser->arena, &item.recursive_modules, parse_module_binding(parser, head));
        if (!at(parser, TOKEN_AND)) return item;
    }
}

static AstItem parse_types(Parser *parser) {
    Span start = here(parser);
    TypeItem item = parse_type_item(parser);
    if (item.is_substitution)
        parser_fail(parser, since(parser, start), "Syntax error: only a signature may use \":=\"");
    if (item.is_extension)
        return (AstItem){.kind = AST_ITEM_TYPE_EXTENSION, .type_extension = item.extension};
    return (AstItem){.kind = AST_ITEM_TYPES, .types = item.group};
}

// let-item = let-bindings | let-bindings scope, where an expression may stand
static AstItem parse_let_item(Parser *parser, bool may_be_expr) {
    Span start = here(parser);
    AstBindings bindings = parse_let_bindings(parser);
    if (may_be_expr && at(parser, TOKEN_IN))
        return (AstItem){.kind = AST_ITEM_EXPR, .expr = parse_let_body(parser, bindings, start)};
    if (bindings.is_mutable)
        parser_fail(parser, since(parser, start),
                    "A \"let mutable\" is not allowed at the top level of a module");
    return (AstItem){.kind = AST_ITEM_LET, .let = bindings};
}

// item = let-item | type-item | exception-decl | module-item | open | "include" module
//      | floating-attribute | sequence
static AstItem parse_item(Parser *parser, bool may_be_expr) {
    switch (parser->token->kind) {
    case TOKEN_TYPE: return parse_types(parser);
    case TOKEN_MODULE: return parse_module_item(parser);
    case TOKEN_EXCEPTION:
        return (AstItem){.kind = AST_ITEM_EXCEPTION, .exception = parse_exception_decl(parser)};
    case TOKEN_FLOATING_ATTRIBUTE:
        return (AstItem){.kind = AST_ITEM_ATTRIBUTE, .attribute = parse_attribute(parser)};
    case TOKEN_OPEN:
        parse_open_keyword(parser);
        return (AstItem){.kind = AST_ITEM_OPEN, .open = parse_module(parser)};
    case TOKEN_INCLUDE:
        parse_include_keyword(parser);
        return (AstItem){.kind = AST_ITEM_INCLUDE, .include = parse_module(parser)};
    default: break;
    }
    if (at(parser, TOKEN_LET) && !at_local_definition(parser))
        return parse_let_item(parser, may_be_expr);
    if (!may_be_expr || !at_expr(parser)) fail_expecting(parser, "a definition");
    return (AstItem){.kind = AST_ITEM_EXPR, .expr = parse_sequence(parser)};
}

static void add_item(Parser *parser, AstStructure *structure, AstItem item, Span start) {
    AstAttributes unused = {0};
    parse_attributes(parser, TOKEN_ITEM_ATTRIBUTE,
                     item.kind == AST_ITEM_EXPR ? &item.expr->attributes : &unused);
    item.span = since(parser, start);
    VEC_PUSH(parser->arena, &structure->items, arena_copy(parser->arena, &item, sizeof item));
}

static bool at_items_end(const Parser *parser) {
    return at(parser, TOKEN_END) || at(parser, TOKEN_END_OF_FILE);
}

// A floating attribute governs the rest of its structure.
static void add_floating_warning_scopes(Parser *parser, AstStructure structure) {
    for (uint32_t i = structure.items.count; i-- > 0;) {
        AstItem *item = structure.items.items[i];
        if (item->kind == AST_ITEM_ATTRIBUTE)
            add_warning_scopes(parser, (AstAttributes){&item->attribute, 1, 1}, item->span);
    }
}

// structure = {item | value-decls | ";;"}
// An expression may stand only at the start and after ";;".
AstStructure parse_structure(Parser *parser) {
    AstStructure structure = {.span = here(parser)};
    for (bool may_be_expr = true; !at_items_end(parser);) {
        Span start = here(parser);
        bool separator = accept(parser, TOKEN_SEMI_SEMI);
        if (!separator && at(parser, TOKEN_EXTERNAL)) {
            ValueDecls decls = parse_value_decls(parser);
            FOR_EACH (decl, decls)
                add_item(parser, &structure, (AstItem){.kind = AST_ITEM_EXTERNAL, .external = decl},
                         start);
        } else if (!separator) {
            add_item(parser, &structure, parse_item(parser, may_be_expr), start);
        }
        may_be_expr = separator;
        structure.span = since(parser, structure.span);
    }
    add_floating_warning_scopes(parser, structure);
    return structure;
}

// module-decl = module-head module-declaration ["@@" modalities] {item-attribute}
static AstModuleDecl parse_module_decl(Parser *parser, ModuleHead head) {
    AstModuleDecl decl = {
        .name = head.name, .type = parse_module_declaration(parser), .attributes = head.attributes};
    parse_modes(parser, TOKEN_AT_AT, &decl.modalities);
    parse_attributes(parser, TOKEN_ITEM_ATTRIBUTE, &decl.attributes);
    decl.span = since(parser, head.start);
    return decl;
}

// module-sig-item = module-type-decl | module-head ":=" applied-path | module-decl {module-decl}
static AstSigItem parse_module_sig_item(Parser *parser) {
    if (peek(parser, 1) == TOKEN_TYPE) {
        bool substitutes;
        AstModuleTypeDecl decl = parse_module_type_decl(parser, &substitutes);
        return (AstSigItem){.kind = substitutes ? AST_SIG_MODULE_TYPE_SUBSTITUTION
                                                : AST_SIG_MODULE_TYPE,
                            .module_type = decl};
    }
    ModuleHead head = parse_module_head(parser);
    if (!head.recursive && head.name.symbol && accept(parser, TOKEN_COLON_EQUAL))
        return (AstSigItem){.kind = AST_SIG_MODULE_SUBSTITUTION,
                            .module_substitution = {head.name, parse_applied_path(parser)}};
    if (!head.recursive)
        return (AstSigItem){.kind = AST_SIG_MODULE, .module = parse_module_decl(parser, head)};
    AstSigItem item = {.kind = AST_SIG_RECURSIVE_MODULES};
    for (;; head = parse_module_head(parser)) {
        VEC_PUSH(parser->arena, &item.recursive_modules, parse_module_decl(parser, head));
        if (!at(parser, TOKEN_AND)) return item;
    }
}

static AstSigItem parse_sig_types(Parser *parser) {
    TypeItem item = parse_type_item(parser);
    if (item.is_extension)
        return (AstSigItem){.kind = AST_SIG_TYPE_EXTENSION, .type_extension = item.extension};
    return (AstSigItem){.kind = item.is_substitution ? AST_SIG_TYPE_SUBSTITUTION : AST_SIG_TYPES,
                        .types = item.group};
}

// sig-include = "include" module-type ["@@" modalities]
static AstSigItem parse_sig_include(Parser *parser) {
    parse_include_keyword(parser);
    AstSigItem item = {.kind = AST_SIG_INCLUDE, .include.type = parse_module_type(parser)};
    parse_modes(parser, TOKEN_AT_AT, &item.include.modalities);
    return item;
}

// sig-item = type-item | exception-decl | module-sig-item | "open" ["!"] applied-path | sig-include
//          | floating-attribute
static AstSigItem parse_sig_item(Parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_TYPE: return parse_sig_types(parser);
    case TOKEN_MODULE: return parse_module_sig_item(parser);
    case TOKEN_INCLUDE: return parse_sig_include(parser);
    case TOKEN_EXCEPTION:
        return (AstSigItem){.kind = AST_SIG_EXCEPTION, .exception = parse_exception_decl(parser)};
    case TOKEN_FLOATING_ATTRIBUTE:
        return (AstSigItem){.kind = AST_SIG_ATTRIBUTE, .attribute = parse_attribute(parser)};
    case TOKEN_OPEN:
        parse_open_keyword(parser);
        return (AstSigItem){.kind = AST_SIG_OPEN, .open = parse_applied_path(parser)};
    default: fail_expecting(parser, "a declaration"); return (AstSigItem){0};
    }
}

static void add_sig_item(Parser *parser, AstSignature *signature, AstSigItem item, Span start) {
    AstAttributes unused = {0};
    parse_attributes(parser, TOKEN_ITEM_ATTRIBUTE, &unused);
    item.span = since(parser, start);
    signature->span = since(parser, signature->span);
    VEC_PUSH(parser->arena, &signature->items, arena_copy(parser->arena, &item, sizeof item));
}

// signature = ["@@" modalities] {sig-item | value-decls | ";;"}
AstSignature parse_signature(Parser *parser) {
    AstSignature signature = {.span = here(parser)};
    parse_modes(parser, TOKEN_AT_AT, &signature.modalities);
    while (!at_items_end(parser)) {
        Span start = here(parser);
        if (at(parser, TOKEN_VAL) || at(parser, TOKEN_EXTERNAL)) {
            ValueDecls decls = parse_value_decls(parser);
            FOR_EACH (decl, decls)
                add_sig_item(parser, &signature, (AstSigItem){.kind = AST_SIG_VALUE, .value = decl},
                             start);
        } else if (!accept(parser, TOKEN_SEMI_SEMI)) {
            add_sig_item(parser, &signature, parse_sig_item(parser), start);
        }
    }
    return signature;
}
