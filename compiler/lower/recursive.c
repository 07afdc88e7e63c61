// Functions need no cycle in memory: all of a group capture the same variables, so each can rebuild
// the closure of any other.
//
// Any other value that names its own group is first given a stand-in: an empty block, which is
// filled from the real one, or a closure that calls the real one. Which is needed is only known
// once the right side is lowered, so the stand-ins are the parameters of a block, and the code that
// makes them is written last.
#include "lower/recursive.h"
#include "lower/block.h"
#include "lower/expr.h"
#include "lower/function.h"

typedef struct {
    const Binding *binding;
    IrValue *stand_in;
    IrValue *target; // What gets filled: the stand-in itself, or the cell of its closure.
    IrValue *real;
} Pending;

typedef VEC(Pending) Pendings;

static const Ident *ident_of(const Binding *binding) {
    return binding->pattern->bind.variable.ident;
}

static void lower_function_group(Frame *frame, const Bindings *bindings) {
    Lowerer *lowerer = frame->lowerer;
    Captures *group = NEW(lowerer->arena, Captures);
    Frame **members = NEW_ARRAY(lowerer->arena, Frame *, bindings->bindings.count);
    FOR_INDEX (i, bindings->bindings) {
        const Binding *binding = &bindings->bindings.items[i];
        if (binding->value->kind != EXPR_FUNCTION) continue;
        members[i] = frame_nested(frame, ident_of(binding)->name->text, binding->span);
        Local *local = frame_join_group(members[i], frame, group);
        map_put(lowerer->arena, &lowerer->locals, ident_of(binding), local);
    }
    FOR_INDEX (i, bindings->bindings)
        if (members[i]) lower_function_body(members[i], bindings->bindings.items[i].value);
    FOR_INDEX (i, bindings->bindings) {
        const Binding *binding = &bindings->bindings.items[i];
        if (!members[i]) continue;
        IrValue *closure = frame_close(members[i], frame, region_place(frame, binding->value));
        local_bind(frame, ident_of(binding), IR_LIST(closure));
    }
}

static const IrForm *mutable_twin(IrProgram *program, const IrForm *form) {
    IrForm twin = *form;
    twin.is_mutable = true;
    return ir_form(program, twin);
}

static void fill_stand_in(Frame *frame, const Pending *pending) {
    if (ir_is_constant(pending->real)) return;
    const IrValues *fields = ir_known_fields(pending->real);
    if (!fields) {
        diag_error(frame->lowerer->comp, pending->binding->value->span,
                   "This kind of recursive value is not supported: its size is not known");
        return;
    }
    const IrForm *form = ir_known_form(pending->real);
    if (form->kind == FORM_CLOSURE) {
        cell_set(frame, pending->target, IR_LIST(pending->real));
        return;
    }
    form = mutable_twin(frame->b.program, form);
    FOR_INDEX (i, *fields) ir_set_field(&frame->b, pending->target, form, i, fields->items[i]);
}

static void evaluate(Frame *frame, Pending *pending) {
    Lowerer *lowerer = frame->lowerer;
    bool is_nested = frame->needs_known_fields;
    frame->needs_known_fields = true;
    IrValue *real = lower_word(frame, pending->binding->value);
    frame->needs_known_fields = is_nested;
    IrValue *filled_from = map_get(&lowerer->patched, real);
    pending->real = filled_from ? filled_from : real;
    map_put(lowerer->arena, &lowerer->patched, pending->stand_in, pending->real);
    fill_stand_in(frame, pending);
}

// A closure with the parameters of `real` that calls whatever the cell holds by then.
static IrValue *forwarding_closure(Frame *frame, const Pending *pending, IrValue *cell) {
    const Binding *binding = pending->binding;
    const IrForm *form = ir_known_form(pending->real);
    IrValues params = *ir_func_params(form->func);
    params = ir_values_slice(params, form->fields.count, params.count);
    Frame *inner = frame_nested(frame, ident_of(binding)->name->text, binding->span);
    IrValues arguments = frame_add_params(inner, ir_types_of(frame->b.program, params));
    frame_set_results(inner, form->func->results);
    IrValue *captured = local_read(inner, local_new(frame, IR_LIST(cell))).items[0];
    ir_tail_apply(&inner->b, cell_get(inner, captured, IR_ONE_TYPE(IR_ANY)).items[0], arguments);
    return frame_close(inner, frame, PLACE_HEAP);
}

// The block is hidden from the simplifier, which would otherwise trust its first contents.
static IrValue *empty_block(Frame *frame, const IrForm *form) {
    IrBuilder *b = &frame->b;
    IrValues fields = {0};
    FOR_EACH (layout, form->fields)
        VEC_PUSH(frame->lowerer->arena, &fields, ir_bits(b->program, layout, 1));
    return ir_unary(b, OP_OPAQUE, ir_alloc(b, mutable_twin(b->program, form), PLACE_HEAP, fields));
}

// Appends the values for `stand_in` and `target`.
static void make_stand_in(Frame *frame, const Pending *pending, IrValues *made) {
    const IrForm *form = ir_known_form(pending->real);
    IrValue *stand_in = pending->real, *target = pending->real;
    frame->b.span = pending->binding->span;
    if (form && !ir_is_constant(pending->real)) {
        bool is_closure = form->kind == FORM_CLOSURE;
        target =
            is_closure ? cell_new(frame, IR_LIST(unit_value(frame))) : empty_block(frame, form);
        stand_in = is_closure ? forwarding_closure(frame, pending, target) : target;
    }
    values_append(frame, made, IR_LIST(stand_in, target));
}

static void lower_with_stand_ins(Frame *frame, const Bindings *bindings, Pendings pendings) {
    IrBuilder *b = &frame->b;
    IrBlock *before = b->block, *start = b->block = ir_join_new(b, NO_TYPES);
    FOR_INDEX (i, pendings) {
        Pending *pending = &pendings.items[i];
        pending->stand_in = ir_param_add(b->program, b->func, start, IR_ANY);
        pending->target = ir_param_add(b->program, b->func, start, IR_ANY);
        local_bind(frame, ident_of(pending->binding), IR_LIST(pending->stand_in));
    }
    lower_function_group(frame, bindings);
    FOR_INDEX (i, pendings) evaluate(frame, &pendings.items[i]);

    IrBlock *after = b->block;
    b->block = before;
    IrValues made = {0};
    FOR_INDEX (i, pendings) make_stand_in(frame, &pendings.items[i], &made);
    ir_jump(b, start, made);
    b->block = after;
}

void lower_recursive_bindings(Frame *frame, const Bindings *bindings) {
    Pendings pendings = {0};
    FOR_INDEX (i, bindings->bindings) {
        const Binding *binding = &bindings->bindings.items[i];
        if (binding->value->kind == EXPR_FUNCTION) continue;
        if (binding->mentions_group)
            VEC_PUSH(frame->lowerer->arena, &pendings, (Pending){.binding = binding});
        else
            local_bind(frame, ident_of(binding), lower_value(frame, binding->value));
    }
    if (!frame_is_reachable(frame)) return;
    if (pendings.count)
        lower_with_stand_ins(frame, bindings, pendings);
    else
        lower_function_group(frame, bindings);
}
