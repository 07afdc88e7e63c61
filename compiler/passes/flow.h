// How values flow between parameters and results across the whole program, and what they can be.
#pragma once

#include "ir/value.h"

enum { MOST_FORMS = 4 };

// The values that may arrive somewhere.
typedef struct {
    const IrForm *forms[MOST_FORMS]; // Immutable, and told apart by their tags.
    uint32_t form_count;
    bool has_immediate;
    bool has_other; // Something that the above do not cover.
    bool is_reached;
    IrShape shape;     // Of them all.
    IrValue *constant; // If there is only one.
} Cases;

typedef struct Node Node;

// A use of a value as a whole, rather than a look at its tag or one of its fields.
typedef struct {
    IrBlock *block;
    Node *target; // Where it flows, or NULL if it is stored or leaves the graph.
} WholeUse;

typedef struct {
    IrBlock *home;
    VEC(WholeUse) whole;
    IrBlock *first_look; // The last block that comes before every look at its tag or a field.
    bool is_compared;    // Its identity is tested.
} Uses;

typedef struct {
    IrValue *value;
    const Uses *uses; // If it is a variable.
    IrFunc *func;
} Inflow;

// A block's parameter, or one result of all the functions that tail-call one another.
struct Node {
    IrValue *var; // NULL for a result.
    IrFunc *func;
    Cases declared; // What its type promises of a value that nothing else is known about.
    Cases cases;
    Uses *uses;
    VEC(Inflow) sources; // What flows here from outside the graph.
    VEC(Node *) inputs;
    bool is_pinned;       // Code that the compiler cannot change supplies or receives it.
    bool crosses_call;    // It is a function's parameter or result.
    bool is_opaque;       // It belongs to a call that must really happen.
    bool receives_result; // It is what a direct call gives, so its one input is a result.
    uint32_t index;       // In the flow's nodes.
};

typedef struct FuncFlow FuncFlow;
struct FuncFlow {
    uint32_t var_count;
    Node **nodes;   // By variable: parameters only.
    Uses *uses;     // By variable.
    Node ***params; // By block, then position.
    Node **results;
};

typedef struct {
    IrProgram *program;
    Arena arena;
    FuncFlow **funcs; // By function.
    VEC(Node *) nodes;
} Flow;

// Requires a pruned program. Free the flow's arena when done.
void flow_build(Flow *flow, IrProgram *program);

// The node of a parameter, or NULL for any other value.
static inline Node *flow_node(const FuncFlow *func, const IrValue *value) {
    return value->kind == IR_VAR && value->id < func->var_count ? func->nodes[value->id] : NULL;
}

// The nodes that the exit's arguments flow to, or NULL.
Node **flow_targets(const Flow *flow, const IrFunc *func, const IrExit *exit);
// Whether the instruction only looks at the tag or a field of this argument.
bool flow_inspects(const IrInstr *instr, uint32_t arg);

// Whether one value of the variable may be used whole more than once.
bool flow_repeats(const Uses *uses);

Cases cases_of_value(IrProgram *program, IrValue *value);

static inline const IrForm *cases_only_form(const Cases *cases) {
    bool single = cases->form_count == 1 && !cases->has_immediate && !cases->has_other;
    return single ? cases->forms[0] : NULL;
}
