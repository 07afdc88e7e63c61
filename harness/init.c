// oxlab init: writes a manifest to start from.
#include "commands.h"
#include "common/files.h"
#include "dune.h"
#include "modules.h"
#include "workload.h"

static const char optional_keys[] =
    "\n"
    "# To sweep over sizes, pass {size} to the program:\n"
    "# args: [\"{size}\"]\n"
    "# sizes: [100000, 1000000]\n"
    "\n"
    "# The right output. Without it, the variants only have to agree:\n"
    "# expected: expected/{size}.txt\n";

static const char optional_source_keys[] =
    "\n"
    "# An int -> 'a function outside main, to time in process on the size:\n"
    "# kernel: Solver.run\n"
    "\n"
    "# What a stock ocamlopt builds in place of main, under --toolchain:\n"
    "# plain: plain/main.ml\n";

static const char *yaml_quote(Arena *arena, const char *text) {
    return arena_printf(arena, "'%s'", string_replace(arena, text, "'", "''"));
}

// Failing a main.ml, the file that reaches the most others.
static const char *guess_main(Arena *arena, const char *folder) {
    Strings sources = folder_match(arena, folder, "*.ml");
    if (path_is_file(path_join(arena, folder, "main.ml"))) return "main.ml";
    const char *main = NULL;
    uint32_t most_files = 0;
    FOR_EACH (source, sources) {
        uint32_t files = modules_find(arena, source, (Strings){0}).files.count;
        if (files > most_files) main = path_name(source);
        most_files = MAX(most_files, files);
    }
    if (!main) fail("%s has no .ml file to measure", folder);
    return main;
}

static void describe_sources(Text *text, const char *folder) {
    Arena *arena = text->arena;
    text_printf(text, "main: %s\n", yaml_quote(arena, guess_main(arena, folder)));
    Strings stubs = folder_match(arena, folder, "*.c");
    if (stubs.count) text_add(text, "stubs:\n");
    FOR_EACH (stub, stubs) text_printf(text, "  - %s\n", yaml_quote(arena, path_name(stub)));
    text_add(text, optional_keys);
    text_add(text, optional_source_keys);
}

static void describe_dune_build(Text *text, const char *folder) {
    text_printf(text,
                "# This measures dune's own build. Without this file, oxopt builds four variants.\n"
                "build: dune build --release\nrun: [%s]\n%s",
                yaml_quote(text->arena, dune_built_path(text->arena, folder)), optional_keys);
}

int init_command(Arena *arena, const Options *options) {
    const char *folder = options->operands.count ? options->operands.items[0] : ".";
    const char *path = path_join(arena, folder, MANIFEST_NAME);
    if (!path_is_folder(folder)) fail("%s is not a folder", folder);
    if (path_is_file(path)) fail("%s already exists", path);
    Text text = {.arena = arena};
    if (path_is_file(path_join(arena, folder, "dune-project")))
        describe_dune_build(&text, folder);
    else
        describe_sources(&text, folder);
    file_write(arena, path, text_slice(&text));
    Strings next = {0};
    STRINGS_ADD(arena, &next, "oxlab", "sweep", folder);
    printf("Wrote %s. Next: %s\n", path, strings_to_command(arena, next));
    return EXIT_SUCCESS;
}
