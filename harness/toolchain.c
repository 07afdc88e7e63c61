#include "toolchain.h"
#include "common/files.h"
#include "common/process.h"
#include "common/results.h"
#include <ctype.h>
#include <elf.h>

enum { QUERY_TIMEOUT_SECONDS = 30, FIRST_OCAML_WITH_DOMAINS = 5 };

bool is_assignment(const char *word) {
    const char *end = word;
    while (isalnum((unsigned char)*end) || *end == '_') end++;
    return end > word && *end == '=';
}

static Toolchain *toolchain_new(Arena *arena, ToolchainKind kind, const char *name,
                                Strings variants) {
    Toolchain *toolchain = NEW(arena, Toolchain);
    *toolchain = (Toolchain){.kind = kind, .name = name, .variants = variants};
    return toolchain;
}

// As in a shell, assignments may come before the command. Builds run in other folders, so the
// program's path is made absolute.
static void add_words(Arena *arena, Toolchain *toolchain, const char *line) {
    Strings words = string_to_words(arena, line);
    bool is_in_command = false;
    FOR_EACH (word, words) {
        is_in_command |= !is_assignment(word);
        if (is_in_command && toolchain->command.count == 0 && strchr(word, '/'))
            word = path_join(arena, path_absolute(arena, "."), word);
        STRINGS_ADD(arena, is_in_command ? &toolchain->command : &toolchain->environment, word);
    }
    if (toolchain->command.count == 0) fail("the toolchain %s has no command", toolchain->name);
}

// Returns the first line of the answer, or NULL with the reason in `failure`.
static const char *query(Arena *arena, const Toolchain *toolchain, const char *flag,
                         const char **failure) {
    Process process = {.environment = toolchain->environment,
                       .timeout_seconds = QUERY_TIMEOUT_SECONDS};
    strings_add_all(arena, &process.command, toolchain->command);
    STRINGS_ADD(arena, &process.command, flag);
    if (process_run(arena, &process))
        return string_copy(arena, process.output.data, strcspn(process.output.data, "\n"));
    *failure = process_describe_failure(arena, &process);
    return NULL;
}

static Strings choose_variants(Arena *arena, const Options *options, const char *defaults) {
    Strings all = string_split(arena, ALL_VARIANTS, ','), chosen = {0};
    Strings wanted =
        options->variants.count ? options->variants : string_split(arena, defaults, ',');
    FOR_EACH (variant, wanted)
        if (!strings_contain(all, variant))
            fail("there is no variant `%s`; the variants are %s", variant,
                 strings_join(arena, all, ", "));
    if (options->suite && !options->toolchains.count) STRINGS_ADD(arena, &wanted, BASELINE_VARIANT);
    FOR_EACH (variant, all)
        if (strings_contain(wanted, variant)) VEC_PUSH(arena, &chosen, variant);
    return chosen;
}

static Toolchain *make_oxopt(Arena *arena, const Installation *installation, const Options *options,
                             const char *name, Strings variants) {
    Toolchain *toolchain = toolchain_new(arena, TOOLCHAIN_OXOPT, name, variants);
    if (options->oxopt)
        add_words(arena, toolchain, options->oxopt);
    else
        STRINGS_ADD(arena, &toolchain->command, installation->oxopt);
    const char *failure = NULL;
    toolchain->version = query(arena, toolchain, "-version", &failure);
    if (options->flags)
        strings_add_all(arena, &toolchain->command, string_to_words(arena, options->flags));
    return toolchain;
}

// An ocamlopt outside PATH runs an assembler and a linker that may be beside it.
static void add_own_folder_to_path(Arena *arena, Toolchain *toolchain) {
    const char *program = toolchain->command.items[0], *path = getenv("PATH");
    if (program[0] != '/' || !path) return;
    Strings environment = {0};
    STRINGS_ADD(arena, &environment,
                arena_printf(arena, "PATH=%s:%s", path, path_folder(arena, program)));
    strings_add_all(arena, &environment, toolchain->environment);
    toolchain->environment = environment;
}

