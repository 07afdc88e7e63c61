// Blocking sections, and the work that waits for a thread to pause.
#pragma once

#include "mlvalues.h"

OXRT_BEGIN_DECLARATIONS

// Between these two the thread counts as stopped, so collections go on without it. It must not
// allocate, raise, or touch a field that holds a value. Blocks that its stack points at or into do
// not move, so it may still read and write their raw bytes.
void caml_enter_blocking_section(void);
void caml_leave_blocking_section(void);

#define caml_enter_blocking_section_no_pending caml_enter_blocking_section

// Joins a pending collection and runs due finalisers. A long computation in C should call it.
void caml_process_pending_actions(void);

OXRT_END_DECLARATIONS
