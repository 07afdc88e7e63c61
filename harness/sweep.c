// oxlab sweep.
#include "checkpoint.h"
#include "commands.h"
#include "common/files.h"
#include "output.h"
#include "slurm.h"
#include "store.h"
#include "study.h"
#include <unistd.h>

static Shard parse_shard(Arena *arena, const char *text) {
    Shard shard = {0};
    if (!text) return shard;
    Strings parts = string_split(arena, text, '/');
    if (parts.count != 2 || !string_to_long(parts.items[0], &shard.number) ||
        !string_to_long(parts.items[1], &shard.count) || !shard_is_valid(shard))
        fail("--shard takes K/N, with K from 1 to N and N at most %d, not `%s`", MOST_SHARDS, text);
    return shard;
}

// A workload is never split, since its variants can only be compared on one machine.
static Workloads workloads_of_shard(Arena *arena, Workloads all, Shard shard) {
    if (!shard.count) return all;
    Workloads own = {0};
    for (long i = shard.number - 1; i < all.count; i += shard.count)
        VEC_PUSH(arena, &own, all.items[i]);
    return own;
}

static void list_measurements(const Lab *lab, const Workload *workload) {
    Arena *arena = lab->arena;
    Subjects subjects = subjects_plan(lab, workload);
    Settings settings = study_settings(arena, subjects.items[0], lab->options->quick);
    FOR_EACH (setting, settings)
        FOR_EACH (subject, subjects)
            printf("%s: %s\n", study_setting_label(arena, workload, setting),
                   variant_label(arena, subject->build->toolchain, subject->build->variant));
}

static void save_assembly(Arena *arena, const char *out, const Subject *subject) {
    const char *assembly = subject_assembly(arena, subject);
    if (!assembly) return;
    const char *path = arena_printf(arena, "%s/asm/%s.s", out, subject_file_stem(arena, subject));
    file_write(arena, path, slice_of(assembly));
}

// What is finished is saved after each workload, but it replaces an earlier sweep's results only
// once it is complete.
static Results measure_workloads(Lab *lab, Workloads workloads, Shard shard) {
    Arena *arena = lab->arena;
    Results results = {.machine = lab->machine, .shard = shard};
    if (lab->options->suite) results.suite_baseline = toolchains_baseline(arena, lab->toolchains);
    const char *final = path_join(arena, lab->out, RESULTS_NAME);
    const char *aside = path_join(arena, lab->cache, "unfinished.json");
    const char *interim = path_is_file(final) || shard.count ? aside : final;
    FOR_EACH (workload, workloads) {
        Subjects subjects = subjects_plan(lab, workload);
        study_run(lab, subjects, lab->options->quick, &results);
        if (workload != VEC_LAST(workloads)) results_save(arena, &results, interim);
        FOR_EACH (subject, subjects) save_assembly(arena, lab->out, subject);
    }
    results_save(arena, &results, final);
    unlink(aside);
    return results;
}

// One for each workload. Measurements of uncommitted changes would belong to no commit.
static Commits committed_states(Arena *arena, Workloads workloads) {
    Commits commits = {0};
    FOR_EACH (workload, workloads) {
        const char *hash = revision_resolve(arena, workload->folder, "HEAD");
        if (!hash || revision_has_changes(arena, workload->folder))
            fail("--history needs %s to be in a git repository, with its changes committed",
                 workload->folder);
        VEC_PUSH(arena, &commits, revision_describe(arena, workload->folder, hash));
    }
    return commits;
}

static void add_to_history(const Lab *lab, const Results *results, Workloads workloads,
                           Commits commits) {
    Entries entries = {0};
    FOR_INDEX (i, commits)
        FOR_EACH (row, results->rows)
            if (string_equal(row->workload, workloads.items[i]->name))
                VEC_PUSH(lab->arena, &entries, (Entry){commits.items[i], workloads.items[i], row});
    store_add(lab, lab->options->history, entries);
}

static int sweep_here(Lab *lab, Workloads workloads, Shard shard) {
    Arena *arena = lab->arena;
    const Options *options = lab->options;
    Commits commits = options->history ? committed_states(arena, workloads) : (Commits){0};
    lab->cache = path_join(arena, lab->out, "cache");
    toolchains_fingerprint(arena, lab->toolchains);
    Results results = measure_workloads(lab, workloads, shard);
    if (options->history) add_to_history(lab, &results, workloads, commits);
    checkpoints_remove(lab);
    return output_publish(arena, &results, lab->out);
}

int sweep_command(Arena *arena, const Options *options) {
    Shard shard = parse_shard(arena, options->shard);
    if (options->sbatch && !options->slurm) fail("--sbatch needs --slurm");
    Lab lab = lab_open(arena, options, ALL_VARIANTS);
    lab.times_kernels = lab.wants_self_reports = true;
    lab.simulates_caches = !options->quick;
    lab.counts_sites = !options->no_sites;
    if (!options->no_limit) toolchains_add_c(arena, &lab.toolchains);
    Workloads workloads = workloads_of_shard(arena, lab_workloads(&lab, options->operands), shard);
    if (options->dry_run) {
        FOR_EACH (workload, workloads) list_measurements(&lab, workload);
        return EXIT_SUCCESS;
    }
    lab.out = output_claim(arena, options->out);
    return options->slurm ? slurm_sweep(&lab, workloads.count) : sweep_here(&lab, workloads, shard);
}
