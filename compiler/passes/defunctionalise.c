// Defunctionalisation: where only a few functions' closures can meet, and no C code sees them, they
// become the constructors of a variant, and a call becomes a match (Reynolds, "Definitional
// Interpreters for Higher-Order Programming Languages", 1972).
//     apply c x   ==>   match c with F a -> f a x | G (a, b) -> g a b x
// The blocks are two words smaller, and they and the arguments can be unboxed like any others.

#include "ir/builder.h"
#include "ir/cfg.h"
#include "passes/families.h"
#include "passes/passes.h"

// With more, an indirect call is as quick as the match.
enum { MOST_FUNCTIONS = 8 };

typedef struct {
    bool is_fixed;
    IrFunc *dispatcher;
} Plan;

typedef struct {
    Families families;
    Plan *plans; // By family.
} Converter;

static bool holds_only_closures(const Family *family) {
    unsigned seen = FAMILY_OBSERVED | FAMILY_COMPARED | FAMILY_OPAQUE;
    if (family->flags & seen || family->slots.count || family->shapes) return false;
    FOR_EACH (form, family->forms)
        if (!form->func || form->func->is_closure_entry) return false;
    return family->forms.count && family->forms.count <= MOST_FUNCTIONS;
}

// A type equation can make a call unreachable, and then its layouts need not match.
static bool fits_all(IrProgram *program, const Family *family, const IrFunc *caller,
                     const IrExit *call) {
    IrValues args = ir_values_slice(call->args, 1, call->args.count);
    IrTypes results =
        call->call.next ? ir_types_of(program, call->call.next->params) : caller->results;
    FOR_EACH (form, family->forms) {
        if (!form->func) return false;
        IrValues params = *ir_func_params(form->func);
        params = ir_values_slice(params, form->fields.count, params.count);
        if (!ir_values_fit(args, ir_types_of(program, params)) ||
            !ir_types_agree(results, form->func->results))
            return false;
    }
    return true;
}

static void find_obstacles(Converter *c, const IrFunc *func) {
    FOR_EACH (block, func->blocks) {
        FOR_EACH (instr, block->instrs) {
            bool reads_header = instr->op >= OP_TAG_OF && instr->op <= OP_STRING_LENGTH;
            const Family *family =
                reads_header ? family_of(&c->families, func, instr->args.items[0]) : NULL;
            if (family) c->plans[family->id].is_fixed = true;
        }
        if (!ir_calls(block, CALL_CLOSURE)) continue;
        const Family *family = family_of(&c->families, func, block->exit.args.items[0]);
        if (family && !c->plans[family->id].is_fixed)
            c->plans[family->id].is_fixed =
                !fits_all(c->families.program, family, func, &block->exit);
    }
}

static const Family *converted(const Converter *c, const IrFunc *func, const IrValue *value) {
    const Family *family = family_of(&c->families, func, value);
    return family && !c->plans[family->id].is_fixed ? family : NULL;
}

// A block with no fields would be taken for the empty array, so it gets a unit.
static const IrForm *constructor_for(const Converter *c, const Family *family, const IrForm *old) {
    FOR_INDEX (i, family->forms) {
        if (family->forms.items[i] != old) continue;
        IrForm form = {FORM_BLOCK, (uint8_t)i, .fields = {(IrLayout[]){IR_VALUE}, 1, 0}};
        if (old->fields.count) form.fields = old->fields;
        return ir_form(c->families.program, form);
    }
    return NULL;
}

static IrValues fields_or_unit(IrProgram *program, IrValues fields) {
    return fields.count ? fields : ir_values_copy(program, IR_LIST(ir_int(program, 0)));
}

static void call_constructor(const Converter *c, IrBuilder *b, const Family *family,
                             const IrForm *old) {
    IrValues params = *ir_func_params(b->func), held = {0};
    FOR_INDEX (i, old->fields)
        VEC_PUSH(b->program->arena, &held,
                 ir_field(b, params.items[0], constructor_for(c, family, old), i,
                          ir_captured_param(old, i)->type));
    params = ir_values_slice(params, 1, params.count);
    ir_tail_call(b, old->func, ir_values_join(b->program, held, params));
}

