// List fusion: a list that a function without effects builds, and that is walked only once, is
// never built. A block of the function's arguments stands for it, and each look at it runs one
// step.
//     map f l = ... f x :: map f rest     ==>   step f l = ... f x :: Later (f, rest)
//     match list with ...                 ==>   match step list.f list.l with ...
// Inlining and unboxing then leave one loop.

#include "ir/builder.h"
#include "ir/cfg.h"
#include "passes/families.h"
#include "passes/flow.h"
#include "passes/passes.h"

enum { TAIL = 1, MOST_COPIED = 600, MOST_ARGUMENTS = 8 };

// What is known of one family of lists.
typedef struct {
    IrFunc *producer;
    uint32_t size, copied; // Each variable that is looked at gets a copy of the producer.
    bool is_refused;
} Plan;

typedef struct {
    Families families;
    Flow flow;
    bool *has_effects; // By function.
    bool *is_shallow;  // By function: nothing that it calls can recur.
    Plan *plans;       // By family.
    IrFunc *func;
} Fuser;

static bool block_has_effects(const Fuser *f, const IrBlock *block) {
    FOR_EACH (instr, block->instrs)
        if (ir_op_effect(instr->op) != IR_PURE &&
            (instr->op != OP_ALLOC || instr->place != PLACE_HEAP))
            return true;
    if (block->exit.kind != EXIT_CALL) return block->exit.kind == EXIT_RAISE;
    return !ir_calls(block, CALL_DIRECT) || f->has_effects[block->exit.call.func->id];
}

static void find_effects(Fuser *f, const IrProgram *program) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = program->funcs.count; i-- > 0;) {
            const IrFunc *func = program->funcs.items[i];
            if (f->has_effects[func->id]) continue;
            bool found = func->inlining == INLINE_NEVER;
            FOR_EACH (block, func->blocks) found |= block_has_effects(f, block);
            changed |= f->has_effects[func->id] = found;
        }
    }
}

static bool other_callees_are_shallow(const Fuser *f, const IrFunc *func, bool *calls_itself) {
    FOR_EACH (block, func->blocks) {
        if (!ir_calls(block, CALL_DIRECT)) continue;
        if (block->exit.call.func == func)
            *calls_itself = true;
        else if (!f->is_shallow[block->exit.call.func->id])
            return false;
    }
    return true;
}

static void find_shallow(Fuser *f, const IrProgram *program) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = program->funcs.count; i-- > 0;) {
            const IrFunc *func = program->funcs.items[i];
            if (f->has_effects[func->id] || f->is_shallow[func->id]) continue;
            bool calls_itself = false;
            changed |= f->is_shallow[func->id] =
                other_callees_are_shallow(f, func, &calls_itself) && !calls_itself;
        }
    }
}

static Plan *plan_of_family(const Fuser *f, Family *family) {
    Plan *plan = family ? &f->plans[family_root(family)->id] : NULL;
    return plan && plan->producer && !plan->is_refused ? plan : NULL;
}

static Plan *plan_of(const Fuser *f, const IrValue *value) {
    return plan_of_family(f, family_of(&f->families, f->func, value));
}

static Plan *plan_of_result(const Fuser *f, const IrFunc *func, uint32_t index) {
    return plan_of_family(f, f->families.results[func->id][index]);
}

static void refuse(Plan *plan) {
    if (plan) plan->is_refused = true;
}

static bool is_list(const Family *family) {
    const IrForm *form = family->forms.count == 1 ? family->forms.items[0] : NULL;
    if (!form || form->kind != FORM_BLOCK || form->is_mutable || form->fields.count != 2)
        return false;
    return !family->flags && family_content(family, form->tag, TAIL) == family;
}

// One that has no way to end must still overflow the stack.
static bool returns_only_cells(const IrFunc *func) {
    bool ends = false;
    FOR_EACH (block, func->blocks) {
        const IrExit *exit = &block->exit;
        if (exit->kind == EXIT_CALL && !exit->call.next) return false;
        if (exit->kind != EXIT_RETURN) continue;
        ends |= exit->args.items[0]->kind == IR_BITS;
        if (exit->args.items[0]->kind != IR_BITS && !ir_defined_by(exit->args.items[0], OP_ALLOC))
            return false;
    }
    return ends;
}

static void propose(Fuser *f, IrFunc *func) {
    uint32_t arity = ir_func_params(func)->count;
    if (f->has_effects[func->id] || func->has_closure || func->results.count != 1) return;
    if (!arity || arity > MOST_ARGUMENTS) return;
    // A step runs under other handlers than its list was made under, so it must not overflow.
    if (!other_callees_are_shallow(f, func, &(bool){false})) return;
    const Family *family = family_root(f->families.results[func->id][0]);
    if (!family || !is_list(family) || !returns_only_cells(func)) return;
    Plan *plan = &f->plans[family->id];
    plan->is_refused |= plan->producer != NULL;
    plan->producer = func;
    plan->size = ir_func_size(func);
}

