// What the parts of the simplifier share. simplify.c explains the whole.
#pragma once

#include "ir/generic.h"
#include "passes/passes.h"

// What a function would gain from knowing more about an argument.
typedef enum {
    WANTS_CODE = 1,  // It calls the argument, or something inside it.
    WANTS_SHAPE = 2, // It compares or indexes the argument generically.
    WANTS_FLAG = 4,  // It branches on the argument.
} Wants;

typedef enum { STAGE_WAITING, STAGE_ACTIVE, STAGE_DONE } Stage;

// One function's state during one run of the simplifier.
typedef struct Job Job;
struct Job {
    IrFunc *func;
    Stage stage;
    // What it is built from, and copies too: they could not undo choices made without their facts.
    IrFunc source;
    IrValues arguments; // For each of the source's parameters, a constant or one of `func`'s.
    Job *requester;     // The job that asked for this specialised copy.
    Job *caller;        // While active, the job that waits for it.
    IrBlock *restart;   // While active, where a tail call to itself jumps.
    uint32_t size;      // While active, how much has been inlined into it.
    bool in_cycle, calls_itself, has_loop, was_inlined, was_copied;
    uint8_t *wants; // By parameter, once asked for.
};

typedef struct Unfolder Unfolder;

typedef struct {
    IrProgram *program;
    const PassOptions *options;
    Arena scratch;
    Map jobs;   // By function.
    Map copies; // Specialised functions, by what they know.
    Job *active;
    int64_t copy_budget;
    Unfolder *unfolder; // Only at run time, where it takes the place of specialise.c.
} Simplifier;

typedef struct {
    IrBlock *from; // Still without an exit.
    IrValues args;
} Edge;

// A place that code can go on at. Edges wait here until all are known, because one edge needs no
// join and loses no facts.
typedef struct {
    VEC(Edge) edges;
    IrBlock *header; // For a loop, once entered.
} Target;

// Where a call's results and exceptions go. NULL means out of the function.
typedef struct {
    Target *on_return, *on_raise;
    IrTypes results;
} Continuation;

// The copying of one body, either as a function's own or inline.
typedef struct Frame Frame;
struct Frame {
    Simplifier *s;
    IrBuilder *b;
    const IrFunc *source;
    Continuation out;
    Frame *parent;
    Span site;        // Of the call, if inline.
    IrValue **values; // By the source's variable.
    Target *targets;  // By the source's block.

    // Of the block being copied.
    bool runs_once, is_cold, in_loop;
};

// A function and the first of its arguments.
typedef struct {
    IrFunc *func;
    IrValues args;
} Applied;

// simplify.c
Job *simplifier_job(Simplifier *s, IrFunc *func);
// Simplifies the function unless that is done or under way.
Job *simplifier_finish(Simplifier *s, IrFunc *func);
// The values of the source's parameters, given those of the function's.
IrValues job_bind(Simplifier *s, const Job *job, IrValues args);
void frame_copy(Frame frame, IrValues args);
void frame_return(Frame *frame, Target *target, IrValues results);
void frame_raise(Frame *frame, Target *target, IrValue *exception);
void target_add_edge(Frame *frame, Target *target, IrValues args);
// Goes on where the target's edges meet, and gives the values that they bring.
IrValues target_enter(Frame *frame, Target *target, IrTypes types);

// simplify_call.c
void simplify_call(Frame *frame, IrCall call, IrValues args, Continuation next);
IrValue *simplify_closure(Frame *frame, Applied applied, IrPlace place);

// specialise.c
// The same application, of a copy that has what is known of the arguments built in.
Applied specialise(Simplifier *s, Applied applied);

// unfold.c
// Each puts what the running program tells in the place of what the simplifier has.
Applied unfold_call(Frame *frame, Applied applied);
IrValues unfold_callee(Frame *frame, IrValues args);
IrValue *unfold_result(Frame *frame, const IrInstr *old, IrValue *result);
// May change the arguments. Returns whether it has built the exit itself.
bool unfold_exit(Frame *frame, const IrExit *exit, IrValues args);

// wants.c
// What each parameter of a finished function wants known.
const uint8_t *wants_of(Simplifier *s, Job *job);

// inline_policy.c
bool inline_is_worthwhile(const Frame *frame, const Job *callee, IrValues args);
