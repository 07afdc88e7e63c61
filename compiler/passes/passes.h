// The whole-program passes. Each requires and restores the normal form of ir/cfg.h; the comment at
// the top of its file says what it does.
#pragma once

#include "ir/ir.h"

typedef struct {
    int level;               // 0 runs only what a program needs to be correct.
    bool unbox_across_calls; // Numbers and blocks may change representation at calls.
    bool infer_regions;
    bool check_zero_alloc;
} PassOptions;

typedef void Pass(IrProgram *program, const PassOptions *options);

Pass simplify_run;
Pass share_run;
Pass promote_cells_run;
Pass separate_run;
Pass family_facts_run;
Pass derive_comparisons_run;
Pass defunctionalise_run;
Pass fuse_lists_run;
Pass flatten_run;
Pass narrow_arrays_run;
Pass unbox_run;
Pass carry_run;
Pass closure_entries_run;
Pass tail_modulo_cons_run;
Pass accumulate_run;
Pass unroll_recursion_run;
Pass idle_regions_run;
Pass infer_regions_run;
Pass zero_alloc_run;
Pass expand_run, pack_arguments_run;
Pass jam_loops_run;
Pass hoist_checks_run;
Pass return_exceptions_run;
Pass idle_handlers_run;
Pass sink_allocations_run;
Pass safepoints_run;
Pass keep_alive_run;

// Has the function checked, if it is annotated, and keeps it alive until then.
void zero_alloc_enlist(IrProgram *program, IrFunc *func);

// By function: whether it opens a region, or may leave data in its caller's.
bool *regions_touched(const IrProgram *program);

// Removes dead code and needless blocks from one function, whose graph may be in any form.
void tidy_func(IrProgram *program, IrFunc *func);

// The two halves of `share_run`, for one function.
void thread_jumps(IrProgram *program, IrFunc *func);
void share_func(IrProgram *program, IrFunc *func);

// Keeps only the functions, data and globals that the program can reach, and counts their uses.
// `prepare`, if given, is called on each function before its body is read.
void prune_program(IrProgram *program, void (*prepare)(void *context, IrFunc *func), void *context);
