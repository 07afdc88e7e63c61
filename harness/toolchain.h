// The compilers of a sweep. The lab runs each as a command, oxopt like any other.
#pragma once

#include "installation.h"
#include "options.h"

typedef enum {
    TOOLCHAIN_OXOPT,
    TOOLCHAIN_STOCK,  // An outside ocamlopt, which gets the plain source.
    TOOLCHAIN_OXCAML, // An outside ocamlopt that understands OxCaml.
    TOOLCHAIN_C,      // For a workload's limit.
    TOOLCHAIN_CUSTOM, // A workload's own build and run commands.
} ToolchainKind;

typedef struct {
    ToolchainKind kind;
    const char *name, *version;
    const char *fingerprint; // Of the compiler and its libraries, or NULL if they are not known.
    Strings command;
    Strings environment; // For its builds, and for runs of what it builds.
    Strings variants;
    bool has_domains;
} Toolchain;

typedef VEC(Toolchain *) Toolchains;

// oxopt comes first, then what the options add. `default_variants` are separated by commas.
Toolchains toolchains_choose(Arena *arena, const Installation *installation, const Options *options,
                             const char *default_variants);

// Adds the C compiler, $CC or cc, which builds the limits.
void toolchains_add_c(Arena *arena, Toolchains *toolchains);

// Fills in the fingerprints, which takes a moment.
void toolchains_fingerprint(Arena *arena, Toolchains toolchains);

// Whether a compiler with these flags may read more than the program's sources.
bool flags_may_name_files(Strings flags);

// The label of the first outside compiler's variant, or else of oxopt's least optimised one.
const char *toolchains_baseline(Arena *arena, Toolchains toolchains);

#define ALL_VARIANTS "boxed-heap,boxed-stack,unboxed-heap,unboxed-stack"
#define BASELINE_VARIANT "boxed-heap"
#define DEFAULT_VARIANT "unboxed-stack"

bool is_assignment(const char *word);
