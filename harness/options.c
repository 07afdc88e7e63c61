#include "options.h"
#include "common/statistics.h"

typedef enum {
    OPTION_FLAG,     // bool
    OPTION_TEXT,     // const char *
    OPTION_REPEATED, // Strings, one for each use
    OPTION_NAMES,    // Strings, separated by commas
    OPTION_NUMBERS,  // Numbers, separated by commas
    OPTION_COUNT,    // long, from 1 to STATISTICS_MOST_SAMPLES
    OPTION_REAL,     // double, above zero
} OptionKind;

typedef struct {
    const char *name, *value_name;
    OptionKind kind;
    unsigned commands;
    size_t offset;
    const char *help;
} Option;

enum {
    JUDGING = COMMAND_COMPARE | COMMAND_BISECT,
    REVISITING = JUDGING | COMMAND_HISTORY,
    MEASURING = REVISITING | COMMAND_SWEEP,
    BUILDING = MEASURING | COMMAND_GATE,
    EVERY_COMMAND = BUILDING | COMMAND_REPORT | COMMAND_MERGE | COMMAND_INIT | COMMAND_DOCTOR,
};

#define AT(field) offsetof(Options, field)

static const Option table[] = {
    {"--quick", "", OPTION_FLAG, COMMAND_SWEEP, AT(quick), "only the first size, and fewer rounds"},
    {"--suite", "", OPTION_FLAG, COMMAND_SWEEP, AT(suite),
     "end with a geometric mean; WHAT defaults to the speed programs"},
    {"--out", "DIR", OPTION_TEXT, COMMAND_SWEEP | COMMAND_MERGE, AT(out),
     "where to write; default oxlab-out"},
    {"--out", "DIR", OPTION_TEXT, COMMAND_HISTORY, AT(out), "plot each trend into DIR"},
    {"--format", "NAME", OPTION_TEXT, COMMAND_REPORT, AT(format),
     "html (default), markdown, csv or text"},
    {"--format", "NAME", OPTION_TEXT, COMMAND_COMPARE | COMMAND_GATE, AT(format),
     "text (default) or markdown"},
    {"--toolchain", "NAME=COMMAND", OPTION_REPEATED, COMMAND_SWEEP, AT(toolchains),
     "also build with this ocamlopt, stock or OxCaml"},
    {"--with", "NAME=WORDS", OPTION_REPEATED, COMMAND_SWEEP, AT(settings),
     "also use oxopt with these VARIABLE=VALUE words and flags"},
    {"--workload", "PATH", OPTION_REPEATED, REVISITING, AT(workloads),
     "what to measure in a git revision; default ."},
    {"--record", "OLD..NEW", OPTION_TEXT, COMMAND_HISTORY, AT(record),
     "first measure these commits"},
    {"--history", "FILE", OPTION_TEXT, COMMAND_SWEEP, AT(history),
     "also add the results to this history"},
    {"--history", "FILE", OPTION_TEXT, COMMAND_HISTORY, AT(history), "default oxlab-history.db"},
    {"--metric", "NAME", OPTION_TEXT, COMMAND_HISTORY, AT(metric), "show only this metric"},
    {"--threshold", "PERCENT", OPTION_REAL, REVISITING, AT(threshold_percent),
     "the smallest change in time that counts"},
    {"--any-answer", "", OPTION_FLAG, JUDGING, AT(any_answer),
     "compare programs that print different answers"},
    {"--variants", "A,B", OPTION_NAMES, BUILDING, AT(variants),
     "of boxed-heap, boxed-stack, unboxed-heap and unboxed-stack"},
    {"--infer", "yes,no", OPTION_NAMES, COMMAND_SWEEP, AT(inference),
     "no: unbox and place only what is written so; default yes"},
    {"--sizes", "N,M", OPTION_NUMBERS, BUILDING, AT(sizes), "in place of the workload's sizes"},
    {"--threads", "N,M", OPTION_NUMBERS, MEASURING, AT(threads),
     "default: every CPU for a parallel program, else 1"},
    {"--plain", "", OPTION_FLAG, MEASURING, AT(plain), "give oxopt the workload's plain source"},
    {"--flags", "WORDS", OPTION_TEXT, BUILDING, AT(flags), "more flags for oxopt"},
    {"--env", "VARIABLE=VALUE", OPTION_REPEATED, BUILDING, AT(environment), "for every run"},
    {"--oxopt", "COMMAND", OPTION_TEXT, BUILDING | COMMAND_DOCTOR, AT(oxopt),
     "in place of the oxopt beside oxlab"},
    {"--events", "A,B", OPTION_NAMES, COMMAND_SWEEP | COMMAND_DOCTOR, AT(events),
     "more counters, by their libpfm4 names"},
    {"--no-limit", "", OPTION_FLAG, COMMAND_SWEEP, AT(no_limit),
     "leave out the workload's C version"},
    {"--no-simulate", "", OPTION_FLAG, MEASURING, AT(no_simulate), "never run Cachegrind"},
    {"--no-sites", "", OPTION_FLAG, COMMAND_SWEEP | COMMAND_COMPARE, AT(no_sites),
     "do not measure each allocation site"},
    {"--rounds", "N", OPTION_COUNT, MEASURING, AT(rounds), "time exactly N rounds"},
    {"--budget", "SECONDS", OPTION_REAL, MEASURING, AT(budget_seconds),
     "stop adding rounds to one size after this long"},
    {"--timeout", "SECONDS", OPTION_REAL, BUILDING, AT(timeout_seconds), "for one run; default 60"},
    {"--pin", "CPU,CPU", OPTION_NUMBERS, MEASURING, AT(pinned_cpus), "use only these CPUs"},
    {"--jobs", "N", OPTION_COUNT, BUILDING, AT(jobs),
     "builds and simulations at once; default, one for each CPU"},
    {"--fresh", "", OPTION_FLAG, COMMAND_SWEEP, AT(fresh),
     "use no cached build, and do not resume"},
    {"--shard", "K/N", OPTION_TEXT, COMMAND_SWEEP, AT(shard),
     "only the Kth of every N workloads, counting from 1"},
    {"--slurm", "", OPTION_FLAG, COMMAND_SWEEP, AT(slurm),
     "run each workload as a task of a Slurm job array, and merge"},
    {"--sbatch", "WORDS", OPTION_TEXT, COMMAND_SWEEP, AT(sbatch),
     "more options for sbatch, such as --partition=NAME"},
    {"--accept", "", OPTION_FLAG, COMMAND_GATE, AT(accept), "write today's counts into FILE"},
    {"--dry-run", "", OPTION_FLAG, COMMAND_SWEEP, AT(dry_run), "list the measurements and stop"},
    {"--help", "", OPTION_FLAG, EVERY_COMMAND, AT(help), "print this"},
};

