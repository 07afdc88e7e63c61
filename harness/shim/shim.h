// Google Benchmark for C. A kernel program links this, and takes the library's settings from the
// environment: BENCHMARK_OUT, BENCHMARK_REPETITIONS, BENCHMARK_MIN_TIME and so on.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Times calls of `kernel(argument)`, on the calling thread.
void oxlab_benchmark(void (*kernel)(intptr_t argument), intptr_t argument);

#ifdef __cplusplus
}
#endif
