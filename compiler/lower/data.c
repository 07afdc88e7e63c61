#include "lower/data.h"
#include "lower/array.h"
#include "lower/block.h"
#include "lower/expr.h"
#include "lower/path.h"
#include "oxrt/abi.h"

IrShape constant_shape(AstConstantKind kind) {
    switch (kind) {
    case AST_CONSTANT_INT:
    case AST_CONSTANT_CHAR: return SHAPE_IMMEDIATE;
    case AST_CONSTANT_INT32: return SHAPE_INT32;
    case AST_CONSTANT_INT64: return SHAPE_INT64;
    case AST_CONSTANT_NATIVEINT: return SHAPE_NATIVEINT;
    case AST_CONSTANT_FLOAT: return SHAPE_FLOAT;
    case AST_CONSTANT_STRING: return SHAPE_STRING;
    }
    UNREACHABLE();
}

IrValue *lower_constant(Frame *frame, AstConstant constant) {
    IrProgram *program = frame->b.program;
    IrShape shape = constant_shape(constant.kind);
    if (shape == SHAPE_IMMEDIATE) return ir_int(program, constant.integer);
    if (shape == SHAPE_STRING) return ir_string(program, constant.string);
    IrValue *raw = shape == SHAPE_FLOAT ? ir_float(program, constant.real)
                                        : ir_bits(program, IR_I64, constant.integer);
    if (constant.unboxed && !frame->lowerer->options.boxed) return raw;
    return ir_box(&frame->b, shape, PLACE_HEAP, raw);
}

// Readies the builder for the allocation that `expr` stands for.
static IrPlace site_of(Frame *frame, const Expr *expr) {
    frame->b.span = expr->span;
    return region_place(frame, expr);
}

IrValue *lower_tuple(Frame *frame, const Expr *expr, IrValues fields) {
    const IrForm *form = ir_block_form(frame->b.program, 0, false, fields);
    return ir_alloc(&frame->b, form, site_of(frame, expr), fields);
}

// An extension's block starts with its constructor. `constructor` may be NULL.
static IrValues build_block(Frame *frame, const Expr *expr, const BlockPlan *plan,
                            const ConstructorDecl *constructor, IrValues words) {
    if (constructor && constructor->form == CONSTRUCTOR_EXTENSION) {
        IrValue *identity = lower_extension_path(frame, expr->env, constructor->extension);
        words = ir_values_join(frame->b.program, IR_LIST(identity), words);
    }
    bool allocates = plan->kind == RECORD_BOXED || plan->kind == RECORD_FLOAT;
    frame->b.span = expr->span;
    return block_new(frame, plan, allocates ? site_of(frame, expr) : PLACE_HEAP, words);
}

// Fields that are copied from the base are read in their turn, as if they had been written out.
static IrValues build_record(Frame *frame, const Expr *expr, const ConstructorDecl *constructor) {
    Lowerer *lowerer = frame->lowerer;
    const BlockPlan *plan = plan_of_record(lowerer, expr->env, expr->record.decl);
    IrValues base = expr->record.base ? lower_value(frame, expr->record.base) : NO_VALUES;
    IrValues *fields = NEW_ARRAY(lowerer->arena, IrValues, plan->fields.count);
    for (uint32_t i = plan->fields.count; i-- > 0;) {
        if (expr->record.fields.items[i]) {
            fields[i] = lower_value(frame, expr->record.fields.items[i]);
            continue;
        }
        const Repr *repr = repr_of(lowerer, expr->env, expr->record.field_types.items[i]);
        fields[i] = block_get(frame, plan, base, i, repr);
    }
    IrValues words = {0};
    FOR_INDEX (i, plan->fields) values_append(frame, &words, fields[i]);
    return build_block(frame, expr, plan, constructor, words);
}

IrValues lower_record(Frame *frame, const Expr *expr) {
    return build_record(frame, expr, NULL);
}

static bool is_plain_block(const Expr *expr) {
    return expr->kind == EXPR_CONSTRUCT && expr->construct.arguments.count &&
           !expr->construct.constructor->inline_record;
}

// A list literal nests through the last argument, which is evaluated first, so a loop follows it.
static IrValues build_constructors(Frame *frame, const Expr *outermost) {
    VEC(const Expr *) chain = {0};
    const Expr *innermost = outermost;
    for (; is_plain_block(innermost); innermost = VEC_LAST(innermost->construct.arguments))
        VEC_PUSH(frame->lowerer->arena, &chain, innermost);
    IrValues last = lower_value(frame, innermost);
    for (uint32_t i = chain.count; i-- > 0;) {
        const Expr *expr = chain.items[i];
        const ConstructorDecl *constructor = expr->construct.constructor;
        Exprs others = expr->construct.arguments;
        others.count--;
        IrValues words = lower_operands(frame, others);
        values_append(frame, &words, last);
        const BlockPlan *plan = plan_of_constructor(frame->lowerer, expr->env, constructor);
        last = build_block(frame, expr, plan, constructor, words);
    }
    return last;
}

