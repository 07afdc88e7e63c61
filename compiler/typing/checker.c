#include "typing/checker.h"

Snapshot snapshot_take(Checker *ck) {
    ck->unit.snapshot_depth++;
    return (Snapshot){ck->unit.trail.count};
}

void snapshot_keep(Checker *ck) {
    if (--ck->unit.snapshot_depth == 0) ck->unit.trail.count = 0;
}

void snapshot_undo(Checker *ck, Snapshot snapshot) {
    while (ck->unit.trail.count > snapshot.trail_length) {
        TrailEntry entry = ck->unit.trail.items[--ck->unit.trail.count];
        memcpy(entry.address, entry.old, entry.size);
    }
    ck->unit.snapshot_depth--;
}

void trail_record(Checker *ck, void *address, size_t size) {
    if (ck->unit.snapshot_depth == 0) return;
    TrailEntry entry = {address, arena_copy(ck->arena, address, size), size};
    VEC_PUSH(ck->arena, &ck->unit.trail, entry);
}

bool memo_revisits(Checker *ck, WalkMemo *memo, const Type *type, void *context) {
    if (++memo->steps < STEPS_WITHOUT_MEMO) return false;
    if (map_get(&memo->seen, type) == context || !work_spend(ck, 1)) return true;
    map_put(ck->arena, &memo->seen, type, context);
    return false;
}
