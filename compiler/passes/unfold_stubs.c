// The small functions that join new code to the program's closures. Each only applies one.

#include "ir/cfg.h"
#include "oxrt/abi.h"
#include "passes/unfolder.h"

static IrBuilder stub_new(IrProgram *program, const IrFunc *model, IrValues params) {
    IrFunc *stub = ir_func_like(program, model);
    stub->origin = stub;
    stub->inlining = INLINE_DEFAULT;
    stub->is_simplified = true;
    IrBuilder b = ir_builder_new(program, stub);
    FOR_EACH (param, params) ir_param_add(program, stub, b.block, param->type);
    return b;
}

static IrFunc *stub_finish(IrBuilder *b, IrValue *closure, IrValues args) {
    if (b->func->never_returns) {
        ir_apply(b, closure, args, b->func->results);
        ir_unreachable(b);
    } else {
        ir_tail_apply(b, closure, args);
    }
    cfg_normalise(b->program, b->func);
    return b->func;
}

IrFunc *stub_applying(IrProgram *program, const IrFunc *model, IrValues params, IrValue *closure) {
    IrBuilder b = stub_new(program, model, params);
    return stub_finish(&b, closure, *ir_func_params(b.func));
}

// The door is opaque, or unfolding would find the function behind it again.
IrFunc *stub_for_door(Unfolder *u, const Carried *carried) {
    IrFunc *stub = map_get(&u->doors, carried);
    if (stub) return stub;
    IrBuilder b = stub_new(u->s.program, carried->func, *ir_func_params(carried->func));
    b.func->inlining = INLINE_ALWAYS;
    b.func->never_returns = carried->func->never_returns;
    map_put(&u->s.scratch, &u->doors, carried, b.func);
    return stub_finish(&b, ir_unary(&b, OP_OPAQUE, carried->door), *ir_func_params(b.func));
}

// The runtime's partial application is laid out as a closure of `fun f a b -> f a b` would be.
const IrForm *stub_partial_form(Unfolder *u, IrValues args) {
    IrProgram *program = u->s.program;
    const IrForm *callee = ir_known_form(args.items[0]);
    if (!callee || !callee->func) return NULL;
    IrValues params = *ir_func_params(callee->func);
    params = ir_values_slice(params, callee->fields.count, params.count);
    uint32_t held = args.count - 1;
    if (held >= params.count) return NULL;
    for (uint32_t i = 0; i < held; i++)
        if (args.items[i + 1]->type.layout != IR_VALUE || params.items[i]->type.layout != IR_VALUE)
            return NULL;
    uintptr_t code = u->image->process->partial_code(held, params.count);
    if (!code) return NULL;

    const IrForm **forms = map_get(&u->partials, callee);
    if (!forms)
        map_put(&u->s.scratch, &u->partials, callee,
                forms = NEW_ARRAY(&u->s.scratch, const IrForm *, params.count));
    if (forms[held]) return forms[held];
    IrValue *closure = ir_undefined(program, IR_ANY);
    IrBuilder b =
        stub_new(program, callee->func, ir_values_join(program, IR_LIST(closure), params));
    IrValues all = *ir_func_params(b.func);
    stub_finish(&b, all.items[0], ir_values_slice(all, 1, all.count));
    forms[held] = ir_closure_form(program, b.func, args);
    image_add_closure(u->image, forms[held], code);
    return forms[held];
}
