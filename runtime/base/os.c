#include "base/os.h"

#include <asm/prctl.h>
#include <caml/fail.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <time.h>
#include <unistd.h>

enum {
    PAUSES_PER_ROUND = 8,
    PAUSING_ROUNDS = 128,
    YIELDING_ROUNDS = 256, // A yield lets the awaited thread run when there are too few CPUs.
    NAP_NANOSECONDS = 50000,
    NATIVE_STACK_BYTES = 1 << 20, // OCaml code runs on a stack of the runtime's own.
};

uintptr_t oxrt_os_try_reserve(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? 0 : (uintptr_t)memory;
}

void *oxrt_os_reserve(size_t bytes) {
    uintptr_t memory = oxrt_os_try_reserve(bytes);
    if (!memory) caml_fatal_error("cannot reserve %zu bytes of address space", bytes);
    return (void *)memory;
}

void oxrt_os_prefer_huge_pages(uintptr_t start, size_t bytes) {
    madvise((void *)start, bytes, MADV_HUGEPAGE);
}

void oxrt_os_forbid_access(uintptr_t start, size_t bytes) {
    mprotect((void *)start, bytes, PROT_NONE);
}

void oxrt_os_discard(uintptr_t start, size_t bytes) {
    madvise((void *)start, bytes, MADV_DONTNEED);
}

size_t oxrt_os_memory_bytes(void) {
    struct sysinfo machine;
    sysinfo(&machine);
    return (machine.totalram + machine.totalswap) * machine.mem_unit;
}

size_t oxrt_os_address_space_bytes(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    return limit.rlim_cur;
}

size_t oxrt_os_cpu_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : get_nprocs();
}

uint64_t oxrt_os_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

bool oxrt_os_start_thread(void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, NATIVE_STACK_BYTES);
    pthread_t thread;
    int error = pthread_create(&thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    return error == 0;
}

__asm__(".globl oxrt_origin\n.set oxrt_origin, 0");

void oxrt_os_set_gs_base(void *address) {
    if (syscall(SYS_arch_prctl, ARCH_SET_GS, address) != 0) caml_fatal_error("cannot set %%gs");
}

// For the first thread, pthread_getattr_np would read a file in /proc.
void *oxrt_os_stack_top(void) {
    extern void *libc_stack_end __asm__("__libc_stack_end");
    if (gettid() == getpid()) return libc_stack_end;
    pthread_attr_t attributes;
    void *bottom;
    size_t bytes;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &bottom, &bytes);
    pthread_attr_destroy(&attributes);
    return (char *)bottom + bytes;
}

void oxrt_os_wait(atomic_uint *word, unsigned expected, long nanoseconds) {
    struct timespec timeout = {.tv_nsec = nanoseconds};
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected,
            nanoseconds == OS_FOREVER ? NULL : &timeout);
}

void oxrt_os_wake(atomic_uint *word, int thread_count) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, thread_count);
}

bool oxrt_os_spin(unsigned *rounds) {
    if (*rounds >= PAUSING_ROUNDS + YIELDING_ROUNDS) return false;
    if (++*rounds > PAUSING_ROUNDS)
        sched_yield();
    else
        for (int i = 0; i < PAUSES_PER_ROUND; i++) __builtin_ia32_pause();
    return true;
}

void oxrt_os_linger(unsigned *rounds) {
    if (!oxrt_os_spin(rounds)) nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
}
