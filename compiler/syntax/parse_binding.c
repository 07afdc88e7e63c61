// The expressions that bind names: functions, and the forms of `let`.
#include "syntax/template.h"

// Tells "(p : t = default)" from a pattern that merely begins with a parenthesis.
static bool at_annotated_param(const Parser *parser) {
    return at(parser, TOKEN_LEFT_PAREN) && !at_operator_name(parser) &&
           !at_constructor_name(parser) && peek(parser, 1) != TOKEN_MODULE;
}

// annotated-param = "(" mode-prefixes pattern annotation ["=" sequence] ")"
static void parse_annotated_param(Parser *parser, AstParam *param) {
    const Token *opener = advance(parser);
    parse_mode_prefixes(parser, &param->modes);
    AstPattern *pattern;
    if (param->label.kind != AST_LABEL_NONE && !param->label.name) {
        pattern = variable_pattern(parser, expect_name(parser, TOKEN_LOWER_NAME));
        param->label.name = pattern->name.symbol;
    } else {
        pattern = parse_pattern(parser);
    }
    AstType *type = parse_annotation(parser, &param->modes);
    param->pattern = constrain_pattern(parser, pattern, type, (AstModes){0});
    if (param->label.kind == AST_LABEL_OPTIONAL && accept(parser, TOKEN_EQUAL))
        param->default_value = parse_sequence(parser);
    expect_closer(parser, TOKEN_RIGHT_PAREN, opener);
    if (!param->default_value) param->pattern->span = since(parser, opener->span);
}

// value-param = [label] (simple-pattern | annotated-param)
//             | ("~" | "?") (lower-name | annotated-param)
static AstParam parse_value_param(Parser *parser) {
    AstParam param = {.kind = AST_PARAM_VALUE, .span = here(parser)};
    if (at_label(parser)) param.label = parse_label(parser);
    if (at_annotated_param(parser)) {
        parse_annotated_param(parser, &param);
    } else if (param.label.kind != AST_LABEL_NONE && !param.label.name) {
        param.pattern = variable_pattern(parser, expect_name(parser, TOKEN_LOWER_NAME));
        param.label.name = param.pattern->name.symbol;
    } else {
        param.pattern = parse_simple_pattern(parser);
    }
    param.span = since(parser, param.span);
    return param;
}

static bool at_param(const Parser *parser) {
    return at_simple_pattern(parser) || at_label(parser);
}

// params = param {param}
// param = value-param | "(" abstract-types ")"
static AstFunction *parse_params(Parser *parser) {
    AstFunction *function = NEW(parser->arena, AstFunction);
    do {
        if (at_abstract_types(parser)) {
            AstTypeVars vars = parse_abstract_type_params(parser);
            FOR_EACH (var, vars)
                VEC_PUSH(parser->arena, &function->params,
                         {.kind = AST_PARAM_TYPE, .span = var.name.span, .type = var});
        } else {
            VEC_PUSH(parser->arena, &function->params, parse_value_param(parser));
        }
    } while (at_param(parser));
    return function;
}

// function = "function" {attribute} cases
// The cases join whatever parameters the function already has.
static AstExpr *parse_function_cases(Parser *parser, AstFunction *function, Span start) {
    Span keyword = advance(parser)->span;
    AstExpr expr = {.kind = AST_EXPR_FUNCTION,
                    .function = function,
                    .attributes = parse_keyword_attributes(parser)};
    function->cases = parse_cases(parser);
    add_warning_scopes(parser, expr.attributes, start);
    function->cases_span = since(parser, keyword);
    return make_expr(parser, expr, start);
}

AstExpr *parse_function(Parser *parser) {
    return parse_function_cases(parser, NEW(parser->arena, AstFunction), here(parser));
}

static bool takes_a_value(const AstFunction *function) {
    FOR_EACH (param, function->params)
        if (param.kind == AST_PARAM_VALUE) return true;
    return false;
}

// function-body = function | sequence
static AstExpr *parse_function_body(Parser *parser, AstFunction *function, Span start) {
    if (at(parser, TOKEN_FUNCTION)) return parse_function_cases(parser, function, start);
    function->body = parse_sequence(parser);
    if (takes_a_value(function))
        return make_expr(parser, (AstExpr){.kind = AST_EXPR_FUNCTION, .function = function}, start);
    AstExpr *body = constrain_expr(parser, function->body, function->result, function->body->span);
    for (uint32_t i = function->params.count; i-- > 0;) {
        AstExpr new_type = {.kind = AST_EXPR_NEW_TYPE,
                            .new_type = {function->params.items[i].type, body}};
        body = make_expr(parser, new_type, start);
    }
    return body;
}

