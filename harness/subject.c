#include "subject.h"
#include "assembly.h"
#include "cache.h"
#include "common/files.h"
#include "recipe.h"

// The source that the toolchain starts from, or NULL.
static const char *choose_main(const Lab *lab, const Workload *workload, ToolchainKind kind) {
    const char *plain = workload->plain ? workload->plain : workload->main;
    switch (kind) {
    case TOOLCHAIN_OXOPT: return lab->options->plain ? plain : workload->main;
    case TOOLCHAIN_STOCK: return plain;
    case TOOLCHAIN_OXCAML: return workload->main;
    case TOOLCHAIN_C: return workload->limit;
    case TOOLCHAIN_CUSTOM: return NULL;
    }
    UNREACHABLE();
}

static Program find_program(Arena *arena, const Workload *workload, ToolchainKind kind,
                            const char *main) {
    Program program = {0};
    if (!main) return program;
    const char *path = workload_path(arena, workload, main);
    if (kind != TOOLCHAIN_C)
        return modules_find(arena, path, workload_include_folders(arena, workload));
    STRINGS_ADD(arena, &program.files, path);
    return program;
}

// The PATH that an outside compiler is given would only be clutter.
static const char *describe_environment(const Lab *lab, const Toolchain *toolchain) {
    Strings settings = {0};
    strings_add_all(lab->arena, &settings, lab->options->environment);
    FOR_EACH (setting, toolchain->environment)
        if (!string_starts_with(setting, "PATH=")) VEC_PUSH(lab->arena, &settings, setting);
    return strings_to_command(lab->arena, settings);
}

Subjects subjects_plan(const Lab *lab, const Workload *workload) {
    Arena *arena = lab->arena;
    Subjects subjects = {0};
    FOR_EACH (toolchain, lab->toolchains) {
        const char *main = choose_main(lab, workload, toolchain->kind);
        if (toolchain->kind == TOOLCHAIN_CUSTOM ? !workload->run.count : !main) continue;
        Program program = find_program(arena, workload, toolchain->kind, main);
        FOR_EACH (variant, toolchain->variants) {
            Subject *subject = NEW(arena, Subject);
            *subject = (Subject){.workload = workload,
                                 .toolchain = toolchain,
                                 .build = NEW(arena, Build),
                                 .main = main,
                                 .program = program};
            *subject->build = (Build){.toolchain = toolchain->name,
                                      .variant = variant,
                                      .version = toolchain->version,
                                      .environment = describe_environment(lab, toolchain)};
            VEC_PUSH(arena, &subjects, subject);
        }
    }
    return subjects;
}

// As a user could type it: the scratch folder will be gone.
static const char *show_command(Arena *arena, const Subject *subject) {
    const Process *process = subject->compilations[PRODUCT_PROGRAM];
    if (!process) return NULL;
    const char *scratch = path_join(arena, subject->folders[PRODUCT_PROGRAM], "");
    Strings words = {0};
    FOR_INDEX (i, process->command) {
        const char *word = process->command.items[i];
        if (string_equal(word, subject->workload->generated)) word = "WRAPPERS";
        VEC_PUSH(arena, &words, i ? string_replace(arena, word, scratch, "") : path_name(word));
    }
    return strings_to_command(arena, words);
}

// A product that has to be compiled.
typedef struct {
    const Subject *subject;
    Product product;
    const char *key;
} Job;

typedef VEC(Job) Jobs;

// Returns whether the product came from the cache.
static bool prepare_product(Lab *lab, Subject *subject, Product product, Jobs *jobs) {
    subject->folders[product] = lab_new_folder(lab);
    subject->compilations[product] = recipe_prepare(lab, subject, product);
    if (!subject->compilations[product]) return false;
    const char *key = cache_key(lab, subject, product);
    if (cache_restore(lab, subject, product, key)) return true;
    VEC_PUSH(lab->arena, jobs, (Job){subject, product, key});
    return false;
}

static void run_jobs(const Lab *lab, Jobs jobs) {
    Processes compilations = {0};
    FOR_EACH (job, jobs)
        VEC_PUSH(lab->arena, &compilations, job.subject->compilations[job.product]);
    process_run_all(lab->arena, compilations, lab->jobs);
    FOR_EACH (job, jobs) cache_store(lab, job.subject, job.product, job.key);
}

