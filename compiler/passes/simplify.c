// The simplifier: builds each reachable function anew, with what is known folded in.
//
// Copying a body maps each old variable to a new value, and the builder folds constants, fields of
// known blocks and branches on the way. Inlining is the same copy with other targets for return
// and raise, and specialising is the same copy with some parameters bound. Callees are finished
// before their callers, so decisions rest on real sizes.
//
// This is also what removes modules. Units and functors run inline in `main`, what they bind
// becomes static or global, and each function is specialised on the constants that it captured.

#include "ir/cfg.h"
#include "oxrt/abi.h"
#include "passes/simplifier.h"

static IrValue *value_of(const Frame *frame, IrValue *old) {
    return old->kind == IR_VAR ? frame->values[old->id] : old;
}

static IrValues values_of(const Frame *frame, IrValues old) {
    IrValues values = {NEW_ARRAY(&frame->s->scratch, IrValue *, old.count), old.count, 0};
    FOR_INDEX (i, old) values.items[i] = value_of(frame, old.items[i]);
    return values;
}

static bool is_defined_in(const IrBlock *block, const IrValue *var) {
    enum { SEARCHED_INSTRS = 32 };
    FOR_EACH (param, block->params)
        if (param == var) return true;
    for (uint32_t back = 1; back <= MIN(block->instrs.count, SEARCHED_INSTRS); back++)
        if (block->instrs.items[block->instrs.count - back]->result == var) return true;
    return false;
}

// A shape may hold only on this branch, so it moves to a variable only if no branch came between.
static void bind(const Frame *frame, const IrValue *old, IrValue *value) {
    frame->values[old->id] = value;
    if (value->kind != IR_VAR || !frame->b->block) return;
    ir_learn_form(value, old->var.known_form);
    IrShape shape = ir_shape_both(value->type.shape, old->type.shape);
    if (shape != value->type.shape && is_defined_in(frame->b->block, value))
        value->type.shape = shape;
}

void target_add_edge(Frame *frame, Target *target, IrValues args) {
    IrBuilder *b = frame->b;
    if (!b->block) return;
    if (target->header) {
        ir_jump(b, target->header, args);
        return;
    }
    args.items = arena_copy(&frame->s->scratch, args.items, args.count * sizeof(IrValue *));
    VEC_PUSH(&frame->s->scratch, &target->edges, {b->block, args});
    b->block = NULL;
}

static IrBlock *join_edges(const Frame *frame, const Target *target, IrTypes types) {
    IrBuilder *b = frame->b;
    IrBlock *join = ir_join_new(b, types);
    FOR_EACH (edge, target->edges) {
        b->block = edge.from;
        ir_jump(b, join, edge.args);
    }
    return b->block = join;
}

// Gives the parameter what holds on every edge, and returns the value that stands for it.
static IrValue *merge_facts(const Target *target, uint32_t index, IrValue *param) {
    IrValue *first = NULL;
    IrShape shape = SHAPE_ANY;
    bool identical = true;
    FOR_EACH (edge, target->edges) {
        IrValue *arg = edge.args.items[index];
        identical &= arg == target->edges.items[0].args.items[index];
        if (arg->kind == IR_UNDEFINED) continue;
        shape = first ? ir_shape_either(shape, arg->type.shape) : arg->type.shape;
        if (!first) param->var.known_form = ir_known_form(first = arg);
        if (param->var.known_form != ir_known_form(arg)) param->var.known_form = NULL;
    }
    param->type.shape = ir_shape_both(param->type.shape, shape);
    return identical ? target->edges.items[0].args.items[index] : param;
}

IrValues target_enter(Frame *frame, Target *target, IrTypes types) {
    if (target->edges.count <= 1) {
        frame->b->block = target->edges.count ? target->edges.items[0].from : NULL;
        return target->edges.count ? target->edges.items[0].args : (IrValues){0};
    }
    IrValues values = ir_values_copy(frame->s->program, join_edges(frame, target, types)->params);
    FOR_INDEX (i, values) values.items[i] = merge_facts(target, i, values.items[i]);
    return values;
}

