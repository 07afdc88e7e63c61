#include "lower/module.h"
#include "lower/apply.h"
#include "lower/cases.h"
#include "lower/expr.h"
#include "lower/path.h"
#include "lower/recursive_module.h"

static IrValue *coerce(Frame *frame, IrValue *module, const Coercion *coercion);

void bind_module_value(Frame *frame, const Ident *ident, IrValues words) {
    words = ir_values_copy(frame->b.program, words);
    FOR_INDEX (i, words) {
        if (ir_is_constant(words.items[i])) continue;
        words.items[i] = ir_unary(&frame->b, OP_MODULE_VALUE, words.items[i]);
    }
    local_bind(frame, ident, words);
}

static const char *path_add(const Frame *frame, const char *path, const char *format, Symbol name) {
    if (!path) return NULL;
    Text text = {.arena = frame->lowerer->arena};
    text_add(&text, path);
    text_printf(&text, format, name->text);
    return text_string(&text);
}

// The functions in the right side are named after the variable, if there is just one.
static IrValues lower_item_value(Frame *frame, const Binding *binding, Region checked) {
    if (binding->value->kind == EXPR_FUNCTION) return lower_bound_value(frame, binding);
    Symbol scope = frame->scope;
    if (binding->pattern->kind == PATTERN_BIND)
        frame->scope = frame_qualify(frame, binding->pattern->bind.variable.ident->name->text);
    IrValues words = lower_in_region(frame, binding->value, checked);
    frame->scope = scope;
    return words;
}

static void lower_let_item(Frame *frame, const Bindings *bindings) {
    if (bindings->recursive) {
        OpenRegion region;
        region_open(frame, &region, bindings->region);
        lower_bindings(frame, bindings);
        region_release(frame, &region);
        region_close(frame, &region);
    } else {
        FOR_EACH (binding, bindings->bindings) {
            IrValues words = lower_item_value(frame, &binding, bindings->region);
            bind_pattern(frame, binding.pattern, words, binding.is_partial, binding.pattern->span);
        }
    }
    if (!frame_is_reachable(frame)) return;
    FOR_EACH (variable, bindings->variables)
        bind_module_value(frame, variable.ident, local_of(frame, variable.ident)->words);
}

static IrValue *lower_extension(Frame *frame, const Env *env, ExtensionBinding binding,
                                const char *path) {
    if (binding.rebind) return lower_extension_path(frame, env, binding.rebind);
    Symbol name = binding.ident->name;
    const char *full_name = path ? path_add(frame, path, ".%s", name) : name->text;
    return ir_unary(&frame->b, OP_NEW_CONSTRUCTOR, ir_shared_string(frame->b.program, full_name));
}

// The values come with the layouts that the module's type gives them.
static void lower_include(Frame *frame, const TypedItem *item, const char *path) {
    Lowerer *lowerer = frame->lowerer;
    const TypedModule *included = item->include.module;
    IrValue *module = lower_module(frame, included, path);
    Signature signature = module_type_expand(lowerer->ck, included->env, included->type)->signature;
    const Env *env = env_add_paths(lowerer->ck, included->env, signature);
    uint32_t position = 0;
    FOR_EACH (entry, signature) {
        if (!sig_item_has_field(&entry)) continue;
        const Repr *repr = entry.kind == SIG_VALUE
                               ? repr_of(lowerer, env, sig_item_value(&entry)->type)
                               : lowerer->value_reprs[SHAPE_ANY];
        IrValues words = words_of_field(frame, module_field(frame, module, position), repr);
        bind_module_value(frame, item->include.fields.items[position++], words);
    }
}

IrValue *lower_named_module(Frame *frame, ModuleBinding binding, const char *outer_path) {
    Symbol scope = frame->scope, name = binding.ident->name;
    frame->scope = frame_qualify(frame, name->text);
    IrValue *module = lower_module(frame, binding.module, path_add(frame, outer_path, ".%s", name));
    frame->scope = scope;
    return module;
}

void lower_item(Frame *frame, const TypedItem *item, const char *path) {
    if (!frame_is_reachable(frame)) return;
    frame->b.span = item->span;
    switch (item->kind) {
    case ITEM_LET: lower_let_item(frame, item->let); break;
    case ITEM_INCLUDE: lower_include(frame, item, path); break;
    case ITEM_RECURSIVE_MODULES: lower_recursive_modules(frame, item, path); break;
    case ITEM_MODULE:
        bind_module_value(frame, item->module.ident,
                          IR_LIST(lower_named_module(frame, item->module, path)));
        break;
    case ITEM_EXTENSIONS:
        FOR_EACH (binding, item->extensions)
            bind_module_value(frame, binding.ident,
                              IR_LIST(lower_extension(frame, item->env, binding, path)));
    }
}

