// A subject is one workload as one toolchain builds it, in one variant.
#pragma once

#include "lab.h"
#include "modules.h"

// The executables that a subject may have.
typedef enum {
    PRODUCT_PROGRAM,
    PRODUCT_KERNEL,   // Times the workload's kernel with Google Benchmark.
    PRODUCT_PORTABLE, // The program without AVX-512, which Cachegrind cannot run.
    PRODUCT_COUNTING, // Measures each allocation site. It is built on request.
} Product;
enum { PRODUCT_COUNT = PRODUCT_COUNTING + 1 };

typedef struct {
    const Workload *workload;
    const Toolchain *toolchain;
    Build *build;
    const char *main; // Relative to the workload's folder.
    Program program;
    const char *folders[PRODUCT_COUNT];
    Process *compilations[PRODUCT_COUNT]; // NULL for a product that is not wanted.
} Subject;

typedef VEC(Subject *) Subjects;

// One for each variant of each toolchain that can build the workload. Nothing is built yet.
Subjects subjects_plan(const Lab *lab, const Workload *workload);

// Builds them all, and reads the assembly of each.
void subjects_build(Lab *lab, Subjects subjects);

// Adds the counting product to those that oxopt has built.
void subjects_build_counting(Lab *lab, Subjects subjects);

// Why the product could not be built, or NULL.
const char *subject_failure(Arena *arena, const Subject *subject, Product product);

// The words that start the product, before its arguments.
Strings subject_command(Arena *arena, const Subject *subject, Product product);

// The whole of the program's assembly, or NULL.
const char *subject_assembly(Arena *arena, const Subject *subject);

// "pi-oxopt-boxed-heap", which is safe in a file's name.
const char *subject_file_stem(Arena *arena, const Subject *subject);

bool subject_is_parallel(const Subject *subject);

// A source file's name in results: its path from the workload's folder, or only its last part if
// it belongs to a library.
const char *subject_source_name(const Subject *subject, const char *path);
