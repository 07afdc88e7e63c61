// Call stacks, and the frames that each thread's latest exception has left.
//
// frames.h walks the stack, and libbacktrace reads the executable's symbols and lines. Neither does
// any work until a program asks for a trace.
#pragma once

#include "base/base.h"

enum { MAX_BACKTRACE_ENTRIES = 1024 };

// An address within a call, shifted left to make room for a bit that says that it is a raise.
typedef uintptr_t BacktraceEntry;

static inline bool entry_is_raise(BacktraceEntry entry) {
    return entry & 1;
}

typedef struct {
    const char *symbol; // NULL unless the entry is in an OCaml function.
    const char *file;   // NULL without line tables.
    int line;
    uintptr_t start, bytes; // Of the function's code.
} SourcePlace;

static inline value constructor_of(value variant) {
    return Tag_val(variant) == Object_tag ? variant : Field(variant, 0);
}

// Appends the innermost `most` OCaml frames of the running fiber.
void oxrt_backtrace_add_stack(Words *entries, size_t most);

// The running thread's trace.
const Words *oxrt_backtrace_entries(void);

// Empties that trace and returns it. The next re-raise of the exception goes on from what the
// caller puts there.
Words *oxrt_backtrace_restart(value exception);

SourcePlace oxrt_backtrace_place(BacktraceEntry entry);

// As caml_raise. A re-raise of the latest exception adds to its trace.
CAMLnoret void oxrt_throw(value exception, bool may_be_reraise);

// For entry.S, which calls it before it cuts the stack.
void oxrt_backtrace_record(value exception, bool may_be_reraise, bool is_from_c);

// Compiled code calls this where a raise has become a jump. The constructor will do as argument.
value oxrt_backtrace_note_jump(value exception);
