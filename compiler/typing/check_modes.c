// The mode rule of each kind of expression.
#include "typing/mode_flow.h"
#include "typing/type_kind.h"
#include "typing/value_instance.h"

static void check_expr(ModeChecker *checker, Expr *expr, Demand demand);

static Reason reason_at(ReasonKind kind, const Expr *expr) {
    return (Reason){kind, expr->span, NULL};
}

static Use use_of_expr(const ModeChecker *checker, const Expr *expr) {
    return use_of(checker, expr->env, expr->type, expr->span);
}

static void check_discarded(ModeChecker *checker, Expr *expr) {
    if (expr) check_expr(checker, expr, demand_nothing());
}

static Demand inner(Demand demand) {
    demand.position = POSITION_INNER;
    return demand;
}

static void note_allocation(ModeChecker *checker, Expr *expr, ModeVar *locality, bool is_chosen) {
    Checker *ck = checker->ck;
    ModeConflict conflict;
    if (expr->is_stack &&
        !mode_at_least(ck, locality, MODE_LOCAL, reason_at(REASON_STACK, expr), &conflict))
        report_conflict(checker, expr->span, NULL, &conflict);
    if (locality->upper != MODE_LOCAL) return;
    Allocation allocation = {expr, locality, current_region(checker), is_chosen};
    VEC_PUSH(ck->arena, &ck->unit.allocations,
             arena_copy(ck->arena, &allocation, sizeof allocation));
}

// Returns the mode of the new block.
static Mode *allocate(ModeChecker *checker, Expr *expr, Demand demand) {
    Mode *mode = mode_fresh(checker->ck);
    Use use = use_of_expr(checker, expr);
    use.crossed &= ~KIND_CROSSES_LOCALITY;
    View block = view_of(mode);
    block.maps[AXIS_LOCALITY] = map_coarsen;
    flow(checker, use, block, (Reason){0}, demand);
    note_allocation(checker, expr, &mode->axes[AXIS_LOCALITY], true);
    return mode;
}

// Whether the expression makes a block or a closure of its own.
static bool allocates(const Expr *expr) {
    if (expr->kind == EXPR_CONSTRUCT) {
        const ConstructorDecl *constructor = expr->construct.constructor;
        return constructor->arguments.count && !constructor->inline_record &&
               constructor->form != CONSTRUCTOR_UNBOXED;
    }
    if (expr->kind == EXPR_RECORD) {
        const TypeDecl *decl = expr->record.decl;
        if (decl->record_form == RECORD_INLINE)
            return decl->inlined_in->form != CONSTRUCTOR_UNBOXED;
        return decl->record_form == RECORD_BOXED || decl->record_form == RECORD_FLOAT;
    }
    if (expr->kind == EXPR_VARIANT) return expr->variant.argument != NULL;
    return expr->kind == EXPR_TUPLE || expr->kind == EXPR_ARRAY || expr->kind == EXPR_FUNCTION;
}

// What the parts of `expr` must be for it to meet `demand`.
static Demand parts_demand(ModeChecker *checker, Expr *expr, Demand demand) {
    // A product shares nothing, so its whole layout counts towards the limit on types.
    if (expr->kind == EXPR_UNBOXED_TUPLE) type_layout(checker->ck, expr->env, expr->type);
    if (!allocates(expr)) return inner(demand);
    return demand_coarse(allocate(checker, expr, demand), reason_at(REASON_STORED, expr));
}

static void check_all(ModeChecker *checker, Exprs exprs, Demand demand) {
    FOR_EACH (expr, exprs) check_expr(checker, expr, demand);
}

static void check_tuple(ModeChecker *checker, Expr *expr, Demand demand) {
    if (!demand.components) {
        check_all(checker, expr->elements, parts_demand(checker, expr, demand));
        return;
    }
    // The block is taken apart at once, so it may as well be local.
    parts_demand(checker, expr, demand_nothing());
    FOR_INDEX (i, expr->elements)
        check_expr(checker, expr->elements.items[i],
                   demand_mode(demand.components[i], (Reason){0}));
}

static Demand demand_for_field(Demand parts, const Expr *whole, const FieldDecl *field) {
    return demand_field(parts, field->modality, field->is_mutable,
                        (Reason){.span = whole->span, .name = field->name});
}

