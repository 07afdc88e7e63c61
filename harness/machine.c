#include "machine.h"
#include "common/files.h"
#include <errno.h>
#include <sched.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

long machine_cpu_count(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return sysconf(_SC_NPROCESSORS_ONLN);
    return CPU_COUNT(&allowed);
}

double machine_load(void) {
    double load = 0;
    getloadavg(&load, 1);
    return load;
}

void machine_pin(Numbers cpus) {
    cpu_set_t chosen;
    CPU_ZERO(&chosen);
    FOR_EACH (cpu, cpus) CPU_SET(cpu, &chosen);
    if (sched_setaffinity(0, sizeof chosen, &chosen) != 0)
        fail("cannot pin to those CPUs: %s", strerror(errno));
}

const char *machine_setting(Arena *arena, const char *path) {
    return access(path, R_OK) == 0 ? string_trim(arena, file_read(arena, path).data) : NULL;
}

static const char *cpu_model(Arena *arena) {
    const char *table = machine_setting(arena, "/proc/cpuinfo");
    const char *entry = table ? strstr(table, "model name") : NULL;
    const char *colon = entry ? strchr(entry, ':') : NULL;
    if (!colon) return "unknown";
    return string_trim(arena, string_copy(arena, colon + 1, strcspn(colon + 1, "\n")));
}

static const char *current_time(Arena *arena) {
    char stamp[sizeof "2000-01-01T00:00:00Z"];
    strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    return arena_printf(arena, "%s", stamp);
}

Facts machine_describe(Arena *arena) {
    struct utsname system;
    uname(&system);
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    const Fact facts[] = {
        {"cpu", cpu_model(arena)},
        {"cpus", arena_printf(arena, "%ld", machine_cpu_count())},
        {"memory", arena_printf(arena, "%.0f GiB", memory / (1 << 30))},
        {"kernel", arena_printf(arena, "%s %s", system.sysname, system.release)},
        {"host", arena_printf(arena, "%s", system.nodename)},
        {"load", arena_printf(arena, "%.2f", machine_load())},
        {"date", current_time(arena)},
        {"oxlab", OXLAB_VERSION},
    };
    return (Facts){.items = arena_copy(arena, facts, sizeof facts),
                   .count = COUNT_OF(facts),
                   .capacity = COUNT_OF(facts)};
}

const char *machine_identity(Arena *arena, Facts machine) {
    const char *cpu = facts_find(machine, "cpu"), *count = facts_find(machine, "cpus");
    return cpu && count ? arena_printf(arena, "%s x %s", count, cpu) : "an unknown machine";
}
