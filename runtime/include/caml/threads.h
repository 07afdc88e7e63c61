// Releasing the runtime, and threads that C created.
#pragma once

#include "signals.h"

OXRT_BEGIN_DECLARATIONS

#define caml_release_runtime_system caml_enter_blocking_section
#define caml_acquire_runtime_system caml_leave_blocking_section

// Lets a thread that C created call OCaml. It starts inside a blocking section, and must be in one
// again when it unregisters. Both return 0 if they had nothing to do.
int caml_c_thread_register(void);
int caml_c_thread_unregister(void);

OXRT_END_DECLARATIONS
