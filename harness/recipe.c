#include "recipe.h"
#include "common/files.h"

enum { BUILD_TIMEOUT_SECONDS = 1800 };

typedef struct {
    Arena *arena;
    const Lab *lab;
    const Subject *subject;
    const Workload *workload;
    Product product;
    const char *folder, *output;
    Process *process;
} Recipe;

#define ADD(recipe, ...) STRINGS_ADD((recipe)->arena, &(recipe)->process->command, __VA_ARGS__)

// The shim needs a closure that captures nothing, so `run` refers only to top-level values.
static const char *write_kernel_main(const Recipe *recipe) {
    const char *path = path_join(recipe->arena, recipe->folder, "oxlab_kernel.ml");
    const char *text =
        arena_printf(recipe->arena,
                     "external time_kernel : (unit -> unit) -> unit = \"oxlab_time_kernel\"\n"
                     "let size = int_of_string Sys.argv.(1)\n"
                     "let run () = ignore (Sys.opaque_identity (%s (Sys.opaque_identity size)))\n"
                     "let () = time_kernel run\n",
                     recipe->workload->kernel);
    file_write(recipe->arena, path, slice_of(text));
    return path;
}

// A copy in the scratch folder has a plain path, whatever the installation's is like.
static const char *copy_here(const Recipe *recipe, const char *path) {
    const char *copy = path_join(recipe->arena, recipe->folder, path_name(path));
    if (!string_equal(copy, path)) file_copy(recipe->arena, path, copy);
    return copy;
}

// A compiler with a system root of its own, as conda's has, would not find the library by its name.
static void link_shim(const Recipe *recipe) {
    ADD(recipe, "-cclib", copy_here(recipe, recipe->lab->installation.shim), "-cclib",
        BENCHMARK_LIBRARY, "-cclib", "-Wl,--allow-shlib-undefined", "-cclib", "-lstdc++");
}

// A name that starts with a dash would be taken for an option.
static const char *as_operand(Arena *arena, const char *path) {
    return path[0] == '-' ? path_join(arena, ".", path) : path;
}

// Both compilers split these options' values as a shell would.
static void add_c_options(const Recipe *recipe) {
    const Workload *workload = recipe->workload;
    if (workload->c_flags.count)
        ADD(recipe, "-ccopt", strings_to_command(recipe->arena, workload->c_flags));
    if (workload->link_flags.count)
        ADD(recipe, "-cclib", strings_to_command(recipe->arena, workload->link_flags));
}

static void prepare_oxopt(const Recipe *recipe) {
    Arena *arena = recipe->arena;
    const Subject *subject = recipe->subject;
    Strings axes = string_split(arena, subject->build->variant, '-');
    ADD(recipe, arena_printf(arena, "--repr=%s", axes.items[0]),
        arena_printf(arena, "--alloc=%s", axes.items[1]));
    strings_add_all(arena, &recipe->process->command, recipe->workload->flags);
    const char *main = as_operand(arena, subject->main);
    switch (recipe->product) {
    case PRODUCT_PROGRAM: ADD(recipe, "-S", main); break;
    case PRODUCT_COUNTING: ADD(recipe, "--count-alloc", main); break;
    case PRODUCT_PORTABLE: ADD(recipe, "--cpu=" PORTABLE_CPU, main); break;
    case PRODUCT_KERNEL:
        ADD(recipe, "-I", path_folder(arena, main), write_kernel_main(recipe));
        link_shim(recipe);
        break;
    }
    FOR_EACH (folder, recipe->workload->includes) ADD(recipe, "-I", folder);
    FOR_EACH (stub, recipe->workload->stubs) ADD(recipe, as_operand(arena, stub));
    add_c_options(recipe);
    ADD(recipe, "-o", recipe->output);
}

// The folders in which an outside compiler finds a program's modules, ending with the lab's own.
static Strings outside_search_path(const Recipe *recipe, const char *main) {
    Arena *arena = recipe->arena;
    const Toolchain *toolchain = recipe->subject->toolchain;
    const char *supplied = recipe->lab->installation.supplied;
    Strings folders = {0};
    STRINGS_ADD(arena, &folders, path_folder(arena, main));
    strings_add_all(arena, &folders, workload_include_folders(arena, recipe->workload));
    STRINGS_ADD(
        arena, &folders,
        path_join(arena, supplied, toolchain->kind == TOOLCHAIN_OXCAML ? "oxcaml" : "stock"),
        path_join(arena, supplied, toolchain->has_domains ? "domains" : "sequential"));
    return folders;
}

