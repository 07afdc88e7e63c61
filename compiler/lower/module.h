// Modules. A structure is an immutable block, and a functor is a closure that builds one.
#pragma once

#include "lower/frame.h"

// `path` is what stands before the names of the module's exceptions. It is NULL inside an
// expression, where they have bare names.
IrValue *lower_module(Frame *frame, const TypedModule *module, const char *path);
// The same for a module that is bound to a name, which its functions and exceptions then carry.
IrValue *lower_named_module(Frame *frame, ModuleBinding binding, const char *outer_path);
void lower_item(Frame *frame, const TypedItem *item, const char *path);

// Binds what a structure defines, in a way that lets the simplifier make it static or global.
void bind_module_value(Frame *frame, const Ident *ident, IrValues words);