// Anyone may later store a nonportable value in a mutable part, unless its type has none.
static void hold_mutable(ModeChecker *checker, const Expr *whole, Type *part, Demand parts) {
    Use use = use_of(checker, whole->env, part, whole->span);
    flow(checker, use, view_of(mode_legacy(checker->ck)), (Reason){0}, parts);
}

static void check_array(ModeChecker *checker, Expr *expr, Demand demand) {
    Demand parts = parts_demand(checker, expr, demand);
    if (expr->elements.count) hold_mutable(checker, expr, expr->elements.items[0]->type, parts);
    check_all(checker, expr->elements,
              demand_field(parts, (ModeWords){0}, true, reason_at(REASON_NONE, expr)));
}

static void check_construct(ModeChecker *checker, Expr *expr, Demand demand) {
    const ConstructorDecl *constructor = expr->construct.constructor;
    if (constructor->inline_record) expr->construct.arguments.items[0]->is_stack |= expr->is_stack;
    Demand parts = parts_demand(checker, expr, demand);
    FOR_INDEX (i, expr->construct.arguments)
        check_expr(checker, expr->construct.arguments.items[i],
                   demand_for_field(parts, expr, constructor->arguments.items[i]));
}

// The field `field` of a record of mode `record` is read by `reader`, and must meet `demand`.
static void read_field(ModeChecker *checker, const Expr *reader, Use use, Mode *record,
                       const FieldDecl *field, Demand demand) {
    if (field->is_mutable)
        mode_at_most(checker->ck, &record->axes[AXIS_CONTENTION], map_same, MODE_SHARED,
                     (Reason){REASON_READ, reader->span, field->name}, NULL);
    flow(checker, use, view_field(view_of(record), field->modality, field->is_mutable),
         (Reason){REASON_FIELD, reader->span, field->name}, demand);
}

static void check_record(ModeChecker *checker, Expr *expr, Demand demand) {
    Demand parts = parts_demand(checker, expr, demand);
    Mode *base = expr->record.base ? mode_fresh(checker->ck) : NULL;
    FOR_EACH (field, expr->record.decl->fields) {
        Expr *value = expr->record.fields.items[field->position];
        Type *type = expr->record.field_types.items[field->position];
        if (field->is_mutable && modality_point(field->modality, AXIS_PORTABILITY) != MODE_PORTABLE)
            hold_mutable(checker, expr, type, parts);
        Demand wanted = demand_for_field(parts, expr, field);
        if (value)
            check_expr(checker, value, wanted);
        else
            read_field(checker, expr, use_of(checker, expr->env, type, expr->span), base, field,
                       wanted);
    }
    if (base) check_expr(checker, expr->record.base, demand_mode(base, (Reason){0}));
}

static void check_field(ModeChecker *checker, Expr *expr, Demand demand) {
    Mode *record = mode_fresh(checker->ck);
    read_field(checker, expr, use_of_expr(checker, expr), record, expr->field.field, demand);
    check_expr(checker, expr->field.record, demand_mode(record, (Reason){0}));
}

static void check_set_field(ModeChecker *checker, Expr *expr) {
    const FieldDecl *field = expr->field.field;
    Reason written = {REASON_WRITTEN, expr->span, field->name};
    check_expr(checker, expr->field.record, demand_access(MODE_UNCONTENDED, written));
    Demand contents =
        demand_access(MODE_UNCONTENDED, (Reason){REASON_MUTABLE_CONTENTS, expr->span, field->name});
    check_expr(checker, expr->field.value, demand_for_field(contents, expr, field));
}

// A closure of mode `closure` holds a value of mode `held`, and may use it as that mode allows.
static void hold(ModeChecker *checker, Use use, Mode *held, Mode *closure) {
    Reason reason = {REASON_PARTIAL, use.span, NULL};
    unsigned crossed = use.crossed;
    use.crossed |= KIND_CROSSES_CONTENTION;
    flow(checker, use, view_of(held), (Reason){0}, demand_coarse(closure, reason));
    ModeConflict conflict;
    if (!(crossed & KIND_CROSSES_CONTENTION) &&
        !mode_constrain(checker->ck, &held->axes[AXIS_CONTENTION], map_dual,
                        &closure->axes[AXIS_PORTABILITY], reason, &conflict))
        report_conflict(checker, use.span, NULL, &conflict);
}

