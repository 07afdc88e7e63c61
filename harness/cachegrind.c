// Simulated counters, for machines whose hardware has none. For counts that repeat exactly, a
// simulated run has one thread, a fixed environment and a fixed cache geometry.
#include "assembly.h"
#include "common/files.h"
#include "support/map.h"
#include "trial.h"

enum { LONGEST_SIMULATED_SECONDS = 5, SLOWDOWN = 100 };

// Functions that execute a smaller share of the instructions stay out of the profile.
static const double LEAST_PROFILED_SHARE = 0.005;

// Each counter is a sum of Cachegrind's columns.
static const Fact counter_columns[] = {
    {"instructions", "Ir"},
    {"branches", "Bc Bi"},
    {"branch-misses", "Bcm Bim"},
    {"cache-references", "I1mr D1mr D1mw"},
    {"cache-misses", "ILmr DLmr DLmw"},
};

static Process *prepare(const Lab *lab, const Trial *trial, const char *output) {
    Arena *arena = lab->arena;
    Strings wrapper = {0};
    STRINGS_ADD(
        arena, &wrapper, "valgrind", "--quiet", "--tool=cachegrind",
        lab->simulates_caches ? "--cache-sim=yes" : "--cache-sim=no", "--branch-sim=yes",
        "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64", "--fair-sched=yes", "--vgdb=no",
        arena_printf(arena, "--cachegrind-out-file=%s", string_replace(arena, output, "%", "%%")),
        "--");
    Process *process = trial_process(lab, trial, PRODUCT_PORTABLE, wrapper);
    process->has_bare_environment = trial->subject->toolchain->kind != TOOLCHAIN_CUSTOM;
    process->timeout_seconds += SLOWDOWN * trial->check_seconds;
    STRINGS_ADD(arena, &process->environment, "OXRT_THREADS=1");
    return process;
}

static Strings fields_of(Arena *arena, Strings lines, const char *label) {
    FOR_EACH (line, lines)
        if (string_starts_with(line, label)) return string_split(arena, line + strlen(label), ' ');
    return (Strings){0};
}

static void read_totals(Arena *arena, Row *row, Strings lines) {
    Strings columns = fields_of(arena, lines, "events: "),
            totals = fields_of(arena, lines, "summary: ");
    for (size_t i = 0; i < COUNT_OF(counter_columns); i++) {
        Counter counter = {counter_columns[i].name, 0, COUNTER_SIMULATED};
        Strings parts = string_split(arena, counter_columns[i].value, ' ');
        if (!strings_contain(columns, parts.items[0])) continue;
        for (uint32_t column = 0; column < MIN(columns.count, totals.count); column++)
            if (strings_contain(parts, columns.items[column]))
                counter.value += strtod(totals.items[column], NULL);
        if (!counters_find(row->counters, counter.name)) VEC_PUSH(arena, &row->counters, counter);
    }
}

// After "fn=NAME", each line has a source line's number, then its instructions.
static void read_profile(Arena *arena, Row *row, Strings lines) {
    Map by_name = {0};
    VEC(Counter *) functions = {0};
    Counter *current = NULL;
    FOR_EACH (line, lines) {
        char *after_number = NULL;
        strtol(line, &after_number, 10);
        if (current && after_number != line) current->value += strtod(after_number, NULL);
        if (!string_starts_with(line, "fn=")) continue;
        const char *name = assembly_function_name(arena, line + strlen("fn="));
        if ((current = map_get_bytes(&by_name, slice_of(name)))) continue;
        current = arena_copy(arena, &(Counter){name, 0, COUNTER_SIMULATED}, sizeof(Counter));
        map_put_bytes(arena, &by_name, slice_of(name), current);
        VEC_PUSH(arena, &functions, current);
    }
    double least = LEAST_PROFILED_SHARE * row_counter(row, "instructions");
    FOR_EACH (function, functions)
        if (function->value >= least) VEC_PUSH(arena, &row->profile, *function);
}

static const char *obstacle(Arena *arena, const Trial *trial) {
    if (trial->check_seconds > LONGEST_SIMULATED_SECONDS)
        return arena_printf(arena, "a run of over %d s is too long to simulate",
                            LONGEST_SIMULATED_SECONDS);
    return subject_failure(arena, trial->subject, PRODUCT_PORTABLE);
}

// A run that Cachegrind could not finish still leaves a plausible file, so the status comes first.
static void collect(Arena *arena, const Trial *trial, const Process *process, const char *output) {
    if (!process_succeeded(process)) {
        trial_note(arena, trial, "simulated counts", process_describe_failure(arena, process));
    } else if (!path_is_file(output)) {
        trial_note(arena, trial, "simulated counts",
                   "the command passes its work to another program");
    } else {
        Strings lines = string_split(arena, file_read(arena, output).data, '\n');
        read_totals(arena, trial->row, lines);
        read_profile(arena, trial->row, lines);
    }
}

void trials_simulate(const Lab *lab, Trials trials) {
    if (!lab->simulates) return;
    Arena *arena = lab->arena;
    Trials simulated = {0};
    Processes processes = {0};
    Strings outputs = {0};
    FOR_EACH (trial, trials) {
        if (!trial_is_ok(trial)) continue;
        const char *why_not = obstacle(arena, trial);
        if (why_not) {
            trial_note(arena, trial, "simulated counts", why_not);
            continue;
        }
        VEC_PUSH(arena, &simulated, trial);
        VEC_PUSH(arena, &outputs, trial_scratch_file(arena, trial, "cachegrind.out"));
        VEC_PUSH(arena, &processes, prepare(lab, trial, VEC_LAST(outputs)));
    }
    process_run_all(arena, processes, lab->jobs);
    FOR_INDEX (i, simulated)
        collect(arena, simulated.items[i], processes.items[i], outputs.items[i]);
}
