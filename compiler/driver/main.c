// The oxopt command: runs the phases in order, and is the only part that prints or exits.

#include "backend/backend.h"
#include "driver/link.h"
#include "lower/lower.h"
#include "passes/count_alloc.h"
#include "passes/pipeline.h"
#include "support/diag.h"
#include "support/stopwatch.h"
#include "support/workers.h"
#include <stdio.h>

enum { STATUS_OK = 0, STATUS_ERROR = 2, STATUS_INTERNAL_ERROR = 3, MOST_ERRORS_SHOWN = 20 };

typedef struct {
    Compilation comp;
    Options options;
    Text out, log; // For standard output and standard error.
    Stopwatch stopwatch;
    int status;
} Driver;

static bool fail(Driver *driver, int status, const char *problem) {
    if (!problem) return false;
    text_printf(&driver->log, "oxopt: %s: %s\n",
                status == STATUS_ERROR ? "Error" : "internal error", problem);
    driver->status = status;
    return true;
}

// Logs what the phase that just ended found, and returns whether that stops the build.
static bool phase_failed(Driver *driver, const char *name) {
    Compilation *comp = &driver->comp;
    stopwatch_lap(&driver->stopwatch, name);
    warnings_filter(comp, &driver->options.warnings);
    uint32_t errors = 0;
    FOR_EACH (diag, comp->diags)
        if ((errors += !diag->warning) <= MOST_ERRORS_SHOWN) diag_render(comp, diag, &driver->log);
    comp->diags.count = 0;
    if (comp->error_count) driver->status = STATUS_ERROR;
    return comp->error_count > 0;
}

static IrProgram *optimised_program(Driver *driver, const Project *project) {
    const Options *options = &driver->options;
    LowerOptions lowering = {.boxed = options->boxed,
                             .regions = !options->heap,
                             .unsafe = options->unsafe,
                             .traces_raises = options->debug_info};
    IrProgram *program = lower_program(&driver->comp, project, lowering);
    if (phase_failed(driver, "lower")) return NULL;

    AllocSites *sites =
        options->explain_alloc || options->count_alloc ? explain_alloc_start(program) : NULL;
    PassOptions passes = {
        .level = options->level,
        .unbox_across_calls = !options->boxed && !options->no_inference,
        .infer_regions = !options->heap && !options->no_inference,
        .check_zero_alloc = !options->boxed && !options->heap && options->level > 0,
    };
    PipelineDebug debug = {options->skip_pass, options->dump_ir, options->verify,
                           &driver->stopwatch, &driver->log};
    if (fail(driver, STATUS_INTERNAL_ERROR, pipeline_run(program, passes, &debug))) return NULL;
    if (sites) explain_alloc_finish(sites, &passes);
    if (options->explain_alloc) explain_alloc_print(sites, &driver->out);
    if (options->count_alloc) count_alloc_run(program, sites);
    return phase_failed(driver, "report") ? NULL : program;
}

static void build(Driver *driver, const Project *project) {
    const Options *options = &driver->options;
    if (fail(driver, STATUS_ERROR, link_check_output(&driver->comp.arena, options))) return;
    IrProgram *program = optimised_program(driver, project);
    if (!program) return;
    BackendOptions backend = {.level = options->level,
                              .cpu = options->cpu,
                              .line_tables = options->debug_info || options->keep_assembly,
                              .assembly = options->keep_assembly,
                              .position_independent = options->complete_object,
                              .verify = options->verify,
                              .llvm_ir_path = options->dump_llvm,
                              .jobs = options->jobs};
    Code code = {0};
    Arguments libraries = {0};
    if (program->carries_ir &&
        fail(driver, STATUS_ERROR, link_add_specialiser(program->arena, options, &libraries)))
        return;
    bool failed = fail(driver, STATUS_ERROR, backend_emit(program, &backend, NULL, &code));
    stopwatch_lap(&driver->stopwatch, "llvm");
    if (!failed) fail(driver, STATUS_ERROR, link_program(options, &code, libraries, &driver->log));
    stopwatch_lap(&driver->stopwatch, "link");
    arena_free(&code.arena);
}

static void compile(Driver *driver) {
    Text *out = &driver->out;
    Options *options = &driver->options;
    options->project.load_path.reader = file_reader_on_disk();
    options->project.load_path.library_folder =
        arena_printf(out->arena, "%s/stdlib", link_home(out->arena));
    options->project.trusts_library = options->goal != GOAL_BUILD;
    driver->stopwatch = stopwatch_start(options->time_passes ? &driver->log : NULL);
    options->project.keeps_trees = options->goal != GOAL_CHECK;
    options->project.jobs = options->jobs;
    Workspace *workspace = workspace_new();
    Project project = project_check(workspace, &driver->comp, &options->project);
    bool is_valid = !phase_failed(driver, "check");
    if (is_valid && options->goal == GOAL_SIGNATURE) project_print_signatures(&project, out);
    if (is_valid && options->goal == GOAL_BUILD) build(driver, &project);
    workspace_free(workspace);
}

static void pursue_goal(void *argument) {
    Driver *driver = argument;
    Text *out = &driver->out;
    switch (driver->options.goal) {
    case GOAL_HELP: options_describe(out); break;
    case GOAL_VERSION: text_add(out, "oxopt " OXLAB_VERSION "\n"); break;
    case GOAL_WHERE: text_printf(out, "%s/include\n", link_home(out->arena)); break;
    case GOAL_BUILD:
    case GOAL_CHECK:
    case GOAL_SIGNATURE: compile(driver); break;
    }
}

int main(int argc, char **argv) {
    Driver driver = {.out.arena = &driver.comp.arena, .log.arena = &driver.comp.arena};
    const char *problem = options_parse(&driver.comp.arena, argc, argv, &driver.options);
    if (fail(&driver, STATUS_ERROR, problem)) text_add(&driver.log, "Try oxopt --help.\n");
    int error = problem ? 0 : workers_run_one(pursue_goal, &driver);
    fail(&driver, STATUS_ERROR, error ? strerror(error) : NULL);
    (void)fputs(text_string(&driver.out), stdout);
    (void)fputs(text_string(&driver.log), stderr);
    arena_free(&driver.comp.arena);
    return driver.status;
}
