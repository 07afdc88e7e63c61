// The solver behind mode.h.
//
// A variable ranges over the points of one axis, and a constraint says `map(from) <= to`. Each
// variable keeps the exact range that the constraints so far leave it, so the constraint that
// cannot be met fails at once. Each end of a range remembers the chain of constraints that moved
// it.
#pragma once

#include "typing/mode.h"

typedef struct {
    const char *names[POINT_COUNT];
    Point legacy;
    Point neutral; // The modality that has no effect.
} AxisInfo;

extern const AxisInfo mode_axes[AXIS_COUNT];

bool mode_word_find(Symbol word, Axis *axis, Point *point);
// Whether the word belongs to an axis of OxCaml that is not checked here.
bool mode_word_is_foreign(Symbol word);
Point mode_words_point(ModeWords words, Axis axis);
Point modality_point(ModeWords modality, Axis axis);

// A rising or falling function between axes.
typedef struct {
    Point to[POINT_COUNT];
} PointMap;

static const PointMap map_same = {{0, 1, 2}};
// Between portability and contention: what a function of that portability may do to its captures.
static const PointMap map_dual = {{2, 1, 0}};
// Blocks and arrows know only global and local.
static const PointMap map_coarsen = {{MODE_GLOBAL, MODE_LOCAL, MODE_LOCAL}};
// What is local outside a region is regional inside it.
static const PointMap map_enter_region = {{MODE_GLOBAL, MODE_REGIONAL, MODE_REGIONAL}};

static inline PointMap map_coarsen_on(Axis axis) {
    return axis == AXIS_LOCALITY ? map_coarsen : map_same;
}

// Applies `first`, then `second`.
PointMap map_compose(PointMap first, PointMap second);

typedef enum {
    REASON_NONE, // A step that is not worth telling.
    REASON_ANNOTATION,
    REASON_UNANNOTATED,
    REASON_STACK,
    REASON_EXCLAVE_RESULT,
    REASON_EXCLAVE_ENDS,
    REASON_BOUND,
    REASON_CAPTURED,
    REASON_BOUNDARY,
    REASON_SUSPENDED,
    REASON_PARTIAL,
    REASON_STORED,
    REASON_FIELD,
    REASON_MODALITY,
    REASON_MUTABLE_CONTENTS,
    REASON_READ,
    REASON_WRITTEN,
    REASON_FORCED,
    REASON_ARGUMENT,
    REASON_DEFAULT,
    REASON_TAIL_CALL,
    REASON_RESULT,
    REASON_RETURNED,
    REASON_LEAVES_FUNCTION,
    REASON_ASSIGNED,
    REASON_ASSIGNED_OUTSIDE,
    REASON_TOP_LEVEL,
    REASON_RECURSIVE,
    REASON_MODULE,
    REASON_FUNCTOR_ARGUMENT,
} ReasonKind;

typedef struct {
    ReasonKind kind;
    Span span;
    Symbol name; // Of the variable, function or field concerned. May be NULL.
} Reason;

// The constraints that led to a bound, the latest first.
typedef struct Cause Cause;
struct Cause {
    Reason reason;
    Axis axis;
    Point point; // The bound that this step gave.
    bool is_lower;
    const Cause *earlier;
};

typedef struct ModeEdge ModeEdge;

typedef struct {
    Point lower, upper;
    Axis axis;
    const Cause *lower_cause, *upper_cause;
    ModeEdge *outgoing, *incoming;
} ModeVar;

struct Mode {
    ModeVar axes[AXIS_COUNT];
};

// A value is `actual`, for `actual_cause`, where at most `allowed` is, for `allowed_cause`.
typedef struct {
    Axis axis;
    Point actual, allowed;
    const Cause *actual_cause, *allowed_cause;
} ModeConflict;

ModeVar *mode_var_new(Checker *ck, Axis axis);
// Adds `map(from) <= to`. `conflict` may be NULL.
bool mode_constrain(Checker *ck, ModeVar *from, PointMap map, ModeVar *to, Reason reason,
                    ModeConflict *conflict);
bool mode_at_least(Checker *ck, ModeVar *var, Point point, Reason reason, ModeConflict *conflict);
bool mode_at_most(Checker *ck, ModeVar *var, PointMap map, Point point, Reason reason,
                  ModeConflict *conflict);
// `from <= to` on every axis.
bool mode_submode(Checker *ck, Mode *from, Mode *to, Reason reason, ModeConflict *conflict);
// Fixes the variable at the point of its range that is nearest to `point`.
void mode_settle(Checker *ck, ModeVar *var, Point point);
// A mode that has the written points, and is unknown on the other axes.
Mode *mode_annotated(Checker *ck, ModeWords words);
