// oxlab sweep and oxlab report.
#include "checkpoint.h"
#include "commands.h"
#include "common/files.h"
#include "reports/report.h"
#include "store.h"
#include "study.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

static Workloads choose_workloads(const Lab *lab) {
    Strings whats = lab->options->operands;
    if (!whats.count && lab->options->suite) whats = lab_suite(lab);
    if (!whats.count) {
        Strings headline = string_split(lab->arena, "pi,forkjoin,trees", ',');
        FOR_EACH (name, headline)
            STRINGS_ADD(lab->arena, &whats, path_join(lab->arena, lab->installation.bundled, name));
    }
    Workloads workloads = {0};
    FOR_EACH (what, whats) VEC_PUSH(lab->arena, &workloads, lab_workload(lab, what));
    workloads_tell_apart(lab->arena, workloads);
    return workloads;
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

// The lock lasts until the process ends.
static void claim_folder(Arena *arena, const char *folder) {
    folder_make(arena, folder);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) fail("cannot open %s: %s", folder, strerror(errno));
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        fail("another sweep is writing to %s; choose another folder with --out", folder);
}

static void save_assembly(Arena *arena, const char *out, const Subject *subject) {
    const char *assembly = subject_assembly(arena, subject);
    if (!assembly) return;
    const char *path = arena_printf(arena, "%s/asm/%s.s", out, subject_file_stem(arena, subject));
    file_write(arena, path, slice_of(assembly));
}

// Results are saved after each workload, so that an interrupted sweep keeps what it has finished.
static Results measure_workloads(Lab *lab, Workloads workloads, const char *out) {
    Results results = {.machine = lab->machine};
    if (lab->options->suite)
        results.suite_baseline = toolchains_baseline(lab->arena, lab->toolchains);
    FOR_EACH (workload, workloads) {
        Subjects subjects = subjects_plan(lab, workload);
        study_run(lab, subjects, lab->options->quick, &results);
        results_save(lab->arena, &results, path_join(lab->arena, out, "results.json"));
        FOR_EACH (subject, subjects) save_assembly(lab->arena, out, subject);
    }
    return results;
}

static void write_html(Arena *arena, const Results *results, const char *folder) {
    const char *page = report_html(arena, results, installation_find(arena).assets,
                                   path_join(arena, folder, "plots"));
    const char *path = path_join(arena, folder, "report.html");
    file_write(arena, path, slice_of(page));
    printf("Report: %s\n", path_absolute(arena, path));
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
    store_add(lab->arena, lab->options->history, results->machine, entries);
}

int sweep_command(Arena *arena, const Options *options) {
    Lab lab = lab_open(arena, options, ALL_VARIANTS);
    lab.times_kernels = true;
    lab.simulates_caches = !options->quick;
    if (!options->no_limit) toolchains_add_c(arena, &lab.toolchains);
    Workloads workloads = choose_workloads(&lab);
    if (options->dry_run) {
        FOR_EACH (workload, workloads) list_measurements(&lab, workload);
        return EXIT_SUCCESS;
    }
    const char *out = options->out ? options->out : "oxlab-out";
    Commits commits = options->history ? committed_states(arena, workloads) : (Commits){0};
    claim_folder(arena, out);
    lab.cache = path_join(arena, out, "cache");
    toolchains_fingerprint(arena, lab.toolchains);
    Results results = measure_workloads(&lab, workloads, out);
    if (options->history) add_to_history(&lab, &results, workloads, commits);
    checkpoints_remove(&lab);
    printf("\n%s", report_text(arena, &results));
    write_html(arena, &results, out);
    return results_all_succeeded(&results) ? EXIT_SUCCESS : EXIT_FAILED_VARIANT;
}

// A format other than HTML is printed, and also saved beside the results if it has a file name.
typedef struct {
    const char *name, *file;
    const char *(*render)(Arena *arena, const Results *results);
} TextFormat;

static const TextFormat text_formats[] = {
    {"markdown", "report.md", report_markdown},
    {"csv", "report.csv", report_csv},
    {"text", NULL, report_text},
};

int report_command(Arena *arena, const Options *options) {
    const char *given = options->operands.items[0];
    const char *folder = path_is_folder(given) ? given : path_folder(arena, given);
    Results results = results_load(arena, given);
    if (!options->format || string_equal(options->format, "html")) {
        write_html(arena, &results, folder);
        return EXIT_SUCCESS;
    }
    for (const TextFormat *format = text_formats; format < text_formats + COUNT_OF(text_formats);
         format++) {
        if (!string_equal(options->format, format->name)) continue;
        const char *text = format->render(arena, &results);
        fputs(text, stdout);
        if (format->file) file_write(arena, path_join(arena, folder, format->file), slice_of(text));
        return EXIT_SUCCESS;
    }
    fail("there is no format `%s`; the formats are html, markdown, csv and text", options->format);
}