static const Option *find_option(CommandBit command, const char *name) {
    if (string_equal(name, "-h")) name = "--help";
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].commands & command && string_equal(table[i].name, name)) return &table[i];
    return NULL;
}

static void add_numbers(Arena *arena, const Option *option, Numbers *numbers, const char *value) {
    Strings pieces = string_split(arena, value, ',');
    FOR_EACH (piece, pieces) {
        long number = 0;
        if (!string_to_long(piece, &number))
            fail("%s takes whole numbers separated by commas, not `%s`", option->name, value);
        VEC_PUSH(arena, numbers, number);
    }
}

static void set_count(const Option *option, long *count, const char *value) {
    if (!string_to_long(value, count) || *count < 1 || *count > STATISTICS_MOST_SAMPLES)
        fail("%s takes a number from 1 to %d, not `%s`", option->name, STATISTICS_MOST_SAMPLES,
             value);
}

static void set_real(const Option *option, double *real, const char *value) {
    if (!string_to_double(value, real) || *real == 0)
        fail("%s takes a number above zero, not `%s`", option->name, value);
}

static void set_option(Arena *arena, Options *options, const Option *option, const char *value) {
    bool takes_value = option->kind != OPTION_FLAG;
    if (takes_value && (!value || !*value)) fail("%s needs %s", option->name, option->value_name);
    if (!takes_value && value) fail("%s takes no value", option->name);
    void *field = (char *)options + option->offset;
    switch (option->kind) {
    case OPTION_FLAG: *(bool *)field = true; break;
    case OPTION_TEXT: *(const char **)field = value; break;
    case OPTION_REPEATED: STRINGS_ADD(arena, field, value); break;
    case OPTION_NAMES: strings_add_all(arena, field, string_split(arena, value, ',')); break;
    case OPTION_NUMBERS: add_numbers(arena, option, field, value); break;
    case OPTION_COUNT: set_count(option, field, value); break;
    case OPTION_REAL: set_real(option, field, value); break;
    }
}

static bool is_forwarded(const Option *option) {
    return option->offset != AT(slurm) && option->offset != AT(sbatch) && option->offset != AT(out);
}

Options options_parse(Arena *arena, CommandBit command, const char *name, char **arguments) {
    Options options = {0};
    while (*arguments) {
        const char *argument = *arguments++;
        if (string_equal(argument, "--")) {
            strings_add_array(arena, &options.program_arguments, (const char *const *)arguments);
            break;
        }
        if (argument[0] != '-') {
            VEC_PUSH(arena, &options.operands, argument);
            continue;
        }
        const char *equals = strchrnul(argument, '=');
        const Option *option =
            find_option(command, string_copy(arena, argument, equals - argument));
        if (!option) fail("%s has no option %s; try `oxlab %s --help`", name, argument, name);
        const char *value = *equals ? equals + 1 : NULL;
        if (!value && option->kind != OPTION_FLAG && *arguments) value = *arguments++;
        set_option(arena, &options, option, value);
        if (is_forwarded(option))
            VEC_PUSH(arena, &options.forwarded,
                     value ? arena_printf(arena, "%s=%s", option->name, value) : option->name);
    }
    return options;
}

const char *options_describe_setup(Arena *arena, const Options *options) {
    Strings words = {0};
    if (options->plain) STRINGS_ADD(arena, &words, "--plain");
    if (options->inference.count && !strings_contain(options->inference, "yes"))
        STRINGS_ADD(arena, &words, "--infer=no");
    if (options->flags) STRINGS_ADD(arena, &words, "--flags", options->flags);
    FOR_EACH (setting, options->environment) STRINGS_ADD(arena, &words, "--env", setting);
    if (options->program_arguments.count) STRINGS_ADD(arena, &words, "--");
    strings_add_all(arena, &words, options->program_arguments);
    return strings_to_command(arena, words);
}

void options_print_help(Arena *arena, CommandBit command, FILE *stream) {
    for (const Option *option = table; option < table + COUNT_OF(table); option++)
        if (option->commands & command)
            fprintf(stream, "  %-26s%s\n",
                    arena_printf(arena, "%s %s", option->name, option->value_name), option->help);
}
