#include "syntax/template.h"

// Instances multiply, above all when templates nest. This bounds their total size in a file.
enum { MOST_EXPANDED_TOKENS = 5000000 };

static const struct {
    const char *attribute;
    const char *defaults[7];
} axes[] = {
    [TEMPLATE_KIND] = {"kind", {"value"}},
    [TEMPLATE_MODE] = {"mode", {"global", "nonportable", "uncontended", "aliased", "many"}},
};

bool accept_template(Parser *parser) {
    if (!at(parser, TOKEN_PERCENT) || peek(parser, 1) != TOKEN_LOWER_NAME ||
        !symbol_is(parser->token[1].symbol, "template"))
        return false;
    parser->token += 2;
    return true;
}

AstKind *template_lookup(const Parser *parser, TemplateAxis axis, Symbol name) {
    for (const TemplateVar *var = parser->template_vars; var; var = var->outer)
        if (var->axis == axis && var->name == name) return var->value;
    return NULL;
}

bool template_wants_exclave(const Parser *parser, AstAttributes attributes) {
    const AstAttribute *attribute = ast_find_attribute(attributes, "exclave_if_local");
    if (!attribute || !attribute->words.count) return false;
    Symbol mode = attribute->words.items[0].symbol;
    const AstKind *bound = template_lookup(parser, TEMPLATE_MODE, mode);
    return symbol_is(bound ? bound->name : mode, "local");
}

static AstKind *parse_choice(Parser *parser, TemplateAxis axis) {
    if (axis == TEMPLATE_KIND) return parse_kind(parser);
    AstName name = expect_name(parser, TOKEN_LOWER_NAME);
    AstKind mode = {.kind = AST_KIND_NAME, .span = name.span, .name = name.symbol};
    AstKind *bound = template_lookup(parser, axis, name.symbol);
    return bound ? bound : arena_copy(parser->arena, &mode, sizeof mode);
}

// template-param = lower-name "=" (choice | "(" choice {"," choice} ")") | choice
static TemplateParam parse_param(Parser *parser, TemplateAxis axis) {
    TemplateParam param = {.axis = axis};
    const Token *name = parser->token;
    if (accept_pair(parser, TOKEN_LOWER_NAME, TOKEN_EQUAL)) param.name = name->symbol;
    bool several = param.name && accept(parser, TOKEN_LEFT_PAREN);
    do VEC_PUSH(parser->arena, &param.choices, parse_choice(parser, axis));
    while (several && accept(parser, TOKEN_COMMA));
    if (several) expect(parser, TOKEN_RIGHT_PAREN);
    return param;
}

// The tree keeps too little of a payload, so this goes back to the attribute's tokens.
// payload = template-param {[","] template-param}
static void read_params(Parser *parser, Template *template, TemplateAxis axis, Span attribute) {
    const Token *opener = template->end;
    while (opener->span.start > attribute.start) opener--;
    move_to(parser, opener + 1);
    parse_attribute_name(parser);
    do {
        VEC_PUSH(parser->arena, &template->params, parse_param(parser, axis));
        accept(parser, TOKEN_COMMA);
    } while (!parser->failed && !at(parser, TOKEN_RIGHT_BRACKET));
    move_to(parser, template->end);
}

Template template_open(Parser *parser, const Token *start, AstAttributes attributes) {
    Template template = {.start = start, .end = parser->token, .outer = parser->template_vars};
    for (TemplateAxis axis = 0; axis < COUNT_OF(axes); axis++) {
        const AstAttribute *attribute = ast_find_attribute(attributes, axes[axis].attribute);
        if (attribute) read_params(parser, &template, axis, attribute->span);
    }
    return template;
}

// Instances are numbered in mixed radix, with one digit for each parameter. Returns false if the
// number is past the last instance.
static bool bind_instance(Parser *parser, const Template *template, size_t number) {
    for (uint32_t i = template->params.count; i-- > 0;) {
        TemplateParam param = template->params.items[i];
        TemplateVar var = {param.axis, param.name,
                           param.choices.items[number % param.choices.count],
                           parser->template_vars};
        parser->template_vars = arena_copy(parser->arena, &var, sizeof var);
        number /= param.choices.count;
    }
    return number == 0;
}

bool template_next(Parser *parser, Template *template) {
    parser->template_vars = template->outer;
    parser->template_tokens += (size_t)(template->end - template->start);
    if (parser->template_tokens > MOST_EXPANDED_TOKENS)
        parser_fail(parser, template->start->span,
                    arena_printf(parser->arena,
                                 "The templates of this file expand to more than %d tokens",
                                 MOST_EXPANDED_TOKENS));
    bool found = !parser->failed && bind_instance(parser, template, template->next++);
    if (!found) parser->template_vars = template->outer;
    move_to(parser, found ? template->start : template->end);
    return found;
}

static void add_kind(Text *text, const AstKind *kind, bool nested) {
    bool parenthesized = nested && kind->kind != AST_KIND_NAME;
    if (parenthesized) text_add_char(text, '(');
    switch (kind->kind) {
    case AST_KIND_DEFAULT: text_add_char(text, '_'); break;
    case AST_KIND_NAME: text_add(text, kind->name->text); break;
    case AST_KIND_PRODUCT:
        FOR_INDEX (index, kind->factors) {
            if (index > 0) text_add(text, " & ");
            add_kind(text, kind->factors.items[index], true);
        }
        break;
    case AST_KIND_MOD:
    case AST_KIND_WITH:
        add_kind(text, kind->bounded.base, true);
        text_add(text, kind->kind == AST_KIND_MOD ? " mod" : " with");
        FOR_EACH (mode, kind->bounded.modes) text_printf(text, " %s", mode.symbol->text);
        break;
    }
    if (parenthesized) text_add_char(text, ')');
}

static bool is_default(const TemplateVar *var) {
    if (var->value->kind != AST_KIND_NAME) return false;
    for (const char *const *name = axes[var->axis].defaults; *name; name++)
        if (symbol_is(var->value->name, *name)) return true;
    return false;
}

Symbol template_instance_name(Parser *parser, const Template *template, Symbol name) {
    Text text = {.arena = parser->arena};
    text_add(&text, name->text);
    for (TemplateAxis axis = 0; axis < COUNT_OF(axes); axis++) {
        Text arguments = {.arena = parser->arena};
        bool all_default = true;
        for (const TemplateVar *var = parser->template_vars; var != template->outer;
             var = var->outer) {
            if (var->axis != axis) continue;
            all_default &= is_default(var);
            text_add_char(&arguments, ' ');
            add_kind(&arguments, var->value, true);
        }
        if (!all_default)
            text_printf(&text, " [@%s%s]", axes[axis].attribute, text_string(&arguments));
    }
    return symbol_intern(parser->comp, text_slice(&text));
}

void template_select_instance(Parser *parser, AstExpr *identifier) {
    Template template = template_open(parser, parser->token, identifier->attributes);
    if (template.params.count == 0) return;
    bind_instance(parser, &template, 0);
    const AstPath *path = identifier->path;
    AstName name = {template_instance_name(parser, &template, path->name), path->span};
    identifier->path = make_path(parser, path->prefix, name);
    parser->template_vars = template.outer;
}