// ocamlopt writes beside its sources, so it works on copies.
static void prepare_ocamlopt(const Recipe *recipe) {
    Arena *arena = recipe->arena;
    const char *main = workload_path(arena, recipe->workload, recipe->subject->main);
    const char *root = recipe->product == PRODUCT_KERNEL ? write_kernel_main(recipe) : main;
    Program program = modules_find(arena, root, outside_search_path(recipe, main));
    recipe->process->folder = recipe->folder;
    ADD(recipe, "-O3", "-g", "-S", "-w", "-a", "-alert", "-all");
    if (strings_contain(recipe->workload->flags, "-unsafe")) ADD(recipe, "-unsafe");
    if (strings_contain(program.outside, "Unix")) ADD(recipe, "-I", "+unix", "unix.cmxa");
    FOR_EACH (file, program.files)
        ADD(recipe, as_operand(arena, path_name(copy_here(recipe, file))));
    FOR_EACH (stub, recipe->workload->stubs)
        ADD(recipe, workload_path(arena, recipe->workload, stub));
    add_c_options(recipe);
    if (recipe->product == PRODUCT_KERNEL) link_shim(recipe);
    ADD(recipe, "-o", PRODUCT_NAME);
}

// Floats are strict, as in OCaml. The compiler's intermediate files include the assembly.
static void prepare_c(const Recipe *recipe) {
    ADD(recipe, "-O3",
        recipe->product == PRODUCT_PORTABLE ? "-march=" PORTABLE_CPU : "-march=native",
        "-ffp-contract=off", "-fno-math-errno", "-pthread", "-g1", "-save-temps=obj",
        as_operand(recipe->arena, recipe->subject->main));
    if (recipe->product == PRODUCT_KERNEL)
        ADD(recipe, "-Wl,--wrap=main", recipe->lab->installation.shim, BENCHMARK_LIBRARY,
            "-Wl,--allow-shlib-undefined", "-lstdc++");
    ADD(recipe, "-lm", "-o", recipe->output);
}

static bool is_wanted(const Lab *lab, const Subject *subject, Product product) {
    ToolchainKind kind = subject->toolchain->kind;
    switch (product) {
    case PRODUCT_PROGRAM: return kind != TOOLCHAIN_CUSTOM || subject->workload->build;
    case PRODUCT_KERNEL:
        return lab->times_kernels && subject->workload->kernel && subject->workload->sizes.count;
    case PRODUCT_PORTABLE:
        return lab->simulates && __builtin_cpu_supports("avx512f") &&
               (kind == TOOLCHAIN_OXOPT || kind == TOOLCHAIN_C) &&
               !strings_contain(subject->toolchain->command, "--cpu=" PORTABLE_CPU);
    case PRODUCT_COUNTING: return kind == TOOLCHAIN_OXOPT;
    }
    UNREACHABLE();
}

Process *recipe_prepare(const Lab *lab, const Subject *subject, Product product) {
    if (!is_wanted(lab, subject, product)) return NULL;
    Arena *arena = lab->arena;
    const char *folder = subject->folders[product];
    Process *process = NEW(arena, Process);
    *process =
        (Process){.folder = subject->workload->folder, .timeout_seconds = BUILD_TIMEOUT_SECONDS};
    // A compiler that is killed cannot remove its own temporary files.
    STRINGS_ADD(arena, &process->environment, arena_printf(arena, "TMPDIR=%s", lab->scratch));
    strings_add_all(arena, &process->environment, subject->toolchain->environment);
    strings_add_all(arena, &process->command, subject->toolchain->command);
    Recipe recipe = {arena,
                     lab,
                     subject,
                     subject->workload,
                     product,
                     folder,
                     path_join(arena, folder, PRODUCT_NAME),
                     process};
    switch (subject->toolchain->kind) {
    case TOOLCHAIN_OXOPT: prepare_oxopt(&recipe); break;
    case TOOLCHAIN_STOCK:
    case TOOLCHAIN_OXCAML: prepare_ocamlopt(&recipe); break;
    case TOOLCHAIN_C: prepare_c(&recipe); break;
    case TOOLCHAIN_CUSTOM: ADD(&recipe, "sh", "-c", subject->workload->build); break;
    }
    return process;
}