static IrValue *lower_structure(Frame *frame, const TypedModule *module, const char *path) {
    FOR_EACH (item, module->structure.items) lower_item(frame, item, path);
    if (!frame_is_reachable(frame)) return unit_value(frame);
    frame->b.span = module->span;
    IrValues fields = {0};
    FOR_EACH (ident, module->structure.fields) {
        IrValue *field = field_of_words(frame, local_read(frame, local_of(frame, ident)));
        VEC_PUSH(frame->lowerer->arena, &fields, field);
    }
    return alloc_tuple(frame, fields);
}

// A functor has the name of the module that it is bound to.
static Frame *functor_frame(const Frame *frame, IrValue **parameter) {
    Frame *inner = frame_new(frame->lowerer, frame->scope, frame->b.span);
    inner->b.func->in_library = frame->b.func->in_library;
    inner->b.func->builds_module = true;
    *parameter = frame_add_params(inner, IR_ONE_TYPE(IR_ANY)).items[0];
    frame_set_results(inner, IR_ONE_TYPE(IR_ANY));
    return inner;
}

static IrValue *apply_functor(Frame *frame, IrValue *functor, IrValue *argument) {
    return ir_apply(&frame->b, functor, IR_LIST(argument), IR_ONE_TYPE(IR_ANY)).items[0];
}

static IrValue *lower_functor(Frame *frame, const TypedModule *module, const char *path) {
    IrValue *parameter;
    Frame *inner = functor_frame(frame, &parameter);
    local_bind(inner, module->functor.parameter, IR_LIST(parameter));
    path = path_add(frame, path, "(%s)", module->functor.parameter->name);
    ir_return(&inner->b, IR_LIST(lower_module(inner, module->functor.body, path)));
    return frame_close(inner, frame, PLACE_HEAP);
}

static IrValue *lower_functor_application(Frame *frame, const TypedModule *module) {
    const TypedModule *given = module->apply.argument;
    IrValue *argument = given ? lower_module(frame, given, NULL) : unit_value(frame);
    IrValue *functor = lower_module(frame, module->apply.functor, NULL);
    frame->b.span = module->span;
    return apply_functor(frame, functor, argument);
}

static IrValue *coerce_functor(Frame *frame, IrValue *functor, const Coercion *coercion) {
    IrValue *parameter;
    Frame *inner = functor_frame(frame, &parameter);
    functor = local_read(inner, local_new(frame, IR_LIST(functor))).items[0];
    IrValue *argument = coerce(inner, parameter, coercion->functor.argument);
    IrValue *result = apply_functor(inner, functor, argument);
    ir_return(&inner->b, IR_LIST(coerce(inner, result, coercion->functor.result)));
    return frame_close(inner, frame, PLACE_HEAP);
}

static IrValue *coerce_field(Frame *frame, IrValue *module, FieldCoercion field) {
    if (!field.primitive)
        return coerce(frame, module_field(frame, module, field.position), field.coercion);

    return field_of_words(frame, primitive_as_value(frame, field.primitive, field.env, field.type));
}

static IrValue *coerce(Frame *frame, IrValue *module, const Coercion *coercion) {
    if (!coercion || !frame_is_reachable(frame)) return module;
    if (coercion->kind == COERCION_FUNCTOR) return coerce_functor(frame, module, coercion);
    IrValues fields = {0};
    FOR_EACH (field, coercion->fields)
        VEC_PUSH(frame->lowerer->arena, &fields, coerce_field(frame, module, field));
    return alloc_tuple(frame, fields);
}

IrValue *lower_module(Frame *frame, const TypedModule *module, const char *path) {
    if (!frame_is_reachable(frame)) return unit_value(frame);
    frame->b.span = module->span;
    switch (module->kind) {
    case MODULE_PATH: return lower_module_path(frame, module->env, module->path);
    case MODULE_STRUCTURE: return lower_structure(frame, module, path);
    case MODULE_FUNCTOR: return lower_functor(frame, module, path);
    case MODULE_APPLY: return lower_functor_application(frame, module);
    case MODULE_COERCE:
        return coerce(frame, lower_module(frame, module->coerce.module, path),
                      module->coerce.coercion);
    case MODULE_UNPACK:
        return lower_item_value(frame, &module->unpack->bindings.items[0], module->unpack->region)
            .items[0];
    }
    UNREACHABLE();
}
