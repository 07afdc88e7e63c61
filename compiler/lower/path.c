#include "lower/path.h"
#include "lower/block.h"
#include "typing/predef.h"

const IrValue *module_value_source(const IrValue *value) {
    for (const IrInstr *named; (named = ir_defined_by(value, OP_MODULE_VALUE));)
        value = named->args.items[0];
    return value;
}

// The field as it was when the module was built, perhaps in another function, or NULL.
static IrValue *known_field(const IrValue *module, uint32_t position) {
    const IrValues *fields = module ? ir_known_fields(module_value_source(module)) : NULL;
    return fields ? fields->items[position] : NULL;
}

IrValue *module_field(Frame *frame, IrValue *module, uint32_t position) {
    IrValue *known = known_field(module, position);
    if (known) return known;
    return ir_field(&frame->b, module, NULL, position, IR_ANY);
}

IrValue *field_of_words(Frame *frame, IrValues words) {
    bool is_value = words.count == 1 && words.items[0]->type.layout == IR_VALUE;
    return is_value ? words.items[0] : alloc_tuple(frame, words);
}

IrValues words_of_field(Frame *frame, IrValue *field, const Repr *repr) {
    bool is_value = repr->words.count == 1 && repr->words.items[0].layout == IR_VALUE;
    return is_value ? one_value(frame, field) : tuple_fields(frame, field, repr->words);
}

// A closed function, like any other constant, is used as it is, so that its users stay closed too.
static IrValue *constant_at(const Local *root, Address address) {
    IrValue *value = root->contents;
    FOR_EACH (position, address.fields) value = known_field(value, position);
    return value && ir_is_constant(value) ? value : NULL;
}

static IrValue *lower_address(Frame *frame, Address address, IrType type) {
    const Local *root = local_of(frame, address.root);
    IrValue *value = constant_at(root, address);
    if (value) return value;
    value = local_read(frame, root).items[0];
    FOR_INDEX (i, address.fields) {
        bool is_last = i + 1 == address.fields.count;
        value = ir_field(&frame->b, value, NULL, address.fields.items[i], is_last ? type : IR_ANY);
    }
    return value;
}

IrValues lower_value_path(Frame *frame, const Env *env, const Path *path, const Repr *repr) {
    Address address = env_address(frame->lowerer->ck, env, NAMESPACE_VALUE, path);
    IrType type = {IR_VALUE, repr->kind == REPR_VALUE ? repr->shape : SHAPE_ANY};
    return words_of_field(frame, lower_address(frame, address, type), repr);
}

// An alias may name a unit that is not initialised yet. Paths through the alias lead to the unit
// itself, so the alias's own field is never read.
IrValue *lower_module_path(Frame *frame, const Env *env, const Path *path) {
    Address address = env_address(frame->lowerer->ck, env, NAMESPACE_MODULE, path);
    if (!local_of(frame, address.root)) return unit_value(frame);
    return lower_address(frame, address, IR_ANY);
}

IrValue *lower_extension_path(Frame *frame, const Env *env, const Path *path) {
    if (path->kind == PATH_IDENT && path->ident->is_global)
        return ir_predefined_exception(frame->b.program, path->name->text);
    Address address = env_address(frame->lowerer->ck, env, NAMESPACE_CONSTRUCTOR, path);
    return lower_address(frame, address, (IrType){IR_VALUE, SHAPE_OTHER});
}

IrValue *lower_library_value(Frame *frame, const char *unit, const char *module, const char *name) {
    Lowerer *lowerer = frame->lowerer;
    Checker *ck = lowerer->ck;
    FOR_EACH (candidate, lowerer->project->units) {
        if (!candidate->in_library || !symbol_is(candidate->ident->name, unit)) continue;
        const Path *path = path_ident(ck, candidate->ident);
        path = path_dot(ck, path, symbol_of(lowerer->comp, module));
        path = path_dot(ck, path, symbol_of(lowerer->comp, name));
        Address address = env_address(ck, ck->predef->env, NAMESPACE_VALUE, path);
        return lower_address(frame, address, IR_ANY);
    }
    UNREACHABLE();
}
