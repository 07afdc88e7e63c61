// Jtrt.this_is_the_right_time: lends the compiler the heap and a stack, and makes a closure of the
// code that it gives back.

#include "apply.h"
#include "base/os.h"
#include "base/settings.h"
#include "gc/allocate.h"
#include "jit/code.h"

#include <caml/alloc.h>
#include <caml/memory.h>
#include <caml/threads.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

// A specialised closure captures only its pool, which starts with these.
enum { POOL_HANDLE, POOL_ORIGINAL, POOL_OWN_WORDS };
_Static_assert((int)POOL_OWN_WORDS == OXRT_POOL_RESERVED_WORDS, "pool layout");

// The compiler recurs deeply, and a fiber's stack may be small.
#define COMPILER_STACK_BYTES MEGABYTES(64)

extern const char __executable_start[], _end[];

static bool is_block(uintptr_t word) {
    bool is_static = word > (uintptr_t)__executable_start && word <= (uintptr_t)_end;
    return word % WORD_BYTES == 0 && (is_young(word) || is_old(word) || is_static);
}

static bool may_move(uintptr_t word) {
    return is_young(word);
}

static bool is_specialised(value closure) {
    return oxrt_code_contains(Field(closure, OXRT_CLOSURE_CODE));
}

// Seeing through a specialised closure lets it be unfolded again, into its new caller.
static uintptr_t unwrap(uintptr_t closure, uintptr_t *arguments, size_t *count) {
    if (!is_specialised(closure)) return oxrt_partial_parts(closure, (value *)arguments, count);
    *count = 0;
    return Field(Field(closure, OXRT_CLOSURE_CAPTURES), POOL_ORIGINAL);
}

static uintptr_t partial_code(size_t held, size_t arity) {
    return (uintptr_t)oxrt_quick_partial_code(held, arity);
}

static uintptr_t allocate(uint64_t header, const uintptr_t *words) {
    if (!Wosize_hd(header)) return Atom(Tag_hd(header));
    value block = oxrt_try_allocate_old(header);
    if (!block) return 0;
    memcpy(Op_val(block), words, Bosize_val(block));
    oxrt_remember_values(Op_val(block), scanned_words(header));
    return block;
}

static OxrtProcess process = {.is_block = is_block,
                              .may_move = may_move,
                              .unwrap = unwrap,
                              .partial_code = partial_code,
                              .allocate = allocate};

// Held while LLVM runs. It is recursive because LLVM may itself call exit.
static pthread_mutex_t llvm_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

// LLVM's destructors must not run under a thread that is still using it.
static void stop_llvm(void) {
    pthread_mutex_lock(&llvm_lock);
}

// The program calls this before anything else.
value oxrt_jit_register(value image) {
    process.image = (const uintptr_t *)image;
    process.verifies = oxrt_settings.stress;
    atexit(stop_llvm);
    return Val_unit;
}

typedef struct {
    OxrtSpecialisation job;
    Code code;
    const char *assembly_path; // Or NULL.
    uintptr_t stack;
} Request;

static void run_on_own_stack(Request *request, void (*phase)(Request *)) {
    ucontext_t caller, callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = (void *)request->stack, .ss_size = COMPILER_STACK_BYTES};
    callee.uc_link = &caller;
    // On x86-64, glibc passes pointers through whole.
    makecontext(&callee, (void (*)(void))phase, 1, request);
    swapcontext(&caller, &callee);
}

static void make_fragment(Request *request) {
    oxopt_jit_specialise(&request->job, &process);
}

static void append_assembly(const Request *request) {
    const OxrtSpecialisation *job = &request->job;
    FILE *file = fopen(request->assembly_path, "ae");
    if (file && job->assembly) fputs(job->assembly, file);
    if (file && job->problem) fprintf(file, "# Not specialised: %s.\n", job->problem);
    if (!file || fclose(file) != 0)
        fprintf(stderr, "OXRT_JIT_ASSEMBLY: cannot write %s: %s\n", request->assembly_path,
                strerror(errno));
}

static void make_code(Request *request) {
    pthread_mutex_lock(&llvm_lock);
    if (!request->job.problem) oxopt_jit_compile(&request->job, &request->code.memory);
    if (request->assembly_path) append_assembly(request);
    pthread_mutex_unlock(&llvm_lock);
    oxopt_jit_finish(&request->job);
}

// The request is on this stack, where the collector sees the closure and the pool.
static bool compile(Request *request) {
    request->stack = oxrt_os_try_reserve(COMPILER_STACK_BYTES);
    if (!request->stack) return false;
    oxrt_os_forbid_access(request->stack, OS_PAGE_BYTES);
    run_on_own_stack(request, make_fragment);
    caml_enter_blocking_section();
    run_on_own_stack(request, make_code);
    munmap((void *)request->stack, COMPILER_STACK_BYTES);
    caml_leave_blocking_section();
    return request->job.code != 0;
}

value oxrt_jit_specialise(value closure) {
    if (!is_block(closure) || Tag_val(closure) != Closure_tag || is_specialised(closure))
        return closure;
    const char *path = getenv("OXRT_JIT_ASSEMBLY");
    if (path && !*path) path = NULL;
    Request request = {{closure, .wants_assembly = path != NULL}, oxrt_code_new(), path, 0};
    if (!compile(&request)) {
        oxrt_code_free(&request.code);
        return closure;
    }
    value pool = request.job.pool;
    Store_field(pool, POOL_HANDLE, oxrt_code_adopt(request.code, pool, request.job.unwind_info));
    Store_field(pool, POOL_ORIGINAL, closure);
    value specialised = caml_alloc_small(OXRT_CLOSURE_CAPTURES + 1, Closure_tag);
    Field(specialised, OXRT_CLOSURE_CODE) = request.job.code;
    Field(specialised, OXRT_CLOSURE_ARITY) = Field(closure, OXRT_CLOSURE_ARITY);
    Field(specialised, OXRT_CLOSURE_CAPTURES) = pool;
    return specialised;
}
