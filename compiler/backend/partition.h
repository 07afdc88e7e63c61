// Names the program's code and data, and deals them into partitions, which LLVM compiles apart.
//
// The result depends only on the program, so the executable is the same for any number of threads.
// An edit changes the names and partitions of little else than what it touches, so the code of the
// other partitions can be kept.
#pragma once

#include "backend/convention.h"

typedef struct {
    IrFuncs funcs;
    IrValues data; // The strings, static blocks and globals that it defines.
    uint32_t size;
    bool has_main;
    bool is_hasty; // It is compiled as at -O0, whatever the level.
} Partition;

// A field of a static block that holds a global's content.
typedef struct {
    IrValue *block;
    uint32_t field;
} GlobalCopy;

typedef struct {
    const char *name;
    const Partition *owner;
    VEC(GlobalCopy) copies; // Of a global.
} DataPlan;

typedef struct {
    IrProgram *program;
    const Prototype *prototypes; // These two are by function id.
    const char **func_names;
    DataPlan *data; // By id.
    VEC(Partition *) partitions;
    bool has_hasty;
} CodePlan;

// With `whole`, there is one partition. Threads may share the plan, which nothing changes.
const CodePlan *code_plan(IrProgram *program, bool whole);