void frame_return(Frame *frame, Target *target, IrValues results) {
    if (target)
        target_add_edge(frame, target, results);
    else
        ir_return(frame->b, results);
}

void frame_raise(Frame *frame, Target *target, IrValue *exception) {
    if (target) ir_note_raise(frame->b, exception);
    if (target)
        target_add_edge(frame, target, IR_LIST(exception));
    else
        ir_raise(frame->b, exception);
}

static bool is_fresh_closure(const IrValue *value) {
    const IrInstr *alloc = ir_defined_by(value, OP_ALLOC);
    return alloc && alloc->form->func;
}

// Whether the closure was just made, and nothing has kept it that could later tell it from a copy.
static bool is_unseen_closure(const IrBlock *block, const IrValue *value) {
    if (!block || !is_fresh_closure(value) || !is_defined_in(block, value)) return false;
    for (uint32_t i = block->instrs.count - 1; block->instrs.items[i]->result != value; i--) {
        const IrInstr *later = block->instrs.items[i];
        if (later->result && is_fresh_closure(later->result)) continue;
        FOR_EACH (arg, later->args)
            if (is_fresh_closure(arg)) return false;
    }
    return true;
}

// A constant that stands for the value from here on. Boxes and unseen closures have no identity to
// keep, so they are rebuilt as static data around what they hold.
static IrValue *make_constant(Frame *frame, IrValue *value) {
    IrProgram *program = frame->s->program;
    if (ir_is_constant(value)) return value;
    const IrInstr *alloc = ir_defined_by(value, OP_ALLOC);
    bool is_open_closure =
        !frame->source->is_simplified && is_unseen_closure(frame->b->block, value);
    if (is_open_closure || (alloc && ir_shape_is_number(value->type.shape))) {
        IrValues fields = ir_values_copy(program, alloc->args);
        FOR_INDEX (i, fields) fields.items[i] = make_constant(frame, fields.items[i]);
        if (alloc->form->kind != FORM_CLOSURE) return ir_static(program, alloc->form, fields);
        return simplify_closure(frame, (Applied){alloc->form->func, fields}, PLACE_HEAP);
    }
    IrValue *global = ir_global_new(program, value->type);
    global->global_form = ir_known_form(value);
    ir_emit(frame->b, (IrInstr){.op = OP_SET_GLOBAL, .args = IR_LIST(global, value)}, NULL);
    return global;
}

static IrValue *static_constructor(IrProgram *program, IrValue *name) {
    IrValue *number = ir_int(program, program->constructor_count++);
    IrValues fields = IR_LIST(name, number);
    return ir_static(program, ir_block_form(program, OXRT_TAG_OBJECT, false, fields), fields);
}

static IrValue *copy_instr(Frame *frame, const IrInstr *old) {
    IrBuilder *b = frame->b;
    IrInstr instr = *old;
    instr.args = values_of(frame, old->args);
    IrValue **args = instr.args.items;
    if (old->op == OP_ALLOC && old->form->func && !frame->source->is_simplified)
        return simplify_closure(frame, (Applied){old->form->func, instr.args}, old->place);
    if (old->op == OP_MODULE_VALUE && frame->runs_once) return make_constant(frame, args[0]);
    if (old->op == OP_MODULE_VALUE && !b->func->builds_module) return args[0];
    if (old->op == OP_MODULE_VALUE && b->func == b->program->main) return args[0];
    if (old->op == OP_NEW_CONSTRUCTOR && frame->runs_once && ir_is_constant(args[0]))
        return static_constructor(b->program, args[0]);
    if (old->op == OP_ANY_ELEMENT)
        return ir_array_get(b, ir_flatness_from(old->result->type.shape), args[0], args[1]);
    if (old->op != OP_SET_ANY_ELEMENT)
        return ir_emit(b, instr, old->result ? &old->result->type : NULL);
    ir_array_set(b, SHAPE_ANY, args[0], args[1], args[2]);
    return NULL;
}

