// The back end: finished IR to x86-64, through LLVM. No other folder sees LLVM.
#pragma once

#include "ir/ir.h"

typedef struct {
    int level;
    const char *cpu;  // NULL for this machine's.
    bool line_tables; // For debuggers, profilers and `.loc` lines.
    bool assembly;    // Give one file of assembly rather than objects.
    bool whole;       // Give one object.
    bool position_independent;
    bool verify;
    const char *llvm_ir_path; // If set, the optimised LLVM IR is written there too.
    uint32_t jobs;
} BackendOptions;

enum { CODE_KEY_BYTES = 32 };

// What one partition of the program was compiled to.
typedef struct {
    Slice bytes;
    char key[CODE_KEY_BYTES]; // A hash of all that LLVM was given.
} CodeFile;

// A zeroed Code is empty, and freeing its arena frees all of it.
typedef struct {
    Arena arena;
    VEC(CodeFile) files;
    uint32_t generated_count; // The other files were taken over.
} Code;

bool backend_knows_cpu(const char *name);

// Fills the empty `code`, and returns NULL or what went wrong. Unless `earlier` is NULL, the files
// get keys, and those that it holds already are taken from it.
const char *backend_emit(IrProgram *program, const BackendOptions *options, const Code *earlier,
                         Code *code);
