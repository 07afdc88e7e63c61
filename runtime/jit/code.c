#include "jit/code.h"

#include "base/os.h"
#include "base/settings.h"
#include "gc/major.h"

#include <caml/custom.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

// Making a page of code takes longer than a major collection of this many, so code that has died
// can be looked for that much sooner than other garbage.
enum { CODE_WEIGHT = 16 };

#define LOW_PAGE_COUNT (GIGABYTES(2) / OS_PAGE_BYTES)

extern const uintptr_t oxrt_traces_raises;

// libgcc's, which has no header for them.
void __register_frame(void *section);
void __deregister_frame(void *section);

// By page. A running thread sets the entries of new code, and a collection clears them.
static value pools[LOW_PAGE_COUNT];
static pthread_mutex_t space_lock = PTHREAD_MUTEX_INITIALIZER;

static void *reserve(OxrtCodeMemory *memory, size_t bytes) {
    Code *code = (Code *)memory;
    bytes = round_up(bytes, OS_PAGE_BYTES);
    void *start =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
    if (start == MAP_FAILED) return NULL;
    code->start = (uintptr_t)start;
    code->bytes = bytes;
    return start;
}

static bool protect(OxrtCodeMemory *memory, size_t bytes) {
    Code *code = (Code *)memory;
    bytes = round_up(bytes, OS_PAGE_BYTES);
    if (bytes < code->bytes && munmap((void *)(code->start + bytes), code->bytes - bytes) == 0)
        code->bytes = bytes;
    return mprotect((void *)code->start, code->bytes, PROT_READ | PROT_EXEC) == 0;
}

Code oxrt_code_new(void) {
    return (Code){.memory = {reserve, protect}};
}

static void set_pool(const Code *code, value pool) {
    for (size_t offset = 0; offset < code->bytes; offset += OS_PAGE_BYTES)
        pools[(code->start + offset) / OS_PAGE_BYTES] = pool;
}

void oxrt_code_free(const Code *code) {
    if (code->unwind_info) __deregister_frame(code->unwind_info);
    set_pool(code, 0);
    if (code->bytes) munmap((void *)code->start, code->bytes);
}

static value pool_at(uintptr_t address) {
    return address / OS_PAGE_BYTES < LOW_PAGE_COUNT ? pools[address / OS_PAGE_BYTES] : 0;
}

bool oxrt_code_contains(uintptr_t address) {
    return pool_at(address) != 0;
}

static void finalise(value handle) {
    oxrt_code_free(Data_custom_val(handle));
}

static void show_to_collector(const Code *code, value pool) {
    set_pool(code, pool);
    pthread_mutex_lock(&space_lock);
    Space *space = &oxrt_code_space.space;
    uintptr_t end = larger(space->start + space->size, code->start + code->bytes);
    space->start = space->size ? smaller(space->start, code->start) : code->start;
    space->size = end - space->start;
    oxrt_code_space.owner = pool_at;
    pthread_mutex_unlock(&space_lock);
}

value oxrt_code_adopt(Code code, value pool, uintptr_t unwind_info) {
    static const struct custom_operations operations = {"_jit_code", .finalize = finalise};
    value handle = caml_alloc_custom_mem(&operations, sizeof code, code.bytes * CODE_WEIGHT);
    // libgcc searches what is registered one by one, so only backtraces are worth it.
    if (unwind_info && (oxrt_traces_raises || oxrt_records_backtraces))
        __register_frame(code.unwind_info = (void *)unwind_info);
    memcpy(Data_custom_val(handle), &code, sizeof code);
    show_to_collector(&code, pool);
    return handle;
}
