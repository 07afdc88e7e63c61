// The back end: finished IR to x86-64, through LLVM. No other folder sees LLVM.
#pragma once

#include "ir/ir.h"
#include "support/stopwatch.h"

typedef struct {
    int level;
    const char *cpu;  // NULL for this machine's.
    bool line_tables; // For debuggers, profilers and `.loc` lines.
    bool assembly;    // Write assembly rather than an object.
    bool verify;
    const char *llvm_ir_path; // If set, the optimised LLVM IR is written there too.
    Stopwatch *stopwatch;
} BackendOptions;

// Writes the program's code and data to `path`. Returns NULL, or what went wrong.
const char *backend_emit(IrProgram *program, const BackendOptions *options, const char *path);
