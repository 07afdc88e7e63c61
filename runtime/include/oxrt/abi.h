// The contract between compiled code and the runtime. The back end includes this file too.
//
// Values are OCaml's: an odd word is an integer, zero is `Null`, and any other word points just
// past a block's header. A block is young, old, in a region, or static (in the executable). The
// collector follows only pointers into its own heap and ignores all others, so a heap block may
// hold a code address, or a stale pointer into a region.
//
// Machine stacks and saved registers are scanned conservatively and pin what they point at or
// into. The heap, the regions and the static roots are scanned precisely.
//
// OCaml functions use LLVM's preserve_none convention: only rsp and rbp survive a call, and
// integer arguments go in r12, r13, r14, r15, rdi, rsi, rdx, rcx, r8, r9 and r11.
#pragma once

#include <stdint.h>

// A header, from the low bit up: tag (8), the collector's own bits (2), size in words (46), and
// the number of trailing words that are raw bits and never scanned (8). Compiled code writes the
// collector's bits as zero. A tag from OXRT_TAG_NO_SCAN up makes the whole block raw.
enum {
    OXRT_HEADER_SIZE_SHIFT = 10,
    OXRT_HEADER_SIZE_BITS = 46,
    OXRT_HEADER_RAW_SHIFT = 56,
    OXRT_MAX_RAW_WORDS = 255,
};

enum {
    OXRT_TAG_FORCING = 244,
    OXRT_TAG_CONTINUATION = 245,
    OXRT_TAG_LAZY = 246,
    OXRT_TAG_CLOSURE = 247,
    OXRT_TAG_OBJECT = 248, // Also an extension constructor: its name, then a unique integer.
    OXRT_TAG_FORWARD = 250,
    OXRT_TAG_NO_SCAN = 251,
    OXRT_TAG_ABSTRACT = 251,
    OXRT_TAG_STRING = 252,
    OXRT_TAG_DOUBLE = 253,
    OXRT_TAG_DOUBLE_ARRAY = 254,
    OXRT_TAG_CUSTOM = 255, // Boxed integers: caml_int32_ops, caml_int64_ops or caml_nativeint_ops,
                           // then the number, sign-extended to a word.
};

// A closure holds its code, its arity as a tagged count of argument words, then what it captured.
// The code takes the closure and exactly that many words; an unboxed number travels as its bits.
// Argument i is in a register if i < OXRT_CLOSURE_REGISTER_ARGUMENTS, else in `arguments[i]`.
// The first result word comes back in rax, and result i in `results[i]`.
enum {
    OXRT_CLOSURE_CODE = 0,
    OXRT_CLOSURE_ARITY = 1,
    OXRT_CLOSURE_CAPTURES = 2,
    OXRT_CLOSURE_REGISTER_ARGUMENTS = 10,
    OXRT_MAX_ARGUMENTS = 256,
};

// A narrow array holds its length as a tagged integer, then a byte an element. It has a float
// array's tag, so that Marshal can copy a closure that has captured it. A tagged zero follows a
// static `[||]` and `Atom(0)`, so those are empty narrow arrays too.
enum { OXRT_NARROW_START = 8 };

// Compiled code bumps `heap_next` for requests of at most this many bytes.
enum { OXRT_MAX_INLINE_BYTES = 2056 };

// What a raise goes back to. The function that catches links one in before its call, and unlinks it
// after. A raise releases the region to the mark, restores rbp, stores the exception in the
// thread's `exception`, and returns from that call. The catcher tests `exception` and clears it.
typedef struct {
    uintptr_t previous, region_mark, rbp;
    void **return_address; // Its place on the stack.
} OxrtHandler;

// What compiled code knows of its thread. It is the TLS variable `oxrt_thread`, which compiled code
// reaches at %gs:0. Only the owner touches it, except that any thread may set `stack_limit` to ask
// for a poll. Loops poll only in a program that calls an external named `oxrt_thread_*`, which is
// how every primitive that sets another thread going must be named.
typedef struct {
    // To allocate n bytes: p = heap_next; if (p + n > heap_limit) p = oxrt_heap_slow(n);
    // else heap_next = p + n. The n bytes may hold several blocks, all filled in before the next
    // call, poll or allocation, with no write barrier.
    uintptr_t heap_next, heap_limit;

    // Regions are allocated in the same way, with oxrt_region_slow. Addresses only grow, so a
    // region's mark is `region_next` at its start. To release it:
    //     region_released += region_next - mark; region_next = mark;
    //     if (mark < region_watermark) region_watermark = mark;
    uintptr_t region_next, region_limit, region_watermark;
    uintptr_t handler; // The innermost OxrtHandler.
    uintptr_t region_released;

    // On entry to a function that may recur, and on loop back edges, compiled code calls
    // oxrt_poll if rsp < stack_limit. UINTPTR_MAX here forces that call. Below the true limit
    // there is room for 64 KB of unchecked frames, besides what C calls need.
    uintptr_t stack_limit;

    // After storing v in a block's slot: if v is even, v - young_start < young_size, and
    // slot - young_start >= young_size, compiled code calls oxrt_remember(slot).
    uintptr_t young_start, young_size;

    // The code that a callback from C is about to run, and what was raised.
    uintptr_t try_target, exception;

    // See oxrt_apply_slow. Bit i of `raw_arguments` says that argument i is not a value.
    uintptr_t argument_count, raw_arguments;

    // Words that found no register. No collection happens between their store and their load.
    uintptr_t arguments[OXRT_MAX_ARGUMENTS], results[OXRT_MAX_ARGUMENTS];
} OxrtThread;

// The symbol `oxrt_origin` has the address zero, so %gs:oxrt_origin(%rip) is the same as %gs:0.

// Entry points with special conventions, written in assembly.
//
// These follow LLVM's preserve_all convention: the argument is in rdi, a result in rax, and all
// other registers but r11 survive, ymm0-15 included.
//     oxrt_heap_slow(bytes)    may collect; returns the address of the first header
//     oxrt_region_slow(bytes)  likewise, for the region; it never collects
//     oxrt_remember(slot)      the write barrier's slow half; it never collects
//     oxrt_poll()              joins a pending collection; never raises
//     oxrt_stack_check()       the same at function entry, where it may raise Stack_overflow
//
// These follow the OCaml convention.
//     oxrt_raise       takes the exception as its first argument.
//     oxrt_reraise     the same, but adds to the backtrace if that exception was the last caught.
//     oxrt_apply_slow  stands in for a closure's code when `argument_count` is not its arity.
//                      It makes a partial application, or calls it and tail-calls the result.
//
// A closure that the runtime defines, such as `oxrt_perform`, has its code at that name with
// `_code` added, and is only ever given all its arguments. sched/effect_code.S has them.
//
// Externals follow the C convention, and may allocate, call back and raise.

// The compiler defines these in each program.
//     oxrt_program       a closure of one argument that runs the modules' initialisers
//     oxrt_static_roots  the addresses of the static slots that may point into the heap, then
//                        NULL. Each is written at most once, with no barrier.
//     oxrt_traces_raises a word that is 1 if every raise reaches oxrt_raise, oxrt_reraise or
//                        oxrt_backtrace_note_jump, and otherwise 0.
//     oxrt_has_threads   a word that is 0 if the program cannot start a thread
//
// The runtime defines each predefined exception's constructor: `oxrt_exception_Not_found` is the
// address of its first field. Their unique integers are negative. The compiler numbers static
// constructors from 0, and `oxrt_fresh_id` counts from OXRT_FIRST_FRESH_ID.
enum { OXRT_FIRST_FRESH_ID = 1 << 24 };
