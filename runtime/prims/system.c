// Files, folders, the environment and clocks.
#include "prims/system.h"

#include <caml/alloc.h>
#include <caml/callback.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <caml/threads.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void oxrt_raise_system_error(int error, const char *path) {
    if (error == EAGAIN) caml_raise_sys_blocked_io();
    caml_raise_sys_error(
        caml_alloc_sprintf("%s%s%s", path ? path : "", path ? ": " : "", strerror(error)));
}

const char *oxrt_path(value path) {
    if (!caml_string_is_c_safe(path)) oxrt_raise_system_error(ENOENT, String_val(path));
    return String_val(path);
}

static value check(int status, value path) {
    if (status < 0) oxrt_raise_system_error(errno, String_val(path));
    return Val_unit;
}

static mode_t file_mode(value path) {
    struct stat status;
    check(stat(oxrt_path(path), &status), path);
    return status.st_mode;
}

value caml_sys_file_exists(value path) {
    return Val_bool(caml_string_is_c_safe(path) && access(String_val(path), F_OK) == 0);
}

value caml_sys_is_directory(value path) {
    return Val_bool(S_ISDIR(file_mode(path)));
}

value caml_sys_is_regular_file(value path) {
    return Val_bool(S_ISREG(file_mode(path)));
}

value caml_sys_remove(value path) {
    return check(unlink(oxrt_path(path)), path);
}

value caml_sys_rename(value path, value new_path) {
    if (rename(oxrt_path(path), oxrt_path(new_path)) < 0) oxrt_raise_system_error(errno, NULL);
    return Val_unit;
}

value caml_sys_chdir(value path) {
    return check(chdir(oxrt_path(path)), path);
}

value caml_sys_mkdir(value path, value permissions) {
    return check(mkdir(oxrt_path(path), Int_val(permissions)), path);
}

value caml_sys_rmdir(value path) {
    return check(rmdir(oxrt_path(path)), path);
}

value caml_sys_getcwd(CAMLunused value unit) {
    char path[PATH_MAX];
    if (!getcwd(path, sizeof path)) oxrt_raise_system_error(errno, NULL);
    return caml_copy_string(path);
}

static int names_a_child(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

value caml_sys_read_directory(value path) {
    struct dirent **entries;
    int count = scandir(oxrt_path(path), &entries, names_a_child, NULL);
    check(count, path);
    value names = caml_alloc_tuple(count);
    for (int i = 0; i < count; i++) {
        Store_field(names, i, caml_copy_string(entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return names;
}

value caml_sys_getenv(value name) {
    const char *setting = caml_string_is_c_safe(name) ? getenv(String_val(name)) : NULL;
    if (!setting) caml_raise_not_found();
    return caml_copy_string(setting);
}

value caml_sys_system_command(value command) {
    if (!caml_string_is_c_safe(command)) oxrt_raise_system_error(EINVAL, String_val(command));
    caml_enter_blocking_section();
    int status = system(String_val(command)); // NOLINT(cert-env33-c): that is what is asked for.
    int error = errno;
    caml_leave_blocking_section();
    if (status < 0) oxrt_raise_system_error(error, String_val(command));
    caml_process_pending_actions();
    return Val_long(WIFEXITED(status) ? WEXITSTATUS(status) : 255);
}

value oxrt_poll_actions(value unit) {
    caml_process_pending_actions();
    return unit;
}

// Sys.argv is one array, which a program may change. The first thread to ask makes it.
value caml_sys_argv(CAMLunused value unit) {
    static value arguments;
    if (!__atomic_load_n(&arguments, __ATOMIC_ACQUIRE)) {
        value made = caml_copy_string_array((const char *const *)oxrt_arguments()), none = 0;
        if (__atomic_compare_exchange_n(&arguments, &none, made, false, __ATOMIC_RELEASE,
                                        __ATOMIC_ACQUIRE))
            caml_register_generational_global_root(&arguments);
    }
    return arguments;
}

value caml_sys_executable_name(CAMLunused value unit) {
    char path[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    if (length < 0) return caml_copy_string(program_invocation_name);
    return caml_alloc_initialized_string(length, path);
}

static double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double caml_sys_time_unboxed(CAMLunused value unit) {
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

value caml_sys_time(value unit) {
    return caml_copy_double(caml_sys_time_unboxed(unit));
}

double caml_unix_gettimeofday_unboxed(CAMLunused value unit) {
    return read_clock(CLOCK_REALTIME);
}

// Where the system refuses to give randomness, the clock stands in.
uint64_t oxrt_random_word(void) {
    uint64_t word;
    if (getrandom(&word, sizeof word, 0) == sizeof word) return word;
    return (uint64_t)(read_clock(CLOCK_MONOTONIC) * 1e9) ^ (uint64_t)getpid() << 32;
}

value caml_sys_random_seed(CAMLunused value unit) {
    enum { SEED_WORDS = 3 };
    value seed = caml_alloc_small(SEED_WORDS, 0);
    for (int i = 0; i < SEED_WORDS; i++) Field(seed, i) = Val_long(oxrt_random_word());
    return seed;
}
