// Unfolding: the simplifier's policy at run time, when it specialises a closure on live data.
//     eval (Add (Const 11, Var)) x   ==>   eval_1 x = eval_2 x + eval_3 x   ==>   11 + x
// Each call to a carried function becomes a call to a copy for what is known of its arguments.
// Copies are shared by what they know, so cyclic data gives recursive functions. The simplifier
// builds, folds and inlines them as it does any other. A call that would gain nothing goes through
// the function's door, to the code that the program already has.
//
// Recursion unfolds freely until a call's facts contain those of an active call, by homeomorphic
// embedding, with all numbers alike. That must happen in the end. The call then keeps only what the
// two have in common, and so comes to find a copy that exists. It may also keep numbers that settle
// a branch, in the hope that one will end the recursion. If the budget runs out first, unfolding
// starts again without that hope. What is left when it still runs out goes through doors.

#include "passes/unfold.h"
#include "ir/cfg.h"
#include "passes/unfolder.h"

enum {
    BUDGET = 12000, // Copies, and the instructions and exits that are left in them.
    DEEPEST = 1000,
    MOST_ATTEMPTS = 8,
};

static Unfolding *active_unfolding(const Unfolder *u) {
    return map_get(&u->unfoldings, u->s.active->func);
}

// Running out is blamed on the numbers that are keeping a recursion going, if there are any.
static bool is_exhausted(Unfolder *u) {
    const Unfolding *active = active_unfolding(u);
    if (u->starts_again) return true;
    if (u->budget > 0 && (!active || active->depth < DEEPEST)) return false;
    for (; active && u->attempt < MOST_ATTEMPTS; active = active->requester) {
        active->site->endless |= active->counters;
        u->starts_again |= active->counters != 0;
    }
    return true;
}

static void forget(const Unfolder *u, IrValues facts, uint32_t index) {
    facts.items[index] = ir_undefined(u->s.program, facts.items[index]->type);
}

static ParamSet known_set(IrValues facts) {
    ParamSet known = 0;
    FOR_INDEX (i, facts)
        if (fact_is_known(facts.items[i])) known |= param_set_of(i);
    return known;
}

// Numbers are worth following round a loop only if it also walks known data or a known string.
// LLVM is better at unrolling the others.
static ParamSet deciders_of(Unfolder *u, Site *site, IrValues facts) {
    ParamSet known = known_set(facts), all = site_deciders(u, site, known, false);
    if (!site->header) return all;
    FOR_INDEX (i, site->header->params)
        if (all & param_set_of(i) && !ir_is_leaf(site->header->params.items[i]->type)) return all;
    return site_deciders(u, site, known, true);
}

// A counter, a sum or a bare tuple that settles nothing would only multiply the copies.
static IrValues facts_for(Unfolder *u, Site *site, IrValues args) {
    IrValues facts = ir_values_copy(u->s.program, args);
    FOR_INDEX (i, facts) facts.items[i] = fact_of(u, args.items[i]);
    const Unfolding *active = active_unfolding(u);
    ParamSet deciders = deciders_of(u, site, facts) & ~site->endless;
    FOR_INDEX (i, facts) {
        const IrValue *fact = facts.items[i];
        bool is_idle =
            !fact_summary(u, fact).is_telling || (active && map_get(&active->computed, fact));
        if (is_idle && !(deciders & param_set_of(i))) forget(u, facts, i);
    }
    return facts;
}

static bool repeats(Unfolder *u, const Unfolding *outer, const Unfolding *next) {
    if (outer->site != next->site) return false;
    FOR_INDEX (i, next->facts)
        if (!fact_is_embedded(u, outer->facts.items[i], next->facts.items[i])) return false;
    return true;
}

static void generalise(Unfolder *u, Unfolding *next) {
    const Unfolding *last = next->requester;
    while (last && !repeats(u, last, next)) last = last->requester;
    if (!last) return;
    ParamSet kept = deciders_of(u, next->site, next->facts) & ~next->site->endless;
    FOR_INDEX (i, next->facts) {
        IrValue **fact = &next->facts.items[i], *before = last->facts.items[i];
        if (*fact != before && (*fact)->kind == IR_BITS && kept & param_set_of(i))
            next->counters |= param_set_of(i);
        else
            *fact = fact_in_common(u, before, *fact);
    }
}

static Slice key_of(Unfolder *u, const Unfolding *unfolding) {
    size_t count = unfolding->facts.count;
    const void **words = NEW_ARRAY(&u->s.scratch, const void *, count + 1);
    FOR_INDEX (i, unfolding->facts) words[i] = unfolding->facts.items[i];
    words[count] = unfolding->site;
    return (Slice){(const char *)words, (count + 1) * sizeof *words};
}

