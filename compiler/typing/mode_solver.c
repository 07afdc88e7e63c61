#include "typing/mode_solver.h"
#include "typing/checker.h"

struct ModeEdge {
    ModeVar *from, *to;
    PointMap map;
    Reason reason;
    ModeEdge *next_outgoing, *next_incoming;
};

PointMap map_compose(PointMap first, PointMap second) {
    for (int point = 0; point < POINT_COUNT; point++) first.to[point] = second.to[first.to[point]];
    return first;
}

static const Cause *cause_new(Checker *ck, Cause cause) {
    return cause.reason.kind == REASON_NONE ? cause.earlier
                                            : arena_copy(ck->arena, &cause, sizeof cause);
}

static ModeVar fixed_var(Checker *ck, Axis axis, Point point, Reason reason) {
    return (ModeVar){point, point, axis, cause_new(ck, (Cause){reason, axis, point, true, NULL}),
                     .upper_cause = cause_new(ck, (Cause){reason, axis, point, false, NULL})};
}

static ModeVar open_var(Axis axis) {
    return (ModeVar){.upper = POINT_COUNT - 1, .axis = axis};
}

ModeVar *mode_var_new(Checker *ck, Axis axis) {
    ModeVar *var = NEW(ck->arena, ModeVar);
    *var = open_var(axis);
    return var;
}

Mode *mode_fresh(Checker *ck) {
    Mode *mode = NEW(ck->arena, Mode);
    for (int axis = 0; axis < AXIS_COUNT; axis++) mode->axes[axis] = open_var(axis);
    return mode;
}

Mode *mode_legacy(Checker *ck) {
    if (ck->legacy_mode) return ck->legacy_mode;
    ck->legacy_mode = mode_fresh(ck);
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        ck->legacy_mode->axes[axis] =
            fixed_var(ck, axis, mode_axes[axis].legacy, (Reason){.kind = REASON_UNANNOTATED});
    return ck->legacy_mode;
}

Mode *mode_annotated(Checker *ck, ModeWords words) {
    Mode *mode = mode_fresh(ck);
    Reason reason = {REASON_ANNOTATION, words.span, NULL};
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (words.written[axis]) mode->axes[axis] = fixed_var(ck, axis, words.points[axis], reason);
    return mode;
}

Mode *mode_of_words(Checker *ck, ModeWords words) {
    Mode *legacy = mode_legacy(ck);
    if (!memchr(words.written, true, sizeof words.written)) return legacy;
    Mode *mode = mode_annotated(ck, words);
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (!words.written[axis]) mode->axes[axis] = legacy->axes[axis];
    return mode;
}

static Point nearest(const ModeVar *var, Point point) {
    return MAX(var->lower, MIN(point, var->upper));
}

ModeWords mode_to_words(const Mode *mode) {
    ModeWords words = {0};
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        words.points[axis] = nearest(&mode->axes[axis], mode_axes[axis].legacy);
        words.written[axis] = words.points[axis] != mode_axes[axis].legacy;
    }
    return words;
}

static bool is_falling(PointMap map) {
    return map.to[0] > map.to[POINT_COUNT - 1];
}

static bool enforce(Checker *ck, const ModeEdge *constraint, ModeConflict *conflict);

static bool propagate(Checker *ck, const ModeVar *var, ModeConflict *conflict) {
    for (const ModeEdge *out = var->outgoing; out; out = out->next_outgoing)
        if (!enforce(ck, out, conflict)) return false;
    for (const ModeEdge *in = var->incoming; in; in = in->next_incoming)
        if (!enforce(ck, in, conflict)) return false;
    return true;
}

static bool narrow(Checker *ck, ModeVar *var, Point lower, Point upper, const Cause *cause,
                   ModeConflict *conflict) {
    TRAIL(ck, var);
    if (lower != var->lower) var->lower_cause = cause;
    if (upper != var->upper) var->upper_cause = cause;
    var->lower = lower;
    var->upper = upper;
    return propagate(ck, var, conflict);
}

