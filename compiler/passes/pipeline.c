#include "passes/pipeline.h"
#include "ir/print.h"
#include "ir/verify.h"

static void prepare_run(IrProgram *program, const PassOptions *options) {
    program->is_user_source = NEW_ARRAY(program->arena, bool, program->comp->sources.count + 1);
    FOR_EACH (func, program->funcs) {
        program->is_user_source[func->span.source] = func->span.source && !func->in_library;
        tidy_func(program, func);
        // The others are enlisted when their closure is made, and their captures are known.
        if (options->check_zero_alloc && !func->capture_count) zero_alloc_enlist(program, func);
    }
}

static const struct {
    const char *name;
    Pass *run;
    int level; // The lowest optimisation level that runs it.
} passes[] = {
    {"lower", prepare_run, 0},
    // The first run removes modules. Inlining kills closures, which frees the references that
    // they captured, and the next run knows which functions are left with one caller.
    {"simplify", simplify_run, 0},
    {"promote-cells", promote_cells_run, 0},
    {"simplify", simplify_run, 1},
    {"promote-cells", promote_cells_run, 1},
    // Closures that are only passed down dissolve here, before they would need an entry.
    {"unbox", unbox_run, 1},
    // Every analysis of families gains by this, and none has run yet.
    {"separate", separate_run, 3},
    {"family-facts", family_facts_run, 2},
    {"simplify", simplify_run, 2},
    {"promote-cells", promote_cells_run, 2},
    // A list's producer is now specialised on its function, and its regions are mostly empty.
    {"idle-regions", idle_regions_run, 2},
    {"fuse-lists", fuse_lists_run, 2},
    // This comes first, as what the runtime compares must keep its representation.
    {"derive-comparisons", derive_comparisons_run, 2},
    // No function is specialised on a closure after this, and captured numbers can be flattened.
    {"defunctionalise", defunctionalise_run, 2},
    // Numbers go into their records first, and then those records into theirs.
    {"flatten", flatten_run, 2},
    {"flatten", flatten_run, 2},
    {"narrow-arrays", narrow_arrays_run, 2},
    {"family-facts", family_facts_run, 2},
    {"simplify", simplify_run, 2},
    // Code that Jtrt makes at run time starts from the IR as it is here, and goes through the rest.
    // So no later pass may change how data lies in memory, or assume that it sees every closure.
    {"carry", carry_run, 0},
    {"closure-entries", closure_entries_run, 0},
    {"unbox", unbox_run, 1},
    {"simplify", simplify_run, 1},
    {"promote-cells", promote_cells_run, 1},
    {"unbox", unbox_run, 1},
    // What is still allocated now is here to stay, so it is worth placing.
    {"idle-regions", idle_regions_run, 1},
    {"infer-regions", infer_regions_run, 2},
    {"tail-modulo-cons", tail_modulo_cons_run, 0},
    {"accumulate", accumulate_run, 2},
    {"unroll-recursion", unroll_recursion_run, 3},
    {"simplify", simplify_run, 2},
    {"expand", expand_run, 0},
    {"share", share_run, 1},
    {"pack-arguments", pack_arguments_run, 0},
    {"jam-loops", jam_loops_run, 3},
    {"hoist-checks", hoist_checks_run, 2},
    {"promote-cells", promote_cells_run, 2},
    // The check must see allocations where they end up, and which paths raise.
    {"sink-allocations", sink_allocations_run, 1},
    {"zero-alloc", zero_alloc_run, 0},
    {"return-exceptions", return_exceptions_run, 2},
    {"idle-handlers", idle_handlers_run, 2},
    {"safepoints", safepoints_run, 0},
    {"keep-alive", keep_alive_run, 0},
};

static bool is_named(size_t pass, const char *name) {
    return name && strcmp(passes[pass].name, name) == 0;
}

int pipeline_lowest_level(const char *name) {
    int lowest = -1;
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (is_named(i, name) && (lowest < 0 || passes[i].level < lowest)) lowest = passes[i].level;
    return lowest;
}

const char *pipeline_run(IrProgram *program, PassOptions options, const PipelineDebug *debug) {
    size_t first = 0;
    while (program->is_fragment && passes[first++].run != carry_run) continue;
    for (size_t i = first; i < COUNT_OF(passes); i++) {
        if (passes[i].level > options.level || is_named(i, debug->skip)) continue;
        passes[i].run(program, &options);
        stopwatch_lap(debug->stopwatch, passes[i].name);
        if (is_named(i, debug->dump_after)) {
            text_printf(debug->log, "; after %s\n", passes[i].name);
            ir_print_program(program, debug->log);
        }
        const char *problem = debug->verify ? ir_verify(program) : NULL;
        if (problem) return arena_printf(program->arena, "after %s, %s", passes[i].name, problem);
    }
    return NULL;
}