static void hold_closure(ModeChecker *checker, const Expr *expr, Mode *held, Mode *closure) {
    hold(checker, (Use){expr->span, .crossed = KIND_CROSSES_CONTENTION}, held, closure);
}

// Giving the closure one argument, but not its last, makes another that holds both.
static Mode *curry(ModeChecker *checker, const Expr *expr, Mode *closure, const Arrow *arrow) {
    hold_closure(checker, expr, closure, arrow->result_mode);
    hold(checker, use_of(checker, expr->env, arrow->parameter, expr->span), arrow->parameter_mode,
         arrow->result_mode);
    return arrow->result_mode;
}

// An argument belongs to the caller, so it is at worst regional.
static void check_parameter(ModeChecker *checker, const Parameter *parameter) {
    View argument = view_of(parameter->arrow->parameter_mode);
    argument.maps[AXIS_LOCALITY] = map_enter_region;
    if (parameter->default_value) {
        Demand either = demand_mode(mode_fresh(checker->ck), (Reason){0});
        flow(checker, (Use){.span = parameter->pattern->span}, argument, (Reason){0}, either);
        check_expr(checker, parameter->default_value,
                   demand_outliving(either, reason_at(REASON_DEFAULT, parameter->default_value)));
        argument = either.view;
    }
    check_pattern(checker, parameter->pattern, argument);
}

static void check_function(ModeChecker *checker, Expr *expr, Demand demand) {
    Function *function = expr->function;
    Mode *closure = allocate(checker, expr, demand), *outer_result = checker->result;
    lock_push(checker, (Lock){LOCK_CLOSURE, expr->span, .closure = closure});
    lock_push(checker, (Lock){LOCK_REGION, expr->span, .region = &function->region});
    FOR_INDEX (i, function->parameters) {
        const Parameter *parameter = &function->parameters.items[i];
        if (i + 1 < function->parameters.count)
            closure = curry(checker, expr, closure, parameter->arrow);
        check_parameter(checker, parameter);
    }
    checker->result = VEC_LAST(function->parameters).arrow->result_mode;
    Demand returned =
        demand_outliving(demand_coarse(checker->result, (Reason){.kind = REASON_RETURNED}),
                         (Reason){.kind = REASON_LEAVES_FUNCTION});
    returned.position = POSITION_FUNCTION_END;
    check_expr(checker, function->body, returned);
    checker->result = outer_result;
    lock_pop(checker);
    lock_pop(checker);
}

// The primitive that the application gives exactly its arguments, or NULL.
static const Primitive *saturated_primitive(const Expr *expr) {
    if (expr->kind != EXPR_APPLY || expr->apply.function->kind != EXPR_VARIABLE) return NULL;
    const Primitive *primitive = expr->apply.function->variable.decl->primitive;
    if (!primitive || primitive->parameters.count != expr->apply.arguments.count) return NULL;
    FOR_EACH (argument, expr->apply.arguments)
        if (!argument.value) return NULL;
    return primitive;
}

static bool allocates_as_told(const Primitive *primitive) {
    return primitive && primitive->result.local_opt && !primitive_is_projection(primitive);
}

// A primitive such as `+.`, whose result is a new box.
static bool boxes_number(const ModeChecker *checker, const Expr *expr) {
    const Primitive *primitive = saturated_primitive(expr);
    return primitive && primitive->name->text[0] == '%' && !primitive_is_projection(primitive) &&
           type_is_boxed_number(checker->ck, expr->env, expr->type);
}

static Symbol callee_name(const Expr *call) {
    const Expr *function = call->apply.function;
    return function->kind == EXPR_VARIABLE ? function->variable.path->name : NULL;
}

static Demand demand_argument(const Expr *call, Argument argument) {
    return demand_coarse(argument.arrow->parameter_mode,
                         (Reason){REASON_ARGUMENT, argument.value->span, callee_name(call)});
}

static void check_operands(ModeChecker *checker, Expr *expr, bool ends_region) {
    Reason tail_call = {REASON_TAIL_CALL, expr->span, NULL};
    Demand wanted = demand_nothing();
    check_expr(checker, expr->apply.function,
               ends_region ? demand_outliving(wanted, tail_call) : wanted);
    FOR_EACH (argument, expr->apply.arguments) {
        wanted = demand_argument(expr, argument);
        check_expr(checker, argument.value,
                   ends_region ? demand_outliving(wanted, tail_call) : wanted);
    }
}

