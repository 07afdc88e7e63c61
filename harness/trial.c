#include "trial.h"
#include "common/files.h"
#include <unistd.h>

enum { MOST_QUOTED_CHARACTERS = 200 };

bool trial_is_ok(const Trial *trial) {
    return trial->row->status == STATUS_OK;
}

static void set_failure(Arena *arena, Row *row, Status status, const char *detail) {
    Row *blank = row_like(arena, row);
    blank->status = status;
    blank->detail = detail;
    *row = *blank;
}

Trial *trial_new(Arena *arena, Subject *subject, long size, long threads) {
    Trial *trial = NEW(arena, Trial);
    *trial = (Trial){.subject = subject, .row = row_new(arena)};
    trial->row->workload = subject->workload->name;
    trial->row->toolchain = subject->build->toolchain;
    trial->row->variant = subject->build->variant;
    trial->row->size = size;
    trial->row->threads = threads;
    trial->row->detail = subject_failure(arena, subject, PRODUCT_PROGRAM);
    if (trial->row->detail) trial->row->status = STATUS_BUILD_FAILED;
    return trial;
}

Process *trial_process(const Lab *lab, const Trial *trial, Product product, Strings wrapper) {
    Arena *arena = lab->arena;
    const Workload *workload = trial->subject->workload;
    Process *process = NEW(arena, Process);
    *process = (Process){.folder = workload->run_folder, .timeout_seconds = lab->timeout_seconds};
    strings_add_all(arena, &process->command, wrapper);
    strings_add_all(arena, &process->command, subject_command(arena, trial->subject, product));
    Strings arguments =
        product == PRODUCT_KERNEL ? string_split(arena, SIZE_PLACEHOLDER, ' ') : workload->args;
    FOR_EACH (argument, arguments)
        VEC_PUSH(arena, &process->command, workload_fill_size(arena, argument, trial->row->size));
    STRINGS_ADD(arena, &process->environment,
                arena_printf(arena, "OXRT_THREADS=%ld", trial->row->threads));
    strings_add_all(arena, &process->environment, lab->options->environment);
    strings_add_all(arena, &process->environment, trial->subject->toolchain->environment);
    return process;
}

void trial_fail(Arena *arena, const Trial *trial, const Process *process) {
    Status status = process->end == PROCESS_TIMED_OUT ? STATUS_TIMED_OUT : STATUS_CRASHED;
    set_failure(arena, trial->row, status, process_describe_failure(arena, process));
}

void trial_note(Arena *arena, const Trial *trial, const char *what, const char *why) {
    const char *earlier = trial->row->detail;
    trial->row->detail = arena_printf(arena, "%s%sno %s: %s", earlier ? earlier : "",
                                      earlier ? "\n" : "", what, why);
}

const char *trial_scratch_file(Arena *arena, const Trial *trial, const char *name) {
    const char *path = path_join(arena, trial->subject->folders[PRODUCT_PROGRAM], name);
    unlink(path);
    return path;
}

void trial_check(const Lab *lab, Trial *trial) {
    if (!trial_is_ok(trial)) return;
    Process *process = trial_process(lab, trial, PRODUCT_PROGRAM, (Strings){0});
    double start = clock_seconds();
    trial->row->counters = counters_run(lab->arena, lab->events, process);
    trial->check_seconds = clock_seconds() - start;
    trial->answer = process->output;
    trial->row->answer_hash = string_fingerprint(lab->arena, trial->answer);
    if (!process_succeeded(process)) trial_fail(lab->arena, trial, process);
}

// In a tie, the first trial's answer wins.
static Slice majority_answer(Trials trials) {
    Slice answer = slice_of("");
    unsigned most_votes = 0;
    FOR_EACH (candidate, trials) {
        unsigned votes = 0;
        FOR_EACH (voter, trials)
            votes += trial_is_ok(voter) && slice_equal(voter->answer, candidate->answer);
        if (votes > most_votes) answer = candidate->answer;
        most_votes = MAX(most_votes, votes);
    }
    return answer;
}

// NULL if the workload has none for this size.
static const char *expected_file(const Lab *lab, const Trial *trial) {
    const Workload *workload = trial->subject->workload;
    if (!workload->expected) return NULL;
    const char *name = workload_fill_size(lab->arena, workload->expected, trial->row->size);
    const char *path = workload_path(lab->arena, workload, name);
    return path_is_file(path) || !lab->options->sizes.count ? path : NULL;
}

static Slice without_final_newlines(Slice text) {
    while (text.length && text.data[text.length - 1] == '\n') text.length--;
    return text;
}

static const char *quote_line(Arena *arena, Slice text, size_t start) {
    if (start >= text.length) return "nothing";
    size_t length = MIN(strcspn(text.data + start, "\n"), MOST_QUOTED_CHARACTERS);
    return string_printable(arena, arena_printf(arena, "\"%.*s\"", (int)length, text.data + start));
}

static const char *describe_difference(Arena *arena, Slice found, Slice wanted,
                                       const char *authority) {
    size_t line = 1, start = 0;
    for (size_t i = 0; i < MIN(found.length, wanted.length) && found.data[i] == wanted.data[i]; i++)
        if (found.data[i] == '\n') {
            line++;
            start = i + 1;
        }
    return arena_printf(arena, "line %zu is %s, but %s %s", line, quote_line(arena, found, start),
                        authority, quote_line(arena, wanted, start));
}

void trials_judge_answers(const Lab *lab, Trials trials) {
    Arena *arena = lab->arena;
    const char *file = expected_file(lab, trials.items[0]);
    Slice wanted = file ? file_read_text(arena, file) : majority_answer(trials);
    const char *authority =
        file ? arena_printf(arena, "%s has", path_name(file)) : "other variants print";
    FOR_EACH (trial, trials)
        if (trial_is_ok(trial) &&
            !slice_equal(without_final_newlines(trial->answer), without_final_newlines(wanted)))
            set_failure(arena, trial->row, STATUS_WRONG_ANSWER,
                        describe_difference(arena, trial->answer, wanted, authority));
}
