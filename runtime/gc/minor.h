// Minor collection: mostly-copying, after Bartlett (1988), but pinning single blocks.
#pragma once

#include "gc/barrier.h"

typedef struct {
    size_t promoted_bytes;
    size_t reachable_bytes; // Of those, what was not kept just for a finaliser.
    size_t root_bytes;      // Roughly the work that the next one will have to do again.
} MinorResult;

// Promotes every reachable young block that is not pinned. The world is stopped, and the threads'
// nursery shares are retired.
MinorResult oxrt_minor_collect(void);

// The slots that it left pointing at pinned blocks.
const RememberedSet *oxrt_minor_retained(void);
