// What the parts of unfolding share. unfold.c explains the whole.
#pragma once

#include "passes/live.h"
#include "passes/simplifier.h"

// A set of a site's first parameters.
typedef uint64_t ParamSet;
enum { MOST_TRACKED_PARAMS = 63 };

static inline ParamSet param_set_of(uint32_t index) {
    return (ParamSet)1 << MIN(index, MOST_TRACKED_PARAMS);
}

// Something that a site would settle early, if these of its parameters were known.
typedef struct {
    ParamSet needs;
    bool reads_string; // Otherwise it is a branch, or the choice of a closure to call.
} Decision;

typedef struct {
    IrFunc *callee;
    ParamSet *needs; // By argument.
} Delegation;

// What can be unfolded: a carried function, or all that follows the header of one of its loops.
typedef struct {
    IrFunc source;
    const IrFunc *whole;
    const IrBlock *header; // NULL for a function.
    IrValues free;         // For a loop: the variables that are passed after the header's own.
    bool must_stay;        // A loop that cannot be moved out of its function.
    VEC(Decision) decisions;
    VEC(Delegation) delegations;
    Map answers;      // Of site_deciders.
    ParamSet endless; // Counters that an earlier attempt followed in vain.
} Site;

// A fact is a constant, or a static block that is undefined where the real one is not known.
// It is undefined itself if nothing is known. Equal facts are the same pointer.
typedef struct {
    bool is_whole;   // It has no holes, so it is the value itself.
    bool is_telling; // It holds a constant or a closure somewhere.
    uint32_t weight; // How many blocks it has.
} FactSummary;

// A site, for arguments of which this much is known.
typedef struct Unfolding Unfolding;
struct Unfolding {
    Site *site;
    IrValues facts;       // By the site's parameter.
    IrValues param_facts; // By the parameter of the copy, which takes only what is not whole.
    Unfolding *requester; // It is active while this one is.
    uint32_t depth;
    ParamSet counters; // Numbers that it knows only because they may end a recursion.
    Map computed;      // The numbers that came from its code, rather than from data.
};

struct Unfolder {
    Simplifier s;
    Image *image;
    Map sites;      // By function or loop header.
    Map unfoldings; // By copy.
    Map doors;      // By carried function.
    Map partials;   // By the form of the closure that is applied.
    Map facts;      // By variable.
    Map summaries;  // By fact.
    Map embeddings; // By pair of facts.
    int64_t budget;
    uint32_t attempt;
    bool starts_again;
};

// unfold_facts.c
IrValue *fact_of(Unfolder *u, IrValue *value);
FactSummary fact_summary(Unfolder *u, const IrValue *fact);
// The constant that the value is, or else the value, which learns its form if that is known.
IrValue *fact_apply(Unfolder *u, IrValue *value);
// Whether taking parts out of `outer`, and changing its numbers, can give `inner`.
bool fact_is_embedded(Unfolder *u, const IrValue *inner, const IrValue *outer);
// All that holds of both.
IrValue *fact_in_common(Unfolder *u, IrValue *a, IrValue *b);

static inline bool fact_is_known(const IrValue *fact) {
    return fact->kind != IR_UNDEFINED;
}

// unfold_sites.c
// NULL if the function's body is not to be had.
Site *site_of_func(Unfolder *u, IrFunc *func);
Site *site_of_loop(Unfolder *u, const IrFunc *whole, const IrBlock *header);
// Those of the known parameters that settle something, here or in a callee.
ParamSet site_deciders(Unfolder *u, Site *site, ParamSet known, bool only_string_reads);

// unfold_stubs.c
// A function like `model`, with such parameters, that passes them to the closure.
IrFunc *stub_applying(IrProgram *program, const IrFunc *model, IrValues params, IrValue *closure);
IrFunc *stub_for_door(Unfolder *u, const Carried *carried);
// If this application, closure first, is partial: the form of a block of `args` that is its result.
const IrForm *stub_partial_form(Unfolder *u, IrValues args);

// unfold_closures.c
// Makes closures plain blocks that hold the address of the program's own code.
void unfold_close_over_program(Unfolder *u);
