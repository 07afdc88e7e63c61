// A work item is a marked block whose fields are yet to be marked. An odd item stands for a part of
// a long block: a slot's address plus one, with a level in its top byte. The part has up to
// MAX_SLOTS_PER_ITEM << level slots, so that half of it can be given to another thread.
#include "gc/major.h"

#include "gc/ephemeron.h"
#include "gc/finalise.h"
#include "gc/minor.h"
#include "gc/roots.h"
#include "gc/team.h"

enum {
    MAX_SLOTS_PER_ITEM = Max_young_wosize, // So only an old block is ever split.
    LEVEL_SHIFT = 56,
    PREFETCH_DISTANCE = 32, // Items wait in a queue this long while their memory is fetched.
};

// Copies of what the inner loop would otherwise load again after each store.
typedef struct {
    Space old;
    uint64_t *marks;
    uintptr_t *top;

    // With other threads about, marks gather here for as long as they fall in one word. Two threads
    // may then scan one block, which does no harm.
    uint64_t *word, bits;
} Marker;

// Relaxed order is enough, since marking changes nothing that another marker reads.
ALWAYS_INLINE void publish_marks(const Marker *marker) {
    if (marker->word) __atomic_fetch_or(marker->word, marker->bits, __ATOMIC_RELAXED);
}

ALWAYS_INLINE void mark(Marker *marker, value v, bool shared) {
    if (!space_holds(marker->old, v)) return;
    size_t index = space_word_index(marker->old, block_address(v));
    uint64_t *word = &marker->marks[index / WORD_BITS], mask = bitmap_mask(index);
    uint64_t bits = __atomic_load_n(word, __ATOMIC_RELAXED);
    if (bits & mask) return;
    if (!shared) {
        *word = bits | mask;
    } else if (word == marker->word) {
        if (marker->bits & mask) return;
        marker->bits |= mask;
    } else {
        publish_marks(marker);
        marker->word = word;
        marker->bits = mask;
    }
    *marker->top++ = v;
}

// Marks the first slots of a part, and pushes the rest as parts of each lower level.
ALWAYS_INLINE void scan_part(Marker *marker, const value *start, const value *end, size_t level,
                             bool shared) {
    while (level-- > 0) {
        size_t offset = (size_t)MAX_SLOTS_PER_ITEM << level;
        if (offset < (size_t)(end - start))
            *marker->top++ = (uintptr_t)(start + offset) + 1 + (level << LEVEL_SHIFT);
    }
    size_t count = smaller(end - start, MAX_SLOTS_PER_ITEM);
    if (count == MAX_SLOTS_PER_ITEM && are_all_integers(start, MAX_SLOTS_PER_ITEM)) return;
    while (count) mark(marker, start[--count], shared);
}

ALWAYS_INLINE void scan_item(Tracer *tracer, Marker *marker, uintptr_t item, bool shared) {
    if (UNLIKELY(item & 1)) {
        uintptr_t address = item % ((uintptr_t)1 << LEVEL_SHIFT) - 1;
        value block = oxrt_old_find(address);
        return scan_part(marker, (value *)address, &Field(block, scanned_words(Hd_val(block))),
                         item >> LEVEL_SHIFT, shared);
    }
    const value *fields = (value *)item;
    header_t header = Hd_val(item);
    size_t count = scanned_words(header);
    if (UNLIKELY(Tag_hd(header) == Cont_tag)) words_push(&tracer->continuations, item);
    if (UNLIKELY(count > MAX_SLOTS_PER_ITEM))
        return scan_part(marker, fields, fields + count, floor_log2(count / MAX_SLOTS_PER_ITEM) + 1,
                         shared);
    while (count) mark(marker, fields[--count], shared);
}

