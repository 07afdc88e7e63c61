// oxlab doctor: what this machine can measure, and what to change.
#include "commands.h"
#include "common/files.h"
#include "counters.h"
#include "machine.h"
#include "toolchain.h"
#include "tools.h"

static void say(bool is_good, const char *subject, const char *finding) {
    printf("  %-4s%-20s%s\n", is_good ? "ok" : "--", subject, finding);
}

static bool check_tool(Arena *arena, Tool tool) {
    const char *version = tool_version(arena, tool);
    say(version, tool_command(tool), version ? version : tool_advice(arena, tool));
    return version || !tool_is_essential(tool);
}

static bool check_tools(Arena *arena, const Options *options) {
    puts("Tools");
    Installation installation = installation_find(arena);
    const Toolchain *oxopt =
        toolchains_choose(arena, &installation, options, ALL_VARIANTS).items[0];
    say(oxopt->version, "oxopt",
        oxopt->version ? oxopt->version
                       : arena_printf(arena, "%s does not run", oxopt->command.items[0]));
    bool can_measure = oxopt->version;
    for (Tool tool = 0; tool < (Tool)TOOL_COUNT; tool++) can_measure &= check_tool(arena, tool);
    bool has_library = path_is_file(BENCHMARK_LIBRARY);
    say(has_library, "Google Benchmark",
        has_library ? path_absolute(arena, BENCHMARK_LIBRARY)
                    : "needed for kernel times: install the package libbenchmark-dev");
    return can_measure;
}

static void check_counters(Arena *arena, const Options *options) {
    puts("\nCounters");
    Events events = events_probe(arena, options->events);
    FOR_EACH (event, events) {
        const char *encoding = arena_printf(arena, "type %u, config 0x%llx", event.encoding.type,
                                            (unsigned long long)event.encoding.config);
        say(!event.error, event.name,
            event.error ? arena_printf(arena, "%s (%s)", event_obstacle(&event), encoding)
                        : encoding);
    }
    if (!events_can_count(events, "instructions"))
        puts("  Cachegrind will count instructions, branches and cache misses, labelled "
             "\"simulated\".");
}

// A kernel setting that makes times noisy when it holds `noisy`.
typedef struct {
    const char *name, *path, *noisy, *advice;
} Hazard;

#define CPU_SETTINGS "/sys/devices/system/cpu/"

static const Hazard hazards[] = {
    {"governor", CPU_SETTINGS "cpu0/cpufreq/scaling_governor",
     "powersave ondemand conservative schedutil",
     "the clock rate varies: try `sudo cpupower frequency-set -g performance`"},
    {"boost", CPU_SETTINGS "cpufreq/boost", "1",
     "the clock rate follows heat: write 0 to " CPU_SETTINGS "cpufreq/boost"},
    {"SMT", CPU_SETTINGS "smt/active", "1", "CPUs share cores: --pin to one CPU of each core"},
};

static void check_noise(Arena *arena) {
    puts("\nNoise");
    long cpus = machine_cpu_count();
    say(cpus > 1, "CPUs",
        arena_printf(arena, "%ld%s", cpus, cpus > 1 ? "" : ": nothing can run in parallel"));
    double load = machine_load();
    bool is_idle = load < (double)cpus / 2;
    say(is_idle, "load",
        arena_printf(arena, "%.2f%s", load,
                     is_idle ? "" : ": other work will widen the intervals"));
    for (const Hazard *hazard = hazards; hazard < hazards + COUNT_OF(hazards); hazard++) {
        const char *value = machine_setting(arena, hazard->path);
        if (!value) continue;
        bool is_noisy = strings_contain(string_split(arena, hazard->noisy, ' '), value);
        say(!is_noisy, hazard->name, is_noisy ? hazard->advice : value);
    }
}

int doctor_command(Arena *arena, const Options *options) {
    printf("%s\n\n", machine_identity(arena, machine_describe(arena)));
    bool can_measure = check_tools(arena, options);
    check_counters(arena, options);
    check_noise(arena);
    return can_measure ? EXIT_SUCCESS : EXIT_ERROR;
}
