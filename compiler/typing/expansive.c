// The syntactic test behind the value restriction.
#include "typing/infer_expr.h"
#include "typing/typed_module.h"
#include "typing/value_instance.h"

static bool optional_is_expansive(const Expr *expr) {
    return expr && expr_is_expansive(expr);
}

static bool any_expansive(Exprs exprs) {
    FOR_EACH (expr, exprs)
        if (optional_is_expansive(expr)) return true;
    return false;
}

static bool bindings_are_expansive(const Bindings *bindings) {
    FOR_EACH (binding, bindings->bindings)
        if (expr_is_expansive(binding.value)) return true;
    return false;
}

static bool item_is_expansive(const TypedItem *item);

static bool module_is_expansive(const TypedModule *module) {
    switch (module->kind) {
    case MODULE_PATH:
    case MODULE_FUNCTOR: return false;
    case MODULE_APPLY: return true;
    case MODULE_COERCE: return module_is_expansive(module->coerce.module);
    case MODULE_UNPACK: return bindings_are_expansive(module->unpack);
    case MODULE_STRUCTURE:
        FOR_EACH (item, module->structure.items)
            if (item_is_expansive(item)) return true;
        return false;
    }
    UNREACHABLE();
}

// A new constructor is state: it may carry a value of a type that would be generalised.
static bool item_is_expansive(const TypedItem *item) {
    switch (item->kind) {
    case ITEM_LET: return bindings_are_expansive(item->let);
    case ITEM_EXTENSIONS:
        FOR_EACH (extension, item->extensions)
            if (!extension.rebind) return true;
        return false;
    case ITEM_MODULE: return module_is_expansive(item->module.module);
    case ITEM_RECURSIVE_MODULES: return true;
    case ITEM_INCLUDE: return module_is_expansive(item->include.module);
    }
    UNREACHABLE();
}

// Nothing is called while the first argument is missing, and raising makes nothing.
static bool application_is_expansive(const Application *apply) {
    const Expr *function = apply->function;
    bool raises = function->kind == EXPR_VARIABLE && apply->arguments.count == 1 &&
                  (value_is_primitive(function->variable.decl, "%raise") ||
                   value_is_primitive(function->variable.decl, "%raise_notrace"));
    if (apply->arguments.items[0].value && !raises) return true;
    FOR_EACH (argument, apply->arguments)
        if (optional_is_expansive(argument.value)) return true;
    return expr_is_expansive(function);
}

static bool match_is_expansive(const Expr *expr) {
    FOR_EACH (arm, expr->match.cases)
        if (arm.exception_pattern || optional_is_expansive(arm.guard) ||
            expr_is_expansive(arm.body))
            return true;
    return expr_is_expansive(expr->match.subject);
}

static bool record_is_expansive(const Expr *expr) {
    FOR_EACH (field, expr->record.decl->fields)
        if (field->is_mutable && expr->record.fields.items[field->position]) return true;
    return any_expansive(expr->record.fields) || optional_is_expansive(expr->record.base);
}

static bool let_is_expansive(const Expr *expr) {
    FOR_EACH (variable, expr->let.bindings->variables)
        if (variable.decl->is_mutable) return true;
    return bindings_are_expansive(expr->let.bindings) || expr_is_expansive(expr->let.body);
}

bool expr_is_expansive(const Expr *expr) {
    switch (expr->kind) {
    case EXPR_VARIABLE:
    case EXPR_CONSTANT:
    case EXPR_FUNCTION:
    case EXPR_EXTENSION_CONSTRUCTOR:
    case EXPR_UNREACHABLE: return false;
    case EXPR_LET: return let_is_expansive(expr);
    case EXPR_APPLY: return application_is_expansive(&expr->apply);
    case EXPR_MATCH: return match_is_expansive(expr);
    case EXPR_TUPLE:
    case EXPR_UNBOXED_TUPLE: return any_expansive(expr->elements);
    case EXPR_CONSTRUCT: return any_expansive(expr->construct.arguments);
    case EXPR_VARIANT: return optional_is_expansive(expr->variant.argument);
    case EXPR_RECORD: return record_is_expansive(expr);
    case EXPR_FIELD: return expr_is_expansive(expr->field.record);
    case EXPR_ARRAY: return expr->elements.count > 0;
    case EXPR_IF:
        return expr_is_expansive(expr->conditional.then_branch) ||
               optional_is_expansive(expr->conditional.else_branch);
    case EXPR_SEQUENCE: return expr_is_expansive(VEC_LAST(expr->elements));
    case EXPR_LET_ITEM:
        return item_is_expansive(expr->let_item.item) || expr_is_expansive(expr->let_item.body);
    case EXPR_PACK: return module_is_expansive(expr->pack);
    case EXPR_LAZY: return expr_is_expansive(expr->inner->function->body);
    case EXPR_ASSERT:
    case EXPR_EXCLAVE: return expr_is_expansive(expr->inner);
    case EXPR_TRY:
    case EXPR_HANDLE:
    case EXPR_SET_FIELD:
    case EXPR_SET_VARIABLE:
    case EXPR_WHILE:
    case EXPR_FOR: return true;
    }
    UNREACHABLE();
}
