// A trial's times: the whole process with hyperfine, and its kernel with Google Benchmark.
#include "trial.h"
#include <jansson.h>
#include <math.h>

static double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

// hyperfine has no time limit and one environment for all its commands, so it gets one run a call.
static void time_once(const Lab *lab, const Trial *trial) {
    Arena *arena = lab->arena;
    const char *path = trial_scratch_file(arena, trial, "hyperfine.json");
    Process *process = trial_process(lab, trial, PRODUCT_PROGRAM, (Strings){0});
    const char *line = strings_to_command(arena, process->command);
    process->command = (Strings){0};
    STRINGS_ADD(arena, &process->command, "hyperfine", "--shell=none", "--runs=1", "--style=none",
                "--export-json", path, "--", line);
    if (!process_run(arena, process)) {
        trial_fail(arena, trial, process);
        return;
    }
    json_error_t error;
    json_t *root = json_load_file(path, 0, &error);
    if (!root) fail("cannot read hyperfine's results: %s", error.text);
    const json_t *result = json_array_get(json_object_get(root, "results"), 0);
    Samples *timings = trial->row->timings;
    VEC_PUSH(arena, &timings[TIMING_WALL], number_at(result, "mean"));
    VEC_PUSH(arena, &timings[TIMING_CPU], number_at(result, "user") + number_at(result, "system"));
    json_decref(root);
}

// A machine's speed drifts. With a fresh order in each round, the drift favours no trial.
void trials_time_round(const Lab *lab, Trials trials) {
    Trial **waiting = arena_copy(lab->arena, trials.items, trials.count * sizeof *trials.items);
    for (uint32_t count = trials.count; count > 0; count--) {
        uint32_t chosen = arc4random_uniform(count);
        if (trial_is_ok(waiting[chosen])) time_once(lab, waiting[chosen]);
        waiting[chosen] = waiting[count - 1];
    }
}

// The shim leaves the time unit at nanoseconds. Other rows are means and deviations.
static void read_kernel_times(Arena *arena, const Trial *trial, const char *path) {
    json_t *root = json_load_file(path, 0, NULL), *run;
    size_t index;
    json_array_foreach (json_object_get(root, "benchmarks"), index, run)
        if (string_equal(json_string_value(json_object_get(run, "run_type")), "iteration"))
            VEC_PUSH(arena, &trial->row->timings[TIMING_KERNEL],
                     number_at(run, "real_time") * 1e-9);
    json_decref(root);
}

void trial_time_kernel(const Lab *lab, const Trial *trial) {
    if (!trial_is_ok(trial) || !trial->subject->compilations[PRODUCT_KERNEL]) return;
    Arena *arena = lab->arena;
    const char *failure = subject_failure(arena, trial->subject, PRODUCT_KERNEL);
    if (failure) {
        trial_note(arena, trial, "kernel time",
                   arena_printf(arena, "its build failed with %s", failure));
        return;
    }
    int repetitions = lab->options->quick ? 3 : 7;
    const char *path = trial_scratch_file(arena, trial, "kernel.json");
    Process *process = trial_process(lab, trial, PRODUCT_KERNEL, (Strings){0});
    process->timeout_seconds *= repetitions;
    STRINGS_ADD(arena, &process->environment, arena_printf(arena, "BENCHMARK_OUT=%s", path),
                "BENCHMARK_OUT_FORMAT=json", "BENCHMARK_MIN_TIME=0.03",
                arena_printf(arena, "BENCHMARK_REPETITIONS=%d", repetitions));
    if (process_run(arena, process))
        read_kernel_times(arena, trial, path);
    else
        trial_note(arena, trial, "kernel time", process_describe_failure(arena, process));
}