static Toolchain *make_outside(Arena *arena, Fact definition) {
    Toolchain *toolchain = toolchain_new(arena, TOOLCHAIN_STOCK, definition.name, (Strings){0});
    add_words(arena, toolchain, definition.value);
    add_own_folder_to_path(arena, toolchain);
    const char *failure = NULL, *version = query(arena, toolchain, "-version", &failure);
    if (!version) fail("the toolchain %s does not answer -version: %s", toolchain->name, failure);
    bool is_oxcaml = strstr(version, "+ox") || strstr(version, "+jst");
    toolchain->kind = is_oxcaml ? TOOLCHAIN_OXCAML : TOOLCHAIN_STOCK;
    toolchain->version = version;
    toolchain->has_domains = strtol(version, NULL, 10) >= FIRST_OCAML_WITH_DOMAINS;
    STRINGS_ADD(arena, &toolchain->variants, is_oxcaml ? "annotated" : "plain");
    return toolchain;
}

static Toolchain *make_c(Arena *arena) {
    Toolchain *toolchain =
        toolchain_new(arena, TOOLCHAIN_C, "C", string_split(arena, LIMIT_VARIANT, ','));
    const char *chosen = getenv("CC"), *failure = NULL;
    add_words(arena, toolchain, chosen && *chosen ? chosen : "cc");
    toolchain->version = query(arena, toolchain, "--version", &failure);
    return toolchain;
}

static Fact split_definition(Arena *arena, const char *option, const char *definition) {
    const char *equals = strchr(definition, '=');
    if (!equals || equals == definition) fail("%s takes NAME=..., not `%s`", option, definition);
    const char *name = string_copy(arena, definition, equals - definition);
    return (Fact){string_printable(arena, name), equals + 1};
}

static void add_toolchain(Arena *arena, Toolchains *toolchains, Toolchain *toolchain) {
    FOR_EACH (earlier, *toolchains)
        if (string_equal(earlier->name, toolchain->name))
            fail("two toolchains are called %s", toolchain->name);
    VEC_PUSH(arena, toolchains, toolchain);
}

// Without inference alone, it is a flag of oxopt itself; beside inference, a toolchain of its own.
static void apply_inference(Arena *arena, Toolchains *toolchains, Strings choices) {
    FOR_EACH (choice, choices)
        if (!string_equal(choice, "yes") && !string_equal(choice, "no"))
            fail("--infer takes yes, no or yes,no, not `%s`", choice);
    if (!strings_contain(choices, "no")) return;
    bool has_both = strings_contain(choices, "yes");
    for (uint32_t i = 0, count = toolchains->count; i < count; i++) {
        Toolchain *toolchain = toolchains->items[i];
        if (has_both) {
            toolchain = arena_copy(arena, toolchain, sizeof *toolchain);
            toolchain->name = i ? arena_printf(arena, "%s no-infer", toolchain->name) : "no-infer";
            add_toolchain(arena, toolchains, toolchain);
        }
        Strings command = {0};
        strings_add_all(arena, &command, toolchain->command);
        STRINGS_ADD(arena, &command, "--infer=no");
        toolchain->command = command;
    }
}

Toolchains toolchains_choose(Arena *arena, const Installation *installation, const Options *options,
                             const char *default_variants) {
    Toolchains toolchains = {0};
    Strings variants = choose_variants(arena, options, default_variants);
    add_toolchain(arena, &toolchains,
                  make_oxopt(arena, installation, options, OXOPT_TOOLCHAIN, variants));
    FOR_EACH (setting, options->settings) {
        Fact definition = split_definition(arena, "--with", setting);
        add_toolchain(arena, &toolchains,
                      make_oxopt(arena, installation, options, definition.name, variants));
        add_words(arena, VEC_LAST(toolchains), definition.value);
    }
    apply_inference(arena, &toolchains, options->inference);
    add_toolchain(
        arena, &toolchains,
        toolchain_new(arena, TOOLCHAIN_CUSTOM, "custom", string_split(arena, "build", ',')));
    FOR_EACH (outside, options->toolchains)
        add_toolchain(arena, &toolchains,
                      make_outside(arena, split_definition(arena, "--toolchain", outside)));
    return toolchains;
}

