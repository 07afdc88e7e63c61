// The contract between the runtime and the part of the compiler that a program which uses Jtrt
// links. docs/jit.md describes the whole.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What the compiler may ask of the running program. No collection happens while it does.
typedef struct {
    const uintptr_t *image; // What the program gave to oxrt_jit_register.
    bool verifies;          // The IR is to be checked after each pass.

    // Whether the word points at a block that may be read, and at one that a collection may move.
    bool (*is_block)(uintptr_t word);
    bool (*may_move)(uintptr_t word);

    // If the runtime made this closure around another, returns that one, and gives the arguments
    // that it holds for it: fewer than OXRT_MAX_ARGUMENTS. Otherwise returns 0.
    uintptr_t (*unwrap)(uintptr_t closure, uintptr_t *arguments, size_t *count);
    // The code of a partial application that captures just its function, of this arity, and then
    // this many values. 0 if there is none.
    uintptr_t (*partial_code)(size_t held, size_t arity);

    // A block with these words that will never move, or 0 if memory has run out.
    uintptr_t (*allocate)(uint64_t header, const uintptr_t *words);
} OxrtProcess;

// Where code goes. It must be in the lowest 2 GB, with the program.
typedef struct OxrtCodeMemory OxrtCodeMemory;
struct OxrtCodeMemory {
    // Called once: writable memory of at least this size, or NULL.
    void *(*reserve)(OxrtCodeMemory *memory, size_t bytes);
    // Makes its first bytes executable and no longer writable, and gives up the rest.
    bool (*protect)(OxrtCodeMemory *memory, size_t bytes);
};

// A pool starts with words that the runtime fills in.
enum { OXRT_POOL_RESERVED_WORDS = 2 };

// One specialisation, which goes through the functions below in order.
typedef struct {
    uintptr_t closure;
    const char *problem; // Why it went no further, or NULL.

    uintptr_t pool; // An unmoving block that holds all that the code refers to in the heap.

    bool wants_assembly;
    const char *assembly;
    uintptr_t code;        // It takes the same arguments as the closure.
    uintptr_t unwind_info; // Its .eh_frame section.

    struct Fragment *fragment; // The compiler's own.
} OxrtSpecialisation;

// Makes the optimised IR and the pool. It reads the heap, and needs a large stack.
void oxopt_jit_specialise(OxrtSpecialisation *job, const OxrtProcess *process);
// Makes the code. It leaves the heap alone, needs a large stack, and is for one thread at a time.
void oxopt_jit_compile(OxrtSpecialisation *job, OxrtCodeMemory *memory);
// Frees the fragment, the problem and the assembly.
void oxopt_jit_finish(OxrtSpecialisation *job);
