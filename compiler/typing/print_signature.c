#include "typing/print_signature.h"
#include "typing/declare_constructor.h"
#include "typing/predef.h"
#include "typing/print_type.h"
#include "typing/scheme.h"

typedef struct {
    Checker *ck;
    Text *out;
    int indent;
    TypePrinter types; // Of the current item.
} Page;

static void write_modality(Page *page, ModeWords modality) {
    if (modality_equal(modality, (ModeWords){0})) return;
    text_add(page->out, " @@");
    mode_words_print(modality, page->out);
}

static bool is_plain_kind(Kind kind) {
    return layout_resolve(kind.layout).kind == LAYOUT_VALUE && !(kind.promises & ~PROMISES_BLOCK);
}

static void write_binder(Page *page, Type *var) {
    var = type_resolve(var);
    const char *name = print_type_operand(&page->types, var);
    if (var->kind != TYPE_VAR || is_plain_kind(var->var.kind)) {
        text_add(page->out, name);
        return;
    }
    text_printf(page->out, "(%s : ", name);
    kind_print(var->var.kind, page->out);
    text_add_char(page->out, ')');
}

static void write_quantifiers(Page *page, Types variables) {
    FOR_INDEX (i, variables) {
        write_binder(page, variables.items[i]);
        text_add(page->out, i + 1 < variables.count ? " " : ". ");
    }
}

static void write_name(Page *page, Symbol name) {
    static const char *const keywords[] = {"mod", "land", "lor", "lxor", "lsl", "lsr", "asr", "or"};
    bool is_operator = strpbrk(name->text, "!$%&*+-./:<=>?@^|~#") && !strchr(name->text, ' ');
    for (size_t i = 0; i < COUNT_OF(keywords); i++) is_operator |= symbol_is(name, keywords[i]);
    text_printf(page->out, is_operator ? "( %s )" : "%s", name->text);
}

// Variables are listed only if one of them has a kind worth stating.
static void write_value(Page *page, Symbol name, const ValueDecl *value) {
    text_add(page->out, value->primitive ? "external " : "val ");
    write_name(page, name);
    text_add(page->out, " : ");
    const char *type = print_type(&page->types, value->type);
    Types variables = type_variables(page->ck, value->type), generic = {0};
    bool states_kinds = false;
    FOR_EACH (var, variables) {
        if (var->kind != TYPE_VAR || var->level != LEVEL_GENERIC) continue;
        VEC_PUSH(page->ck->arena, &generic, var);
        states_kinds |= !is_plain_kind(var->var.kind);
    }
    if (states_kinds) write_quantifiers(page, generic);
    text_add(page->out, type);
    if (!value->primitive) {
        write_modality(page, value->modality);
        return;
    }
    text_printf(page->out, " = \"%s\"", value->primitive->name->text);
    if (value->primitive->native_name)
        text_printf(page->out, " \"%s\"", value->primitive->native_name->text);
    if (value->primitive->noalloc) text_add(page->out, " [@@noalloc]");
}

static void write_record(Page *page, const TypeDecl *record) {
    text_add(page->out, record->record_form == RECORD_PRODUCT ? "#{" : "{");
    FOR_EACH (field, record->fields) {
        text_printf(page->out, " %s%s : ", field->is_mutable ? "mutable " : "", field->name->text);
        write_quantifiers(page, field->quantified);
        text_add(page->out, print_type(&page->types, field->type));
        write_modality(page, field->modality);
        text_add_char(page->out, ';');
    }
    text_add(page->out, " }");
}

static void write_arguments(Page *page, const ConstructorDecl *constructor) {
    if (constructor->inline_record) {
        write_record(page, constructor->inline_record);
        return;
    }
    FOR_EACH (argument, constructor->arguments) {
        if (argument->position) text_add(page->out, " * ");
        text_add(page->out, print_type_operand(&page->types, argument->type));
        write_modality(page, argument->modality);
    }
}

static void write_constructor(Page *page, const ConstructorDecl *constructor) {
    TypePrinter outer = page->types;
    if (constructor->is_gadt) page->types = (TypePrinter){.ck = page->ck};
    write_name(page, constructor->name);
    if (constructor->is_gadt || constructor->arguments.count)
        text_add(page->out, constructor->is_gadt ? " : " : " of ");
    write_arguments(page, constructor);
    if (!constructor->is_gadt) return;
    text_printf(page->out, "%s%s", constructor->arguments.count ? " -> " : "",
                print_type_operand(&page->types, constructor->result));
    page->types = outer;
}

static void write_variance(Page *page, const TypeDecl *decl, uint32_t index) {
    if (decl->kind != DECL_ABSTRACT || (decl->manifest && !decl->is_private)) return;
    unsigned variance = decl->variances.items[index];
    if (!(variance & VARIANCE_NEGATIVE))
        text_add_char(page->out, '+');
    else if (!(variance & VARIANCE_POSITIVE))
        text_add_char(page->out, '-');
    if (variance & VARIANCE_INJECTIVE && !decl->manifest) text_add_char(page->out, '!');
}

// A parameter that is not a variable gets a name, and a constraint that is added to `constraints`.
static void write_params(Page *page, const TypeDecl *decl, Text *constraints) {
    if (decl->params.count > 1) text_add_char(page->out, '(');
    FOR_INDEX (i, decl->params) {
        if (i) text_add(page->out, ", ");
        write_variance(page, decl, i);
        Type *param = type_resolve(decl->params.items[i]);
        Type *var = param->kind == TYPE_VAR ? param : type_var(page->ck, KIND_VALUE);
        if (var != param) var->level = LEVEL_GENERIC;
        write_binder(page, var);
        if (var == param) continue;
        const char *pattern = print_type(&page->types, param);
        text_printf(constraints, " constraint %s = %s", print_type(&page->types, var), pattern);
    }
    if (decl->params.count) text_add(page->out, decl->params.count > 1 ? ") " : " ");
}

