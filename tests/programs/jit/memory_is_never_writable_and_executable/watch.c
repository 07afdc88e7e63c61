// Stands in for the C library's calls, which LLVM uses too, and counts what they are asked for.
#define _GNU_SOURCE
#include <caml/mlvalues.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static long executable_count, both_count;

static void note(int protection) {
    executable_count += (protection & PROT_EXEC) != 0;
    both_count += (protection & PROT_EXEC) && (protection & PROT_WRITE);
}

void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset) {
    note(prot);
    return (void *)syscall(SYS_mmap, addr, len, prot, flags, fd, offset);
}

int mprotect(void *addr, size_t len, int prot) {
    note(prot);
    return (int)syscall(SYS_mprotect, addr, len, prot);
}

// New code calls this, so it must find the program's own C.
value requests(value for_both) {
    return Val_long(Bool_val(for_both) ? both_count : executable_count);
}
