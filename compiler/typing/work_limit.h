// A few lines can describe types and signatures of exponential size. So each item of a structure or
// a signature has an allowance of nodes that checking it may build or visit. Once that is spent,
// the walks that grow cut their results short, and the rest of the file is not checked.
#pragma once

#include "support/source.h"

typedef struct Checker Checker;

// What an item of a signature counts as, each time that it is copied or compared.
#define NODES_PER_SIG_ITEM UINT64_C(4)

// A zeroed WorkLimit allows everything.
typedef struct {
    bool is_active, is_exceeded;
    Span item;
    uint64_t left;
    uint32_t diag_count, error_count; // Just after it was exceeded.
} WorkLimit;

// Gives the item its allowance. Returns false if an earlier one has exceeded its own.
bool work_start_item(Checker *ck, Span item);
// Returns false once the allowance is exceeded, which it reports.
bool work_spend(Checker *ck, uint64_t nodes);
// Ends a file: lifts the limit, and drops the errors that came of cutting results short.
void work_finish(Checker *ck);
