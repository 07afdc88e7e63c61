// The primitives behind Toy.fork_join2. The first branch is an ordinary call between them:
//     fork g;  a = f ();  b = if reclaim () then g () else await g;  end_fork ()
// Every fork is ended in this way even if a branch raises, since a thief may be using the frame.
#pragma once

#include <caml/mlvalues.h>

// Offers a closure of type unit -> 'a to other threads.
value oxrt_thread_fork(value closure);

// Takes the newest offer back, and says whether that came before any thief.
value oxrt_fork_reclaim(value unit);

// Does other work until the thief has finished, and returns or raises what the closure did.
value oxrt_fork_await(value closure);

value oxrt_fork_end(value unit);

// Reclaims and ends the fork at once, and says whether it could. That is enough on a thread's own
// stack, where the second branch has no handler of effects to be kept from.
value oxrt_fork_end_early(value unit);
