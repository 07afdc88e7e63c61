// The run-time values of paths, and the fields of modules.
//
// A module has one word for each field. An unboxed value is put in a block of its own for that,
// which the simplifier removes along with the module.
#pragma once

#include "lower/repr.h"
#include "typing/env.h"

IrValues lower_value_path(Frame *frame, const Env *env, const Path *path, const Repr *repr);
IrValue *lower_module_path(Frame *frame, const Env *env, const Path *path);
IrValue *lower_extension_path(Frame *frame, const Env *env, const Path *path);
// `unit.module.name` in the standard library, which the program must have loaded.
IrValue *lower_library_value(Frame *frame, const char *unit, const char *module, const char *name);

// The value as it was before any structure bound it.
const IrValue *module_value_source(const IrValue *value);
IrValue *module_field(Frame *frame, IrValue *module, uint32_t position);
IrValue *field_of_words(Frame *frame, IrValues words);
IrValues words_of_field(Frame *frame, IrValue *field, const Repr *repr);