static bool is_call_result(const Fuser *f, const IrValue *value, const IrFunc *callee) {
    const Node *node = flow_node(f->flow.funcs[f->func->id], value);
    if (!node || !node->receives_result) return false;
    return node->uses->home->predecessors.items[0]->exit.call.func == callee;
}

static const Uses *uses_of(const Fuser *f, const IrValue *var) {
    return &f->flow.funcs[f->func->id]->uses[var->id];
}

// The producer's own cells must go nowhere but out of it, each with a recursive call as its tail.
static void check_cell(const Fuser *f, Plan *plan, const IrInstr *alloc) {
    const Uses *uses = uses_of(f, alloc->result);
    plan->is_refused |= f->func != plan->producer || uses->first_look ||
                        !is_call_result(f, alloc->args.items[TAIL], f->func);
    FOR_EACH (use, uses->whole) plan->is_refused |= !use.target || use.target->var;
}

// Each value must be either looked at, or handed on, and only once.
static bool is_used_once(Fuser *f, const Uses *uses) {
    Uses all = {.home = uses->home};
    FOR_EACH (use, uses->whole) {
        if (use.block == uses->first_look) return false;
        VEC_PUSH(&f->families.arena, &all.whole, use);
    }
    if (uses->first_look) VEC_PUSH(&f->families.arena, &all.whole, {uses->first_look, NULL});
    return !flow_repeats(&all);
}

static void check_var(Fuser *f, const IrValue *var) {
    Plan *plan = var ? plan_of(f, var) : NULL;
    if (!plan) return;
    const IrInstr *source = var->var.definition;
    const Uses *uses = uses_of(f, var);
    if (source && source->op == OP_ALLOC) {
        check_cell(f, plan, source);
        return;
    }
    if (source && (source->op != OP_FIELD || source->index != TAIL ||
                   plan_of(f, source->args.items[0]) != plan))
        refuse(plan);
    plan->is_refused |= uses->first_look && f->func == plan->producer; // Its step would recur.
    plan->copied += uses->first_look ? plan->size : 0;
    plan->is_refused |= plan->copied > MOST_COPIED || !is_used_once(f, uses);
}

static void check_instr(Fuser *f, const IrBlock *block, const IrInstr *instr, bool *tail_is_read) {
    check_var(f, instr->result);
    FOR_INDEX (i, instr->args) {
        const IrValue *arg = instr->args.items[i];
        Plan *plan = plan_of(f, arg);
        if (!plan || arg->kind != IR_VAR) continue;
        if (instr->op == OP_ALLOC && i == TAIL && plan_of(f, instr->result) == plan) continue;
        if (!flow_inspects(instr, i)) refuse(plan);
        if (instr->op != OP_FIELD || instr->index != TAIL) continue;
        if (tail_is_read[arg->id] || block->loop != uses_of(f, arg)->first_look->loop) refuse(plan);
        tail_is_read[arg->id] = true;
    }
}

static Plan *plan_of_node(const Fuser *f, const Node *node, uint32_t index) {
    if (!node->var) return plan_of_result(f, f->func, index);
    return plan_of_family(f, family_of(&f->families, node->func, node->var));
}

// Nothing but the producer may supply such a list, not even an empty one.
static void check_exit(const Fuser *f, const IrBlock *block) {
    const IrExit *exit = &block->exit;
    Node **targets = flow_targets(&f->flow, f->func, exit);
    FOR_INDEX (i, exit->args) {
        const IrValue *arg = exit->args.items[i];
        Plan *plan = plan_of(f, arg), *wanted = targets ? plan_of_node(f, targets[i], i) : NULL;
        bool ends = exit->kind == EXIT_RETURN && wanted && wanted->producer == f->func;
        if (wanted != plan && !ends && arg->kind != IR_UNDEFINED) refuse(wanted);
        if (wanted != plan && exit->kind != EXIT_SWITCH) refuse(plan);
    }
    if (!ir_calls(block, CALL_DIRECT)) return;
    FOR_INDEX (i, exit->call.func->results) {
        Plan *given = plan_of_result(f, exit->call.func, i);
        Plan *taken = exit->call.next ? plan_of(f, exit->call.next->params.items[i])
                                      : plan_of_result(f, f->func, i);
        if (given != taken) refuse(given), refuse(taken);
    }
}

// A list that waits may hold arguments that lie in a region, so it must not meet a release.
static void check_func(Fuser *f, IrFunc *func) {
    f->func = func;
    bool *tail_is_read = NEW_ARRAY(&f->families.arena, bool, func->var_count), releases = false;
    FOR_EACH (block, func->blocks) {
        FOR_EACH (param, block->params) check_var(f, param);
        FOR_EACH (instr, block->instrs) {
            check_instr(f, block, instr, tail_is_read);
            releases |= instr->op == OP_REGION_RELEASE;
        }
        check_exit(f, block);
    }
    FOR_EACH (block, func->blocks)
        FOR_EACH (param, block->params)
            if (releases || (func->has_closure && !block->id)) refuse(plan_of(f, param));
}

