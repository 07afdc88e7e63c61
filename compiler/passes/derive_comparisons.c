// Derived comparisons: where every form that a structural comparison can meet is known, it calls
// a function written for just those, in place of the runtime's generic walk.

#include "ir/cfg.h"
#include "ir/generic.h"
#include "oxrt/abi.h"
#include "passes/families.h"
#include "passes/passes.h"

enum { MOST_FORMS = 16, MOST_FAMILIES = 12 };

// A function derived for COMPARISON_LESS orders its arguments too, but gives this if it meets a
// nan.
enum { UNORDERED = 2 };

typedef struct {
    Families families;
    Map derived[COMPARISON_THREE_WAY + 1]; // By comparison, then by family.
} Deriver;

static bool is_leaf_family(const Family *family) {
    return ir_is_leaf((IrType){IR_VALUE, family_shape(family)});
}

static const Family *field_family(const Family *family, const IrForm *form, uint32_t index) {
    return family_content(family, form->tag, index);
}

static bool is_plain_form(const Family *family, const IrForm *form) {
    FOR_EACH (other, family->forms)
        if (other != form && other->tag == form->tag) return false;
    return form->kind == FORM_BLOCK && form->tag < OXRT_TAG_FORCING && !form->raw_count;
}

// Whether it, and all that it holds, is a leaf or a plain variant, tuple or record.
static bool is_known(const Family *family, Map *seen, Arena *arena) {
    if (is_leaf_family(family) || map_get(seen, family)) return true;
    map_put(arena, seen, family, seen);
    if (family->flags & (FAMILY_SUPPLIED | FAMILY_OPAQUE) ||
        family->shapes & ~(1U << SHAPE_IMMEDIATE))
        return false;
    if (family->forms.count > MOST_FORMS || seen->count > MOST_FAMILIES ||
        family_content(family, TAG_ELEMENTS, 0))
        return false;
    FOR_EACH (form, family->forms) {
        if (!is_plain_form(family, form)) return false;
        FOR_INDEX (i, form->fields)
            if (!is_known(field_family(family, form, i), seen, arena)) return false;
    }
    return true;
}

static bool holds_floats(const Family *family, Map *seen, Arena *arena) {
    if (is_leaf_family(family)) return family_shape(family) == SHAPE_FLOAT;
    if (map_get(seen, family)) return false;
    map_put(arena, seen, family, seen);
    FOR_EACH (form, family->forms)
        FOR_INDEX (i, form->fields)
            if (holds_floats(field_family(family, form, i), seen, arena)) return true;
    return false;
}

static IrFunc *derive(Deriver *d, const Family *family, IrComparison comparison, Span span);

static void return_if(IrBuilder *b, IrValue *condition, IrValue *answer) {
    IrBranch branch = ir_branch(b, condition);
    b->block = branch.yes;
    ir_return(b, IR_LIST(answer));
    b->block = branch.no;
}

static IrValue *same_answer(const IrBuilder *b, IrComparison comparison) {
    return ir_int(b->program, comparison == COMPARISON_EQUAL);
}

static IrValue *compare_leaves(IrBuilder *b, IrComparison comparison, IrShape shape, IrValue *x,
                               IrValue *y) {
    if (comparison != COMPARISON_LESS) return ir_compare(b, comparison, shape, x, y);
    for (int side = 0; shape == SHAPE_FLOAT && side < 2; side++)
        return_if(b, ir_compare(b, COMPARISON_NOT_EQUAL, shape, side ? y : x, side ? y : x),
                  ir_int(b->program, UNORDERED));
    return ir_compare(b, COMPARISON_THREE_WAY, shape, x, y);
}

static void compare_fields(Deriver *d, IrBuilder *b, const Family *family, const IrForm *form,
                           IrComparison comparison) {
    IrValue **sides = ir_func_params(b->func)->items;
    FOR_INDEX (i, form->fields) {
        const Family *content = field_family(family, form, i);
        IrType type = {IR_VALUE, family_shape(content)};
        IrValue *x = (form->is_mutable ? ir_mutable_field : ir_field)(b, sides[0], form, i, type);
        IrValue *y = (form->is_mutable ? ir_mutable_field : ir_field)(b, sides[1], form, i, type);
        IrValue *answer =
            is_leaf_family(content)
                ? compare_leaves(b, comparison, type.shape, x, y)
                : ir_call(b, derive(d, content, comparison, b->span), IR_LIST(x, y)).items[0];
        if (i + 1 == form->fields.count) ir_return(b, IR_LIST(answer));
        return_if(b, ir_binary(b, OP_NOT_EQUAL, answer, same_answer(b, comparison)), answer);
    }
    ir_return(b, IR_LIST(same_answer(b, comparison)));
}