static void check_held_argument(ModeChecker *checker, Expr *call, Argument argument,
                                Mode *closure) {
    Mode *mode = mode_fresh(checker->ck);
    Use use = use_of_expr(checker, argument.value);
    flow(checker, use, view_of(mode), (Reason){0}, demand_argument(call, argument));
    hold(checker, use, mode, closure);
    check_expr(checker, argument.value, demand_mode(mode, (Reason){0}));
}

// The closure holds the function, the given arguments, and whatever those before the gap return.
static void check_deferred_call(ModeChecker *checker, Expr *expr, Demand demand) {
    Mode *closure = allocate(checker, expr, demand), *partial = closure;
    const Arrow *last_deferred = NULL;
    check_expr(checker, expr->apply.function,
               demand_coarse(closure, reason_at(REASON_PARTIAL, expr)));
    FOR_EACH (argument, expr->apply.arguments) {
        if (argument.value) {
            check_held_argument(checker, expr, argument, closure);
            if (!last_deferred) hold_closure(checker, expr, argument.arrow->result_mode, closure);
        } else {
            if (last_deferred) partial = curry(checker, expr, partial, last_deferred);
            last_deferred = argument.deferred;
        }
    }
}

// The right side of `&&` and `||` is in the position of the whole.
static bool check_short_circuit(ModeChecker *checker, Expr *expr, const Primitive *primitive,
                                Demand demand) {
    if (!primitive ||
        !(symbol_is(primitive->name, "%sequand") || symbol_is(primitive->name, "%sequor")))
        return false;
    check_discarded(checker, expr->apply.arguments.items[0].value);
    check_expr(checker, VEC_LAST(expr->apply.arguments).value, demand);
    return true;
}

// The callee's local result lands in the region of this function's caller.
static void inherit_tail_result(ModeChecker *checker, const Expr *expr, Mode *result) {
    ModeConflict conflict;
    if (!mode_constrain(checker->ck, &result->axes[AXIS_LOCALITY], map_coarsen,
                        &checker->result->axes[AXIS_LOCALITY], reason_at(REASON_RETURNED, expr),
                        &conflict))
        report_conflict(checker, expr->span, NULL, &conflict);
}

static void check_apply(ModeChecker *checker, Expr *expr, Demand demand) {
    FOR_EACH (argument, expr->apply.arguments) {
        if (argument.value) continue;
        check_deferred_call(checker, expr, demand);
        return;
    }
    const Primitive *primitive = saturated_primitive(expr);
    if (check_short_circuit(checker, expr, primitive, demand)) return;
    bool at_end =
        demand.position == POSITION_FUNCTION_END || demand.position == POSITION_AFTER_EXCLAVE;
    expr->apply.is_tail =
        at_end && !primitive && !ast_find_attribute(expr->apply.attributes, "nontail");
    Mode *result = expr->is_stack && boxes_number(checker, expr)
                       ? mode_fresh(checker->ck)
                       : VEC_LAST(expr->apply.arguments).arrow->result_mode;
    Use use = use_of_expr(checker, expr);
    View returned = view_of(result);
    returned.maps[AXIS_LOCALITY] = map_coarsen;
    flow(checker, use, returned, (Reason){REASON_RESULT, expr->span, callee_name(expr)}, demand);
    if (expr->apply.is_tail && (use.crossed & KIND_CROSSES_LOCALITY))
        inherit_tail_result(checker, expr, result);
    if (!primitive || !primitive_is_projection(primitive))
        note_allocation(checker, expr, &result->axes[AXIS_LOCALITY], allocates_as_told(primitive));
    check_operands(checker, expr, expr->apply.is_tail && demand.position == POSITION_FUNCTION_END);
}

// The value that patterns examine. The components of a written tuple keep their own modes, and the
// tuple is built only if some pattern needs it whole.
typedef struct {
    Expr *expr;
    Mode *whole;       // NULL until a pattern needs it.
    Mode **components; // NULL unless it is a written tuple.
    Mode **results;    // The same for the written tuples that it may end with.
} Subject;

static Mode **modes_fresh(Checker *ck, uint32_t count) {
    Mode **modes = NEW_ARRAY(ck->arena, Mode *, count);
    for (uint32_t i = 0; i < count; i++) modes[i] = mode_fresh(ck);
    return modes;
}

