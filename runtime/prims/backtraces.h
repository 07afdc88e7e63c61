// What the report of an uncaught exception needs of backtraces.
#pragma once

#include <caml/mlvalues.h>

// The running thread's trace, as an array of entries.
value oxrt_backtrace_latest(value unit);

// A line for each entry.
value oxrt_backtrace_text(value trace);
