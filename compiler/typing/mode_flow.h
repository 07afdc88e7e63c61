// How modes flow through an item, for check_modes.c.
//
// What is asked of a value is pushed down to the variable or the allocation that supplies it, so
// that an error points there. On the way from its binding to a use, a variable passes through the
// locks of the closures and regions in between, and each may weaken it.
#pragma once

#include "typing/mode_solver.h"
#include "typing/typedtree.h"

// A mode seen through a function on each axis.
typedef struct {
    Mode *mode;
    PointMap maps[AXIS_COUNT];
} View;

typedef enum {
    POSITION_INNER,
    POSITION_FUNCTION_END,
    POSITION_LOOP_END,
    POSITION_AFTER_EXCLAVE, // The end of a function whose region has already ended.
} ExprPosition;

// Asks that `view.maps(value) <= view.mode`, if there is such a mode, and that `value <= limits`.
typedef struct {
    View view;
    Reason reason;
    Point limits[AXIS_COUNT];
    Reason limit_reason;
    ExprPosition position;
    Mode **components; // If not NULL: what a tuple that is written here asks of each part instead.
} Demand;

typedef enum { LOCK_CLOSURE, LOCK_REGION, LOCK_EXCLAVE, LOCK_HANDLER } LockKind;

typedef struct {
    LockKind kind;
    Span span;
    Mode *closure;  // LOCK_CLOSURE
    Region *region; // Where allocations go inside the lock. NULL is the caller's region.
} Lock;

typedef struct {
    Checker *ck;
    VEC(Lock) locks; // The outermost first.
    Mode *result;    // Of the innermost function.
    Map depths;      // Of what local modules bind: from an identifier to its number of locks.
    Map blamed_names;
    VEC(Span) blamed_spans;
} ModeChecker;

// A block, closure or result that may go in a region.
struct Allocation {
    Expr *expr;
    ModeVar *locality;
    Region *region;
    bool is_chosen; // Otherwise it is a call, whose callee has decided.
};

void report_conflict(ModeChecker *checker, Span span, Symbol name, const ModeConflict *conflict);

View view_of(Mode *mode);
// The mode of a field, given that of its block.
View view_field(View block, ModeWords modality, bool is_mutable);

Demand demand_nothing(void);
Demand demand_mode(Mode *mode, Reason reason);
// For the mode of a block or of an arrow, to which every local value is alike.
Demand demand_coarse(Mode *mode, Reason reason);
// The value must outlive the current region.
Demand demand_outliving(Demand demand, Reason reason);
// What a field needs, given what its block does.
Demand demand_field(Demand block, ModeWords modality, bool is_mutable, Reason reason);

// A use of a value, which is what an error points at.
typedef struct {
    Span span;
    Symbol name;      // May be NULL.
    unsigned crossed; // The axes that its type ignores.
} Use;

Use use_of(const ModeChecker *checker, const Env *env, Type *type, Span span);
// Makes a value of mode `actual` meet `demand`, or reports why it cannot.
void flow(ModeChecker *checker, Use use, View actual, Reason reason, Demand demand);
void flow_variable(ModeChecker *checker, const Expr *variable, Demand demand);
// What a value assigned to the `let mutable` variable must be.
Demand demand_assigned(ModeChecker *checker, Variable variable, Span span);
// The enclosing closures run code that nothing is known about.
void flow_unknown_code(ModeChecker *checker, Span span);

void lock_push(ModeChecker *checker, Lock lock);
void lock_pop(ModeChecker *checker);
Region *current_region(const ModeChecker *checker);

// check_modes.c
void check_bindings(ModeChecker *checker, const Bindings *bindings, bool in_structure);

// check_module_modes.c. These return how many locks enclose the oldest value that the module or
// item can reach.
uint32_t check_module(ModeChecker *checker, const TypedModule *module);
uint32_t check_item(ModeChecker *checker, const TypedItem *item);
// How many locks enclose the binding of the module, or of the included item, that `path` starts at.
uint32_t path_depth(const ModeChecker *checker, const Path *path);

// check_pattern_modes.c: binds the variables of a pattern that matches a value of mode `actual`.
void check_pattern(ModeChecker *checker, const Pattern *pattern, View actual);
// Reports a value whose layout is `any`.
void require_layout(const ModeChecker *checker, const Env *env, Type *type, Span span);
// Reading or writing a mutable part of a value of that mode.
Demand demand_access(Point contention, Reason reason);