static Subject subject_new(Checker *ck, Expr *expr) {
    bool is_tuple = expr->kind == EXPR_TUPLE || expr->kind == EXPR_UNBOXED_TUPLE;
    if (!is_tuple || expr->annotation || expr->is_stack)
        return (Subject){expr, .whole = mode_fresh(ck)};
    return (Subject){expr, .components = modes_fresh(ck, expr->elements.count)};
}

static void check_subject(ModeChecker *checker, const Subject *subject) {
    if (!subject->components) {
        Demand demand = demand_mode(subject->whole, (Reason){0});
        demand.components = subject->results;
        check_expr(checker, subject->expr, demand);
        return;
    }
    FOR_INDEX (i, subject->expr->elements)
        check_expr(checker, subject->expr->elements.items[i],
                   demand_mode(subject->components[i], (Reason){0}));
}

static Mode *whole_subject(ModeChecker *checker, Subject *subject) {
    if (subject->whole) return subject->whole;
    assert(subject->components);
    subject->whole = mode_fresh(checker->ck);
    Demand parts = parts_demand(checker, subject->expr, demand_mode(subject->whole, (Reason){0}));
    FOR_INDEX (i, subject->expr->elements)
        flow(checker, use_of_expr(checker, subject->expr->elements.items[i]),
             view_of(subject->components[i]), (Reason){0}, parts);
    return subject->whole;
}

static void match_subject(ModeChecker *checker, const Pattern *pattern, Subject *subject) {
    bool by_parts = subject->components && !pattern->annotation;
    if (by_parts && pattern->kind == PATTERN_OR) {
        match_subject(checker, pattern->either.left, subject);
        match_subject(checker, pattern->either.right, subject);
    } else if (by_parts &&
               (pattern->kind == PATTERN_TUPLE || pattern->kind == PATTERN_UNBOXED_TUPLE)) {
        FOR_INDEX (i, pattern->elements)
            check_pattern(checker, pattern->elements.items[i], view_of(subject->components[i]));
    } else if (!by_parts || pattern->kind != PATTERN_ANY) {
        check_pattern(checker, pattern, view_of(whole_subject(checker, subject)));
    }
}

static void check_cases(ModeChecker *checker, Cases cases, Subject *subject, Demand demand) {
    FOR_EACH (arm, cases) {
        if (arm.pattern) match_subject(checker, arm.pattern, subject);
        if (arm.exception_pattern)
            check_pattern(checker, arm.exception_pattern, view_of(mode_legacy(checker->ck)));
        check_discarded(checker, arm.guard);
        check_expr(checker, arm.body, demand);
    }
}

static void enter_handler(ModeChecker *checker, const Expr *expr) {
    lock_push(checker, (Lock){LOCK_HANDLER, expr->span, .region = current_region(checker)});
}

static void check_match(ModeChecker *checker, Expr *expr, Demand demand) {
    bool handles = false;
    FOR_EACH (arm, expr->match.cases) handles |= arm.exception_pattern != NULL;
    Subject subject = subject_new(checker->ck, expr->match.subject);
    if (handles) enter_handler(checker, expr);
    check_subject(checker, &subject);
    if (handles) lock_pop(checker);
    check_cases(checker, expr->match.cases, &subject, demand);
}

static void check_try(ModeChecker *checker, Expr *expr, Demand demand) {
    enter_handler(checker, expr);
    check_expr(checker, expr->match.subject, inner(demand));
    lock_pop(checker);
    check_cases(checker, expr->match.cases, &(Subject){.whole = mode_legacy(checker->ck)}, demand);
}

// In `let a, b = if c then x, y else f ()`, each variable has a mode of its own.
static bool match_results(ModeChecker *checker, const Pattern *pattern, Subject *subject) {
    ExprKind kind = subject->expr->kind;
    bool is_tuple = pattern->kind == PATTERN_TUPLE || pattern->kind == PATTERN_UNBOXED_TUPLE;
    if (!is_tuple || pattern->annotation ||
        (kind != EXPR_LET && kind != EXPR_IF && kind != EXPR_MATCH && kind != EXPR_SEQUENCE))
        return false;
    subject->results = modes_fresh(checker->ck, pattern->elements.count);
    FOR_INDEX (i, pattern->elements) {
        mode_submode(checker->ck, subject->whole, subject->results[i], (Reason){0}, NULL);
        check_pattern(checker, pattern->elements.items[i], view_of(subject->results[i]));
    }
    return true;
}

