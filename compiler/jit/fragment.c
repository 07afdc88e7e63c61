// The compiler as a running program calls it. A fragment is a small IR program of its own: it is
// unfolded from the image, and then goes through the rest of the pipeline that the image left.

#include "backend/backend.h"
#include "backend/orc.h"
#include "jit/pool.h"
#include "passes/pipeline.h"
#include "passes/unfold.h"

enum { LEVEL = 3 };

typedef struct Fragment {
    Compilation comp;
    Image image;
} Fragment;

// The entry of the closure that `main` returns takes its place, and so is what the back end
// exports.
static void promote_entry(IrProgram *program) {
    const IrValue *closure = program->main->blocks.items[0]->exit.args.items[0];
    program->main = closure->block.form->func;
    prune_program(program, NULL, NULL);
}

static const char *specialise(Fragment *fragment, OxrtSpecialisation *job,
                              const OxrtProcess *process) {
    Image *image = &fragment->image;
    IrProgram *program = ir_program_new(&fragment->comp);
    program->is_fragment = true;
    program->is_user_source = NEW(program->arena, bool);
    if (!image_open(image, program, process))
        return "the program's IR was written by another version of oxopt";
    image->options.level = LEVEL;
    const char *problem = unfold_closure(image, job->closure);
    if (problem) return problem;

    Stopwatch stopwatch = stopwatch_start(NULL);
    PipelineDebug debug = {.verify = process->verifies, .stopwatch = &stopwatch};
    if ((problem = pipeline_run(program, image->options, &debug))) return problem;
    promote_entry(program);
    job->pool = pool_bind(image);
    return job->pool ? NULL : "there is no memory for its constants";
}

void oxopt_jit_specialise(OxrtSpecialisation *job, const OxrtProcess *process) {
    job->fragment = calloc(1, sizeof(Fragment));
    job->problem = job->fragment ? specialise(job->fragment, job, process) : "memory has run out";
}

static const char *generate(Fragment *fragment, bool as_assembly, Slice *output) {
    BackendOptions options = {.level = LEVEL,
                              .assembly = as_assembly,
                              .whole = true,
                              .verify = fragment->image.process->verifies,
                              .jobs = 1};
    Code code = {0};
    const char *problem = backend_emit(fragment->image.program, &options, NULL, &code);
    Slice bytes = code.files.items[0].bytes;
    Text copy = {.arena = &fragment->comp.arena};
    text_add_slice(&copy, bytes);
    *output = text_slice(&copy);
    arena_free(&code.arena);
    return problem;
}

void oxopt_jit_compile(OxrtSpecialisation *job, OxrtCodeMemory *memory) {
    Slice object, assembly;
    Linked linked = {0};
    if ((job->problem = generate(job->fragment, false, &object))) return;
    Arena *arena = &job->fragment->comp.arena;
    if ((job->problem = orc_link(arena, object, "oxrt_specialised", memory, &linked))) return;
    job->code = linked.symbol;
    job->unwind_info = linked.unwind_info;
    if (job->wants_assembly && !generate(job->fragment, true, &assembly))
        job->assembly = assembly.data;
}

void oxopt_jit_finish(OxrtSpecialisation *job) {
    if (job->fragment) arena_free(&job->fragment->comp.arena);
    free(job->fragment);
}
