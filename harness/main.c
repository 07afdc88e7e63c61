#include "commands.h"
#include <errno.h>
#include <limits.h>
#include <locale.h>

typedef struct {
    const char *name, *operands, *summary;
    int (*run)(Arena *arena, const Options *options);
    CommandBit bit;
    unsigned least_operands, most_operands;
    const char *examples;
} Command;

static const Command commands[] = {
    {"sweep", "[WHAT ...] [-- ARGS]", "build, check and measure every variant, and write a report",
     sweep_command, COMMAND_SWEEP, 0, UINT_MAX,
     "  oxlab sweep --quick\n"
     "  oxlab sweep solver.ml -- input.txt 3\n"
     "  oxlab sweep pi --toolchain ocaml=ocamlopt\n"},
    {"report", "DIR", "write the report again from a sweep's results", report_command,
     COMMAND_REPORT, 1, 1, "  oxlab report oxlab-out --format markdown\n"},
    {"merge", "DIR ...", "join the shards of a sweep into one report", merge_command, COMMAND_MERGE,
     1, UINT_MAX, "  oxlab merge shard-1 shard-2 --out whole\n"},
    {"compare", "OLD NEW [-- ARGS]", "exit 0: no regression, 1: regression, 2: error, 3: too noisy",
     compare_command, COMMAND_COMPARE, 2, 2,
     "  oxlab compare old.ml new.ml -- input.txt\n"
     "  oxlab compare origin/main HEAD --workload bench/parse\n"},
    {"gate", "FILE [WHAT ...]", "check allocation and instructions against the counts in FILE",
     gate_command, COMMAND_GATE, 1, UINT_MAX,
     "  oxlab gate counts.json bench/parse --accept\n"
     "  oxlab gate counts.json bench/parse\n"},
    {"history", "[-- ARGS]", "show trends and lasting steps over commits", history_command,
     COMMAND_HISTORY, 0, 0, "  oxlab history --record v1.0..HEAD --out plots\n"},
    {"bisect", "GOOD BAD [-- ARGS]", "find the commit that caused a regression", bisect_command,
     COMMAND_BISECT, 2, 2, "  oxlab bisect v1.0 HEAD --workload bench/parse\n"},
    {"init", "[DIR]", "write a workload.yaml to start from", init_command, COMMAND_INIT, 0, 1,
     "  oxlab init bench/parse\n"},
    {"doctor", "", "say what this machine can measure, and what to change", doctor_command,
     COMMAND_DOCTOR, 0, 0, "  oxlab doctor --events task-clock\n"},
};

static void print_overview(Arena *arena, FILE *stream) {
    fputs("Usage: oxlab COMMAND [options]\n\n"
          "Builds a program in four variants, measures them, and says why one is faster.\n"
          "\nCommands:\n",
          stream);
    for (const Command *command = commands; command < commands + COUNT_OF(commands); command++)
        fprintf(stream, "  %-29s%s\n",
                arena_printf(arena, "%s %s", command->name, command->operands), command->summary);
    fputs(
        "\nWHAT is a bundled workload, a .ml file, or a folder with a workload.yaml or a dune "
        "file.\n"
        "OLD and NEW may also be git revisions, or the results of sweeps.\n"
        "`oxlab COMMAND --help` lists a command's options, and `oxlab --help-all` those of all.\n",
        stream);
}

// With every option, this is the text of the manual page.
static void print_help(Arena *arena, bool with_options) {
    const Command *end = commands + COUNT_OF(commands);
    print_overview(arena, stdout);
    for (const Command *command = commands; with_options && command < end; command++) {
        printf("\nOptions of %s:\n", command->name);
        options_print_help(arena, command->bit, stdout);
    }
    puts("\nExamples:");
    for (const Command *command = commands; command < end; command++)
        if (with_options || command->bit & (COMMAND_SWEEP | COMMAND_COMPARE))
            fputs(command->examples, stdout);
}

static int run_command(Arena *arena, const Command *command, char **arguments) {
    Options options = options_parse(arena, command->bit, command->name, arguments);
    const char *usage =
        arena_printf(arena, "usage: oxlab %s [options] %s", command->name, command->operands);
    if (options.help) {
        printf("%s\n%s\n\n", usage, command->summary);
        options_print_help(arena, command->bit, stdout);
        printf("\nExamples:\n%s", command->examples);
        return EXIT_SUCCESS;
    }
    unsigned count = options.operands.count;
    if (count < command->least_operands || count > command->most_operands) fail("%s", usage);
    return command->run(arena, &options);
}

static int dispatch(Arena *arena, const char *name, char **arguments) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (string_equal(commands[i].name, name))
            return run_command(arena, &commands[i], arguments);
    if (string_equal(name, "--version"))
        puts("oxlab " OXLAB_VERSION);
    else if (string_equal(name, "--help") || string_equal(name, "-h") || string_equal(name, "help"))
        print_help(arena, false);
    else if (string_equal(name, "--help-all"))
        print_help(arena, true);
    else
        fail("there is no command `%s`; try `oxlab --help`", name);
    return EXIT_SUCCESS;
}

// One arena holds everything until the process exits, since exit handlers still read from it.
int main(int argc, char **argv) {
    static Arena arena;
    setlocale(LC_CTYPE, "C.UTF-8");
    if (argc < 2) {
        print_overview(&arena, stderr);
        return EXIT_ERROR;
    }
    int status = dispatch(&arena, argv[1], argv + 2);
    if (fflush(stdout) != 0 || ferror(stdout)) fail("cannot write the output: %s", strerror(errno));
    return status;
}
