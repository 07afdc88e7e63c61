#include "typing/mode_flow.h"
#include "typing/mode_error.h"
#include "typing/type_kind.h"

enum { MOST_CONFLICTS = 10 };

// One mistake usually breaks several constraints. So an item gets at most one error for each
// variable, and for each stretch of code.
static bool is_news(const ModeChecker *checker, Span span, Symbol name) {
    FOR_EACH (blamed, checker->blamed_spans)
        if (blamed.start < span.end && span.start < blamed.end) return false;
    return checker->blamed_spans.count < MOST_CONFLICTS &&
           !(name && map_get(&checker->blamed_names, name));
}

void report_conflict(ModeChecker *checker, Span span, Symbol name, const ModeConflict *conflict) {
    if (!is_news(checker, span, name)) return;
    mode_error_report(checker->ck, span, name, conflict);
    VEC_PUSH(checker->ck->arena, &checker->blamed_spans, span);
    if (name) map_put(checker->ck->arena, &checker->blamed_names, name, checker);
}

View view_of(Mode *mode) {
    return (View){mode, {map_same, map_same, map_same}};
}

// What is stored in a mutable field may outlive whoever stored it.
static Point field_modality(ModeWords modality, bool is_mutable, Axis axis) {
    return is_mutable && axis == AXIS_LOCALITY ? MODE_GLOBAL : modality_point(modality, axis);
}

View view_field(View block, ModeWords modality, bool is_mutable) {
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        Point bound = field_modality(modality, is_mutable, axis);
        for (int point = 0; point < POINT_COUNT; point++) {
            Point *to = &block.maps[axis].to[point];
            *to = axis == AXIS_CONTENTION ? MAX(*to, bound) : MIN(*to, bound);
        }
    }
    return block;
}

Demand demand_mode(Mode *mode, Reason reason) {
    return (Demand){view_of(mode), reason,
                    .limits = {MODE_LOCAL, MODE_NONPORTABLE, MODE_CONTENDED}};
}

Demand demand_nothing(void) {
    return demand_mode(NULL, (Reason){0});
}

Demand demand_coarse(Mode *mode, Reason reason) {
    Demand demand = demand_mode(mode, reason);
    demand.view.maps[AXIS_LOCALITY] = map_coarsen;
    return demand;
}

Demand demand_outliving(Demand demand, Reason reason) {
    demand.limits[AXIS_LOCALITY] = MIN(demand.limits[AXIS_LOCALITY], MODE_REGIONAL);
    demand.limit_reason = reason;
    return demand;
}

Demand demand_access(Point contention, Reason reason) {
    Demand demand = demand_nothing();
    demand.limits[AXIS_CONTENTION] = contention;
    demand.limit_reason = reason;
    return demand;
}

Demand demand_field(Demand block, ModeWords modality, bool is_mutable, Reason reason) {
    block.position = POSITION_INNER;
    for (int axis = AXIS_LOCALITY; axis <= AXIS_PORTABILITY; axis++) {
        Point bound = field_modality(modality, is_mutable, axis);
        if (bound >= block.limits[axis]) continue;
        block.limits[axis] = bound;
        block.limit_reason = reason;
        block.limit_reason.kind =
            is_mutable && axis == AXIS_LOCALITY ? REASON_MUTABLE_CONTENTS : REASON_MODALITY;
    }
    Point forgiven = modality_point(modality, AXIS_CONTENTION);
    for (int point = 0; point <= forgiven; point++)
        block.view.maps[AXIS_CONTENTION].to[point] = MODE_UNCONTENDED;
    block.limits[AXIS_CONTENTION] = MAX(block.limits[AXIS_CONTENTION], forgiven);
    return block;
}

Use use_of(const ModeChecker *checker, const Env *env, Type *type, Span span) {
    return (Use){span, .crossed = type_promises(checker->ck, env, type, PROMISES_CROSSING)};
}

// The mode `map(source)`, on the axis `axis`, must meet the demand. Returns false after an error.
static bool flow_axis(ModeChecker *checker, Use use, ModeVar *source, PointMap map, Axis axis,
                      Reason reason, const Demand *demand) {
    Checker *ck = checker->ck;
    ModeVar *target = demand->view.mode ? &demand->view.mode->axes[axis] : NULL;
    Point highest = MAX(map.to[source->lower], map.to[source->upper]);
    if (highest <= demand->limits[axis] &&
        (!target || demand->view.maps[axis].to[highest] <= target->lower))
        return true;
    // A step of its own keeps the reason on the value's side of the story.
    if (reason.kind != REASON_NONE) {
        ModeVar *step = mode_var_new(ck, axis);
        mode_constrain(ck, source, map, step, reason, NULL);
        source = step;
        map = map_same;
    }
    // Of two failures the target's says more; but a value past the limit must not taint the target.
    PointMap whole = map_compose(map, demand->view.maps[axis]);
    bool fits_target =
        !target || MIN(whole.to[source->lower], whole.to[source->upper]) <= target->upper;
    ModeConflict conflict;
    if ((!fits_target ||
         mode_at_most(ck, source, map, demand->limits[axis], demand->limit_reason, &conflict)) &&
        (!target || mode_constrain(ck, source, whole, target, demand->reason, &conflict)))
        return true;
    report_conflict(checker, use.span, use.name, &conflict);
    return false;
}

void flow(ModeChecker *checker, Use use, View actual, Reason reason, Demand demand) {
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (!(use.crossed & 1U << axis) && !flow_axis(checker, use, &actual.mode->axes[axis],
                                                      actual.maps[axis], axis, reason, &demand))
            return;
}

void lock_push(ModeChecker *checker, Lock lock) {
    VEC_PUSH(checker->ck->arena, &checker->locks, lock);
}