void subjects_build(Lab *lab, Subjects subjects) {
    Jobs jobs = {0};
    unsigned cached = 0;
    FOR_EACH (subject, subjects)
        for (Product product = 0; product <= PRODUCT_PORTABLE; product++)
            cached += prepare_product(lab, subject, product, &jobs);
    if (cached)
        lab_progress(lab, "%s: %u of %u executables were cached", subjects.items[0]->workload->name,
                     cached, cached + jobs.count);
    run_jobs(lab, jobs);
    FOR_EACH (subject, subjects) {
        subject->build->command = show_command(lab->arena, subject);
        const char *assembly = subject_assembly(lab->arena, subject);
        if (assembly) subject->build->functions = assembly_read(lab->arena, subject, assembly);
    }
}

void subjects_build_counting(Lab *lab, Subjects subjects) {
    Jobs jobs = {0};
    FOR_EACH (subject, subjects)
        if (!subject->folders[PRODUCT_COUNTING] &&
            !subject_failure(lab->arena, subject, PRODUCT_PROGRAM))
            prepare_product(lab, subject, PRODUCT_COUNTING, &jobs);
    run_jobs(lab, jobs);
}

const char *subject_failure(Arena *arena, const Subject *subject, Product product) {
    const Process *compilation = subject->compilations[product];
    if (!compilation || process_succeeded(compilation)) return NULL;
    return process_describe_failure(arena, compilation);
}

Strings subject_command(Arena *arena, const Subject *subject, Product product) {
    Strings command = {0};
    if (!subject->compilations[product]) product = PRODUCT_PROGRAM;
    if (subject->toolchain->kind == TOOLCHAIN_CUSTOM)
        strings_add_all(arena, &command, subject->workload->run);
    else
        STRINGS_ADD(arena, &command, path_join(arena, subject->folders[product], PRODUCT_NAME));
    return command;
}

static void add_if_present(Text *text, const char *folder, const char *stem) {
    const char *path = arena_printf(text->arena, "%s/%s.s", folder, stem);
    if (path_is_file(path)) text_add_slice(text, file_read(text->arena, path));
}

// oxopt names its listing after the program, ocamlopt and clang after each source, gcc after both.
const char *subject_assembly(Arena *arena, const Subject *subject) {
    Text text = {.arena = arena};
    const char *folder = subject->folders[PRODUCT_PROGRAM];
    Strings stems = {0};
    STRINGS_ADD(arena, &stems, PRODUCT_NAME);
    FOR_EACH (file, subject->program.files) {
        strings_add_once(arena, &stems, path_stem(arena, file));
        strings_add_once(arena, &stems,
                         arena_printf(arena, PRODUCT_NAME "-%s", path_stem(arena, file)));
    }
    FOR_EACH (stem, stems) add_if_present(&text, folder, stem);
    return text.length ? text_string(&text) : NULL;
}

const char *subject_file_stem(Arena *arena, const Subject *subject) {
    return arena_printf(arena, "%s-%s-%s", path_safe_name(arena, subject->workload->name),
                        path_safe_name(arena, subject->build->toolchain), subject->build->variant);
}

bool subject_is_parallel(const Subject *subject) {
    Strings named = subject->program.outside;
    return strings_contain(named, "Toy") || strings_contain(named, "Domain");
}

// ocamlopt works on copies, so failing an exact match, a file is known by its last part.
static const char *find_source(const Subject *subject, const char *path) {
    const char *found = NULL;
    FOR_EACH (file, subject->program.files) {
        if (!string_equal(path_name(file), path_name(path))) continue;
        if (!found || string_ends_with(file, path)) found = file;
    }
    return found;
}

const char *subject_source_name(const Subject *subject, const char *path) {
    const char *file = find_source(subject, path);
    if (!file) return path_name(path);
    const char *folders[] = {subject->workload->folder, subject->workload->generated};
    for (size_t i = 0; i < COUNT_OF(folders) && folders[i]; i++)
        if (string_starts_with(file, folders[i]) && file[strlen(folders[i])] == '/')
            return file + strlen(folders[i]) + 1;
    return file;
}
