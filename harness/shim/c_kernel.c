// Linked with --wrap=main, this turns a workload's C version into its kernel program.
#include "shim.h"
#include <stdlib.h>

void kernel(long size);

int __wrap_main(int argc, char **argv) {
    if (argc != 2) return EXIT_FAILURE;
    oxlab_benchmark(kernel, strtol(argv[1], NULL, 10));
    return EXIT_SUCCESS;
}
