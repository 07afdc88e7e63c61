// Each use of a variable is ranked by how soon it needs the value (Reynaud, Scherer and Yallop, "A
// practical mode system for recursive definitions", 2021). A right side may store the group's
// variables in a block or a closure, provided that its own size is known before it is evaluated.
#include "typing/letrec_check.h"
#include "typing/predef.h"
#include "typing/scheme.h"
#include "typing/typed_module.h"

typedef enum {
    USE_NONE,
    USE_DELAYED,   // Inside a function or a lazy value.
    USE_STORED,    // Put in a block, or dropped.
    USE_RETURNED,  // It is the result.
    USE_INSPECTED, // Applied, matched or passed to a function.
} Use;

typedef struct {
    Checker *ck;
    Arena arena;
    Map uses;        // From an Ident to its strongest Use so far.
    Map definitions; // From an Ident to the Expr that a `let` binds it to.
} Walk;

// The use of a part that is used as `inner` in a whole that is used as `outer`.
static Use compose(Use outer, Use inner) {
    if (outer == USE_INSPECTED || outer == USE_DELAYED) return outer;
    return inner == USE_RETURNED ? outer : inner;
}

static Use use_of(const Walk *walk, const Ident *ident) {
    return (Use)(uintptr_t)map_get(&walk->uses, ident);
}

// How a value is used by a pattern, once the scope of its variables has been walked.
static Use pattern_use(const Walk *walk, const Pattern *pattern, Use context) {
    if (pattern->kind == PATTERN_ANY) return compose(context, USE_STORED);
    if (pattern->kind != PATTERN_BIND) return compose(context, USE_INSPECTED);
    Use inner = pattern_use(walk, pattern->bind.pattern, context);
    return MAX(inner, use_of(walk, pattern->bind.variable.ident));
}

static void visit(Walk *walk, const Expr *expr, Use use);

static void visit_all(Walk *walk, Exprs exprs, Use use) {
    FOR_EACH (expr, exprs) visit(walk, expr, use);
}

static void mark(Walk *walk, const Ident *ident, Use use) {
    if (use > use_of(walk, ident))
        map_put(&walk->arena, &walk->uses, ident, (void *)(uintptr_t)use);
}

// Taking a component inspects its module.
static void visit_path(Walk *walk, const Path *path, Use use) {
    mark(walk, path_root(path), path->kind == PATH_IDENT ? use : compose(use, USE_INSPECTED));
}

// Call it after the scope of the bindings. In a `let rec` one right side may raise the use of
// another, which is then walked again.
static void visit_bindings(Walk *walk, const Bindings *group, Use use) {
    Use *walked = NEW_ARRAY(&walk->arena, Use, group->bindings.count);
    for (bool again = true; again;) {
        again = false;
        FOR_INDEX (i, group->bindings) {
            const Binding *binding = &group->bindings.items[i];
            Use wanted = pattern_use(walk, binding->pattern, use);
            if (wanted <= walked[i]) continue;
            if (binding->pattern->kind == PATTERN_BIND)
                map_put(&walk->arena, &walk->definitions, binding->pattern->bind.variable.ident,
                        binding->value);
            visit(walk, binding->value, walked[i] = wanted);
            again = group->recursive;
        }
    }
}

static void visit_match(Walk *walk, const Expr *expr, Use use) {
    Use subject = expr->kind == EXPR_TRY ? use : USE_NONE;
    FOR_EACH (arm, expr->match.cases) {
        visit(walk, arm.guard, compose(use, USE_INSPECTED));
        visit(walk, arm.body, use);
        if (expr->kind == EXPR_MATCH && arm.pattern)
            subject = MAX(subject, pattern_use(walk, arm.pattern, use));
    }
    visit(walk, expr->match.subject, MAX(subject, compose(use, USE_STORED)));
}

static void visit_function(Walk *walk, const Function *function, Use use) {
    FOR_EACH (parameter, function->parameters) visit(walk, parameter.default_value, use);
    visit(walk, function->body, use);
}

// `ref x` only makes a block, and an application that omits its first argument only a closure.
static bool only_allocates(const Application *apply) {
    if (!apply->arguments.items[0].value) return true;
    if (apply->function->kind != EXPR_VARIABLE || apply->arguments.count != 1) return false;
    const Primitive *primitive = apply->function->variable.decl->primitive;
    return primitive && symbol_is(primitive->name, "%makemutable");
}

static void visit_application(Walk *walk, const Application *apply, Use use) {
    Use operands = compose(use, only_allocates(apply) ? USE_STORED : USE_INSPECTED);
    visit(walk, apply->function, operands);
    FOR_EACH (argument, apply->arguments) visit(walk, argument.value, operands);
}