// Why the value of a binding must be global, if it must.
static ReasonKind reason_to_be_global(const Binding *binding, bool in_structure) {
    if (in_structure && binding->pattern->kind != PATTERN_ANY) return REASON_TOP_LEVEL;
    return binding->mentions_group && binding->value->kind != EXPR_FUNCTION ? REASON_RECURSIVE
                                                                            : REASON_NONE;
}

// The patterns come first, so that their annotations are asked of the values.
void check_bindings(ModeChecker *checker, const Bindings *bindings, bool in_structure) {
    Checker *ck = checker->ck;
    Subject *subjects = NEW_ARRAY(ck->arena, Subject, bindings->bindings.count);
    FOR_INDEX (i, bindings->bindings) {
        const Binding *binding = &bindings->bindings.items[i];
        subjects[i] = bindings->is_unpacked ? (Subject){binding->value, .whole = mode_legacy(ck)}
                                            : subject_new(ck, binding->value);
        Reason global = {reason_to_be_global(binding, in_structure), binding->pattern->span, NULL};
        if (global.kind != REASON_NONE)
            mode_at_most(ck, &whole_subject(checker, &subjects[i])->axes[AXIS_LOCALITY], map_same,
                         MODE_GLOBAL, global, NULL);
        if (in_structure || !match_results(checker, binding->pattern, &subjects[i]))
            match_subject(checker, binding->pattern, &subjects[i]);
    }
    FOR_INDEX (i, bindings->bindings) check_subject(checker, &subjects[i]);
}

static void check_loop_part(ModeChecker *checker, Expr *part, Region *region) {
    Demand demand = demand_nothing();
    demand.position = POSITION_LOOP_END;
    lock_push(checker, (Lock){LOCK_REGION, part->span, .region = region});
    check_expr(checker, part, demand);
    lock_pop(checker);
}

static void check_exclave(ModeChecker *checker, Expr *expr, Demand demand) {
    Checker *ck = checker->ck;
    if (demand.position != POSITION_FUNCTION_END && demand.position != POSITION_LOOP_END) {
        diag_error(ck->comp, expr->span,
                   "exclave_ ends the current region, so it must be in tail position of a function "
                   "or of a loop's body");
        return;
    }
    bool in_function = demand.position == POSITION_FUNCTION_END;
    ModeConflict conflict;
    if (in_function && !mode_at_least(ck, &checker->result->axes[AXIS_LOCALITY], MODE_LOCAL,
                                      reason_at(REASON_EXCLAVE_RESULT, expr), &conflict)) {
        report_conflict(checker, expr->span, NULL, &conflict);
        return;
    }
    demand.limits[AXIS_LOCALITY] = MODE_LOCAL;
    demand.position = in_function ? POSITION_AFTER_EXCLAVE : POSITION_INNER;
    // In tail position the innermost lock is the region itself.
    Region *outside = checker->locks.items[checker->locks.count - 2].region;
    lock_push(checker, (Lock){LOCK_EXCLAVE, expr->span, .region = outside});
    check_expr(checker, expr->inner, demand);
    lock_pop(checker);
}

// A function that the runtime keeps and calls later, perhaps on another stack.
static void check_suspended(ModeChecker *checker, Expr *function, const Expr *whole) {
    Demand global = demand_nothing();
    global.limits[AXIS_LOCALITY] = MODE_GLOBAL;
    global.limit_reason = reason_at(REASON_SUSPENDED, whole);
    check_expr(checker, function, global);
}

static void flow_legacy(ModeChecker *checker, const Expr *expr, Demand demand) {
    flow(checker, use_of_expr(checker, expr), view_of(mode_legacy(checker->ck)), (Reason){0},
         demand);
}

static void check_handle(ModeChecker *checker, Expr *expr, Demand demand) {
    flow_legacy(checker, expr, demand);
    check_suspended(checker, expr->handle.body, expr);
    check_suspended(checker, expr->handle.on_value, expr);
    check_suspended(checker, expr->handle.on_exception, expr);
    check_suspended(checker, expr->handle.on_effect, expr);
}

