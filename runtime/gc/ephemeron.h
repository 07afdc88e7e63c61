// Ephemerons, which are also the weak arrays: the data lives only while all the keys do.
//
// An ephemeron is an old block with a raw tag, so marking passes over its slots. They do go through
// the write barrier, which means that only a major collection clears a key.
#pragma once

// Marks the data of each reached ephemeron whose keys have all been reached.
void oxrt_ephemerons_mark_data(void);

// Once marking is over, empties each unreached key and its ephemeron's data.
void oxrt_ephemerons_clear_unreached(void);
