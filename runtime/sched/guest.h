// A stack of its own costs a fiber a page, and a page fault. So once thousands are alive, new ones
// are guests, which take turns on the stacks and regions of a few hosts. A guest that has to make
// room is copied aside, and goes back to the same addresses before it runs again.
//
// Two threads could need the same host at once, so only a program with one thread has guests.
#pragma once

#include "sched/fiber.h"

enum { GUEST_BYTES = 5 * CACHE_LINE_BYTES };

bool oxrt_guests_are_allowed(void);

// A record that will run on the host's stack.
Fiber *oxrt_guest_new(Fiber *host);

// Frees what a guest holds, before its record is used again.
void oxrt_guest_end(Fiber *fiber);

// Every record that has been made.
const Words *oxrt_guests(void);

// Puts the fiber that is about to run back on its host, if it is not there. This overwrites a
// stack, so the thread must be on its native one.
void oxrt_guest_move_in(Fiber *guest);