static void check_stack(const ModeChecker *checker, const Expr *expr) {
    bool is_inline = expr->kind == EXPR_CONSTRUCT && expr->construct.constructor->inline_record;
    if (!allocates(expr) && !is_inline && !allocates_as_told(saturated_primitive(expr)) &&
        !boxes_number(checker, expr))
        diag_error(checker->ck->comp, expr->span,
                   "This expression is not an allocation site. stack_ applies to a tuple, record, "
                   "constructor, array literal, function, ref or arithmetic on boxed numbers");
}

static void check_form(ModeChecker *checker, Expr *expr, Demand demand) {
    switch (expr->kind) {
    case EXPR_VARIABLE: flow_variable(checker, expr, demand); break;
    case EXPR_CONSTANT:
    case EXPR_EXTENSION_CONSTRUCTOR:
    case EXPR_UNREACHABLE: break;
    case EXPR_LET:
        check_bindings(checker, expr->let.bindings, false);
        check_expr(checker, expr->let.body, demand);
        break;
    case EXPR_FUNCTION: check_function(checker, expr, demand); break;
    case EXPR_APPLY: check_apply(checker, expr, demand); break;
    case EXPR_MATCH: check_match(checker, expr, demand); break;
    case EXPR_TRY: check_try(checker, expr, demand); break;
    case EXPR_HANDLE: check_handle(checker, expr, demand); break;
    case EXPR_TUPLE:
    case EXPR_UNBOXED_TUPLE: check_tuple(checker, expr, demand); break;
    case EXPR_CONSTRUCT: check_construct(checker, expr, demand); break;
    case EXPR_VARIANT:
        if (expr->variant.argument)
            check_expr(checker, expr->variant.argument, parts_demand(checker, expr, demand));
        break;
    case EXPR_RECORD: check_record(checker, expr, demand); break;
    case EXPR_FIELD: check_field(checker, expr, demand); break;
    case EXPR_SET_FIELD: check_set_field(checker, expr); break;
    case EXPR_SET_VARIABLE:
        check_expr(checker, expr->set_variable.value,
                   demand_assigned(checker, expr->set_variable.variable, expr->span));
        break;
    case EXPR_ARRAY: check_array(checker, expr, demand); break;
    case EXPR_IF:
        check_discarded(checker, expr->conditional.condition);
        check_expr(checker, expr->conditional.then_branch, demand);
        if (expr->conditional.else_branch)
            check_expr(checker, expr->conditional.else_branch, demand);
        break;
    case EXPR_SEQUENCE:
        FOR_EACH (step, expr->elements)
            check_expr(checker, step, step == VEC_LAST(expr->elements) ? demand : demand_nothing());
        break;
    case EXPR_WHILE:
        check_loop_part(checker, expr->while_loop.condition, &expr->while_loop.condition_region);
        check_loop_part(checker, expr->while_loop.body, &expr->while_loop.body_region);
        break;
    case EXPR_FOR:
        check_discarded(checker, expr->for_loop.first);
        check_discarded(checker, expr->for_loop.last);
        check_loop_part(checker, expr->for_loop.body, &expr->for_loop.region);
        break;
    case EXPR_LET_ITEM:
        check_item(checker, expr->let_item.item);
        check_expr(checker, expr->let_item.body, demand);
        break;
    case EXPR_PACK:
        flow_unknown_code(checker, expr->span);
        flow_legacy(checker, expr, demand);
        check_module(checker, expr->pack);
        break;
    case EXPR_ASSERT: check_discarded(checker, expr->inner); break;
    case EXPR_LAZY:
        flow_legacy(checker, expr, demand);
        check_suspended(checker, expr->inner, expr);
        break;
    case EXPR_EXCLAVE: check_exclave(checker, expr, demand); break;
    }
}

static void check_expr(ModeChecker *checker, Expr *expr, Demand demand) {
    if (expr->kind != EXPR_UNREACHABLE) require_layout(checker, expr->env, expr->type, expr->span);
    if (expr->is_stack) check_stack(checker, expr);
    if (expr->annotation) {
        Mode *mode = mode_annotated(checker->ck, *expr->annotation);
        flow(checker, use_of_expr(checker, expr), view_of(mode), (Reason){0}, demand);
        demand = demand_mode(mode, (Reason){0});
    }
    check_form(checker, expr, demand);
}
