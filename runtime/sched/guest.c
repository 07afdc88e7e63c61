#include "sched/guest.h"

#include "base/os.h"
#include "sched/thread.h"

#include <caml/fail.h>
#include <string.h>

extern const uintptr_t oxrt_has_threads;

// A shallow guest is copied to its own record. A deeper one keeps a buffer for as long as it lives.
typedef struct {
    Fiber fiber;
    uintptr_t *buffer;
    size_t buffer_bytes;
    uintptr_t words[(GUEST_BYTES - sizeof(Fiber)) / WORD_BYTES - 2];
} Guest;

enum { GUESTS_PER_BATCH = 1 << 15 };

static struct {
    Guest *batch;
    const Thread *thread;
    Words all;
} guests;

bool oxrt_guests_are_allowed(void) {
    return !oxrt_has_threads && !is_multithreaded();
}

Fiber *oxrt_guest_new(Fiber *host) {
    if (guests.all.count % GUESTS_PER_BATCH == 0) {
        guests.batch = oxrt_os_reserve(GUESTS_PER_BATCH * sizeof(Guest));
        oxrt_os_prefer_huge_pages((uintptr_t)guests.batch, GUESTS_PER_BATCH * sizeof(Guest));
    }
    Fiber *guest = &guests.batch[guests.all.count % GUESTS_PER_BATCH].fiber;
    *guest = (Fiber){.stack_top = host->stack_top,
                     .stack_floor = host->stack_floor,
                     .region_start = host->region_start,
                     .region_end = host->region_end,
                     .is_guest = true,
                     .spare_list = SPARE_LIST_COUNT,
                     .host = host};
    guests.thread = oxrt_self;
    words_push(&guests.all, (uintptr_t)guest);
    return guest;
}

const Words *oxrt_guests(void) {
    return &guests.all;
}

static uintptr_t *room_for(Guest *guest, size_t bytes) {
    if (bytes <= sizeof guest->words) return guest->words;
    if (bytes > guest->buffer_bytes || bytes < guest->buffer_bytes / 4) {
        free(guest->buffer);
        guest->buffer = malloc(guest->buffer_bytes = bytes);
        if (!guest->buffer) caml_fatal_error("out of memory for fibers");
    }
    return guest->buffer;
}

void oxrt_guest_end(Fiber *fiber) {
    Guest *guest = (Guest *)fiber;
    if (guest->buffer) free(guest->buffer);
    guest->buffer = fiber->aside = NULL;
    guest->buffer_bytes = 0;
}

// The remembered set does not follow its region's slots, so the next collection scans the copy.
static void move_out(Fiber *guest) {
    guest->aside = room_for((Guest *)guest, fiber_stack_bytes(guest) + fiber_region_bytes(guest));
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
    oxrt_thread.region_watermark = guest->region_watermark = guest->region_start;
    if (guest->aside) {
        memcpy(guest->stack_pointer, guest->aside, fiber_stack_bytes(guest));
        memcpy((void *)guest->region_start, (char *)guest->aside + fiber_stack_bytes(guest),
               fiber_region_bytes(guest));
        guest->aside = NULL;
    }
}
