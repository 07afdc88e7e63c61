// The blocks of records, constructors and mutable variables.
#pragma once

#include "lower/repr.h"

typedef struct {
    const Repr *repr; // Of its declared type.
    uint32_t offset;  // Of its first word among the form's fields.
    bool is_mutable;
    bool is_string; // As declared.
} FieldPlan;

// Where the fields of a record, or the arguments of a constructor, are kept.
typedef struct {
    RecordForm kind;    // Never RECORD_INLINE. RECORD_BOXED has the constructor's tag, if any.
    const IrForm *form; // NULL unless there is a block.
    bool is_flat;       // It has the flat words of its fields, although this is the boxed variant.
    VEC(FieldPlan) fields;
} BlockPlan;

const BlockPlan *plan_of_record(Lowerer *lowerer, const Env *env, const TypeDecl *record);
const BlockPlan *plan_of_constructor(Lowerer *lowerer, const Env *env,
                                     const ConstructorDecl *constructor);

// `words` are those of all the fields, after the constructor if it is an extension.
IrValues block_new(Frame *frame, const BlockPlan *plan, IrPlace place, IrValues words);
// `repr` is that of the field in this instance of the type.
IrValues block_get(Frame *frame, const BlockPlan *plan, IrValues block, uint32_t index,
                   const Repr *repr);
void block_set(Frame *frame, const BlockPlan *plan, IrValue *block, uint32_t index, IrValues words);

// A cell is a mutable block that holds the words of one variable.
IrValue *cell_new(Frame *frame, IrValues words);
IrValues cell_get(Frame *frame, IrValue *cell, IrTypes types);
void cell_set(Frame *frame, IrValue *cell, IrValues words);

// The words of an immutable block of tag 0 that holds nothing else.
IrValues tuple_fields(Frame *frame, IrValue *tuple, IrTypes types);