static IrFunc *make_copy(Unfolder *u, Unfolding unfolding) {
    IrProgram *program = u->s.program;
    const IrFunc *source = &unfolding.site->source;
    IrFunc *copy = ir_func_like(program, source);
    copy->origin = copy;
    IrValues arguments = ir_values_copy(program, unfolding.facts);
    FOR_INDEX (i, arguments) {
        IrValue *fact = arguments.items[i];
        if (fact_summary(u, fact).is_whole) continue;
        const IrValue *old = ir_func_params(source)->items[i];
        IrValue *param = ir_param_add(program, copy, copy->blocks.items[0], old->type);
        param->var.known_form = ir_known_form(fact_is_known(fact) ? fact : old);
        arguments.items[i] = param;
        VEC_PUSH(&u->s.scratch, &unfolding.param_facts, fact);
    }
    Job *job = simplifier_job(&u->s, copy);
    job->source = *source;
    job->arguments = arguments;
    map_put(&u->s.scratch, &u->unfoldings, copy,
            arena_copy(&u->s.scratch, &unfolding, sizeof unfolding));
    map_put_bytes(&u->s.scratch, &u->s.copies, key_of(u, &unfolding), copy);
    u->budget--;
    return copy;
}

static Applied unfold_site(Unfolder *u, Site *site, IrValues args, IrValues facts) {
    Unfolding next = {site, facts, .requester = active_unfolding(u)};
    next.depth = next.requester ? next.requester->depth + 1 : 0;
    IrFunc *copy = map_get_bytes(&u->s.copies, key_of(u, &next));
    if (!copy) {
        if (is_exhausted(u))
            FOR_INDEX (i, facts) forget(u, facts, i);
        generalise(u, &next);
        copy = map_get_bytes(&u->s.copies, key_of(u, &next));
    }
    if (!copy) copy = make_copy(u, next);
    IrValues remaining = {0};
    FOR_INDEX (i, args)
        if (!fact_summary(u, facts.items[i]).is_whole)
            VEC_PUSH(&u->s.scratch, &remaining, args.items[i]);
    return (Applied){copy, remaining};
}

// The library is general, so most of what could be known of its arguments is no use to it.
static bool gains(Unfolder *u, const Carried *carried, Site *site, IrValues facts) {
    if (carried->reads_user_data) return true;
    return carried->func->in_library ? deciders_of(u, site, facts) : known_set(facts);
}

Applied unfold_call(Frame *frame, Applied applied) {
    Unfolder *u = frame->s->unfolder;
    const Carried *carried = image_carried(u->image, applied.func);
    if (!carried) return applied;
    IrValues args = ir_values_copy(u->s.program, applied.args);
    FOR_INDEX (i, args) args.items[i] = fact_apply(u, args.items[i]);
    if (carried->door && (frame->is_cold || is_exhausted(u)))
        return (Applied){stub_for_door(u, carried), args};
    // What a carried function calls is carried too, and unfold_callee has checked any other.
    Site *site = site_of_func(u, applied.func);
    IrValues facts = facts_for(u, site, args);
    if (carried->door && !gains(u, carried, site, facts))
        return (Applied){stub_for_door(u, carried), args};
    return unfold_site(u, site, args, facts);
}

// A partial application that gets here is left to the runtime, as it would make a closure of new
// code.
IrValues unfold_callee(Frame *frame, IrValues args) {
    Unfolder *u = frame->s->unfolder;
    IrValues seen = live_unwrap(u->image, args);
    const IrForm *form = ir_known_form(seen.items[0]);
    if (!form || !form->func) return args;
    if (form->fields.count + seen.count > ir_func_params(form->func)->count && !frame->is_cold &&
        !is_exhausted(u) && site_of_func(u, form->func))
        return seen;
    args = ir_values_copy(u->s.program, args);
    args.items[0] = ir_unary(frame->b, OP_OPAQUE, args.items[0]);
    return args;
}

IrValue *unfold_result(Frame *frame, const IrInstr *old, IrValue *result) {
    Unfolder *u = frame->s->unfolder;
    Unfolding *active = active_unfolding(u);
    if (result) result = fact_apply(u, result);
    bool is_folded = result && ir_is_constant(result);
    if (is_folded && active && old->op < OP_EQUAL)
        map_put(&u->s.scratch, &active->computed, result, result);
    u->budget -= !is_folded && !frame->parent;
    return result;
}