ALWAYS_INLINE void mark_some(Tracer *tracer, bool shared) {
    words_reserve(&tracer->work, (size_t)TRACE_STEP_ITEMS * (MAX_SLOTS_PER_ITEM + WORD_BITS));
    uintptr_t *bottom = tracer->work.items, queue[PREFETCH_DISTANCE];
    Marker marker = {oxrt_heap.old, oxrt_old_marks, .top = bottom + tracer->work.count};
    size_t entered = 0;
    for (size_t left = 0; left < TRACE_STEP_ITEMS; left++) {
        while (marker.top != bottom && entered - left < PREFETCH_DISTANCE) {
            uintptr_t item = queue[entered++ % PREFETCH_DISTANCE] = *--marker.top;
            __builtin_prefetch((void *)(item - WORD_BYTES));
            __builtin_prefetch((void *)(item - WORD_BYTES + CACHE_LINE_BYTES));
        }
        if (left == entered) break;
        scan_item(tracer, &marker, queue[left % PREFETCH_DISTANCE], shared);
    }
    while (entered > TRACE_STEP_ITEMS) *marker.top++ = queue[--entered % PREFETCH_DISTANCE];
    publish_marks(&marker);
    tracer->work.count = marker.top - bottom;
}

static void mark_step(Tracer *tracer, bool shared) {
    if (shared)
        mark_some(tracer, true);
    else
        mark_some(tracer, false);
}

void oxrt_major_mark(value *slot) {
    Words *work = &oxrt_team_leader()->work;
    words_reserve(work, 1);
    Marker marker = {oxrt_heap.old, oxrt_old_marks, .top = work->items + work->count};
    mark(&marker, *slot, false);
    work->count = marker.top - work->items;
}

static void mark_ambiguous(uintptr_t address) {
    value block = oxrt_old_find(address);
    oxrt_major_mark(&block);
}

CodeSpace oxrt_code_space;

static void mark_code(uintptr_t address) {
    value owner = oxrt_code_space.owner(address);
    oxrt_major_mark(&owner);
}

static void mark_fields(value block) {
    for (size_t i = 0, count = scanned_words(Hd_val(block)); i < count; i++)
        oxrt_major_mark(&Field(block, i));
}

static void mark_fiber(Fiber *fiber) {
    fiber->is_marked = true;
    oxrt_major_mark(&fiber->receiver);
    roots_scan_fiber(fiber, oxrt_heap.old, mark_ambiguous);
    if (oxrt_code_space.space.size) roots_scan_fiber(fiber, oxrt_code_space.space, mark_code);
    roots_visit_region(fiber, fiber->region_start, mark_fields);
}

static void mark_continued_fibers(void) {
    for (Tracer *tracer = oxrt_team_leader(); tracer; tracer = tracer->next) {
        FOR_EACH (continuation, tracer->continuations)
            continuation_visit_fibers((value)*continuation, mark_fiber);
        tracer->continuations.count = 0;
    }
}

// Fibers and ephemerons can each make more of the other reachable.
static void mark_all_reachable(void) {
    const Words *work = &oxrt_team_leader()->work;
    do {
        oxrt_team_trace(mark_step);
        mark_continued_fibers();
        if (work->count == 0) oxrt_ephemerons_mark_data();
    } while (work->count);
}

static void mark_roots(void) {
    FOR_EACH_THREAD (thread) oxrt_roots_scan_native(thread, oxrt_heap.old, mark_ambiguous);
    FOR_EACH_THREAD (thread) oxrt_roots_scan_native(thread, oxrt_code_space.space, mark_code);
    oxrt_roots_visit_active_fibers(mark_fiber);
    FOR_EACH (block, *oxrt_nursery_pinned()) words_push(&oxrt_team_leader()->work, *block);
    oxrt_roots_visit(oxrt_major_mark);
    oxrt_finalise_mark_roots();
}

MajorResult oxrt_major_collect(void) {
    oxrt_old_settle();
    mark_roots();
    mark_all_reachable();
    size_t revived_bytes = oxrt_finalise_revive_unreached();
    mark_all_reachable();
    oxrt_ephemerons_clear_unreached();
    oxrt_finalise_release_unreached();
    oxrt_old_sweep();
    oxrt_remembered_forget_freed(oxrt_minor_retained());
    return (MajorResult){oxrt_fibers_free_unmarked(), revived_bytes};
}