// fun = "fun" {attribute} params [":" applied-type] ["@" modes] "->" function-body
AstExpr *parse_fun(Parser *parser) {
    Span start = advance(parser)->span;
    AstAttributes attributes = parse_keyword_attributes(parser);
    AstFunction *function = parse_params(parser);
    if (accept(parser, TOKEN_COLON)) function->result.type = parse_applied_type(parser);
    parse_modes(parser, TOKEN_AT, &function->result.modes);
    expect(parser, TOKEN_ARROW);
    AstExpr *expr = parse_function_body(parser, function, start);
    add_attributes(parser, &expr->attributes, attributes);
    add_warning_scopes(parser, attributes, start);
    return expr;
}

// function-definition = params constraint "=" function-body
static AstExpr *parse_function_definition(Parser *parser) {
    Span start = here(parser);
    AstFunction *function = parse_params(parser);
    function->result = parse_constraint(parser);
    expect(parser, TOKEN_EQUAL);
    return parse_function_body(parser, function, start);
}

static bool is_polymorphic(const AstBinding *binding) {
    return binding->abstract_types.count > 0 ||
           (binding->type && binding->type->kind == AST_TYPE_POLY);
}

// value-definition = [":" (abstract-types "." type | poly-type)] ["@" modes] [":>" type] "="
//                    sequence
static void parse_value_definition(Parser *parser, AstBinding *binding) {
    if (accept(parser, TOKEN_COLON)) {
        if (at(parser, TOKEN_TYPE)) {
            binding->abstract_types = parse_abstract_types(parser);
            expect(parser, TOKEN_DOT);
        }
        binding->type = parse_poly_type(parser, parse_type);
    }
    if (is_polymorphic(binding) && binding->pattern->kind != AST_PATTERN_VAR)
        parser_fail(parser, binding->pattern->span,
                    "Syntax error: only a variable may have a polymorphic type");
    parse_annotated_modes(parser, &binding->modes);
    AstConstraint coercion = {0};
    if (accept(parser, TOKEN_COLON_GREATER)) {
        coercion = (AstConstraint){.type = binding->type, .coercion = parse_type(parser)};
        binding->type = NULL;
    }
    expect(parser, TOKEN_EQUAL);
    AstExpr *value = parse_sequence(parser);
    binding->value = constrain_expr(parser, value, coercion, value->span);
}

// In `let (f @ portable) x = ...` the modes belong to the binding.
static AstPattern *hoist_modes(Parser *parser, AstPattern *pattern, AstModes *modes) {
    if (pattern->kind != AST_PATTERN_CONSTRAINT || pattern->constraint.type) return pattern;
    FOR_EACH (mode, pattern->constraint.modes) VEC_PUSH(parser->arena, modes, mode);
    return pattern->constraint.pattern;
}

// binding = mode-prefixes (value-name function-definition | pattern value-definition)
static void parse_binding(Parser *parser, AstBinding *binding) {
    parse_mode_prefixes(parser, &binding->modes);
    binding->pattern = hoist_modes(parser, parse_pattern(parser), &binding->modes);
    if (binding->pattern->kind == AST_PATTERN_VAR && at_param(parser))
        binding->value = parse_function_definition(parser);
    else
        parse_value_definition(parser, binding);
}

// attributed-binding = binding {item-attribute}
static AstBinding parse_attributed_binding(Parser *parser, AstAttributes leading, Span start) {
    AstBinding binding = {0};
    add_attributes(parser, &binding.attributes, leading);
    parse_binding(parser, &binding);
    parse_attributes(parser, TOKEN_ITEM_ATTRIBUTE, &binding.attributes);
    add_warning_scopes(parser, binding.attributes, start);
    binding.span = since(parser, start);
    return binding;
}

// Reads one binding, and adds it or each instance of it.
static void add_binding(Parser *parser, AstBindings *group, AstAttributes leading, Span start,
                        bool is_template) {
    const Token *first = parser->token;
    AstBinding binding = parse_attributed_binding(parser, leading, start);
    if (!is_template || binding.pattern->kind != AST_PATTERN_VAR) {
        VEC_PUSH(parser->arena, &group->bindings, binding);
        return;
    }
    Symbol name = binding.pattern->name.symbol;
    for (Template template = template_open(parser, first, binding.attributes);
         template_next(parser, &template);) {
        binding = parse_attributed_binding(parser, leading, start);
        binding.is_instance = template.params.count > 0;
        binding.pattern->name.symbol = template_instance_name(parser, &template, name);
        VEC_PUSH(parser->arena, &group->bindings, binding);
    }
}

