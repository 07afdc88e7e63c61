#include "driver/options.h"
#include "backend/backend.h"
#include "passes/pipeline.h"
#include "support/workers.h"
#include <unistd.h>

typedef enum {
    SETS_FLAG,   // A bool becomes true.
    SETS_NUMBER, // An int or enum becomes `number`.
    SETS_TEXT,   // A string becomes the argument.
    ADDS_TEXT,   // The argument joins a list.
    ADDS_WORDS,  // Each of its words does, as the shell would split them for ocamlopt.
    CHOOSES,     // A bool says whether the argument is the second of two choices.
    WARNS,       // The argument changes which warnings are shown or, if `number` is 1, fatal.
    COUNTS,      // A uint32_t becomes the argument, which is at least 1.
} Action;

typedef struct {
    const char *name;
    const char *argument; // Follows the name, after `=` if the name starts with `--`.
    Action action;
    size_t field;
    int number;
    const char *help; // NULL to leave it out of --help.
} Option;

#define FIELD(name) offsetof(Options, name)

static const Option table[] = {
    {"-o", "FILE", SETS_TEXT, FIELD(output), 0, "name the executable (default a.out)"},
    {"-I", "FOLDER", ADDS_TEXT, FIELD(project.load_path.include_folders), 0,
     "look for modules there too"},
    {"--repr", "unboxed|boxed", CHOOSES, FIELD(boxed), 0, "how numbers and tuples cross calls"},
    {"--alloc", "stack|heap", CHOOSES, FIELD(heap), 0, "where local values go"},
    {"--infer", "yes|no", CHOOSES, FIELD(no_inference), 0,
     "no: unbox and place only what OxCaml would"},
    {"-O0", NULL, SETS_NUMBER, FIELD(level), 0,
     "build fastest; also -O1, -O2 and the default, -O3"},
    {"-O1", NULL, SETS_NUMBER, FIELD(level), 1, NULL},
    {"-O2", NULL, SETS_NUMBER, FIELD(level), 2, NULL},
    {"-O3", NULL, SETS_NUMBER, FIELD(level), 3, NULL},
    {"--cpu", "NAME", SETS_TEXT, FIELD(cpu), 0,
     "build for that CPU, such as x86-64-v3, not this one"},
    {"-j", "N", COUNTS, FIELD(jobs), 0, "compile on N threads (default: one for each CPU)"},
    {"--watch", NULL, SETS_FLAG, FIELD(watches), 0,
     "keep running, and redo what each edit affects"},
    {"--check", NULL, SETS_NUMBER, FIELD(goal), GOAL_CHECK,
     "stop after checking types, modes and kinds"},
    {"-i", NULL, SETS_NUMBER, FIELD(goal), GOAL_SIGNATURE, "print the inferred signature"},
    {"-S", NULL, SETS_FLAG, FIELD(keep_assembly), 0, "also write the assembly, to FILE.s"},
    {"--explain-alloc", NULL, SETS_FLAG, FIELD(explain_alloc), 0,
     "list each allocation site, where it went and why"},
    {"--count-alloc", NULL, SETS_FLAG, FIELD(count_alloc), 0,
     "make the program list each site's bytes when it exits"},
    {"-g", NULL, SETS_FLAG, FIELD(debug_info), 0,
     "add lines for backtraces, debuggers and profilers"},
    {"-unsafe", NULL, SETS_FLAG, FIELD(unsafe), 0, "leave out bounds checks"},
    {"-w", "LIST", WARNS, FIELD(warnings), 0, "enable or disable warnings, as with ocamlopt"},
    {"-warn-error", "LIST", WARNS, FIELD(warnings), 1, "treat these warnings as errors"},
    {"-ccopt", "FLAGS", ADDS_WORDS, FIELD(c_flags), 0,
     "pass flags to the C compiler and the linker"},
    {"-cclib", "FLAGS", ADDS_WORDS, FIELD(link_flags), 0, "pass libraries to the linker"},
    {"-cc", "COMMAND", ADDS_WORDS, FIELD(c_compiler), 0, "compile C and link with that compiler"},
    {"-output-complete-obj", NULL, SETS_FLAG, FIELD(complete_object), 0,
     "write one .o file, runtime included, for a C main"},
    {"-where", NULL, SETS_NUMBER, FIELD(goal), GOAL_WHERE, "print the folder that holds caml/*.h"},
    {"--dump-ir", "PASS", SETS_TEXT, FIELD(dump_ir), 0,
     "print the IR after that pass, or after `lower`"},
    {"--dump-llvm", "FILE", SETS_TEXT, FIELD(dump_llvm), 0, "write the optimised LLVM IR"},
    {"--skip-pass", "PASS", SETS_TEXT, FIELD(skip_pass), 0, "leave out an optimisation"},
    {"--verify", NULL, SETS_FLAG, FIELD(verify), 0, "check the IR after each pass"},
    {"--time-passes", NULL, SETS_FLAG, FIELD(time_passes), 0, "print how long each phase took"},
    {"--version", NULL, SETS_NUMBER, FIELD(goal), GOAL_VERSION, "print the version"},
    {"-version", NULL, SETS_NUMBER, FIELD(goal), GOAL_VERSION, NULL},
    {"--help", NULL, SETS_NUMBER, FIELD(goal), GOAL_HELP, "print this"},
    {"-help", NULL, SETS_NUMBER, FIELD(goal), GOAL_HELP, NULL},
};

