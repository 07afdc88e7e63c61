#include "sched/guest.h"

#include "sched/thread.h"

#include <caml/fail.h>
#include <string.h>

extern const uintptr_t oxrt_has_threads;

static struct {
    const Thread *thread;
    Words all;
} guests;

bool oxrt_guests_are_allowed(void) {
    return !oxrt_has_threads && !is_multithreaded();
}

static void *allocate(size_t bytes) {
    void *memory = malloc(larger(bytes, 1));
    if (!memory) caml_fatal_error("out of memory for fibers");
    return memory;
}

Fiber *oxrt_guest_new(Fiber *host) {
    Fiber *guest = allocate(sizeof *guest);
    *guest = (Fiber){.stack_top = host->stack_top,
                     .stack_floor = host->stack_floor,
                     .region_start = host->region_start,
                     .region_end = host->region_end,
                     .host = host};
    guests.thread = oxrt_self;
    words_push(&guests.all, (uintptr_t)guest);
    return guest;
}

const Words *oxrt_guests(void) {
    return &guests.all;
}

// The remembered set does not follow its region's slots, so the next collection scans the copy.
static void move_out(Fiber *guest) {
    guest->aside = allocate(fiber_stack_bytes(guest) + fiber_region_bytes(guest));
    memcpy(mempcpy(guest->aside, guest->stack_pointer, fiber_stack_bytes(guest)),
           (void *)guest->region_start, fiber_region_bytes(guest));
    thread_note_running(oxrt_self, guest);
}

void oxrt_guest_move_in(Fiber *guest) {
    if (oxrt_self != guests.thread)
        caml_fatal_error("a thread that C started cannot resume this continuation, because it was "
                         "made while thousands of others were alive");
    Fiber *earlier = guest->host->guest;
    if (earlier == guest) return;
    if (earlier && earlier->in_use) move_out(earlier);
    guest->host->guest = guest;
    oxrt_thread.region_watermark = guest->region_start;
    if (guest->aside) {
        memcpy(guest->stack_pointer, guest->aside, fiber_stack_bytes(guest));
        memcpy((void *)guest->region_start, (char *)guest->aside + fiber_stack_bytes(guest),
               fiber_region_bytes(guest));
        free(guest->aside);
        guest->aside = NULL;
    }
}