// Library code that runs inline is put down to the user's call, which is the line they can change.
static void move_to(const Frame *frame, Span span) {
    const bool *is_users = frame->s->program->is_user_source;
    frame->b->span = !is_users[span.source] && is_users[frame->site.source] ? frame->site : span;
}

static Target *target_of(const Frame *frame, const IrBlock *old) {
    return &frame->targets[old->id];
}

static void copy_switch(Frame *frame, const IrExit *exit, IrValue *word) {
    IrCases cases = exit->choice.cases;
    cases.items = arena_copy(&frame->s->scratch, cases.items, cases.count * sizeof(IrCase));
    frame->b->block = ir_switch(frame->b, word, &cases);
    target_add_edge(frame, target_of(frame, exit->choice.otherwise), (IrValues){0});
    FOR_INDEX (i, cases) {
        frame->b->block = cases.items[i].target;
        target_add_edge(frame, target_of(frame, exit->choice.cases.items[i].target), (IrValues){0});
    }
}

static void copy_call(Frame *frame, const IrCall *call, IrValues args) {
    Continuation next = frame->out;
    if (call->handler) next.on_raise = target_of(frame, call->handler);
    if (call->next) {
        next.on_return = target_of(frame, call->next);
        next.results = ir_types_of(frame->s->program, call->next->params);
    }
    simplify_call(frame, *call, args, next);
}

static void copy_exit(Frame *frame, const IrExit *exit) {
    IrValues args = values_of(frame, exit->args);
    move_to(frame, exit->span);
    if (frame->s->unfolder && unfold_exit(frame, exit, args)) return;
    switch (exit->kind) {
    case EXIT_UNREACHABLE: ir_unreachable(frame->b); break;
    case EXIT_JUMP: target_add_edge(frame, target_of(frame, exit->target), args); break;
    case EXIT_SWITCH: copy_switch(frame, exit, args.items[0]); break;
    case EXIT_CALL: copy_call(frame, &exit->call, args); break;
    case EXIT_RETURN: frame_return(frame, frame->out.on_return, args); break;
    case EXIT_RAISE: frame_raise(frame, frame->out.on_raise, args.items[0]); break;
    }
}

static void copy_block(Frame *frame, const IrBlock *old) {
    Target *target = target_of(frame, old);
    IrTypes types = target->edges.count > 1 || cfg_is_loop_header(old)
                        ? ir_types_of(frame->s->program, old->params)
                        : (IrTypes){0};
    if (cfg_is_loop_header(old)) target->header = join_edges(frame, target, types);
    IrValues values = target->header ? target->header->params : target_enter(frame, target, types);
    FOR_INDEX (i, old->params) bind(frame, old->params.items[i], values.items[i]);
    FOR_EACH (instr, old->instrs) {
        move_to(frame, instr->span);
        frame->b->through_obj = instr->through_obj;
        IrValue *result = copy_instr(frame, instr);
        if (frame->s->unfolder) result = unfold_result(frame, instr, result);
        if (instr->result) bind(frame, instr->result, result);
    }
    copy_exit(frame, &old->exit);
}

void frame_copy(Frame frame, IrValues args) {
    const Frame site = frame;
    frame.values = NEW_ARRAY(&frame.s->scratch, IrValue *, frame.source->var_count);
    frame.targets = NEW_ARRAY(&frame.s->scratch, Target, frame.source->blocks.count);
    target_add_edge(&frame, &frame.targets[0], args);
    FOR_EACH (old, frame.source->blocks) {
        if (!target_of(&frame, old)->edges.count) continue;
        frame.runs_once = site.runs_once && !old->loop;
        frame.in_loop = site.in_loop || old->loop;
        frame.is_cold = old->is_cold || (site.is_cold && !old->loop);
        copy_block(&frame, old);
    }
}

