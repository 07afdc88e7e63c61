#include "typing/mode_error.h"

// How a step reads. `%` stands for the variable, function or field, or for `anonymous` if it has no
// name. A step is told one way on the path from the value's origin, and another on the path to the
// use that it does not suit.
typedef struct {
    const char *anonymous;
    const char *origin, *requirement;
    const char *fix; // For a local value that would escape.
} Wording;

static const char *const fix_return =
    "Return it with exclave_, which allocates in the caller's region, or let it live on the heap.";
static const char *const fix_global = "Allocate the value on the heap, or store a copy of it.";

static const Wording wordings[] = {
    [REASON_NONE] = {0},
    [REASON_ANNOTATION] = {NULL, "It is declared @ here.", "That is declared @ here."},
    [REASON_UNANNOTATED] = {NULL, "Values are @ unless an annotation says otherwise.", NULL,
                            "Let the value live on the heap; or, if what receives it does not keep "
                            "it, declare that `@ local`."},
    [REASON_STACK] = {NULL, "It is allocated on the stack here."},
    [REASON_EXCLAVE_RESULT] = {NULL, "exclave_ makes the function's result local."},
    [REASON_EXCLAVE_ENDS] =
        {NULL, NULL, "This exclave_ ends the region that it lives in.",
         "Take what you need from it before the exclave_, or allocate it after."},
    [REASON_BOUND] = {NULL, "It is bound to % here.", "It is bound to % here."},
    [REASON_CAPTURED] = {"a value", "A function captures % here, which makes that function @ too.",
                         "It is captured by a function, which must be @."},
    [REASON_BOUNDARY] = {"a value", "That function captures % here, so inside it that value is @.",
                         "It is captured here, by a function that may only have @ access."},
    [REASON_SUSPENDED] =
        {NULL, NULL, "Lazy values and effect handlers run later, so what they use must be global.",
         fix_global},
    [REASON_PARTIAL] = {NULL, "A partial application holds it here.",
                        "A partial application holds it here.",
                        "Give the function all its arguments at once."},
    [REASON_STORED] = {NULL, "It is stored in this block, which makes the block @ too.",
                       "It is stored in this block, which must be @."},
    [REASON_FIELD] =
        {NULL, "Its field % is read here, and takes its mode from the record and its modality.",
         "Its field % is read here, and has the mode of the whole.",
         "A field declared `@@ global` stays global in a local record."},
    [REASON_MODALITY] = {"of this constructor", NULL,
                         "The field % has a modality that asks for this."},
    [REASON_MUTABLE_CONTENTS] = {"of this array", NULL,
                                 "It is stored in the mutable part %, where only @ values may go.",
                                 fix_global},
    [REASON_READ] = {"of it", NULL,
                     "The mutable part % is read, which needs shared or uncontended access."},
    [REASON_WRITTEN] = {NULL, NULL,
                        "The mutable field % is written, which needs uncontended access."},
    [REASON_FORCED] = {NULL, NULL,
                       "Forcing a lazy value writes to it, which needs uncontended access."},
    [REASON_ARGUMENT] = {"a function", "It is passed to % here.",
                         "It is passed to %, whose parameter must be @."},
    [REASON_DEFAULT] = {NULL, NULL,
                        "The default of an optional parameter stands in for the caller's argument.",
                        fix_global},
    [REASON_TAIL_CALL] = {NULL, NULL,
                          "This is a tail call, so the function's region ends before it.",
                          "Write [@nontail] after the call to keep the region open."},
    [REASON_RESULT] = {"a function", "It is in the result of this call of %.",
                       "It is in the result of this call of %."},
    [REASON_RETURNED] = {NULL, "It is returned from its function.",
                         "It is returned from a function whose result must be @."},
    [REASON_LEAVES_FUNCTION] = {NULL, NULL,
                                "It is returned from its function, whose region then ends.",
                                fix_return},
    [REASON_ASSIGNED] = {NULL, "It is assigned to % here.", "It is assigned to % here."},
    [REASON_ASSIGNED_OUTSIDE] =
        {NULL, NULL, "It is assigned to %, which outlives this round of the loop or this try.",
         "Start a loop's body with exclave_ to allocate in the region outside it."},
    [REASON_TOP_LEVEL] = {NULL, NULL, "The values of a structure last as long as the program.",
                          fix_global},
    [REASON_RECURSIVE] = {NULL, NULL,
                          "A recursive value that is not a function is built on the heap.",
                          fix_global},
    [REASON_MODULE] =
        {NULL, "Applying a functor or packing a module may reach any state, so it is nonportable."},
    [REASON_FUNCTOR_ARGUMENT] = {NULL, "The functor's result uses % of this argument."},
};

// A function's boundary, seen from the side of its portability.
static const Wording boundary_outside = {
    "a value", "That is done to %, which a function captures here, so the function is @.",
    "The function that captures % here must be @.", NULL};

const char *mode_allowed_name(Axis axis, Point allowed) {
    return mode_point_name(axis, axis == AXIS_LOCALITY && allowed == MODE_REGIONAL ? MODE_GLOBAL
                                                                                   : allowed);
}