static IrFunc *make_dispatcher(const Converter *c, const Family *family, const IrExit *call) {
    IrProgram *program = c->families.program;
    const IrFunc *model = family->forms.items[0]->func;
    IrFunc *func = ir_func_new(program, symbol_of(program->comp, "Stdlib.apply"), call->span);
    func->in_library = func->is_simplified = true;
    FOR_EACH (type, model->results) VEC_PUSH(program->arena, &func->results, IR_RAW(type.layout));
    IrBuilder b = ir_builder_new(program, func);
    FOR_EACH (arg, call->args) ir_param_add(program, func, b.block, IR_RAW(arg->type.layout));
    IrCases cases = {0};
    FOR_INDEX (i, family->forms) VEC_PUSH(program->arena, &cases, {2 * i + 1, NULL});
    ir_switch(&b, ir_unary(&b, OP_TAG_OF, ir_func_params(func)->items[0]), &cases);
    FOR_INDEX (i, cases) {
        b.block = cases.items[i].target;
        call_constructor(c, &b, family, family->forms.items[i]);
    }
    tidy_func(program, func);
    return func;
}

static void convert_var(const Converter *c, const IrFunc *func, IrValue *var) {
    const Family *family = var ? converted(c, func, var) : NULL;
    if (family) var->var.known_form = constructor_for(c, family, var->var.known_form);
}

static void convert_instr(const Converter *c, const IrFunc *func, IrInstr *instr) {
    convert_var(c, func, instr->result);
    if (!instr->form || !instr->form->func) return;
    bool makes = instr->op == OP_ALLOC;
    const Family *family = converted(c, func, makes ? instr->result : instr->args.items[0]);
    const IrForm *form = family ? constructor_for(c, family, instr->form) : NULL;
    if (!form) return;
    instr->form = form;
    if (makes) instr->args = fields_or_unit(c->families.program, instr->args);
}

static void convert_func(Converter *c, const IrFunc *func) {
    FOR_EACH (block, func->blocks) {
        FOR_EACH (param, block->params) convert_var(c, func, param);
        FOR_EACH (instr, block->instrs) convert_instr(c, func, instr);
        IrExit *exit = &block->exit;
        const Family *family =
            ir_calls(block, CALL_CLOSURE) ? converted(c, func, exit->args.items[0]) : NULL;
        if (!family) continue;
        Plan *plan = &c->plans[family->id];
        if (!plan->dispatcher) plan->dispatcher = make_dispatcher(c, family, exit);
        exit->call.kind = CALL_DIRECT;
        exit->call.func = plan->dispatcher;
    }
}

static void convert_data(const Converter *c, IrValue *value) {
    IrProgram *program = c->families.program;
    const Family *family = converted(c, NULL, value);
    if (family && value->kind == IR_GLOBAL)
        value->global_form = constructor_for(c, family, value->global_form);
    else if (family)
        ir_static_rebuild(program, value, constructor_for(c, family, value->block.form),
                          fields_or_unit(program, value->block.fields));
}

void defunctionalise_run(IrProgram *program, const PassOptions *options) {
    if (!options->unbox_across_calls) return;
    prune_program(program, NULL, NULL);
    Converter c = {0};
    families_find(&c.families, program);
    c.plans = NEW_ARRAY(&c.families.arena, Plan, c.families.all.count);
    FOR_EACH (family, c.families.all) c.plans[family->id].is_fixed = !holds_only_closures(family);
    FOR_EACH (func, program->funcs) find_obstacles(&c, func);
    FOR_EACH (value, program->data) convert_data(&c, value);
    for (uint32_t i = program->funcs.count; i-- > 0;) convert_func(&c, program->funcs.items[i]);
    arena_free(&c.families.arena);
    prune_program(program, NULL, NULL);
}