// Immediates come before blocks.
static void compare_immediates(IrBuilder *b, IrComparison comparison, IrValue *x, IrValue *y) {
    bool orders = comparison != COMPARISON_EQUAL;
    IrBranch first = ir_branch(b, ir_unary(b, OP_IS_INT, x));
    b->block = first.yes;
    return_if(b, ir_unary(b, OP_IS_INT, y), compare_leaves(b, comparison, SHAPE_IMMEDIATE, x, y));
    ir_return(b, IR_LIST(ir_int(b->program, orders ? -1 : false)));
    b->block = first.no;
    return_if(b, ir_unary(b, OP_IS_INT, y), ir_int(b->program, orders ? 1 : false));
}

static IrFunc *derive(Deriver *d, const Family *family, IrComparison comparison, Span span) {
    IrProgram *program = d->families.program;
    bool orders = comparison != COMPARISON_EQUAL;
    IrFunc *func = map_get(&d->derived[comparison], family);
    if (func) return func;
    func = ir_func_new(program,
                       symbol_of(program->comp, orders ? "Stdlib.compare" : "Stdlib.equal"), span);
    map_put(&d->families.arena, &d->derived[comparison], family, func);
    func->in_library = func->is_simplified = true;
    VEC_PUSH(program->arena, &func->results, IR_INT);
    IrBuilder b = ir_builder_new(program, func);
    IrValue *x = ir_param_add(program, func, b.block, IR_ANY),
            *y = ir_param_add(program, func, b.block, IR_ANY);
    // Except to `compare`, a nan differs from itself.
    if (comparison == COMPARISON_THREE_WAY || !holds_floats(family, &(Map){0}, &d->families.arena))
        return_if(&b, ir_binary(&b, OP_EQUAL, x, y), same_answer(&b, comparison));
    if (family->shapes) compare_immediates(&b, comparison, x, y);

    IrValue *tag = ir_unary(&b, OP_TAG_OF, x), *other_tag = ir_unary(&b, OP_TAG_OF, y);
    if (family->forms.count > 1)
        return_if(&b, ir_binary(&b, OP_NOT_EQUAL, tag, other_tag),
                  compare_leaves(&b, comparison, SHAPE_IMMEDIATE, tag, other_tag));
    IrCases cases = {0};
    FOR_EACH (form, family->forms) VEC_PUSH(program->arena, &cases, {2 * form->tag + 1, NULL});
    ir_switch(&b, tag, &cases);
    FOR_INDEX (i, cases) {
        b.block = cases.items[i].target;
        compare_fields(d, &b, family, family->forms.items[i], comparison);
    }
    tidy_func(program, func);
    return func;
}

// What each comparison asks of a derived function, and how it reads the answer.
static const struct {
    IrComparison derived;
    IrOp op;
    int operand;
    bool swaps;
} readings[] = {
    [COMPARISON_EQUAL] = {COMPARISON_EQUAL, OP_ADD, 0, false},
    [COMPARISON_NOT_EQUAL] = {COMPARISON_EQUAL, OP_XOR, 1, false},
    [COMPARISON_LESS] = {COMPARISON_LESS, OP_LESS, 0, false},
    [COMPARISON_LESS_EQUAL] = {COMPARISON_LESS, OP_LESS_EQUAL, 0, false},
    [COMPARISON_GREATER] = {COMPARISON_LESS, OP_LESS, 0, true},
    [COMPARISON_GREATER_EQUAL] = {COMPARISON_LESS, OP_LESS_EQUAL, 0, true},
    [COMPARISON_THREE_WAY] = {COMPARISON_THREE_WAY, OP_ADD, 0, false},
};

static void derive_call(Deriver *d, IrFunc *func, IrBlock *block) {
    IrExit exit = block->exit;
    IrComparison comparison = ir_comparison_of(exit.call.external);
    if (comparison == COMPARISON_NONE || exit.args.count != 2) return;
    const Family *family = family_of(&d->families, func, exit.args.items[0]);
    if (!family || family != family_of(&d->families, func, exit.args.items[1]) ||
        is_leaf_family(family))
        return;
    if (!is_known(family, &(Map){0}, &d->families.arena)) return;
    IrBuilder b = {d->families.program, func, block, exit.call.handler, exit.span, false};
    bool swaps = readings[comparison].swaps;
    IrValues answer = ir_call(&b, derive(d, family, readings[comparison].derived, exit.span),
                              IR_LIST(exit.args.items[swaps], exit.args.items[!swaps]));
    IrValue *operand = ir_int(b.program, readings[comparison].operand);
    ir_jump(&b, exit.call.next,
            IR_LIST(ir_binary(&b, readings[comparison].op, answer.items[0], operand)));
}

void derive_comparisons_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    prune_program(program, NULL, NULL);
    Deriver d = {0};
    families_find(&d.families, program);
    for (uint32_t f = program->funcs.count; f-- > 0;) {
        IrFunc *func = program->funcs.items[f];
        for (uint32_t i = func->blocks.count; i-- > 0;)
            if (ir_calls(func->blocks.items[i], CALL_EXTERNAL))
                derive_call(&d, func, func->blocks.items[i]);
        cfg_normalise(program, func);
    }
    arena_free(&d.families.arena);
}
