#include "checkpoint.h"
#include "common/files.h"
#include "machine.h"
#include <unistd.h>

static const char *checkpoint_folder(const Lab *lab) {
    return path_join(lab->arena, lab->cache, "unfinished");
}

// A word that names a file stands for its content, wherever the file is.
static void add_word(Text *inputs, const char *folder, const char *word) {
    const char *content = file_fingerprint(inputs->arena, path_join(inputs->arena, folder, word));
    text_printf(inputs, "%s\n", content ? content : word);
}

static void add_trial(Text *inputs, const Lab *lab, const Trial *trial) {
    const Process *run = trial_process(lab, trial, PRODUCT_PROGRAM, (Strings){0});
    text_printf(inputs, "%s\n%s\n%s\n", row_label(lab->arena, trial->row), run->folder,
                strings_to_command(lab->arena, run->environment));
    FOR_EACH (word, run->command) add_word(inputs, run->folder, word);
}

static void add_workload(Text *inputs, const Workload *workload, long size) {
    text_printf(inputs, "%s\n%ld\n%s\n", workload->name, size,
                workload->kernel ? workload->kernel : "");
    if (workload->expected)
        add_word(inputs, workload->folder,
                 workload_fill_size(inputs->arena, workload->expected, size));
}

static void add_method(Text *inputs, const Lab *lab) {
    const Options *options = lab->options;
    text_printf(inputs, "%s\n%ld %g %d %d %d %d\n", machine_identity(lab->arena, lab->machine),
                options->rounds, options->budget_seconds, options->quick, options->suite,
                lab->simulates, lab->counts_sites);
    FOR_EACH (event, lab->events) text_printf(inputs, "%s\n", event.name);
    FOR_EACH (cpu, options->pinned_cpus) text_printf(inputs, "%ld\n", cpu);
}

const char *checkpoint_path(const Lab *lab, Trials trials) {
    if (!lab->cache) return NULL;
    Text inputs = {.arena = lab->arena};
    add_method(&inputs, lab);
    add_workload(&inputs, trials.items[0]->subject->workload, trials.items[0]->row->size);
    FOR_EACH (trial, trials) add_trial(&inputs, lab, trial);
    return arena_printf(lab->arena, "%s/%s.rows", checkpoint_folder(lab),
                        string_fingerprint(lab->arena, text_slice(&inputs)));
}

bool checkpoint_restore(const Lab *lab, Trials trials, const char *path) {
    if (!path || lab->options->fresh || !path_is_file(path)) return false;
    Rows rows = results_load(lab->arena, path).rows;
    if (rows.count != trials.count) return false;
    FOR_INDEX (i, trials) *trials.items[i]->row = *rows.items[i];
    return true;
}

// A failure may have come from whatever stopped the sweep, so it gets another try.
void checkpoint_store(const Lab *lab, Trials trials, const char *path) {
    Results results = {0};
    FOR_EACH (trial, trials) VEC_PUSH(lab->arena, &results.rows, trial->row);
    if (path && results_all_succeeded(&results)) results_save(lab->arena, &results, path);
}

void checkpoints_remove(const Lab *lab) {
    Strings paths = folder_match(lab->arena, checkpoint_folder(lab), "*.rows");
    FOR_EACH (path, paths) unlink(path);
    rmdir(checkpoint_folder(lab));
}
