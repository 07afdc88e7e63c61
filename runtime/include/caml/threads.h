// Blocking sections, and threads that C created.
#pragma once

#include "mlvalues.h"

OXRT_BEGIN_DECLARATIONS

// Between these two the thread counts as stopped, so collections go on without it. It must not
// allocate, raise, or touch a field that holds a value. Blocks that its stack points at or into do
// not move, so it may still read and write their raw bytes.
void caml_enter_blocking_section(void);
void caml_leave_blocking_section(void);
#define caml_release_runtime_system caml_enter_blocking_section
#define caml_acquire_runtime_system caml_leave_blocking_section

// Lets a thread that C created call OCaml. It starts inside a blocking section, and must be in one
// again when it unregisters. Both return 0 if they had nothing to do.
int caml_c_thread_register(void);
int caml_c_thread_unregister(void);

// Joins a pending collection and runs due finalisers. A long computation in C should call it.
void caml_process_pending_actions(void);

OXRT_END_DECLARATIONS
