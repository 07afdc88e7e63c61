#include "shim.h"
#include <benchmark/benchmark.h>

void oxlab_benchmark(void (*kernel)(intptr_t argument), intptr_t argument) {
    char name[] = "kernel";
    char *arguments[] = {name, nullptr};
    int argument_count = 1;
    benchmark::Initialize(&argument_count, arguments);
    auto loop = [=](benchmark::State &state) {
        while (state.KeepRunning()) kernel(argument);
    };
    // NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what it registers.
    // CPU time would cover only this thread, and a kernel may fork.
    benchmark::RegisterBenchmark(name, loop)->UseRealTime();
    // NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
}
