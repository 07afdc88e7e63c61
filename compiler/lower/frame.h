// The state of lowering: of the whole program, and of each function that is being built.
//
// Functions are lifted as they are met. Reading a variable of an enclosing function captures it,
// and the captures become the first parameters once the body is complete.
#pragma once

#include "lower/join.h"
#include "lower/lower.h"
#include "typing/typedtree.h"

typedef struct Frame Frame;
typedef struct OpenRegion OpenRegion;
typedef struct Repr Repr;

typedef struct {
    Compilation *comp;
    Arena *arena;
    IrProgram *program;
    const Project *project;
    Checker *ck; // That of the unit being lowered.
    LowerOptions options;
    Map locals;   // From each Ident to its Local.
    Map reprs;    // From a predefined type's Ident to its Repr.
    Map plans;    // From a record's or constructor's declaration to its BlockPlan.
    Map builtins; // From a primitive's name to its Builtin.
    Map patched;  // From the stand-in of a recursive value to the value that it was filled from.
    Map *exposed; // See exposure.h.
    const Repr *value_reprs[SHAPE_OTHER + 1];
} Lowerer;

// Words that one function computes, and that the functions inside it may read.
typedef struct {
    const IrFunc *owner;
    IrValues words;
    IrValue *contents;     // For a module: where to look for fields that are constants.
    const Frame *function; // For a function of a `let rec`.
} Local;

typedef VEC(const Local *) Locals;

// What one function captures, or all the functions of one `let rec`.
typedef struct {
    Locals locals;
    Map seen;
} Captures;

struct Frame {
    Lowerer *lowerer;
    IrBuilder b;
    Symbol scope;       // Starts the names of the functions inside.
    OpenRegion *region; // The innermost one. NULL stands for the caller's.
    Captures *captures;
    Map views; // From a Local of another function to the IrValues that stand for it here.
    // In a function of a `let rec`: the members that it names. Their closures are rebuilt on entry,
    // and are the parameters of `body`.
    Locals siblings;
    IrBlock *body;
    bool needs_known_fields; // In a recursive value, whose stand-in is filled from them.
};

Frame *frame_new(Lowerer *lowerer, Symbol name, Span span);
// A function inside `parent`. Its name gets the parent's scope in front.
Frame *frame_nested(const Frame *parent, const char *name, Span span);
// Makes it one of several functions that may name each other, and returns how they do.
Local *frame_join_group(Frame *frame, const Frame *parent, Captures *group);
IrValues frame_add_params(Frame *frame, IrTypes types);
void frame_set_results(Frame *frame, IrTypes types);

// Completes the function once nothing more can be captured, and returns the arguments for its
// first parameters, as read in `parent`.
IrValues frame_finish(Frame *frame, Frame *parent);
IrValue *frame_close(Frame *frame, Frame *parent, IrPlace place); // The same, as a closure.

Symbol frame_qualify(const Frame *frame, const char *name);

Local *local_new(Frame *frame, IrValues words);
Local *local_bind(Frame *frame, const Ident *ident, IrValues words);
Local *local_of(const Frame *frame, const Ident *ident);
IrValues local_read(Frame *frame, const Local *local);

static inline bool frame_is_reachable(const Frame *frame) {
    return frame->b.block != NULL;
}

static inline IrValues one_value(const Frame *frame, IrValue *value) {
    return ir_values_copy(frame->b.program, IR_LIST(value));
}

static inline IrValue *unit_value(const Frame *frame) {
    return ir_int(frame->b.program, 0);
}

void values_append(const Frame *frame, IrValues *values, IrValues more);
// An immutable block on the heap.
IrValue *alloc_tuple(Frame *frame, IrValues fields);
// Raises Match_failure, Assert_failure or the like, with the file, line and column of `span`.
void raise_located(Frame *frame, const char *exception, Span span);
IrValue *call_runtime(Frame *frame, const char *name, IrValues args, IrType result);