// The loop as a call, or no function if it is to stay a loop here.
static Applied unfold_loop(Frame *frame, const Site *outer, const IrBlock *header, IrValues args) {
    Unfolder *u = frame->s->unfolder;
    Site *site = site_of_loop(u, outer->whole, header);
    // This copy starts inside the loop, so it cannot go back to the header in any other way.
    bool is_behind = outer->header && header->id <= outer->header->id;
    if (!is_behind && (site->must_stay || frame->is_cold || is_exhausted(u))) return (Applied){0};
    args = ir_values_copy(u->s.program, args);
    FOR_EACH (var, site->free) VEC_PUSH(u->s.program->arena, &args, frame->values[var->id]);
    IrValues facts = facts_for(u, site, args);
    ParamSet changing = param_set_of(header->params.count) - 1;
    if (!is_behind && !(deciders_of(u, site, facts) & changing)) return (Applied){0};
    return unfold_site(u, site, args, facts);
}

// The result of a call that need not be made, or NULL.
static IrValue *foresee_call(Frame *frame, const IrCall *call, IrValues args) {
    Unfolder *u = frame->s->unfolder;
    if (call->kind == CALL_EXTERNAL) return live_compare(u->image, call->external, args);
    IrTypes results =
        call->next ? ir_types_of(u->s.program, call->next->params) : frame->out.results;
    if (call->kind != CALL_CLOSURE || !ir_types_agree(results, IR_ONE_TYPE(IR_ANY))) return NULL;
    const IrForm *partial = stub_partial_form(u, args);
    return partial ? ir_alloc(frame->b, partial, PLACE_HEAP, args) : NULL;
}

bool unfold_exit(Frame *frame, const IrExit *exit, IrValues args) {
    Unfolder *u = frame->s->unfolder;
    // No case of a switch is a pointer, so any even word will do for one.
    if (exit->kind == EXIT_SWITCH && live_address(u->image, args.items[0]))
        args.items[0] = ir_bits(u->s.program, IR_VALUE, INT64_MIN);
    IrValue *result = exit->kind == EXIT_CALL ? foresee_call(frame, &exit->call, args) : NULL;
    if (result) {
        const IrBlock *next = exit->call.next;
        frame_return(frame, next ? &frame->targets[next->id] : frame->out.on_return,
                     IR_LIST(result));
        return true;
    }
    Unfolding *active = frame->parent ? NULL : active_unfolding(u);
    if (!active || !frame->b->block) return false;
    FOR_EACH (arg, exit->args)
        if (arg->kind == IR_BITS) map_put(&u->s.scratch, &active->computed, arg, arg);
    u->budget -=
        exit->kind == EXIT_CALL || (exit->kind == EXIT_SWITCH && !ir_is_constant(args.items[0]));
    if (exit->kind != EXIT_JUMP || !cfg_is_loop_header(exit->target)) return false;
    if (frame->targets[exit->target->id].header) return false;
    Applied turn = unfold_loop(frame, active->site, exit->target, args);
    if (turn.func)
        simplify_call(frame, (IrCall){.kind = CALL_DIRECT, .func = turn.func}, turn.args,
                      frame->out);
    return turn.func != NULL;
}

static void make_main(IrProgram *program, IrFunc *root) {
    program->main = ir_func_new(program, symbol_of(program->comp, "program"), (Span){0});
    IrBuilder b = ir_builder_new(program, program->main);
    ir_param_add(program, b.func, b.block, IR_INT);
    VEC_PUSH(program->arena, &b.func->results, IR_ANY);
    ir_return(&b, IR_LIST(ir_closure(&b, root, PLACE_HEAP, (IrValues){0})));
    cfg_normalise(program, b.func);
}

static const char *unfold_from(Unfolder *u, IrValue *closure) {
    IrProgram *program = u->s.program;
    IrValues applied = live_unwrap(u->image, IR_LIST(closure));
    const IrForm *form = ir_known_form(applied.items[0]);
    if (!form || !site_of_func(u, form->func)) return "the program has no IR for this closure";
    IrValues params = *ir_func_params(form->func);
    params = ir_values_slice(params, form->fields.count + applied.count - 1, params.count);
    IrFunc *root;
    do {
        u->s.copies = (Map){0};
        u->budget = BUDGET;
        u->starts_again = false;
        u->attempt++;
        simplifier_finish(&u->s, root = stub_applying(program, form->func, params, closure));
    } while (u->starts_again);
    unfold_close_over_program(u);
    make_main(program, root);
    // Only now is it known which copies have one caller.
    prune_program(program, NULL, NULL);
    simplify_run(program, u->s.options);
    promote_cells_run(program, u->s.options);
    return NULL;
}

const char *unfold_closure(Image *image, uintptr_t closure) {
    Unfolder u = {{image->program, &image->options, .unfolder = &u}, .image = image};
    const char *problem = unfold_from(&u, live_constant(image, IR_VALUE, closure));
    arena_free(&u.s.scratch);
    return problem;
}
