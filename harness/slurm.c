#include "slurm.h"
#include "common/files.h"
#include "merge.h"

// The name is this process's own, since the job's number is known only once sbatch ends.
typedef struct {
    Arena *arena;
    const char *name;
    bool is_running;
} Job;

static void cancel_job(int exit_status __attribute__((unused)), void *context) {
    const Job *job = context;
    if (job->is_running && !PROCESS_ASK(job->arena, "scancel", "--me", "--name", job->name))
        fprintf(stderr, "oxlab: cannot cancel the Slurm job; try `scancel --name %s`\n", job->name);
}

static const char *quote(Arena *arena, const char *word) {
    return strings_to_command(arena, (Strings){.items = &word, .count = 1});
}

// The line of shell that each task runs: this sweep again, for one shard.
static const char *task_command(const Lab *lab, const char *shards, unsigned count) {
    Arena *arena = lab->arena;
    const Options *options = lab->options;
    Strings before = {0}, after = {0};
    STRINGS_ADD(arena, &before, path_absolute(arena, "/proc/self/exe"), "sweep");
    strings_add_all(arena, &before, options->operands);
    strings_add_all(arena, &before, options->forwarded);
    STRINGS_ADD(arena, &after, "--");
    strings_add_all(arena, &after, options->program_arguments);
    return arena_printf(
        arena, "cd %s && exec %s --shard=$SLURM_ARRAY_TASK_ID/%u --out=%s/$SLURM_ARRAY_TASK_ID %s",
        quote(arena, path_absolute(arena, ".")), strings_to_command(arena, before), count,
        quote(arena, shards), strings_to_command(arena, after));
}

// Each task has a node to itself, since neighbours would blur its times.
static void run_array(const Lab *lab, const char *shards, unsigned count) {
    Arena *arena = lab->arena;
    Job *job = NEW(arena, Job);
    *job = (Job){arena, arena_printf(arena, "oxlab-%08x", arc4random()), true};
    Process sbatch = {0};
    STRINGS_ADD(arena, &sbatch.command, "sbatch", "--nodes=1", "--exclusive");
    if (lab->options->sbatch)
        strings_add_all(arena, &sbatch.command, string_to_words(arena, lab->options->sbatch));
    STRINGS_ADD(arena, &sbatch.command, "--wait", "--parsable", "--job-name", job->name,
                arena_printf(arena, "--array=1-%u", count), "--chdir", shards, "--output=%a.log",
                "--wrap", task_command(lab, shards, count));
    lab_progress(lab, "waiting for the Slurm job %s; its tasks write to %s", job->name, shards);
    on_exit(cancel_job, job);
    bool succeeded = process_run(arena, &sbatch);
    job->is_running = sbatch.end != PROCESS_EXITED;
    // sbatch also fails when a task does, but by then it has printed the job's number.
    if (!succeeded && !sbatch.output.length)
        fail("sbatch, from the package slurm-client, could not submit the job: %s",
             process_describe_failure(arena, &sbatch));
}

static const char *shard_results(Arena *arena, const char *shards, unsigned number) {
    return arena_printf(arena, "%s/%u/" RESULTS_NAME, shards, number);
}

int slurm_sweep(const Lab *lab, unsigned workload_count) {
    Arena *arena = lab->arena;
    if (lab->options->shard) fail("--slurm makes its own shards, so it takes no --shard");
    if (lab->options->history)
        fail("--slurm takes no --history: SQLite is not safe to share between nodes");
    folder_make(arena, path_join(arena, lab->out, "shards"));
    const char *shards = path_absolute(arena, path_join(arena, lab->out, "shards"));
    // An earlier sweep's shard must not stand in for a task that fails.
    for (unsigned number = 1; number <= workload_count; number++) {
        const char *path = shard_results(arena, shards, number);
        rename(path, arena_printf(arena, "%s.old", path));
    }
    run_array(lab, shards, workload_count);
    Strings finished = {0};
    for (unsigned number = 1; number <= workload_count; number++)
        if (path_is_file(shard_results(arena, shards, number)))
            VEC_PUSH(arena, &finished, shard_results(arena, shards, number));
        else
            lab_progress(lab, "task %u left no results; see %s/%u.log", number, shards, number);
    if (!finished.count) fail("no task of the Slurm job finished");
    return merge_into(arena, finished, lab->out);
}