IrValues lower_construct(Frame *frame, const Expr *expr) {
    IrProgram *program = frame->b.program;
    const ConstructorDecl *constructor = expr->construct.constructor;
    if (is_plain_block(expr)) return build_constructors(frame, expr);
    if (constructor->inline_record) {
        const Expr *record = expr->construct.arguments.items[0];
        if (record->kind != EXPR_RECORD) return lower_value(frame, record);
        return build_record(frame, record, constructor);
    }
    if (constructor->form == CONSTRUCTOR_EXTENSION)
        return one_value(frame, lower_extension_path(frame, expr->env, constructor->extension));
    bool is_null = constructor->form == CONSTRUCTOR_NULL;
    return one_value(frame,
                     is_null ? ir_bits(program, IR_VALUE, 0) : ir_int(program, constructor->tag));
}

IrValue *lower_variant(Frame *frame, const Expr *expr) {
    IrValue *hash = ir_int(frame->b.program, tag_hash(expr->variant.tag));
    if (!expr->variant.argument) return hash;
    return lower_tuple(frame, expr, IR_LIST(hash, lower_word(frame, expr->variant.argument)));
}

IrValues lower_field(Frame *frame, const Expr *expr) {
    const FieldDecl *field = expr->field.field;
    const BlockPlan *plan = plan_of_record(frame->lowerer, expr->env, field->owner);
    IrValues record = lower_value(frame, expr->field.record);
    frame->b.span = expr->span;
    return block_get(frame, plan, record, field->position, repr_of_expr(frame, expr));
}

void lower_set_field(Frame *frame, const Expr *expr) {
    const FieldDecl *field = expr->field.field;
    const BlockPlan *plan = plan_of_record(frame->lowerer, expr->env, field->owner);
    IrValues words = lower_value(frame, expr->field.value);
    IrValue *record = lower_word(frame, expr->field.record);
    frame->b.span = expr->span;
    block_set(frame, plan, record, field->position, words);
}

// ocamlopt evaluates a longer array from the left. It is also as many elements as may wait to be
// stored, since LLVM's time is quadratic in the number of values that are live at once.
enum { LONGEST_SHORT_ARRAY = 256 };

// Makes the array from the elements up to `last_done`, and stores the others as they come.
static IrValue *fill_array(Frame *frame, const Expr *expr, const Repr *element, IrValues *elements,
                           uint32_t last_done) {
    IrProgram *program = frame->b.program;
    frame->b.span = expr->span;
    IrValue *length = ir_int(program, expr->elements.count);
    IrValue *array = array_make(frame, element, length, elements[last_done]);
    FOR_INDEX (i, expr->elements) {
        if (i > last_done) elements[i] = lower_value(frame, expr->elements.items[i]);
        array_set(frame, element, array, ir_int(program, i), elements[i]);
    }
    return array;
}

IrValue *lower_array(Frame *frame, const Expr *expr) {
    const Repr *element = repr_of_elements(frame->lowerer, expr->env, expr->type);
    uint32_t count = expr->elements.count, computed = 0;
    IrValues *elements = NEW_ARRAY(frame->lowerer->arena, IrValues, count);
    bool may_fill = element->kind == REPR_VALUE && region_place(frame, expr) == PLACE_HEAP &&
                    !frame->needs_known_fields;
    FOR_INDEX (turn, expr->elements) {
        uint32_t i = count > LONGEST_SHORT_ARRAY ? turn : count - 1 - turn;
        elements[i] = lower_value(frame, expr->elements.items[i]);
        if (may_fill && elements[i].items[0]->kind == IR_VAR && ++computed > LONGEST_SHORT_ARRAY)
            return fill_array(frame, expr, element, elements, i);
    }
    IrValues words = {0};
    FOR_INDEX (i, expr->elements) values_append(frame, &words, elements[i]);
    return array_new(frame, element, site_of(frame, expr), words);
}

// Forcing changes the tag and the field.
static IrValue *lazy_block(Frame *frame, uint8_t tag, IrValue *field) {
    const IrForm *form = ir_block_form(frame->b.program, tag, true, IR_LIST(field));
    return ir_alloc(&frame->b, form, PLACE_HEAP, IR_LIST(field));
}

IrValue *lazy_new(Frame *frame, IrValue *thunk) {
    return lazy_block(frame, OXRT_TAG_LAZY, thunk);
}

// As in OCaml, these are forced from the start, which `Lazy.is_val` can tell.
static bool needs_no_suspension(const Expr *body) {
    if (body->kind == EXPR_CONSTRUCT) return body->construct.arguments.count == 0;
    if (body->kind == EXPR_VARIABLE) return !body->variable.decl->primitive;
    return body->kind == EXPR_CONSTANT || body->kind == EXPR_FUNCTION;
}

IrValue *lower_lazy(Frame *frame, const Expr *expr) {
    const Expr *body = expr->inner->function->body;
    bool is_forced = needs_no_suspension(body);
    IrValue *field = lower_word(frame, is_forced ? body : expr->inner);
    frame->b.span = expr->span;
    return lazy_block(frame, is_forced ? OXRT_TAG_FORWARD : OXRT_TAG_LAZY, field);
}

IrValue *lazy_force(Frame *frame, IrValue *lazy, IrType result) {
    IrValue *force = lower_library_value(frame, "Stdlib", "Internal", "force");
    return ir_apply(&frame->b, force, IR_LIST(lazy), IR_ONE_TYPE(result)).items[0];
}
