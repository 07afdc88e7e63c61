#include "support/workers.h"
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>

typedef struct {
    Work *work;
    void *context;
} Assignment;

uint32_t workers_available(void) {
    cpu_set_t cpus;
    if (sched_getaffinity(0, sizeof cpus, &cpus) != 0) return 1;
    return MIN(CPU_COUNT(&cpus), MOST_WORKERS);
}

static size_t address_space(void) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    return limit.rlim_cur;
}

// Where address space is limited, most of it is left for data.
static size_t stack_bytes(uint32_t thread_count) {
    return MIN((size_t)1 << 30, address_space() / 8 / thread_count);
}

// malloc reserves 64 MB or more for each thread.
static uint32_t most_threads(void) {
    return MIN(MOST_WORKERS, address_space() / (400 << 20));
}

static void *carry_out(void *argument) {
    const Assignment *assignment = argument;
    // A program that embeds the compiler may have a locale in which numbers are written otherwise.
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), inherited = uselocale(plain);
    assignment->work(assignment->context);
    uselocale(inherited);
    freelocale(plain);
    return NULL;
}

static int start(pthread_t *thread, uint32_t thread_count, Assignment *assignment) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes(thread_count));
    int error = pthread_create(thread, &attributes, carry_out, assignment);
    pthread_attr_destroy(&attributes);
    return error;
}

int workers_run_one(Work *work, void *context) {
    Assignment assignment = {work, context};
    pthread_t thread;
    int error = start(&thread, 1, &assignment);
    return error ? error : pthread_join(thread, NULL);
}

void workers_run(uint32_t count, Work *work, void *context) {
    Assignment assignment = {work, context};
    pthread_t helpers[MOST_WORKERS];
    uint32_t started = 0;
    count = MIN(count, most_threads());
    while (started + 1 < count && start(&helpers[started], count - 1, &assignment) == 0) started++;
    work(context);
    while (started) pthread_join(helpers[--started], NULL);
}
