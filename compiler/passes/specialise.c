// Specialisation: a copy of a function for arguments that are constant, or whose code or shape is
// known. Copies are shared by what they know, so a recursive call finds the copy that it is in.

#include "passes/simplifier.h"

enum {
    // A copy may ask for a copy of itself that knows more, without end: `ints n` captures n + 1.
    MOST_NESTED_COPIES = 4,
    LARGEST_COPIED = 2000,
    MOST_SEARCHED_CLOSURES = 256, // Closures that share their parts can hold exponentially many.
};

typedef struct {
    IrValue *constant;
    const IrForm *form;
    uintptr_t shape; // As wide as a pointer, so that facts have no padding and can be keys.
} Fact;

static bool is_closure(const IrValue *value) {
    const IrForm *form = ir_known_form(value);
    return form && form->kind == FORM_CLOSURE;
}

static bool holds_code(const IrValue *value) {
    if (is_closure(value)) return true;
    if (value->kind != IR_STATIC) return false;
    FOR_EACH (field, value->block.fields)
        if (is_closure(field)) return true;
    return false;
}

// Such a closure is likely to be one of a series, as in a `Seq`, which should all share one copy.
static bool holds_state(const IrValue *value, uint32_t *searched) {
    if (value->kind != IR_STATIC || !is_closure(value)) return false;
    if (++*searched > MOST_SEARCHED_CLOSURES) return true;
    for (uint32_t i = value->block.form->func->capture_count; i < value->block.fields.count; i++) {
        const IrValue *field = value->block.fields.items[i];
        if (!holds_code(field) || holds_state(field, searched)) return true;
    }
    return false;
}

// What the argument adds to what the parameter already says.
static Fact fact_about(IrValue *arg, const IrValue *param, unsigned wants, bool any_constant) {
    bool gives_code = wants & WANTS_CODE && holds_code(arg);
    bool gives_flag = wants & WANTS_FLAG && arg->kind == IR_BITS && (arg->bits | 2) == 3;
    uint32_t searched = 0;
    if (ir_is_constant(arg) &&
        (any_constant || (gives_code && !holds_state(arg, &searched)) || gives_flag))
        return (Fact){.constant = arg};
    if (gives_code && !param->var.known_form) return (Fact){.form = ir_known_form(arg)};
    IrShape shape = ir_shape_both(param->type.shape, arg->type.shape);
    bool gives_shape = wants & WANTS_SHAPE && shape != param->type.shape && shape != SHAPE_OTHER;
    return (Fact){.shape = gives_shape ? shape : SHAPE_ANY};
}

static bool says_something(Fact fact) {
    return fact.constant || fact.form || fact.shape != SHAPE_ANY;
}

static int nested_copies(const Simplifier *s, const IrFunc *func) {
    int count = 0;
    for (const Job *job = s->active; job; job = job->requester)
        count += job->func->origin == func->origin;
    return count;
}

static IrFunc *make_copy(Simplifier *s, IrFunc *func, const Fact *facts, uint32_t fact_count) {
    IrProgram *program = s->program;
    IrFunc *copy = ir_func_like(program, func);
    IrValues params = *ir_func_params(func), standing = {0};
    FOR_INDEX (i, params) {
        Fact fact = i < fact_count ? facts[i] : (Fact){0};
        IrValue *value = fact.constant;
        if (!value) {
            value = ir_param_add(program, copy, copy->blocks.items[0], params.items[i]->type);
            value->type.shape = ir_shape_both(value->type.shape, (IrShape)fact.shape);
            value->var.known_form = fact.form ? fact.form : params.items[i]->var.known_form;
            copy->capture_count += i < func->capture_count;
        }
        VEC_PUSH(&s->scratch, &standing, value);
    }
    const Job *original = simplifier_job(s, func);
    Job *job = simplifier_job(s, copy);
    job->source = original->source;
    job->arguments = job_bind(s, original, standing);
    job->requester = s->active;
    return copy;
}

// The first copy of a function is always allowed: it is how a function learns its module.
static bool may_copy(Simplifier *s, IrFunc *func) {
    Job *job = simplifier_job(s, func);
    if (nested_copies(s, func) >= MOST_NESTED_COPIES) return false;
    if (job->was_copied) s->copy_budget -= ir_func_size(&job->source);
    bool allowed = !job->was_copied || s->copy_budget > 0;
    job->was_copied = true;
    return allowed;
}

// `wants` is NULL to specialise on captures, where everything known is worth having.
static Applied specialise_on(Simplifier *s, Applied applied, const uint8_t *wants) {
    IrFunc *func = applied.func;
    uint32_t count = wants ? applied.args.count : MIN(applied.args.count, func->capture_count);
    struct {
        IrFunc *func;
        Fact facts[];
    } *key = arena_alloc(&s->scratch, sizeof *key + count * sizeof(Fact));
    key->func = func;
    uint32_t known = 0;
    for (uint32_t i = 0; i < count; i++) {
        key->facts[i] = fact_about(applied.args.items[i], ir_func_params(func)->items[i],
                                   wants ? wants[i] : WANTS_CODE | WANTS_SHAPE, !wants);
        if (says_something(key->facts[i])) known = i + 1;
    }
    if (!known) return applied;
    Slice bytes = {(const char *)key, sizeof *key + known * sizeof(Fact)};
    IrFunc *copy = map_get_bytes(&s->copies, bytes);
    if (!copy && !may_copy(s, func)) return applied;
    if (!copy)
        map_put_bytes(&s->scratch, &s->copies, bytes, copy = make_copy(s, func, key->facts, known));

    IrValues remaining = {0};
    FOR_INDEX (i, applied.args)
        if (i >= known || !key->facts[i].constant)
            VEC_PUSH(&s->scratch, &remaining, applied.args.items[i]);
    return (Applied){copy, remaining};
}

static bool offers_anything(Applied applied) {
    for (uint32_t i = applied.func->capture_count; i < applied.args.count; i++)
        if (says_something(fact_about(applied.args.items[i], ir_func_params(applied.func)->items[i],
                                      WANTS_CODE | WANTS_SHAPE | WANTS_FLAG, false)))
            return true;
    return false;
}

Applied specialise(Simplifier *s, Applied applied) {
    applied = specialise_on(s, applied, NULL);
    const IrFunc *func = applied.func;
    if (!s->options->level || func->inlining == INLINE_NEVER || func->builds_module) return applied;
    if (!offers_anything(applied)) return applied;
    Job *job = simplifier_finish(s, applied.func);
    if (job->stage != STAGE_DONE || job->size > LARGEST_COPIED) return applied;
    return specialise_on(s, applied, wants_of(s, job));
}
