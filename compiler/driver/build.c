#include "driver/build.h"
#include "driver/link.h"
#include "lower/lower.h"
#include "passes/count_alloc.h"
#include "passes/pipeline.h"
#include "support/diag.h"
#include "support/stopwatch.h"
#include "support/workers.h"

enum { MOST_ERRORS_SHOWN = 20 };

typedef struct {
    Builder *builder;
    Options options;
    Compilation comp;
    Text out, log; // For standard output and standard error.
    Stopwatch stopwatch;
    OxoptResult result;
} Driver;

static bool fail(Driver *driver, int status, const char *problem) {
    if (!problem) return false;
    text_printf(&driver->log, "oxopt: %s: %s\n",
                status == STATUS_ERROR ? "Error" : "internal error", problem);
    driver->result.status = status;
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
    if (comp->error_count) driver->result.status = STATUS_ERROR;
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
    if (!driver->builder->is_reused) workspace_drop_trees(driver->builder->workspace);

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
    Builder *builder = driver->builder;
    const Code *earlier = builder->is_reused ? &builder->code : NULL;
    bool failed = fail(driver, STATUS_ERROR, backend_emit(program, &backend, earlier, &code));
    stopwatch_lap(&driver->stopwatch, "llvm");
    arena_free(&builder->code.arena);
    builder->code = failed ? (Code){.arena = code.arena} : code;
    if (failed) return;
    driver->result.partitions = code.files.count;
    driver->result.partitions_generated = code.generated_count;
    fail(driver, STATUS_ERROR, link_program(options, &code, libraries, &driver->log));
    stopwatch_lap(&driver->stopwatch, "link");
}

static Project check(Driver *driver) {
    Arena *arena = driver->log.arena;
    Builder *builder = driver->builder;
    ProjectOptions options = driver->options.project;
    options.load_path.reader = builder->reader;
    options.load_path.library_folder = arena_printf(arena, "%s/stdlib", link_home(arena));
    options.trusts_library = driver->options.goal != GOAL_BUILD;
    options.keeps_trees = driver->options.goal != GOAL_CHECK;
    options.jobs = driver->options.jobs;
    if (!builder->workspace) builder->workspace = workspace_new();
    return project_check(builder->workspace, &driver->comp, &options);
}

static void compile(Driver *driver) {
    const Options *options = &driver->options;
    driver->stopwatch = stopwatch_start(options->time_passes ? &driver->log : NULL);
    Project project = check(driver);
    driver->result.files = project.file_count;
    driver->result.files_checked = project.checked_count;
    if (phase_failed(driver, "check")) return;
    if (options->goal == GOAL_SIGNATURE) project_print_signatures(&project, &driver->out);
    if (options->goal == GOAL_BUILD) build(driver, &project);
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

static OxoptResult result_of(Driver *driver) {
    driver->result.output = text_string(&driver->out);
    driver->result.messages = text_string(&driver->log);
    return driver->result;
}

OxoptResult builder_run(Builder *builder, const Options *options, Arena *arena) {
    Driver driver = {builder, *options, .out.arena = arena, .log.arena = arena};
    int error = workers_run_one(pursue_goal, &driver);
    if (error)
        fail(&driver, STATUS_ERROR,
             arena_printf(arena, "cannot start a thread: %s", strerror(error)));
    arena_free(&driver.comp.arena);
    return result_of(&driver);
}

void builder_free(Builder *builder) {
    if (builder->workspace) workspace_free(builder->workspace);
    arena_free(&builder->code.arena);
}

OxoptResult result_of_bad_usage(Arena *arena, const char *problem) {
    Driver driver = {.log.arena = arena};
    fail(&driver, STATUS_ERROR, problem);
    text_add(&driver.log, "Try oxopt --help.\n");
    return result_of(&driver);
}
