// Appends code to a function. The builder keeps the IR's invariants and folds what is already
// known, so a result may be a constant or an earlier value rather than a new instruction.
//
// After an exit, `block` is NULL and code is unreachable: building there is allowed, adds
// nothing, and gives undefined values.
#pragma once

#include "ir/value.h"

typedef struct {
    IrProgram *program;
    IrFunc *func;
    IrBlock *block;   // Where code goes. Assign it to move.
    IrBlock *handler; // Where raises and calls send exceptions: one parameter. NULL for the caller.
    Span span;        // Given to all that is built.
    bool through_obj; // Array accesses may be to a block that is not an array.
} IrBuilder;

IrBuilder ir_builder_new(IrProgram *program, IrFunc *func);
// A new block with parameters of these types, for jumps to meet in.
IrBlock *ir_join_new(IrBuilder *b, IrTypes params);

// Any instruction, from a description. `result` is NULL if it gives nothing.
IrValue *ir_emit(IrBuilder *b, IrInstr description, const IrType *result);

// Puts an instruction that gives nothing at this position in a finished block.
void ir_insert(IrProgram *program, IrBlock *block, uint32_t position, IrOp op, IrValues args);

// Operations whose result type follows from their operands.
IrValue *ir_operation(IrBuilder *b, IrOp op, IrValues args);
IrValue *ir_unary(IrBuilder *b, IrOp op, IrValue *x);
IrValue *ir_binary(IrBuilder *b, IrOp op, IrValue *x, IrValue *y);

IrValue *ir_alloc(IrBuilder *b, const IrForm *form, IrPlace place, IrValues fields);
IrValue *ir_closure(IrBuilder *b, IrFunc *func, IrPlace place, IrValues captures);
IrValue *ir_field(IrBuilder *b, IrValue *block, const IrForm *form, uint32_t index, IrType type);
IrValue *ir_mutable_field(IrBuilder *b, IrValue *block, const IrForm *form, uint32_t index,
                          IrType type);
// The back end leaves out the write barrier where the value's shape allows.
void ir_set_field(IrBuilder *b, IrValue *block, const IrForm *form, uint32_t index, IrValue *value);
IrValues ir_fields(IrBuilder *b, IrValue *block, const IrForm *form); // Of an immutable block.
IrValue *ir_box(IrBuilder *b, IrShape number, IrPlace place, IrValue *raw);
IrValue *ir_unbox(IrBuilder *b, IrShape number, IrValue *boxed);
IrValue *ir_region_mark(IrBuilder *b);
IrValue *ir_region_mark_first(IrBuilder *b); // At the start of the block, not its end.
void ir_region_release(IrBuilder *b, IrValue *mark);

// Calls give their results, and go on in a new block.
IrValues ir_call(IrBuilder *b, IrFunc *func, IrValues args);
// Any number of argument words may be given to any closure.
IrValues ir_apply(IrBuilder *b, IrValue *closure, IrValues args, IrTypes results);
IrValue *ir_call_external(IrBuilder *b, const IrExternal *external, IrValues args, IrType result);
// Any call, from a description without its targets. With `results` NULL, a tail call.
IrValues ir_emit_call(IrBuilder *b, IrCall description, IrValues args, const IrTypes *results);

// Exits.
void ir_tail_call(IrBuilder *b, IrFunc *func, IrValues args);
void ir_tail_apply(IrBuilder *b, IrValue *closure, IrValues args);
void ir_jump(IrBuilder *b, IrBlock *target, IrValues args);
void ir_return(IrBuilder *b, IrValues results);
void ir_raise(IrBuilder *b, IrValue *exception);
// Goes before a jump that stands for a raise, so that a backtrace can still say where that was.
void ir_note_raise(IrBuilder *b, IrValue *exception);
void ir_unreachable(IrBuilder *b);

// Branches make their own targets. One that cannot be taken is NULL, and fine to build in.
typedef struct {
    IrBlock *yes, *no;
} IrBranch;

IrBranch ir_branch(IrBuilder *b, IrValue *condition);
// Fills in each case's target, and returns the block for any other word. Cases hold the whole
// word, so the tagged integer n is 2n + 1.
IrBlock *ir_switch(IrBuilder *b, IrValue *word, IrCases *cases);
