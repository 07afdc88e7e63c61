// Work that runs beside its parent: Toy.spawn and Domain.spawn.
#pragma once

#include <caml/mlvalues.h>

// Each takes a closure of type unit -> unit. An exception from it ends the program.
value oxrt_thread_spawn(value closure);
value oxrt_thread_spawn_domain(value closure);

// Waits for all that oxrt_thread_spawn was given.
void oxrt_spawn_await_all(void);