Job *simplifier_job(Simplifier *s, IrFunc *func) {
    Job *job = map_get(&s->jobs, func);
    if (job) return job;
    job = NEW(&s->scratch, Job);
    *job = (Job){.func = func, .source = *func, .arguments = *ir_func_params(func)};
    map_put(&s->scratch, &s->jobs, func, job);
    return job;
}

IrValues job_bind(Simplifier *s, const Job *job, IrValues args) {
    IrValues bound = ir_values_copy(s->program, job->arguments);
    FOR_INDEX (i, bound)
        if (!ir_is_constant(bound.items[i])) bound.items[i] = args.items[bound.items[i]->id];
    return bound;
}

static IrBlock *block_like(IrBuilder *b, IrValues params) {
    IrBlock *block = ir_join_new(b, ir_types_of(b->program, params));
    FOR_INDEX (i, params) block->params.items[i]->var.known_form = params.items[i]->var.known_form;
    return block;
}

static void rebuild(Simplifier *s, Job *job) {
    IrFunc *func = job->func;
    IrValues params = *ir_func_params(func);
    func->blocks = (IrBlocks){0};
    func->var_count = 0;
    IrBuilder b = {.program = s->program, .func = func, .span = func->span};
    b.block = block_like(&b, params);
    job->restart = block_like(&b, params);
    ir_jump(&b, job->restart, b.block->params);
    b.block = job->restart;
    Frame frame = {
        s, &b, &job->source, {.results = func->results}, .runs_once = func == s->program->main};
    frame_copy(frame, job_bind(s, job, job->restart->params));
    tidy_func(s->program, func);
    if (!s->options->level) return;
    thread_jumps(s->program, func);
    share_func(s->program, func);
}

// Narrows the results' shapes to what the body really returns.
static void summarise_results(IrFunc *func) {
    IrShape shapes[func->results.count + 1];
    bool returns = false;
    FOR_EACH (block, func->blocks) {
        const IrExit *exit = &block->exit;
        bool tail_calls = exit->kind == EXIT_CALL && !exit->call.next;
        if (block->is_cold || (exit->kind != EXIT_RETURN && !tail_calls)) continue;
        FOR_INDEX (i, func->results) {
            IrShape shape = !tail_calls                    ? exit->args.items[i]->type.shape
                            : ir_calls(block, CALL_DIRECT) ? exit->call.func->results.items[i].shape
                                                           : SHAPE_ANY;
            shapes[i] = returns ? ir_shape_either(shapes[i], shape) : shape;
        }
        returns = true;
    }
    func->never_returns = !returns;
    for (uint32_t i = 0; returns && i < func->results.count; i++)
        func->results.items[i].shape = ir_shape_both(func->results.items[i].shape, shapes[i]);
}

Job *simplifier_finish(Simplifier *s, IrFunc *func) {
    Job *job = simplifier_job(s, func);
    if (job->stage != STAGE_WAITING) return job;
    job->stage = STAGE_ACTIVE;
    job->caller = s->active;
    s->active = job;
    func->results = ir_types_copy(s->program, func->results);
    rebuild(s, job);
    s->active = job->caller;

    summarise_results(func);
    FOR_EACH (block, func->blocks) {
        job->has_loop |= block->loop != NULL;
        job->calls_itself |= ir_calls_func(block, func);
    }
    job->stage = STAGE_DONE;
    func->is_simplified = true;
    job->size = ir_func_size(func);
    return job;
}

static void prepare(void *simplifier, IrFunc *func) {
    simplifier_finish(simplifier, func);
}

void simplify_run(IrProgram *program, const PassOptions *options) {
    enum { SMALLEST_COPY_BUDGET = 50000 };
    Simplifier s = {.program = program, .options = options, .copy_budget = SMALLEST_COPY_BUDGET};
    FOR_EACH (func, program->funcs) s.copy_budget += ir_func_size(func);
    prune_program(program, prepare, &s);
    arena_free(&s.scratch);
}
