// oxopt's command line.
#pragma once

#include "service/project.h"
#include "support/text.h"
#include "syntax/warnings.h"

typedef VEC(const char *) Arguments;

typedef enum { GOAL_BUILD, GOAL_CHECK, GOAL_SIGNATURE, GOAL_HELP, GOAL_VERSION, GOAL_WHERE } Goal;

typedef struct {
    Goal goal;
    ProjectOptions project;
    const char *output, *cpu;
    Arguments c_compiler, c_files, c_flags, link_flags;
    WarningSettings warnings;
    int level;
    uint32_t jobs;
    bool complete_object, watches;
    bool boxed, heap, no_inference, unsafe, keep_assembly, debug_info, explain_alloc;
    bool count_alloc;

    // For those who work on the compiler.
    const char *dump_ir, *skip_pass, *dump_llvm;
    bool verify, time_passes;
} Options;

// Returns NULL, or what is wrong with the arguments, of which the last is NULL.
const char *options_parse(Arena *arena, const char *const *arguments, Options *options);
void options_describe(Text *out);
// Whether the path ends as that of an OCaml or C source does.
bool options_names_source(const char *path);
