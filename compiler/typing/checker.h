// The state of the type checker.
//
// Each item of a structure is checked in two passes. The first infers types (infer_*.c) and builds
// the typed tree; the second (check_modes.c) walks that tree, with every type known, and constrains
// modes. Scopes live in a persistent `Env`, which is passed explicitly.
#pragma once

#include "support/diag.h"
#include "typing/types.h"
#include "typing/work_limit.h"

typedef struct Env Env;
typedef struct Predef Predef;
typedef struct ModuleState ModuleState;
typedef struct TypeVarScope TypeVarScope;
typedef struct Allocation Allocation;
typedef struct Bindings Bindings;

// A few bytes as they were before a change that may have to be undone.
typedef struct {
    void *address;
    const void *old;
    size_t size;
} TrailEntry;

// What belongs to the unit being checked.
typedef struct {
    bool is_library;
    bool claims_zero_alloc;  // It has said `[@@@zero_alloc all]`.
    uint32_t level;          // How many `let`s and local types enclose this point.
    TypeVarScope *type_vars; // The named variables, such as 'a, of the current item.
    bool in_expression;      // Whether an item that is being checked belongs to a local module.
    VEC(Allocation *) allocations; // Those whose place is still open.
    VEC(ValueDecl *) values;       // All that structures bind with `let`.
    VEC(Layout) layouts;           // The shared ones.
    WorkLimit work;
    uint32_t snapshot_depth;
    VEC(TrailEntry) trail;
} UnitState;

// A zeroed Checker with `comp` and `arena` set is ready for the predefined types to be made.
struct Checker {
    Compilation *comp;
    Arena *arena;
    const Predef *predef;
    ModuleState *modules;
    UnitState unit;
    Mode *legacy_mode;
    Map unboxed_versions; // From the declaration of a record to that of its `t#`.
    bool saw_layout_any;  // In the user's code. Until then, every value has a known layout.
    uint32_t last_mark;   // Of walks over types.
};

static inline void level_enter(Checker *ck) {
    ck->unit.level++;
}

static inline void level_leave(Checker *ck) {
    ck->unit.level--;
}

// Keeps a walk over a type with much sharing from taking exponential time. Most walks are too
// short to be worth remembering anything.
enum { STEPS_WITHOUT_MEMO = 200 };

typedef struct {
    uint32_t steps;
    Map seen;
} WalkMemo;

// Whether the walk's last visit to `type` had the same `context`.
bool memo_revisits(Checker *ck, WalkMemo *memo, const Type *type, void *context);

// Changes to types and modes made after a snapshot can be undone. Snapshots nest, and each ends
// with exactly one call that keeps or undoes its changes.
typedef struct {
    uint32_t trail_length;
} Snapshot;

Snapshot snapshot_take(Checker *ck);
void snapshot_keep(Checker *ck);
void snapshot_undo(Checker *ck, Snapshot snapshot);

// Call it before changing `*pointer`.
#define TRAIL(ck, pointer) trail_record(ck, pointer, sizeof *(pointer))
void trail_record(Checker *ck, void *address, size_t size);
