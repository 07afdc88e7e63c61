// A unit's type as bytes, from which each unit that names it decodes a copy of its own. So checkers
// share nothing that can change, and whether an edit matters to other units is a comparison.
//
// The bytes hold the addresses of symbols and global identifiers, so they stay in the process.
#pragma once

#include "typing/module_types.h"

// A point in both runs of bytes, and how many shared nodes come before it.
typedef struct {
    size_t meaning, places;
    uint32_t nodes;
} InterfaceMark;

typedef struct {
    InterfaceMark start, end;
} InterfaceExtent;

typedef VEC(InterfaceExtent) InterfaceExtents;
typedef struct Deferred Deferred;

typedef struct {
    Slice meaning;        // All that can decide whether and how another unit is compiled.
    Slice places;         // What only messages use.
    VEC(uint32_t) quoted; // The other sources that `places` point into.
    InterfaceExtents values;
    uint32_t node_count;
    bool has_holes;
} Interface;

// `source` is the one that was checked. The result is in `arena`.
Interface interface_encode(Checker *ck, const ModuleType *type, const Source *source, Arena *arena);
// If a mistake has left a hole in the type, `ck` counts one more error, which it does not report.
//
// A unit uses few of the values that it can see, so each is decoded when it is first read. Until
// `ck` is done with, `interface` must stay where it is, and may change only to the same meaning.
const ModuleType *interface_decode(Checker *ck, const Interface *interface);
void interface_decode_value(Deferred *deferred);