static IrValue *postpone(IrBuilder *b, IrValues args) {
    return ir_alloc(b, ir_block_form(b->program, 0, false, args), PLACE_HEAP, args);
}

static void postpone_calls(const Fuser *f, IrBuilder *b) {
    FOR_EACH (block, b->func->blocks) {
        IrExit exit = block->exit;
        if (!ir_calls(block, CALL_DIRECT) || exit.call.func->results.count != 1) continue;
        const Plan *plan = plan_of_result(f, exit.call.func, 0);
        if (!plan || plan->producer != exit.call.func) continue;
        b->block = block;
        b->span = exit.span;
        IrValue *later = postpone(b, exit.args);
        if (exit.call.next)
            ir_jump(b, exit.call.next, IR_LIST(later));
        else
            ir_return(b, IR_LIST(later));
    }
}

static IrValue *run_step(IrBuilder *b, IrFunc *producer, IrValue *later) {
    IrValues params = *ir_func_params(producer), args = {0};
    const IrForm *form = ir_block_form(b->program, 0, false, params);
    FOR_INDEX (i, params)
        VEC_PUSH(b->program->arena, &args, ir_field(b, later, form, i, params.items[i]->type));
    return ir_call(b, producer, args).items[0];
}

typedef struct {
    IrBuilder b;
    IrValues *waiting; // By block: earlier variables whose step runs at its start.
    IrValue **cells;   // By variable: what its step gave.
    uint32_t var_count;
} Rewriter;

static void define(const Fuser *f, Rewriter *r, IrValue *var) {
    const Plan *plan = var ? plan_of(f, var) : NULL;
    if (!plan || ir_defined_by(var, OP_ALLOC)) return;
    var->type = (IrType){IR_VALUE, SHAPE_OTHER};
    var->var.known_form = NULL;
    const Uses *uses = uses_of(f, var);
    if (uses->first_look == uses->home)
        r->cells[var->id] = run_step(&r->b, plan->producer, var);
    else if (uses->first_look)
        VEC_PUSH(r->b.program->arena, &r->waiting[uses->first_look->id], var);
}

static void look_at_cell(const Rewriter *r, IrValue **use) {
    *use = cfg_resolve(r->cells, r->var_count, *use);
}

static void fuse_block(const Fuser *f, Rewriter *r, IrBlock *block) {
    IrBuilder *b = &r->b;
    IrBlock old = *(b->block = block);
    block->instrs = (IrInstrs){0};
    b->span = old.exit.span;
    FOR_EACH (var, r->waiting[block->id])
        r->cells[var->id] = run_step(b, plan_of(f, var)->producer, var);
    FOR_EACH (param, old.params) define(f, r, param);
    FOR_EACH (instr, old.instrs) {
        FOR_INDEX (i, instr->args)
            if (flow_inspects(instr, i)) look_at_cell(r, &instr->args.items[i]);
        VEC_PUSH(b->program->arena, &b->block->instrs, instr);
        define(f, r, instr->result);
    }
    if (old.exit.kind == EXIT_SWITCH) look_at_cell(r, &old.exit.args.items[0]);
    b->block->exit = old.exit;
}

static void fuse_in(Fuser *f, IrFunc *func) {
    Rewriter r = {ir_builder_new(f->families.program, f->func = func),
                  NEW_ARRAY(&f->families.arena, IrValues, func->blocks.count),
                  NEW_ARRAY(&f->families.arena, IrValue *, func->var_count), func->var_count};
    postpone_calls(f, &r.b);
    for (uint32_t i = 0, count = func->blocks.count; i < count; i++)
        fuse_block(f, &r, func->blocks.items[i]);
}

static bool plan_all(Fuser *f, IrProgram *program) {
    f->has_effects = NEW_ARRAY(&f->families.arena, bool, program->func_count);
    f->plans = NEW_ARRAY(&f->families.arena, Plan, f->families.all.count);
    f->is_shallow = NEW_ARRAY(&f->families.arena, bool, program->func_count);
    find_effects(f, program);
    find_shallow(f, program);
    FOR_EACH (func, program->funcs) propose(f, func);
    FOR_EACH (value, program->data) refuse(plan_of(f, value));
    bool any = false;
    FOR_EACH (family, f->families.all) any |= plan_of_family(f, family) != NULL;
    if (!any) return false;
    flow_build(&f->flow, program);
    FOR_EACH (func, program->funcs) check_func(f, func);
    return true;
}

void fuse_lists_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    prune_program(program, NULL, NULL);
    Fuser f = {0};
    families_find(&f.families, program);
    if (plan_all(&f, program)) {
        FOR_EACH (func, program->funcs) fuse_in(&f, func);
        FOR_EACH (family, f.families.all)
            if (plan_of_family(&f, family))
                plan_of_family(&f, family)->producer->inlining = INLINE_ALWAYS;
        FOR_EACH (func, program->funcs) tidy_func(program, func);
    }
    arena_free(&f.flow.arena);
    arena_free(&f.families.arena);
}
