#include "gc/team.h"

#include "base/os.h"
#include "base/settings.h"
#include "sched/thread.h"

#include <limits.h>
#include <pthread.h>

enum {
    SOLO_STEPS = 8,         // Shorter work ends before an assistant could help.
    RECRUITING_STEPS = 256, // Longer work repays starting threads for idle CPUs.
    MIN_SHARED_ITEMS = 4,   // With fewer, the data is probably a list.
};

static struct {
    Tracer leader;
    TraceStep step; // Set before the first offer.

    pthread_mutex_t lock; // For the next three fields, and the list of tracers.
    Words offer;
    Words idle_tracers;
    size_t tracer_count; // Besides the leader's.

    atomic_bool has_offer;

    // Tracers that have work, plus one for an offer. A tracer that reads 1 is alone, and has
    // acquired what the others wrote before they counted themselves out.
    atomic_size_t outstanding;

    atomic_size_t assistants, sleepers;
    atomic_uint signal; // Changes whenever sleepers should look again.
} team = {.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};

Tracer *oxrt_team_leader(void) {
    if (!team.leader.allocator) team.leader.allocator = oxrt_old_new_allocator();
    return &team.leader;
}

static void wake_sleepers(int count) {
    team.signal++;
    if (team.sleepers) oxrt_os_wake(&team.signal, count);
}

// The oldest items are nearest the roots, so they probably lead to the most work.
static void offer_work(Tracer *tracer) {
    if (tracer->work.count < MIN_SHARED_ITEMS || team.has_offer || !team.assistants) return;
    pthread_mutex_lock(&team.lock);
    bool offering = !team.has_offer && team.outstanding < oxrt_settings.thread_count;
    if (offering) {
        oxrt_words_transfer(&team.offer, &tracer->work, tracer->work.count / 2);
        team.outstanding++;
        team.has_offer = true;
    }
    pthread_mutex_unlock(&team.lock);
    if (offering) wake_sleepers(1);
}

static Tracer *idle_tracer(void) {
    if (team.idle_tracers.count)
        return (Tracer *)team.idle_tracers.items[--team.idle_tracers.count];
    Tracer *tracer = oxrt_new_record(sizeof *tracer);
    tracer->allocator = oxrt_old_new_allocator();
    tracer->next = team.leader.next;
    team.leader.next = tracer;
    return tracer;
}

// Gives the offer to `tracer`, or to an idle one if that is NULL. Returns the taker, or NULL.
static Tracer *take_offer(Tracer *tracer) {
    if (!team.has_offer) return NULL;
    pthread_mutex_lock(&team.lock);
    Tracer *taker = NULL;
    if (team.has_offer) {
        taker = tracer ? tracer : idle_tracer();
        oxrt_words_transfer(&taker->work, &team.offer, team.offer.count);
        team.has_offer = false;
    }
    pthread_mutex_unlock(&team.lock);
    return taker;
}

static void *run_recruit(void *unused) {
    static const atomic_bool always = true;
    oxrt_team_assist(&always);
    return unused;
}

// A program with fewer threads than CPUs gets threads that do nothing but assist.
static void recruit(void) {
    for (size_t count = team.assistants + 1; count < oxrt_settings.thread_count; count++)
        oxrt_os_start_thread(run_recruit, NULL);
}

static void drain(Tracer *tracer, size_t *steps) {
    while (tracer->work.count) {
        team.step(tracer, team.outstanding > 1);
        if (++*steps >= SOLO_STEPS) offer_work(tracer);
        if (*steps == RECRUITING_STEPS && tracer == &team.leader) recruit();
    }
}

void oxrt_team_trace(TraceStep step) {
    team.step = step;
    team.outstanding = 1;
    size_t steps = 0;
    do {
        drain(&team.leader, &steps);
        team.outstanding--;
        for (unsigned rounds = 0; team.outstanding && !take_offer(&team.leader);)
            oxrt_os_linger(&rounds);
    } while (team.leader.work.count);
}

static bool assist_once(void) {
    Tracer *tracer = take_offer(NULL);
    if (!tracer) return false;
    size_t steps = SOLO_STEPS;
    drain(tracer, &steps);
    pthread_mutex_lock(&team.lock);
    words_push(&team.idle_tracers, (uintptr_t)tracer);
    pthread_mutex_unlock(&team.lock);
    team.outstanding--;
    return true;
}

void oxrt_team_assist(const atomic_bool *needed) {
    team.assistants++;
    for (unsigned rounds = 0; *needed;) {
        if (assist_once()) rounds = 0;
        if (oxrt_os_spin(&rounds)) continue;
        team.sleepers++;
        unsigned signal = team.signal;
        if (*needed && !team.has_offer) oxrt_os_wait(&team.signal, signal, OS_FOREVER);
        team.sleepers--;
    }
    team.assistants--;
}

// Recruits need not be told.
void oxrt_team_dismiss(void) {
    if (is_multithreaded()) wake_sleepers(INT_MAX);
}
