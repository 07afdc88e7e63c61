// The part of Unix that programs time themselves with.
#include <caml/alloc.h>
#include <caml/threads.h>
#include <errno.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "prims/system.h"

value caml_unix_sleep(value duration) {
    double seconds = Double_val(duration);
    if (!(seconds > 0)) return Val_unit;
    struct timespec remaining = {.tv_sec = seconds < INT32_MAX ? (time_t)seconds : INT32_MAX};
    if (seconds < INT32_MAX) remaining.tv_nsec = (long)((seconds - (double)remaining.tv_sec) * 1e9);
    for (int error = EINTR; error == EINTR;) {
        caml_enter_blocking_section();
        error = clock_nanosleep(CLOCK_MONOTONIC, 0, &remaining, &remaining);
        caml_leave_blocking_section();
        caml_process_pending_actions();
    }
    return Val_unit;
}

static double in_seconds(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

value caml_unix_times(CAMLunused value unit) {
    value times = caml_alloc_float_array(4);
    for (int i = 0; i < 2; i++) {
        struct rusage usage;
        getrusage(i == 0 ? RUSAGE_SELF : RUSAGE_CHILDREN, &usage);
        Double_field(times, 2 * i) = in_seconds(usage.ru_utime);
        Double_field(times, 2 * i + 1) = in_seconds(usage.ru_stime);
    }
    return times;
}

// Builds a Unix.tm.
static value calendar(value seconds, struct tm *(*convert)(const time_t *, struct tm *)) {
    time_t when = (time_t)Double_val(seconds);
    struct tm t;
    if (!convert(&when, &t)) oxrt_raise_system_error(errno, NULL);
    int fields[] = {t.tm_sec,  t.tm_min,  t.tm_hour, t.tm_mday,     t.tm_mon,
                    t.tm_year, t.tm_wday, t.tm_yday, t.tm_isdst > 0};
    value record = caml_alloc_tuple(sizeof fields / sizeof *fields);
    for (mlsize_t i = 0; i < Wosize_val(record); i++) Field(record, i) = Val_long(fields[i]);
    return record;
}

value caml_unix_gmtime(value seconds) {
    return calendar(seconds, gmtime_r);
}

value caml_unix_localtime(value seconds) {
    return calendar(seconds, localtime_r);
}

value caml_unix_getpid(CAMLunused value unit) {
    return Val_long(getpid());
}