static bool is_long(const Option *option) {
    return option->name[1] == '-';
}

// The manual page is made from this text.
static const char introduction[] =
    "Usage: oxopt [options] main.ml [more.ml ...] [stubs.c ...] -o program\n\n"
    "Compiles OCaml and OxCaml to a native executable. Other modules are found by\n"
    "name: beside the file that names them, in the -I folders, and in the standard\n"
    "library. Of two choices, the first is the default.\n\n"
    "Options:\n";

static const char closing[] =
    "\nExamples:\n"
    "  oxopt main.ml -o prog                 build main.ml and all that it uses\n"
    "  oxopt main.ml -I lib stubs.c -o prog  with modules from lib, and C stubs\n"
    "  oxopt --watch --check main.ml         check again after each edit\n"
    "  oxopt --explain-alloc main.ml         see what is still allocated, and why\n"
    "  oxopt --repr=boxed --alloc=heap a.ml  build with stock OCaml's representation\n"
    "\nEnvironment:\n"
    "  NO_COLOR  if it is not empty, messages have no colour\n"
    "\nExit status:\n"
    "  0  success\n"
    "  2  a mistake in the program or the arguments\n"
    "  3  a fault in oxopt\n";

void options_describe(Text *out) {
    text_add(out, introduction);
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        const Option *option = &table[i];
        if (!option->help) continue;
        const char *usage = option->argument
                                ? arena_printf(out->arena, "%s%c%s", option->name,
                                               is_long(option) ? '=' : ' ', option->argument)
                                : option->name;
        text_printf(out, "  %-21s  %s\n", usage, option->help);
    }
    text_add(out, closing);
}

// `*attached` gets an argument that is part of the same word, as in `--repr=boxed` or `-j2`.
static const Option *find_option(const char *word, const char **attached) {
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        size_t length = strlen(table[i].name);
        if (strncmp(word, table[i].name, length) != 0) continue;
        bool joins = is_long(&table[i]) ? word[length] == '=' : strchr("Ij", word[1]) != NULL;
        if (word[length] && !(table[i].argument && joins)) continue;
        *attached = word[length] ? word + length + is_long(&table[i]) : NULL;
        return &table[i];
    }
    return NULL;
}

static const char *choose(Arena *arena, const Option *option, const char *argument, bool *second) {
    const char *bar = strchr(option->argument, '|');
    *second = strcmp(argument, bar + 1) == 0;
    if (*second ||
        slice_equal(slice_of(argument), (Slice){option->argument, bar - option->argument}))
        return NULL;
    return arena_printf(arena, "%s takes %s, not '%s'", option->name, option->argument, argument);
}

static const char *read_count(Arena *arena, const Option *option, const char *argument,
                              uint32_t *count) {
    char *end;
    long number = strtol(argument, &end, 10);
    *count = MIN(number, MOST_WORKERS);
    if (!*end && number >= 1) return NULL;
    return arena_printf(arena, "%s takes a number from 1 up, not '%s'", option->name, argument);
}

