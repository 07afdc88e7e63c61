// Buffered files. Each function takes the channel's lock, and lets go of it before it raises.
#pragma once

#include <caml/mlvalues.h>

// The bytes must not move meanwhile: they are outside the heap, or the C stack points at them.
void oxrt_channel_write(value block, const char *bytes, size_t count);

// Gives at least one byte, or 0 at the end of the file.
size_t oxrt_channel_read(value block, char *bytes, size_t count);

// Gives fewer bytes than asked for only at the end of the file.
size_t oxrt_channel_read_fully(value block, char *bytes, size_t count);

// Ignores errors.
value oxrt_flush_all(value unit);
