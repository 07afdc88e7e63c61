#include "commands.h"
#include <errno.h>
#include <limits.h>
#include <locale.h>

typedef struct {
    const char *name, *operands, *summary;
    int (*run)(Arena *arena, const Options *options);
    CommandBit bit;
    unsigned least_operands, most_operands;
} Command;

static const Command commands[] = {
    {"sweep", "[WHAT ...] [-- ARGS]", "build, check and measure every variant, and write a report",
     sweep_command, COMMAND_SWEEP, 0, UINT_MAX},
    {"report", "DIR", "write the report again from a sweep's results", report_command,
     COMMAND_REPORT, 1, 1},
    {"compare", "OLD NEW [-- ARGS]", "exit 0: no regression, 1: regression, 2: error, 3: too noisy",
     compare_command, COMMAND_COMPARE, 2, 2},
    {"history", "[-- ARGS]", "show trends and lasting steps over commits", history_command,
     COMMAND_HISTORY, 0, 0},
    {"bisect", "GOOD BAD [-- ARGS]", "find the commit that caused a regression", bisect_command,
     COMMAND_BISECT, 2, 2},
    {"init", "[DIR]", "write a workload.yaml to start from", init_command, COMMAND_INIT, 0, 1},
    {"doctor", "", "say what this machine can measure, and what to change", doctor_command,
     COMMAND_DOCTOR, 0, 0},
};

static void print_overview(Arena *arena, FILE *stream) {
    fputs("usage: oxlab COMMAND [options]\n\n", stream);
    for (const Command *command = commands; command < commands + COUNT_OF(commands); command++)
        fprintf(stream, "  %-29s%s\n",
                arena_printf(arena, "%s %s", command->name, command->operands), command->summary);
    fputs("\nWHAT is a bundled workload, a folder with a workload.yaml, or a .ml file.\n"
          "OLD and NEW may also be git revisions, or the results of sweeps.\n"
          "`oxlab COMMAND --help` lists the options.\n",
          stream);
}

static int run_command(Arena *arena, const Command *command, char **arguments) {
    Options options = options_parse(arena, command->bit, command->name, arguments);
    const char *usage =
        arena_printf(arena, "usage: oxlab %s [options] %s", command->name, command->operands);
    if (options.help) {
        printf("%s\n%s\n\n", usage, command->summary);
        options_print_help(arena, command->bit, stdout);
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
        print_overview(arena, stdout);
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
