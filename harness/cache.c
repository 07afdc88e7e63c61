#include "cache.h"
#include "common/files.h"
#include "recipe.h"
#include <sys/stat.h>
#include <unistd.h>

#define ASSEMBLY_NAME PRODUCT_NAME ".s"

// oxopt finds modules by itself, so any of those within its reach may be an input.
static void add_sources(Text *inputs, const Subject *subject) {
    Arena *arena = inputs->arena;
    Strings folders = workload_include_folders(arena, subject->workload);
    FOR_EACH (file, subject->program.files)
        strings_add_once(arena, &folders, path_folder(arena, file));
    FOR_EACH (folder, folders) {
        folder_list_contents(inputs, folder, "*.ml");
        folder_list_contents(inputs, folder, "*.mli");
    }
}

const char *cache_key(const Lab *lab, const Subject *subject, Product product) {
    const Workload *workload = subject->workload;
    // C files read headers from anywhere.
    if (!lab->cache || !subject->toolchain->fingerprint || workload->stubs.count ||
        workload->link_flags.count || workload->c_flags.count || workload->generated ||
        flags_may_name_files(workload->flags))
        return NULL;
    Arena *arena = lab->arena;
    const char *scratch = subject->folders[product];
    Text inputs = {.arena = arena};
    text_printf(&inputs, "%s\n%s\n%s\n", subject->toolchain->fingerprint,
                facts_find(lab->machine, "cpu"), workload->folder);
    FOR_EACH (word, subject->compilations[product]->command)
        text_printf(&inputs, "%s\n", string_replace(arena, word, scratch, ""));
    add_sources(&inputs, subject);
    folder_list_contents(&inputs, scratch, "*");
    return string_fingerprint(arena, text_slice(&inputs));
}

static const char *kept_file(const Lab *lab, const Subject *subject, Product product,
                             const char *name) {
    return arena_printf(lab->arena, "%s/builds/%s-%d/%s", lab->cache,
                        subject_file_stem(lab->arena, subject), product, name);
}

bool cache_restore(const Lab *lab, const Subject *subject, Product product, const char *key) {
    Arena *arena = lab->arena;
    const char *key_file = kept_file(lab, subject, product, "key");
    if (!key || lab->options->fresh || !path_is_file(key_file) ||
        !string_equal(file_read(arena, key_file).data, key))
        return false;
    const char *program = path_join(arena, subject->folders[product], PRODUCT_NAME);
    file_copy(arena, kept_file(lab, subject, product, PRODUCT_NAME), program);
    chmod(program, S_IRWXU);
    file_copy(arena, kept_file(lab, subject, product, ASSEMBLY_NAME),
              path_join(arena, subject->folders[product], ASSEMBLY_NAME));
    Process *compilation = subject->compilations[product];
    compilation->end = PROCESS_EXITED;
    compilation->code = EXIT_SUCCESS;
    return true;
}

// The key goes first and comes back last, so that a half-written entry has none.
void cache_store(const Lab *lab, const Subject *subject, Product product, const char *key) {
    Arena *arena = lab->arena;
    const Process *compilation = subject->compilations[product];
    const char *program = path_join(arena, subject->folders[product], PRODUCT_NAME);
    if (!key || !process_succeeded(compilation) || !path_is_file(program)) return;
    const char *assembly = product == PRODUCT_PROGRAM ? subject_assembly(arena, subject) : NULL;
    unlink(kept_file(lab, subject, product, "key"));
    file_copy(arena, program, kept_file(lab, subject, product, PRODUCT_NAME));
    file_write(arena, kept_file(lab, subject, product, ASSEMBLY_NAME),
               slice_of(assembly ? assembly : ""));
    file_write(arena, kept_file(lab, subject, product, "key"), slice_of(key));
}