// Operators and fields alike read best in backquotes. `@` stands for the mode.
static void add_step(Checker *ck, Diag *diag, const char *sentence, Reason reason,
                     const char *mode) {
    Text text = {.arena = ck->arena};
    for (const char *at = sentence; *at; at++) {
        if (*at == '@')
            text_add(&text, mode);
        else if (*at == '%' && reason.name)
            text_printf(&text, "`%s`", reason.name->text);
        else if (*at == '%')
            text_add(&text, wordings[reason.kind].anonymous);
        else
            text_add_char(&text, *at);
    }
    bool repeats = !memcmp(&reason.span, &diag->span, sizeof(Span));
    diag_note(ck->comp, diag, repeats ? (Span){0} : reason.span, "%s", text_string(&text));
}

// A long chain keeps its two ends.
enum { STEPS_AT_EACH_END = 6 };

typedef VEC(const Cause *) Steps;

static bool on_one_line(const Checker *ck, Span a, Span b) {
    return a.source && a.source == b.source &&
           span_start(ck->comp, a).line == span_start(ck->comp, b).line;
}

// Naming a value is no news beside another step on the same line.
static bool is_worth_telling(const Checker *ck, const Cause *step, const Cause *later) {
    ReasonKind kind = step->reason.kind;
    if (kind == REASON_UNANNOTATED) return step->is_lower;
    if (kind != REASON_BOUND && kind != REASON_RESULT) return true;
    const Cause *neighbour = kind == REASON_BOUND ? later : NULL;
    return !(neighbour && on_one_line(ck, step->reason.span, neighbour->reason.span)) &&
           !(step->earlier && on_one_line(ck, step->reason.span, step->earlier->reason.span));
}

static Steps steps_of(Checker *ck, const Cause *chain) {
    Steps steps = {0};
    for (; chain; chain = chain->earlier)
        if (is_worth_telling(ck, chain, steps.count ? VEC_LAST(steps) : NULL))
            VEC_PUSH(ck->arena, &steps, chain);
    return steps;
}

static void tell_step(Checker *ck, Diag *diag, const Cause *step) {
    const Wording *wording = &wordings[step->reason.kind];
    if (step->reason.kind == REASON_BOUNDARY && step->axis == AXIS_PORTABILITY)
        wording = &boundary_outside;
    bool as_origin = step->is_lower ? wording->origin != NULL : !wording->requirement;
    add_step(ck, diag, as_origin ? wording->origin : wording->requirement, step->reason,
             step->is_lower ? mode_point_name(step->axis, step->point)
                            : mode_allowed_name(step->axis, step->point));
}

static void tell(Checker *ck, Diag *diag, const Cause *chain, bool oldest_first) {
    Steps steps = steps_of(ck, chain);
    FOR_INDEX (i, steps) {
        if (i < STEPS_AT_EACH_END || i + STEPS_AT_EACH_END >= steps.count)
            tell_step(ck, diag, steps.items[oldest_first ? steps.count - 1 - i : i]);
        else if (i == STEPS_AT_EACH_END)
            diag_note(ck->comp, diag, (Span){0}, "(%u steps are left out.)",
                      steps.count - 2 * STEPS_AT_EACH_END);
    }
}

static const char *locality_fix(const Cause *requirement) {
    const char *fix = NULL;
    for (; requirement; requirement = requirement->earlier)
        if (wordings[requirement->reason.kind].fix) fix = wordings[requirement->reason.kind].fix;
    return fix ? fix : fix_global;
}

static const char *usual_fix(const ModeConflict *conflict) {
    switch (conflict->axis) {
    case AXIS_LOCALITY: return locality_fix(conflict->allowed_cause);
    case AXIS_PORTABILITY:
        return "Make the mutable state inside the function, or keep it in an Atomic. A value in a "
               "signature is portable only if it is declared `@@ portable`.";
    case AXIS_CONTENTION:
        return "Give each parallel task its own mutable state and combine the results afterwards, "
               "or use an Atomic.";
    }
    UNREACHABLE();
}

void mode_error_add_notes(Checker *ck, Diag *diag, const ModeConflict *conflict) {
    tell(ck, diag, conflict->actual_cause, true);
    tell(ck, diag, conflict->allowed_cause, false);
    diag_note(ck->comp, diag, (Span){0}, "Hint: %s", usual_fix(conflict));
}

void mode_error_report(Checker *ck, Span span, Symbol name, const ModeConflict *conflict) {
    const char *value = name ? arena_printf(ck->arena, "The value %s", name->text) : "This value";
    Diag *diag = conflict->axis == AXIS_LOCALITY
                     ? diag_error(ck->comp, span, "%s is local, and would escape its region", value)
                     : diag_error(ck->comp, span, "%s is %s but is expected to be %s", value,
                                  mode_point_name(conflict->axis, conflict->actual),
                                  mode_allowed_name(conflict->axis, conflict->allowed));
    mode_error_add_notes(ck, diag, conflict);
}