// An array is flat if its elements are floats, so making one inspects any that might be.
static Use element_use(Walk *walk, const Expr *array) {
    if (array->elements.count == 0) return USE_STORED;
    const Type *type = type_expand_private(walk->ck, array->env, array->elements.items[0]->type);
    if (type->kind == TYPE_VAR) return USE_INSPECTED;
    if (type->kind != TYPE_CONSTRUCTOR) return USE_STORED;
    const TypeDecl *decl = env_find_type(walk->ck, array->env, type->constructor.path);
    bool is_predefined =
        type->constructor.path->kind == PATH_IDENT && type->constructor.path->ident->is_global;
    bool may_be_float = decl == walk->ck->predef->decls[PREDEF_FLOAT] ||
                        (decl->kind == DECL_ABSTRACT && !is_predefined);
    return may_be_float ? USE_INSPECTED : USE_STORED;
}

static Use field_use(const TypeDecl *record) {
    switch (record->record_form) {
    case RECORD_BOXED:
    case RECORD_INLINE: return USE_STORED;
    case RECORD_TRANSPARENT: return USE_RETURNED;
    case RECORD_FLOAT:
    case RECORD_PRODUCT: return USE_INSPECTED;
    }
    UNREACHABLE();
}

static Use argument_use(const ConstructorDecl *constructor) {
    bool is_its_argument = constructor->form == CONSTRUCTOR_UNBOXED || constructor->inline_record;
    return is_its_argument ? USE_RETURNED : USE_STORED;
}

static void visit_item(Walk *walk, const TypedItem *item, Use use);

static void visit_module(Walk *walk, const TypedModule *module, Use use) {
    Use inspected = compose(use, USE_INSPECTED);
    switch (module->kind) {
    case MODULE_PATH: visit_path(walk, module->path, use); break;
    case MODULE_STRUCTURE:
        for (uint32_t i = module->structure.items.count; i-- > 0;)
            visit_item(walk, module->structure.items.items[i], use);
        break;
    case MODULE_FUNCTOR: visit_module(walk, module->functor.body, compose(use, USE_DELAYED)); break;
    case MODULE_APPLY:
        visit_module(walk, module->apply.functor, inspected);
        if (module->apply.argument) visit_module(walk, module->apply.argument, inspected);
        break;
    case MODULE_COERCE: {
        // A coercion copies fields, and so needs a structure that is already there.
        const TypedModule *inner = module->coerce.module;
        visit_module(walk, inner,
                     module->coerce.coercion && inner->kind != MODULE_STRUCTURE ? inspected : use);
        break;
    }
    case MODULE_UNPACK: visit_bindings(walk, module->unpack, inspected); break;
    }
}

// Call it after the scope of the item.
static void visit_item(Walk *walk, const TypedItem *item, Use use) {
    Use inspected = compose(use, USE_INSPECTED);
    switch (item->kind) {
    case ITEM_LET: visit_bindings(walk, item->let, use); break;
    case ITEM_EXTENSIONS:
        FOR_EACH (extension, item->extensions)
            if (extension.rebind) visit_path(walk, extension.rebind, inspected);
        break;
    case ITEM_MODULE:
        visit_module(walk, item->module.module,
                     MAX(compose(use, USE_STORED), use_of(walk, item->module.ident)));
        break;
    case ITEM_RECURSIVE_MODULES:
        FOR_EACH (binding, item->recursive_modules) visit_module(walk, binding.module, inspected);
        break;
    case ITEM_INCLUDE: visit_module(walk, item->include.module, inspected); break;
    }
}

static void visit_construction(Walk *walk, const Expr *expr, Use use) {
    const ConstructorDecl *constructor = expr->construct.constructor;
    if (constructor->extension) visit_path(walk, constructor->extension, use);
    visit_all(walk, expr->construct.arguments, compose(use, argument_use(constructor)));
}

// For expressions that need the value of every part.
static void visit_parts(Walk *walk, const Expr *first, const Expr *second, const Expr *third,
                        Use use) {
    visit(walk, first, use);
    visit(walk, second, use);
    visit(walk, third, use);
}