static void write_definition(Page *page, const TypeDecl *decl) {
    bool is_unboxed = decl->record_form == RECORD_TRANSPARENT;
    text_add(page->out, decl->is_private ? " = private " : " = ");
    switch (decl->kind) {
    case DECL_ABSTRACT: text_add(page->out, print_type(&page->types, decl->manifest)); break;
    case DECL_VARIANT:
        if (!decl->constructors.count) text_add_char(page->out, '|');
        FOR_INDEX (i, decl->constructors) {
            if (i) text_add(page->out, " | ");
            write_constructor(page, decl->constructors.items[i]);
            is_unboxed |= decl->constructors.items[i]->form == CONSTRUCTOR_UNBOXED;
        }
        break;
    case DECL_RECORD: write_record(page, decl); break;
    case DECL_OPEN: text_add(page->out, ".."); break;
    }
    if (is_unboxed) text_add(page->out, " [@@unboxed]");
}

static void write_type(Page *page, const SigItem *item) {
    const TypeDecl *decl = item->type;
    text_add(page->out, item->continues_group ? "and " : "type ");
    Text constraints = {.arena = page->ck->arena};
    write_params(page, decl, &constraints);
    text_add(page->out, item->ident->name->text);
    if (decl->manifest && decl->kind != DECL_ABSTRACT)
        text_printf(page->out, " = %s", print_type(&page->types, decl->manifest));
    if (decl->manifest || decl->kind != DECL_ABSTRACT) {
        write_definition(page, decl);
    } else if (!is_plain_kind(decl->declared_kind)) {
        text_add(page->out, " : ");
        kind_print(decl->declared_kind, page->out);
        FOR_EACH (bound, decl->kind_bounds) {
            text_printf(page->out, " with %s", print_type(&page->types, bound.type));
            write_modality(page, bound.modality);
        }
    }
    text_add(page->out, text_string(&constraints));
}

static void write_extension(Page *page, const ConstructorDecl *constructor) {
    Checker *ck = page->ck;
    Type *result = type_resolve(constructor->result);
    const Path *extended = result->constructor.path;
    if (path_equal(extended, predef_path(ck, PREDEF_EXN))) {
        text_add(page->out, "exception ");
    } else {
        Types unknown = {0};
        FOR_INDEX (i, result->constructor.arguments) VEC_PUSH(ck->arena, &unknown, type_error(ck));
        Type *head = constructor->is_gadt ? type_constructor(ck, extended, unknown) : result;
        text_printf(page->out, "type %s += %s", print_type(&page->types, head),
                    constructor->is_private ? "private " : "");
    }
    write_constructor(page, constructor);
}

static void write_item(Page *page, const SigItem *item);

static void write_module_type(Page *page, const ModuleType *type) {
    switch (type->kind) {
    case MODULE_TYPE_NAMED: text_add(page->out, path_text(page->ck, type->path)); break;
    case MODULE_TYPE_ALIAS:
        text_printf(page->out, "(module %s)", path_text(page->ck, type->path));
        break;
    case MODULE_TYPE_SIGNATURE:
        text_add(page->out, "sig");
        page->indent += 2;
        FOR_EACH (item, type->signature) {
            text_printf(page->out, "\n%*s", page->indent, "");
            write_item(page, &item);
        }
        page->indent -= 2;
        text_printf(page->out, type->signature.count ? "\n%*send" : " %.*send", page->indent, "");
        break;
    case MODULE_TYPE_FUNCTOR:
        text_add(page->out, "functor (");
        if (type->functor.parameter_type) {
            text_printf(page->out, "%s : ", type->functor.parameter->name->text);
            write_module_type(page, type->functor.parameter_type);
        }
        text_add(page->out, ") -> ");
        write_module_type(page, type->functor.result);
        break;
    case MODULE_TYPE_ERROR: text_add_char(page->out, '_'); break;
    }
}

static void write_module(Page *page, const SigItem *item) {
    const char *keyword = item->is_recursive ? "module rec" : "module";
    text_printf(page->out, "%s %s", item->continues_group ? "and" : keyword,
                item->ident->name->text);
    if (item->module->kind == MODULE_TYPE_ALIAS) {
        text_printf(page->out, " = %s", path_text(page->ck, item->module->path));
    } else {
        text_add(page->out, " : ");
        write_module_type(page, item->module);
    }
}

static void write_item(Page *page, const SigItem *item) {
    page->types =
        (TypePrinter){.ck = page->ck, .marks_weak = true, .weak_count = page->types.weak_count};
    switch (item->kind) {
    case SIG_VALUE: write_value(page, item->ident->name, sig_item_value(item)); break;
    case SIG_TYPE: write_type(page, item); break;
    case SIG_EXTENSION: write_extension(page, item->extension); break;
    case SIG_MODULE: write_module(page, item); break;
    case SIG_MODULE_TYPE:
        text_printf(page->out, "module type %s%s", item->ident->name->text,
                    item->module ? " = " : "");
        if (item->module) write_module_type(page, item->module);
        break;
    }
}

const char *print_sig_item(Checker *ck, const SigItem *item) {
    Text out = {.arena = ck->arena};
    SigItem alone = *item;
    alone.continues_group = false;
    write_item(&(Page){.ck = ck, .out = &out}, &alone);
    return text_string(&out);
}

void print_signature(Checker *ck, Signature signature, Text *out) {
    Page page = {.ck = ck, .out = out};
    FOR_EACH (item, signature) {
        write_item(&page, &item);
        text_add_char(out, '\n');
    }
}