bool flags_may_name_files(Strings flags) {
    static const char *const prefixes[] = {"-I", "-cc", "-pp", "-args"};
    FOR_EACH (flag, flags) {
        if (strpbrk(flag, "./")) return true;
        for (size_t i = 0; i < COUNT_OF(prefixes); i++)
            if (string_starts_with(flag, prefixes[i])) return true;
    }
    return false;
}

static bool is_native_executable(const char *path) {
    char magic[SELFMAG] = "";
    FILE *file = fopen(path, "rbe");
    if (!file) return false;
    bool is_read = fread(magic, sizeof magic, 1, file) == 1;
    fclose(file);
    return is_read && memcmp(magic, ELFMAG, SELFMAG) == 0;
}

// NULL for a script, or a command such as `ocamlfind ocamlopt`: the real compiler is elsewhere.
static const char *find_compiler(Arena *arena, const Toolchain *toolchain) {
    Strings flags = {.items = toolchain->command.items + 1, .count = toolchain->command.count - 1};
    if (flags_may_name_files(flags) || (flags.count && flags.items[0][0] != '-')) return NULL;
    Process search = {.environment = toolchain->environment};
    STRINGS_ADD(arena, &search.command, "sh", "-c", "command -v \"$0\"",
                toolchain->command.items[0]);
    if (!process_run(arena, &search)) return NULL;
    const char *path = string_trim(arena, search.output.data);
    return is_native_executable(path) ? path : NULL;
}

static const char *fingerprint(Arena *arena, const Toolchain *toolchain) {
    if (toolchain->kind == TOOLCHAIN_C || toolchain->kind == TOOLCHAIN_CUSTOM) return NULL;
    const char *compiler = find_compiler(arena, toolchain), *failure = NULL;
    const char *home = compiler ? query(arena, toolchain, "-where", &failure) : NULL;
    if (!home) return NULL;
    const char *parameters = getenv("OCAMLPARAM");
    Text inputs = {.arena = arena};
    text_printf(&inputs, "%s\n%s\n%s\n", file_fingerprint(arena, compiler),
                strings_to_command(arena, toolchain->environment), parameters ? parameters : "");
    // oxopt answers with the folder of its headers, which is beside its libraries.
    bool is_oxopt = toolchain->kind == TOOLCHAIN_OXOPT;
    Strings patterns = string_split(
        arena, is_oxopt ? "liboxrt.a stdlib/*" : "libasmrun.a stdlib.a unix.a unix/unix.a", ' ');
    FOR_EACH (pattern, patterns)
        folder_list_contents(&inputs, is_oxopt ? path_folder(arena, home) : home, pattern);
    return string_fingerprint(arena, text_slice(&inputs));
}

void toolchains_fingerprint(Arena *arena, Toolchains toolchains) {
    FOR_EACH (toolchain, toolchains) toolchain->fingerprint = fingerprint(arena, toolchain);
}

const char *toolchains_baseline(Arena *arena, Toolchains toolchains) {
    FOR_EACH (toolchain, toolchains)
        if (toolchain->kind == TOOLCHAIN_STOCK || toolchain->kind == TOOLCHAIN_OXCAML)
            return variant_label(arena, toolchain->name, toolchain->variants.items[0]);
    return BASELINE_VARIANT;
}

void toolchains_add_c(Arena *arena, Toolchains *toolchains) {
    add_toolchain(arena, toolchains, make_c(arena));
}