static void check_mutable_binding(Parser *parser, AstBindings group, Span start) {
    const AstPattern *pattern = group.bindings.items[0].pattern;
    if (pattern->kind == AST_PATTERN_CONSTRAINT) pattern = pattern->constraint.pattern;
    if (group.recursive || group.bindings.count != 1 || pattern->kind != AST_PATTERN_VAR)
        parser_fail(parser, since(parser, start),
                    "A \"let mutable\" binds exactly one variable, and is not recursive");
}

// let-bindings = "let" ["%template"] {attribute} ["mutable"] ["rec"] attributed-binding
//                {"and" {attribute} attributed-binding}
AstBindings parse_let_bindings(Parser *parser) {
    Span start = advance(parser)->span;
    bool is_template = accept_template(parser);
    AstAttributes attributes = parse_keyword_attributes(parser);
    AstBindings group = {.is_mutable = accept(parser, TOKEN_MUTABLE)};
    group.recursive = accept(parser, TOKEN_REC);
    add_binding(parser, &group, attributes, start, is_template);
    while (at(parser, TOKEN_AND)) {
        Span keyword = advance(parser)->span;
        add_binding(parser, &group, parse_keyword_attributes(parser), keyword, is_template);
    }
    if (group.is_mutable && !parser->failed) check_mutable_binding(parser, group, start);
    return group;
}

// scope = "in" sequence
static AstExpr *parse_scope(Parser *parser) {
    expect(parser, TOKEN_IN);
    return parse_sequence(parser);
}

AstExpr *parse_let_body(Parser *parser, AstBindings bindings, Span start) {
    return make_expr(
        parser, (AstExpr){.kind = AST_EXPR_LET, .let = {bindings, parse_scope(parser)}}, start);
}

bool at_local_definition(const Parser *parser) {
    TokenKind next = peek(parser, 1);
    return at(parser, TOKEN_LET) &&
           (next == TOKEN_MODULE || next == TOKEN_OPEN || next == TOKEN_EXCEPTION);
}

// local-definition = "let" ("module" module-name module-definition | open | exception-decl) scope
static AstExpr *parse_local_definition(Parser *parser) {
    AstExpr *expr = NEW(parser->arena, AstExpr);
    Span start = advance(parser)->span;
    if (accept(parser, TOKEN_MODULE)) {
        expr->kind = AST_EXPR_LET_MODULE;
        expr->attributes = parse_keyword_attributes(parser);
        expr->let_module.name = parse_module_name(parser);
        expr->let_module.module = parse_module_definition(parser);
        expr->let_module.body = parse_scope(parser);
    } else if (at(parser, TOKEN_OPEN)) {
        expr->kind = AST_EXPR_OPEN;
        parse_open_keyword(parser);
        expr->open.module = parse_module(parser);
        expr->open.body = parse_scope(parser);
    } else {
        expr->kind = AST_EXPR_LET_EXCEPTION;
        expr->let_exception.constructor = parse_exception_decl(parser);
        expr->let_exception.body = parse_scope(parser);
    }
    expr->span = since(parser, start);
    return expr;
}

// let = local-definition | let-bindings scope
AstExpr *parse_let(Parser *parser) {
    if (at_local_definition(parser)) return parse_local_definition(parser);
    Span start = here(parser);
    return parse_let_body(parser, parse_let_bindings(parser), start);
}

// operator-binding = (let-operator | and-operator) (binding | value-name)
static AstBindingOperator parse_operator_binding(Parser *parser) {
    AstName operation = parse_operator(parser);
    TokenKind next = peek(parser, 1);
    if (at(parser, TOKEN_LOWER_NAME) && (next == TOKEN_IN || next == TOKEN_AND_OPERATOR)) {
        AstName name = parse_value_name(parser);
        return (AstBindingOperator){operation, variable_pattern(parser, name),
                                    name_expr(parser, name)};
    }
    AstBinding binding = {0};
    parse_binding(parser, &binding);
    if (is_polymorphic(&binding))
        parser_fail(parser, binding.type->span,
                    "A binding operator cannot bind a polymorphic value");
    AstPattern *pattern = constrain_pattern(parser, binding.pattern, binding.type, binding.modes);
    return (AstBindingOperator){operation, pattern, binding.value};
}

// let-operator-expr = operator-binding {operator-binding} scope
AstExpr *parse_let_operator(Parser *parser) {
    Span start = here(parser);
    AstExpr expr = {.kind = AST_EXPR_LET_OPERATOR};
    do VEC_PUSH(parser->arena, &expr.let_operator.bindings, parse_operator_binding(parser));
    while (at(parser, TOKEN_AND_OPERATOR));
    expr.let_operator.body = parse_scope(parser);
    return make_expr(parser, expr, start);
}