void lock_pop(ModeChecker *checker) {
    checker->locks.count--;
}

Region *current_region(const ModeChecker *checker) {
    return VEC_LAST(checker->locks).region;
}

static bool crosses(Use use, Axis axis) {
    return use.crossed & 1U << axis;
}

// A closure is as local and as nonportable as what it captures, and inside it a capture is as
// contended as the closure is portable.
static bool pass_closure(ModeChecker *checker, Use use, View actual, const Lock *lock,
                         const Demand *demand) {
    Demand held = demand_coarse(lock->closure, (Reason){REASON_CAPTURED, use.span, use.name});
    for (int axis = AXIS_LOCALITY; axis <= AXIS_PORTABILITY; axis++)
        if (!crosses(use, axis) && !flow_axis(checker, use, &actual.mode->axes[axis],
                                              actual.maps[axis], axis, (Reason){0}, &held))
            return false;
    return crosses(use, AXIS_CONTENTION) ||
           flow_axis(checker, use, &lock->closure->axes[AXIS_PORTABILITY], map_dual,
                     AXIS_CONTENTION, (Reason){REASON_BOUNDARY, use.span, use.name}, demand);
}

static bool pass_lock(ModeChecker *checker, Use use, View *actual, const Lock *lock,
                      const Demand *demand) {
    PointMap *locality = &actual->maps[AXIS_LOCALITY];
    switch (lock->kind) {
    case LOCK_CLOSURE: return pass_closure(checker, use, *actual, lock, demand);
    case LOCK_REGION: *locality = map_compose(*locality, map_enter_region); return true;
    case LOCK_HANDLER: return true;
    case LOCK_EXCLAVE: {
        Demand survives =
            demand_outliving(demand_nothing(), (Reason){REASON_EXCLAVE_ENDS, lock->span, NULL});
        PointMap before = *locality;
        *locality = map_compose(before, map_coarsen);
        return crosses(use, AXIS_LOCALITY) ||
               flow_axis(checker, use, &actual->mode->axes[AXIS_LOCALITY], before, AXIS_LOCALITY,
                         (Reason){0}, &survives);
    }
    }
    UNREACHABLE();
}

// A mutable variable lives in a register or a stack slot, which a closure cannot share.
static bool refuse_capture(const ModeChecker *checker, const ValueDecl *decl, Symbol name,
                           Span span) {
    for (uint32_t i = decl->lock_depth; decl->is_mutable && i < checker->locks.count; i++) {
        if (checker->locks.items[i].kind != LOCK_CLOSURE) continue;
        Compilation *comp = checker->ck->comp;
        Diag *diag = diag_error(
            comp, span, "The mutable variable %s cannot be used inside a closure", name->text);
        diag_note(comp, diag, decl->span, "It is bound here, outside the closure.");
        diag_note(comp, diag, (Span){0},
                  "Hint: Use a ref, or bind its current value with a plain let first.");
        return true;
    }
    return false;
}

// As most of the library's functions do.
static bool passes_every_lock(Use use, const Mode *mode) {
    return mode->axes[AXIS_LOCALITY].upper == MODE_GLOBAL &&
           mode->axes[AXIS_PORTABILITY].upper == MODE_PORTABLE && crosses(use, AXIS_CONTENTION);
}

void flow_variable(ModeChecker *checker, const Expr *variable, Demand demand) {
    const ValueDecl *decl = variable->variable.decl;
    Use use = use_of(checker, variable->env, variable->type, variable->span);
    use.name = variable->variable.path->name;
    if (refuse_capture(checker, decl, use.name, use.span) || use.crossed == PROMISES_CROSSING)
        return;
    View actual = view_of(decl->mode);
    uint32_t depth =
        decl->lock_depth ? decl->lock_depth : path_depth(checker, variable->variable.path);
    if (passes_every_lock(use, decl->mode)) depth = checker->locks.count;
    for (uint32_t i = depth; i < checker->locks.count; i++)
        if (!work_spend(checker->ck, 1) ||
            !pass_lock(checker, use, &actual, &checker->locks.items[i], &demand))
            return;
    flow(checker, use, actual, (Reason){0}, demand);
}

// The value goes outwards through the locks. It cannot leave a region in which it is local, nor the
// body of a handler, since catching an exception frees what the body allocated.
Demand demand_assigned(ModeChecker *checker, Variable variable, Span span) {
    Symbol name = variable.ident->name;
    if (refuse_capture(checker, variable.decl, name, span)) return demand_nothing();
    Demand demand = demand_mode(variable.decl->mode, (Reason){REASON_ASSIGNED, span, name});
    PointMap *map = &demand.view.maps[AXIS_LOCALITY];
    Point *limit = &demand.limits[AXIS_LOCALITY];
    demand.limit_reason = (Reason){REASON_ASSIGNED_OUTSIDE, span, name};
    for (uint32_t i = checker->locks.count; i-- > variable.decl->lock_depth;) {
        LockKind kind = checker->locks.items[i].kind;
        while (kind != LOCK_EXCLAVE && map->to[*limit] == MODE_LOCAL) --*limit;
        if (kind == LOCK_EXCLAVE) *map = map_compose(*map, map_enter_region);
        if (kind == LOCK_REGION) *map = map_compose(*map, map_coarsen);
    }
    return demand;
}

void flow_unknown_code(ModeChecker *checker, Span span) {
    FOR_EACH (lock, checker->locks) {
        ModeConflict conflict;
        if (lock.kind != LOCK_CLOSURE ||
            mode_at_least(checker->ck, &lock.closure->axes[AXIS_PORTABILITY], MODE_NONPORTABLE,
                          (Reason){REASON_MODULE, span, NULL}, &conflict))
            continue;
        report_conflict(checker, span, NULL, &conflict);
        return;
    }
}
