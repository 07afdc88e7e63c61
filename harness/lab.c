#include "lab.h"
#include "common/files.h"
#include "machine.h"
#include "tools.h"

enum { DEFAULT_TIMEOUT_SECONDS = 60 };

static bool can_simulate(const Lab *lab) {
    if (tool_version(lab->arena, TOOL_VALGRIND)) return true;
    lab_progress(lab, "instructions will not be counted: valgrind is %s",
                 tool_advice(lab->arena, TOOL_VALGRIND));
    return false;
}

// The usual hardware events are often missing, and Cachegrind stands in for them.
static void warn_of_missing_events(const Lab *lab) {
    FOR_EACH (event, lab->events) {
        bool is_expected = string_equal(event.name, "page-faults") ||
                           strings_contain(lab->options->events, event.name);
        if (event.error && is_expected)
            lab_progress(lab, "%s will not be counted: %s", event.name, event_obstacle(&event));
    }
}

Lab lab_open(Arena *arena, const Options *options, const char *default_variants) {
    process_defer_interrupts();
    if (options->pinned_cpus.count) machine_pin(options->pinned_cpus);
    FOR_EACH (setting, options->environment)
        if (!is_assignment(setting)) fail("--env takes VARIABLE=VALUE, not `%s`", setting);
    tool_require(arena, TOOL_HYPERFINE);
    tool_require(arena, TOOL_TIME);
    Lab lab = {
        .arena = arena,
        .options = options,
        .installation = installation_find(arena),
        .machine = machine_describe(arena),
        .events = events_probe(arena, options->events),
        .jobs = options->jobs ? options->jobs : machine_cpu_count(),
        .timeout_seconds =
            options->timeout_seconds > 0 ? options->timeout_seconds : DEFAULT_TIMEOUT_SECONDS,
        .scratch = folder_make_scratch(arena),
        .start_time = clock_seconds(),
    };
    lab.toolchains = toolchains_choose(arena, &lab.installation, options, default_variants);
    lab.simulates = !options->no_simulate && !events_can_count(lab.events, "instructions") &&
                    can_simulate(&lab);
    warn_of_missing_events(&lab);
    return lab;
}

const char *lab_new_folder(Lab *lab) {
    const char *folder = arena_printf(lab->arena, "%s/%06u", lab->scratch, lab->scratch_count++);
    folder_make(lab->arena, folder);
    return folder;
}

static Strings lab_suite(const Lab *lab) {
    return folder_match(lab->arena, lab->installation.suite, "*.yaml");
}

static const char *list_bundled(const Lab *lab) {
    Arena *arena = lab->arena;
    Strings manifests = folder_match(arena, lab->installation.bundled, "*/" MANIFEST_NAME),
            names = {0};
    FOR_EACH (manifest, manifests) VEC_PUSH(arena, &names, path_name(path_folder(arena, manifest)));
    Strings suite = lab_suite(lab);
    FOR_EACH (manifest, suite) VEC_PUSH(arena, &names, path_stem(arena, manifest));
    return strings_join(arena, names, ", ");
}

Workload *lab_workload(const Lab *lab, const char *what) {
    Workload *workload = workload_find(lab->arena, &lab->installation, lab->options, what);
    if (workload) return workload;
    if (path_is_folder(what))
        fail("%s has no " MANIFEST_NAME " or dune file; `oxlab init` writes the first", what);
    if (string_ends_with(what, ".ml")) fail("there is no file %s", what);
    fail("`%s` is not a .ml file, a folder with a " MANIFEST_NAME ", or a bundled workload (%s)",
         what, list_bundled(lab));
}

Workloads lab_workloads(const Lab *lab, Strings whats) {
    if (!whats.count && lab->options->suite) whats = lab_suite(lab);
    if (!whats.count) {
        Strings headline = string_split(lab->arena, "pi,forkjoin,trees", ',');
        FOR_EACH (name, headline)
            STRINGS_ADD(lab->arena, &whats, path_join(lab->arena, lab->installation.bundled, name));
    }
    Workloads workloads = {0};
    FOR_EACH (what, whats) VEC_PUSH(lab->arena, &workloads, lab_workload(lab, what));
    workloads_tell_apart(lab->arena, workloads);
    return workloads;
}

void lab_progress(const Lab *lab, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "[%5.1f s] ", clock_seconds() - lab->start_time);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}