// ocamlopt hands these to a shell, so quotes and backslashes keep a word together.
static const char *read_word(Arena *arena, const char **rest) {
    Text word = {.arena = arena};
    const char *at = *rest;
    for (char quote = 0; *at && (quote || !strchr(" \t", *at)); at++) {
        if (*at == quote)
            quote = 0;
        else if (!quote && strchr("'\"", *at))
            quote = *at;
        else
            text_add_char(&word, *at == '\\' && quote != '\'' && at[1] ? *++at : *at);
    }
    *rest = at;
    return text_string(&word);
}

static void add_words(Arena *arena, const char *argument, Arguments *list) {
    // A file whose path holds a space is one word.
    if (access(argument, F_OK) == 0) {
        VEC_PUSH(arena, list, argument);
        return;
    }
    while (*(argument += strspn(argument, " \t")))
        VEC_PUSH(arena, list, read_word(arena, &argument));
}

static const char *apply(Arena *arena, const Option *option, const char *argument,
                         Options *options) {
    void *field = (char *)options + option->field;
    switch (option->action) {
    case SETS_FLAG: *(bool *)field = true; break;
    case SETS_NUMBER: *(int *)field = option->number; break;
    case SETS_TEXT: *(const char **)field = argument; break;
    case ADDS_TEXT: VEC_PUSH(arena, (Arguments *)field, argument); break;
    case ADDS_WORDS: add_words(arena, argument, field); break;
    case CHOOSES: return choose(arena, option, argument, field);
    case WARNS:
        if (warnings_configure(field, argument, option->number)) break;
        return arena_printf(arena, "%s takes a list such as +a-8, not '%s'", option->name,
                            argument);
    case COUNTS: return read_count(arena, option, argument, field);
    }
    return NULL;
}

static bool ends_in(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, ending) == 0;
}

bool options_names_source(const char *path) {
    return ends_in(path, ".ml") || ends_in(path, ".mli") || ends_in(path, ".c") ||
           ends_in(path, ".h");
}

static const char *add_file(Arena *arena, const char *path, Options *options) {
    if (ends_in(path, ".ml") || ends_in(path, ".mli"))
        VEC_PUSH(arena, &options->project.roots, path);
    else if (ends_in(path, ".c") || ends_in(path, ".o") || ends_in(path, ".a") ||
             ends_in(path, ".so"))
        VEC_PUSH(arena, &options->c_files, path);
    else
        return arena_printf(arena, "%s is not a .ml, .mli, .c, .o, .a or .so file", path);
    return NULL;
}

static const char *check_names(Arena *arena, Options *options) {
    if (options->cpu && strcmp(options->cpu, "native") == 0) options->cpu = NULL;
    if (options->cpu && !backend_knows_cpu(options->cpu))
        return arena_printf(
            arena, "--cpu takes an x86-64 CPU such as x86-64-v3 or znver3, not '%s'", options->cpu);
    const char *skipped = options->skip_pass, *dumped = options->dump_ir;
    const char *unknown = skipped && pipeline_lowest_level(skipped) < 0 ? skipped
                          : dumped && pipeline_lowest_level(dumped) < 0 ? dumped
                                                                        : NULL;
    if (unknown) return arena_printf(arena, "there is no pass named '%s'", unknown);
    if (!skipped || pipeline_lowest_level(skipped) > 0) return NULL;
    return arena_printf(arena, "the pass %s cannot be skipped: correct code needs it", skipped);
}

const char *options_parse(Arena *arena, const char *const *arguments, Options *options) {
    *options = (Options){.output = "a.out", .level = 3, .jobs = workers_available()};
    for (size_t i = 0; arguments[i]; i++) {
        const char *word = arguments[i], *argument = NULL;
        const Option *option = find_option(word, &argument);
        if (!option && word[0] == '-') return arena_printf(arena, "unknown option %s", word);
        if (option && option->argument && !argument && !(argument = arguments[++i]))
            return arena_printf(arena, "%s needs an argument: %s", word, option->argument);
        const char *problem = option ? apply(arena, option, argument ? argument : "", options)
                                     : add_file(arena, word, options);
        if (problem) return problem;
    }
    if (options->goal >= GOAL_HELP) return NULL;
    if (!options->project.roots.count) return "no OCaml source file was given";
    if (options->complete_object && !ends_in(options->output, ".o"))
        return "-output-complete-obj needs -o with a name that ends in .o";
    return check_names(arena, options);
}
