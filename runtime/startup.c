#include "startup.h"

#include "base/settings.h"
#include "entry.h"
#include "gc/collect.h"
#include "gc/stats.h"
#include "sched/spawn.h"
#include "sched/thread.h"

#include <caml/callback.h>
#include <stdio.h>
#include <sys/platform/x86.h>

extern const value oxrt_program[];

bool oxrt_has_avx;

static char **program_arguments;

char **oxrt_arguments(void) {
    return program_arguments;
}

void oxrt_die_of(value exception) {
    const value *report = caml_named_value("uncaught_exception");
    if (report)
        caml_callback_exn(*report, exception);
    else
        fputs("Fatal error: uncaught exception\n", stderr);
    exit(2);
}

static void die_if_raised(value result) {
    if (Is_exception_result(result)) oxrt_die_of(Extract_exception(result));
}

value caml_startup_exn(char **argv) {
    if (oxrt_threads) return Val_unit;
    program_arguments = argv;
    oxrt_has_avx = CPU_FEATURE_ACTIVE(AVX);
    oxrt_settings_read();
    oxrt_collector_init();
    oxrt_thread_attach();
    if (oxrt_settings.stats_path) atexit(oxrt_stats_write);
    return caml_callback_exn((value)oxrt_program, Val_unit);
}

void caml_startup(char **argv) {
    die_if_raised(caml_startup_exn(argv));
}

void caml_main(char **argv) {
    caml_startup(argv);
}

void caml_shutdown(void) {
    oxrt_spawn_await_all();
    const value *at_exit = caml_named_value("at_exit");
    if (at_exit) die_if_raised(caml_callback_exn(*at_exit, Val_unit));
}
