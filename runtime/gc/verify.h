// The heap verifier, for stress mode.
#pragma once

// Checks the invariants of heap.h at the end of a collection, and aborts if one is broken.
void oxrt_verify_heap(void);