// The expression may be NULL.
static void visit(Walk *walk, const Expr *expr, Use use) {
    if (!expr) return;
    Use stored = compose(use, USE_STORED), inspected = compose(use, USE_INSPECTED);
    switch (expr->kind) {
    case EXPR_CONSTANT:
    case EXPR_EXTENSION_CONSTRUCTOR:
    case EXPR_UNREACHABLE: break;
    case EXPR_VARIABLE: visit_path(walk, expr->variable.path, use); break;
    case EXPR_LET:
        visit(walk, expr->let.body, use);
        visit_bindings(walk, expr->let.bindings, use);
        break;
    case EXPR_FUNCTION: visit_function(walk, expr->function, compose(use, USE_DELAYED)); break;
    case EXPR_APPLY: visit_application(walk, &expr->apply, use); break;
    case EXPR_MATCH:
    case EXPR_TRY: visit_match(walk, expr, use); break;
    case EXPR_HANDLE:
        visit(walk, expr->handle.body, inspected);
        visit_parts(walk, expr->handle.on_value, expr->handle.on_exception, expr->handle.on_effect,
                    inspected);
        break;
    case EXPR_TUPLE: visit_all(walk, expr->elements, stored); break;
    case EXPR_UNBOXED_TUPLE: visit_all(walk, expr->elements, inspected); break;
    case EXPR_ARRAY: visit_all(walk, expr->elements, compose(use, element_use(walk, expr))); break;
    case EXPR_CONSTRUCT: visit_construction(walk, expr, use); break;
    case EXPR_VARIANT: visit(walk, expr->variant.argument, stored); break;
    case EXPR_RECORD:
        visit(walk, expr->record.base, inspected);
        visit_all(walk, expr->record.fields, compose(use, field_use(expr->record.decl)));
        break;
    case EXPR_FIELD:
    case EXPR_SET_FIELD:
        visit_parts(walk, expr->field.record, expr->field.value, NULL, inspected);
        break;
    case EXPR_SET_VARIABLE: visit(walk, expr->set_variable.value, inspected); break;
    case EXPR_IF:
        visit(walk, expr->conditional.condition, inspected);
        visit_parts(walk, expr->conditional.then_branch, expr->conditional.else_branch, NULL, use);
        break;
    case EXPR_SEQUENCE:
        FOR_INDEX (i, expr->elements)
            visit(walk, expr->elements.items[i], i + 1 < expr->elements.count ? stored : use);
        break;
    case EXPR_WHILE:
        visit(walk, expr->while_loop.condition, inspected);
        visit(walk, expr->while_loop.body, stored);
        break;
    case EXPR_FOR:
        visit_parts(walk, expr->for_loop.first, expr->for_loop.last, NULL, inspected);
        visit(walk, expr->for_loop.body, stored);
        break;
    case EXPR_LET_ITEM:
        visit(walk, expr->let_item.body, use);
        visit_item(walk, expr->let_item.item, use);
        break;
    case EXPR_PACK: visit_module(walk, expr->pack, use); break;
    case EXPR_ASSERT: visit(walk, expr->inner, inspected); break;
    case EXPR_LAZY: visit(walk, expr->inner, stored); break;
    case EXPR_EXCLAVE: visit(walk, expr->inner, use); break;
    }
}

// The expression whose value is that of `expr`, or NULL if there is no simpler one.
static const Expr *value_source(const Walk *walk, const Expr *expr) {
    if (expr->kind == EXPR_LET) return expr->let.body;
    if (expr->kind == EXPR_LET_ITEM) return expr->let_item.body;
    if (expr->kind == EXPR_SEQUENCE) return VEC_LAST(expr->elements);
    if (expr->kind == EXPR_VARIABLE && expr->variable.path->kind == PATH_IDENT &&
        !expr->variable.decl->is_mutable)
        return map_get(&walk->definitions, expr->variable.path->ident);
    if (expr->kind == EXPR_CONSTRUCT && argument_use(expr->construct.constructor) == USE_RETURNED)
        return expr->construct.arguments.items[0];
    if (expr->kind == EXPR_RECORD && field_use(expr->record.decl) == USE_RETURNED)
        return expr->record.fields.items[0];
    return NULL;
}

static bool is_structure(const TypedModule *module) {
    return module->kind == MODULE_COERCE ? is_structure(module->coerce.module)
                                         : module->kind == MODULE_STRUCTURE;
}

// Variables of an inner `let rec` may, wrongly, be defined as each other, so only so many are
// followed.
static bool has_known_size(const Walk *walk, const Expr *expr) {
    uint32_t followed = 0;
    for (const Expr *source;
         followed <= walk->definitions.count && (source = value_source(walk, expr)); expr = source)
        followed += expr->kind == EXPR_VARIABLE;
    switch (expr->kind) {
    case EXPR_APPLY: return only_allocates(&expr->apply);
    case EXPR_PACK: return is_structure(expr->pack);
    case EXPR_CONSTANT:
    case EXPR_FUNCTION:
    case EXPR_TUPLE:
    case EXPR_CONSTRUCT:
    case EXPR_VARIANT:
    case EXPR_RECORD:
    case EXPR_ARRAY:
    case EXPR_LAZY: return true;
    default: return false;
    }
}

static void check_binding(Checker *ck, const Bindings *group, Binding *binding) {
    Walk walk = {.ck = ck};
    visit(&walk, binding->value, USE_RETURNED);
    Use allowed = has_known_size(&walk, binding->value) ? USE_STORED : USE_NONE;
    FOR_EACH (variable, group->variables) {
        Use use = use_of(&walk, variable.ident);
        binding->mentions_group |= use != USE_NONE;
        if (use <= allowed) continue;
        Diag *diag =
            diag_error(ck->comp, binding->value->span,
                       "This kind of expression is not allowed on the right of \"let rec\"");
        diag_note(ck->comp, diag, (Span){0},
                  use > USE_STORED ? "It needs the value of %s before that is defined."
                                   : "It mentions %s, so it must be a function or build a block.",
                  variable.ident->name->text);
        break;
    }
    arena_free(&walk.arena);
}

void letrec_check(Checker *ck, Bindings *group) {
    FOR_INDEX (i, group->bindings)
        if (group->bindings.items[i].value->kind != EXPR_FUNCTION)
            check_binding(ck, group, &group->bindings.items[i]);
}
