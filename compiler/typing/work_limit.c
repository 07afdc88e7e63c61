#include "typing/checker.h"

// A fuzzer has no time to reach the real limit.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { NODES_PER_ITEM = 2000 };
#else
enum { NODES_PER_ITEM = 1000000 };
#endif
enum { NODES_PER_BYTE = 8 };

bool work_start_item(Checker *ck, Span item) {
    WorkLimit *work = &ck->unit.work;
    if (work->is_exceeded) return false;
    uint64_t allowance = NODES_PER_ITEM + (uint64_t)NODES_PER_BYTE * (item.end - item.start);
    // An item inside an expression must not cut the allowance of the one around it.
    if (ck->unit.in_expression) allowance = MAX(allowance, work->left);
    *work = (WorkLimit){.is_active = true, .item = item, .left = allowance};
    return true;
}

bool work_spend(Checker *ck, uint64_t nodes) {
    WorkLimit *work = &ck->unit.work;
    if (work->is_active && !work->is_exceeded && nodes > work->left) {
        diag_error(ck->comp, work->item,
                   "This definition is too large to check: the limit is %d nodes of types and "
                   "modes, and %d more for each of its bytes",
                   NODES_PER_ITEM, NODES_PER_BYTE);
        work->is_exceeded = true;
        work->diag_count = ck->comp->diags.count;
        work->error_count = ck->comp->error_count;
    }
    work->left -= MIN(nodes, work->left);
    return !work->is_exceeded;
}

void work_finish(Checker *ck) {
    WorkLimit *work = &ck->unit.work;
    work->is_active = false;
    if (!work->is_exceeded) return;
    ck->comp->diags.count = work->diag_count;
    ck->comp->error_count = work->error_count;
}
