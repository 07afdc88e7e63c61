#include "counters.h"
#include <errno.h>
#include <math.h>
#include <unistd.h>

typedef struct {
    Events events;
    int *descriptors;
} Counting;

static int open_event(Event event, pid_t pid) {
    return perf_event_open(&event.encoding, pid, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

// Returns libpfm4's status.
static int encode(Event *event) {
    pfm_perf_encode_arg_t request = {.attr = &event->encoding, .size = sizeof request};
    event->encoding.size = sizeof event->encoding;
    int status = pfm_get_os_event_encoding(event->name, PFM_PLM3, PFM_OS_PERF_EVENT, &request);
    event->encoding.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    event->encoding.disabled = event->encoding.enable_on_exec = event->encoding.inherit = true;
    return status;
}

static int try_opening(Event event) {
    int descriptor = open_event(event, 0);
    if (descriptor < 0) return errno;
    close(descriptor);
    return 0;
}

Events events_probe(Arena *arena, Strings extra) {
    Strings names = {0};
    STRINGS_ADD(arena, &names, "instructions", "cycles", "branches", "branch-misses",
                "cache-references", "cache-misses", "page-faults");
    FOR_EACH (name, extra) strings_add_once(arena, &names, name);
    pfm_initialize();
    Events events = {0};
    FOR_EACH (name, names) {
        Event event = {.name = name};
        int status = encode(&event);
        if (status != PFM_SUCCESS && strings_contain(extra, name))
            fail("libpfm4 cannot encode the event `%s`: %s", name, pfm_strerror(status));
        event.error = status == PFM_SUCCESS ? try_opening(event) : ENOENT;
        VEC_PUSH(arena, &events, event);
    }
    return events;
}

bool events_can_count(Events events, const char *name) {
    FOR_EACH (event, events)
        if (string_equal(event.name, name)) return event.error == 0;
    return false;
}

const char *event_obstacle(const Event *event) {
    if (event->error == EACCES || event->error == EPERM)
        return "not permitted; try `sudo sysctl kernel.perf_event_paranoid=2`";
    return event->error == ENOENT ? "this machine has no such counter" : strerror(event->error);
}

static void attach(pid_t child, void *context) {
    const Counting *counting = context;
    FOR_INDEX (i, counting->events) {
        Event event = counting->events.items[i];
        counting->descriptors[i] = event.error ? -1 : open_event(event, child);
    }
}

double counters_scale(uint64_t value, uint64_t time_enabled, uint64_t time_running) {
    return time_running ? round((double)value * ((double)time_enabled / (double)time_running))
                        : NAN;
}

static double read_and_close(int descriptor) {
    if (descriptor < 0) return NAN;
    struct {
        uint64_t value, enabled, running;
    } reading = {0};
    bool is_read = read(descriptor, &reading, sizeof reading) == sizeof reading;
    close(descriptor);
    return is_read ? counters_scale(reading.value, reading.enabled, reading.running) : NAN;
}

Counters counters_run(Arena *arena, Events events, Process *process) {
    Counting *counting = NEW(arena, Counting);
    *counting = (Counting){events, NEW_ARRAY(arena, int, events.count)};
    process->before_start = attach;
    process->context = counting;
    process_run(arena, process);
    Counters counters = {0};
    FOR_INDEX (i, events) {
        bool is_software = events.items[i].encoding.type == PERF_TYPE_SOFTWARE;
        Counter counter = {events.items[i].name, read_and_close(counting->descriptors[i]),
                           is_software ? COUNTER_SOFTWARE : COUNTER_HARDWARE};
        if (!isnan(counter.value)) VEC_PUSH(arena, &counters, counter);
    }
    return counters;
}