// Removes from the range of `from` the points that `to` cannot follow.
static bool narrow_source(Checker *ck, const ModeEdge *constraint, ModeConflict *conflict) {
    ModeVar *from = constraint->from;
    const ModeVar *to = constraint->to;
    Point lower = from->lower, upper = from->upper;
    while (lower < upper && constraint->map.to[lower] > to->upper) lower++;
    while (lower < upper && constraint->map.to[upper] > to->upper) upper--;
    if (lower == from->lower && upper == from->upper) return true;
    bool raised = lower != from->lower;
    Cause cause = {constraint->reason, from->axis, raised ? lower : upper, raised, to->upper_cause};
    return narrow(ck, from, lower, upper, cause_new(ck, cause), conflict);
}

static bool enforce(Checker *ck, const ModeEdge *constraint, ModeConflict *conflict) {
    const ModeVar *from = constraint->from;
    ModeVar *to = constraint->to;
    bool falling = is_falling(constraint->map);
    Point least = constraint->map.to[falling ? from->upper : from->lower];
    const Cause *origin = falling ? from->upper_cause : from->lower_cause;
    if (least > to->upper) {
        Cause failed = {constraint->reason, to->axis, to->upper, false, to->upper_cause};
        if (conflict)
            *conflict = (ModeConflict){to->axis, least, to->upper, origin, cause_new(ck, failed)};
        return false;
    }
    Cause raised = {constraint->reason, to->axis, least, true, origin};
    if (least > to->lower && !narrow(ck, to, least, to->upper, cause_new(ck, raised), conflict))
        return false;
    return narrow_source(ck, constraint, conflict);
}

static bool always_holds(const ModeEdge *constraint) {
    const ModeVar *from = constraint->from;
    return MAX(constraint->map.to[from->lower], constraint->map.to[from->upper]) <=
           constraint->to->lower;
}

bool mode_constrain(Checker *ck, ModeVar *from, PointMap map, ModeVar *to, Reason reason,
                    ModeConflict *conflict) {
    ModeEdge trial = {from, to, map, reason, NULL, NULL};
    if (always_holds(&trial)) return true;
    if (!enforce(ck, &trial, conflict)) return false;
    if (always_holds(&trial)) return true;
    ModeEdge *constraint = arena_copy(ck->arena, &trial, sizeof trial);
    TRAIL(ck, from);
    TRAIL(ck, to);
    constraint->next_outgoing = from->outgoing;
    constraint->next_incoming = to->incoming;
    from->outgoing = to->incoming = constraint;
    // If it closes a cycle, enforcing it once may have moved its own ends.
    return enforce(ck, constraint, conflict);
}

bool mode_at_least(Checker *ck, ModeVar *var, Point point, Reason reason, ModeConflict *conflict) {
    if (point <= var->lower) return true;
    ModeVar bound = fixed_var(ck, var->axis, point, reason);
    return enforce(ck, &(ModeEdge){&bound, var, .map = map_same}, conflict);
}

bool mode_at_most(Checker *ck, ModeVar *var, PointMap map, Point point, Reason reason,
                  ModeConflict *conflict) {
    ModeVar bound = fixed_var(ck, var->axis, point, (Reason){0});
    return enforce(ck, &(ModeEdge){var, &bound, map, reason, NULL, NULL}, conflict);
}

bool mode_submode(Checker *ck, Mode *from, Mode *to, Reason reason, ModeConflict *conflict) {
    if (from == to) return true;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (!mode_constrain(ck, &from->axes[axis], map_same, &to->axes[axis], reason, conflict))
            return false;
    return true;
}

void mode_settle(Checker *ck, ModeVar *var, Point point) {
    if (var->lower == var->upper) return;
    point = nearest(var, point);
    narrow(ck, var, point, point, NULL, NULL);
}
