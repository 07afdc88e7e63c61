// What the runtime asks of Linux: address space, time, threads and waiting.
#pragma once

#include "base/base.h"

enum { OS_PAGE_BYTES = 4096, OS_HUGE_PAGE_BYTES = 2 << 20 };

// Zeroed memory that takes up room only once it is touched. The first gives 0 if it fails; for the
// second, failure is fatal.
uintptr_t oxrt_os_try_reserve(size_t bytes);
void *oxrt_os_reserve(size_t bytes);

void oxrt_os_prefer_huge_pages(uintptr_t start, size_t bytes);
void oxrt_os_forbid_access(uintptr_t start, size_t bytes);

// Gives memory back. It stays reserved.
void oxrt_os_discard(uintptr_t start, size_t bytes);

size_t oxrt_os_memory_bytes(void);
size_t oxrt_os_address_space_bytes(void);
size_t oxrt_os_cpu_count(void);
uint64_t oxrt_os_nanoseconds(void);

// Starts a detached thread, and says whether that worked.
bool oxrt_os_start_thread(void *(*run)(void *), void *argument);

// Makes %gs:0 this address in the calling thread.
void oxrt_os_set_gs_base(void *address);

// The end of the calling thread's own stack, above all its frames.
void *oxrt_os_stack_top(void);

// Sleeps while `*word` is `expected`, for at most `nanoseconds` (under a second) unless that is
// OS_FOREVER. It may return early.
enum { OS_FOREVER = 0 };
void oxrt_os_wait(atomic_uint *word, unsigned expected, long nanoseconds);
void oxrt_os_wake(atomic_uint *word, int thread_count);

// One step of a busy wait that starts with `*rounds` at zero. It returns false once the wait has
// lasted about as long as sleeping and being woken would.
bool oxrt_os_spin(unsigned *rounds);

// One step of a wait that nobody will signal the end of: it spins, and then naps.
void oxrt_os_linger(unsigned *rounds);
