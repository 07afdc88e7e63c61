// A work item is the address of a slot that holds a young block. Copying a block pushes those of
// its fields that do, so a leaf is touched once and data is laid out depth first.
#include "gc/minor.h"

#include "gc/finalise.h"
#include "gc/roots.h"
#include "gc/team.h"

#include <caml/fail.h>

enum {
    MAX_QUEUED_ROOTS = 1 << 14,
    ROOT_PREFETCH_DISTANCE = 8,
    STREAM_PREFETCH_BYTES = 256,
    MAX_LINK_WORDS = 2,
    FIBER_COST_BYTES = 256, // Each fiber's stack is on another page.
};

static struct {
    Tracer *leader;
    RememberedSet pending, retained;
    Words fibers; // Those that may point at young blocks.
    size_t root_bytes;
} minor;

NOINLINE static void refill(Tracer *tracer, size_t size_class) {
    if (!oxrt_old_refill(tracer->allocator, size_class)) caml_fatal_error("out of memory");
}

// Copies of what the inner loop would otherwise load again after each store.
typedef struct {
    Tracer *tracer;
    SlotRun *runs;
    Space young;
    value **top;
    size_t promoted_bytes;
    bool shared;
} Promoter;

// The first field ends up on top of the stack, so that a list's elements are done before its tail
// and the stack stays shallow. Which fields are young is easy to guess in a list and hard in a
// tree, so only the smallest blocks branch on it.
ALWAYS_INLINE void copy_fields(Promoter *promoter, value copy, value block, size_t words,
                               size_t scanned) {
#pragma GCC unroll 5
    for (size_t index = words; index-- > 0;) {
        value field = Field(copy, index) = Field(block, index);
        bool follows = space_holds(promoter->young, field) & (index < scanned);
        if (words <= MAX_LINK_WORDS && !follows) continue;
        __builtin_prefetch(&Hd_val(follows ? field : block));
        *promoter->top = &Field(copy, index);
        promoter->top += follows;
    }
}

// Relaxed order is enough: a thread that loses the race uses only the copy's address.
ALWAYS_INLINE bool try_forward(value block, header_t header, value copy, bool shared) {
    header_t forwarded =
        (header_t)copy << OXRT_HEADER_SIZE_SHIFT | HEADER_FORWARDED | Tag_hd(header);
    if (shared)
        return __atomic_compare_exchange_n(&Hd_val(block), &header, forwarded, false,
                                           __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    Hd_val(block) = forwarded;
    return true;
}

ALWAYS_INLINE void copy_block(Promoter *promoter, value *slot, value block, header_t header,
                              size_t words) {
    size_t size_class = size_class_of(words);
    SlotRun *run = &promoter->runs[size_class];
    if (UNLIKELY(run->next == run->limit)) refill(promoter->tracer, size_class);
    value copy = block_at(run->next);
    if (UNLIKELY(!try_forward(block, header, copy, promoter->shared))) {
        *promoter->top++ = slot;
        return;
    }
    run->next = block_address(copy) + size_class_bytes(size_class);
    promoter->promoted_bytes += (words + 1) * WORD_BYTES;
    *slot = copy;
    Hd_val(copy) = header;
    copy_fields(promoter, copy, block, words, scanned_words(header));
}

// A forced lazy value gives way to its result, if that is plainly no suspension and no number.
// Every slot gets the same answer, as a forwarded header keeps its tag.
ALWAYS_INLINE bool skip_forward(Promoter *promoter, value *slot, value block) {
    __builtin_prefetch((char *)block + STREAM_PREFETCH_BYTES); // The rest of a stream comes later.
    value result = Forward_val(block);
    bool is_young = space_holds(promoter->young, result);
    if (!is_young && !is_old(result)) return false;
    if (Tag_hd(__atomic_load_n(&Hd_val(result), __ATOMIC_RELAXED)) >= Forcing_tag) return false;
    *slot = result;
    if (is_young) *promoter->top++ = slot;
    return true;
}

// The common sizes are constants in code of their own. The processor then guesses the size, and
// goes on to the next block without waiting for this header.
ALWAYS_INLINE void promote(Promoter *promoter, value *slot) {
    value block = *slot;
    if (UNLIKELY(!space_holds(promoter->young, block))) return; // A root that was listed twice.
    header_t header = __atomic_load_n(&Hd_val(block), __ATOMIC_RELAXED);
    if (header & HEADER_FORWARDED) {
        *slot = (value)(header >> OXRT_HEADER_SIZE_SHIFT);
    } else if (UNLIKELY(header & HEADER_PINNED)) {
        oxrt_remember_slot(&promoter->tracer->remembered, slot, promoter->shared);
    } else {
        switch (Wosize_hd(header)) {
        case 1:
            if (Tag_hd(header) != Forward_tag || !skip_forward(promoter, slot, block))
                copy_block(promoter, slot, block, header, 1);
            break;
        case 2: copy_block(promoter, slot, block, header, 2); break;
        case 3: copy_block(promoter, slot, block, header, 3); break;
        case 4: copy_block(promoter, slot, block, header, 4); break;
        case 5: copy_block(promoter, slot, block, header, 5); break;
        default: copy_block(promoter, slot, block, header, Wosize_hd(header));
        }
    }
}

ALWAYS_INLINE void promote_some(Tracer *tracer, bool shared) {
    words_reserve(&tracer->work, (size_t)TRACE_STEP_ITEMS * (Max_young_wosize + 1));
    value **bottom = (value **)tracer->work.items;
    Promoter promoter = {
        tracer, tracer->allocator->runs, oxrt_heap.young, bottom + tracer->work.count, 0, shared};
    for (size_t i = 0; i < TRACE_STEP_ITEMS && promoter.top != bottom; i++) {
        if (promoter.top - bottom > ROOT_PREFETCH_DISTANCE)
            __builtin_prefetch(&Hd_val(*promoter.top[-ROOT_PREFETCH_DISTANCE]));
        promote(&promoter, *--promoter.top);
    }
    tracer->work.count = promoter.top - bottom;
    tracer->promoted_bytes += promoter.promoted_bytes;
}

static void promote_step(Tracer *tracer, bool shared) {
    if (shared)
        promote_some(tracer, true);
    else
        promote_some(tracer, false);
}

ALWAYS_INLINE void add_slot(value *slot) {
    if (!is_young(*slot)) return;
    words_push(&minor.leader->work, (uintptr_t)slot);
    if (minor.leader->work.count >= MAX_QUEUED_ROOTS) oxrt_team_trace(promote_step);
}

static void add_root(value *slot) {
    minor.root_bytes += WORD_BYTES;
    add_slot(slot);
}

static void add_fields(value block) {
    for (size_t i = 0, count = scanned_words(Hd_val(block)); i < count; i++)
        add_slot(&Field(block, i));
}

static void gather_from_threads(void) {
    oxrt_remembered_merge(&minor.pending, &minor.retained);
    FOR_EACH_THREAD (thread) {
        oxrt_remembered_merge(&minor.pending, &thread->remembered);
        oxrt_words_transfer(&minor.fibers, &thread->dirtied_fibers, thread->dirtied_fibers.count);
    }
}

// A fiber stays dirty if its stack points into the young space.
static void pin_from_stacks(void) {
    FOR_EACH_THREAD (thread)
        oxrt_roots_scan_native(thread, oxrt_heap.young, oxrt_nursery_note_ambiguous);
    FOR_EACH (item, minor.fibers) {
        Fiber *fiber = (Fiber *)*item;
        fiber->is_dirty =
            fiber->in_use && roots_scan_fiber(fiber, oxrt_heap.young, oxrt_nursery_note_ambiguous);
        if (fiber->is_dirty) minor.root_bytes += FIBER_COST_BYTES + fiber_stack_bytes(fiber);
    }
    oxrt_nursery_pin();
}

// Below its watermark a region has not changed shape since the last collection, so a slot that was
// remembered there is still a slot.
static void add_region_slots(Words *slots) {
    oxrt_words_sort(slots);
    FOR_EACH (slot, *slots) {
        const Fiber *fiber = oxrt_fiber_containing(*slot);
        if (fiber && fiber->in_use && *slot >= fiber->region_start &&
            *slot < fiber->region_watermark)
            add_root((value *)*slot);
    }
    slots->count = 0;
}

// Cards come in no order. A card's bits are fetched first, and later the slot that they name.
static void prefetch_cards(const uintptr_t *card) {
    __builtin_prefetch(&oxrt_heap.remembered[card[2 * ROOT_PREFETCH_DISTANCE]]);
    uint64_t slots = oxrt_heap.remembered[card[ROOT_PREFETCH_DISTANCE]];
    if (slots) __builtin_prefetch(&card_slots(card[ROOT_PREFETCH_DISTANCE])[__builtin_ctzl(slots)]);
}

static bool is_uniform(const value *slots) {
    if (slots[0] != slots[WORD_BITS - 1]) return false;
    value differences = 0;
    for (size_t i = 0; i < WORD_BITS; i++) differences |= slots[i] ^ slots[0];
    return !differences;
}

// Array.make leaves cards that hold one block throughout, which is dealt with once.
static void add_uniform_card(size_t card) {
    value *slots = card_slots(card);
    add_slot(slots);
    oxrt_team_trace(promote_step);
    fill_words(slots, slots[0], WORD_BITS);
    if (is_young(slots[0])) oxrt_heap.remembered[card] = UINT64_MAX; // It is pinned, and listed.
}

static void add_cards(Words *cards) {
    FOR_EACH (card, *cards) {
        if (card_end - card > 2 * ROOT_PREFETCH_DISTANCE) prefetch_cards(card);
        uint64_t slots = oxrt_heap.remembered[*card];
        oxrt_heap.remembered[*card] = 0;
        if (slots == UINT64_MAX && is_uniform(card_slots(*card)))
            add_uniform_card(*card);
        else
            while (slots) add_slot(&card_slots(*card)[take_lowest_bit(&slots)]);
    }
    cards->count = 0;
}

static void add_fiber(Fiber *fiber) {
    if (is_young(fiber->receiver) && Hd_val(fiber->receiver) & HEADER_PINNED)
        fiber->is_dirty = true;
    else
        add_slot(&fiber->receiver);
    roots_visit_region(fiber, fiber->region_watermark, add_fields);
}

static void add_fibers(void) {
    size_t kept = 0;
    FOR_EACH (item, minor.fibers) {
        Fiber *fiber = (Fiber *)*item;
        if (fiber->in_use) add_fiber(fiber);
        fiber->region_watermark = fiber->region_next;
        if (fiber->is_dirty) minor.fibers.items[kept++] = *item;
    }
    minor.fibers.count = kept;
}

// Returns how much has been promoted since the last call.
static size_t promote_all(void) {
    oxrt_team_trace(promote_step);
    size_t promoted_bytes = 0;
    for (Tracer *tracer = minor.leader; tracer; tracer = tracer->next) {
        oxrt_remembered_merge(&minor.retained, &tracer->remembered);
        promoted_bytes += tracer->promoted_bytes;
        tracer->promoted_bytes = 0;
    }
    return promoted_bytes;
}

MinorResult oxrt_minor_collect(void) {
    minor.leader = oxrt_team_leader();
    minor.root_bytes = 0;
    gather_from_threads();
    pin_from_stacks();
    add_cards(&minor.pending.cards);
    add_region_slots(&minor.pending.outside_slots);
    add_fibers();
    FOR_EACH (block, *oxrt_nursery_pinned()) {
        minor.root_bytes += block_bytes(Hd_val(*block));
        add_fields((value)*block);
    }
    oxrt_roots_visit(add_root);
    size_t reachable_bytes = promote_all();
    oxrt_finalise_visit_young(add_slot);
    size_t promoted_bytes = reachable_bytes + promote_all();
    FOR_EACH (card, minor.retained.cards)
        minor.root_bytes += (size_t)__builtin_popcountl(oxrt_heap.remembered[*card]) * WORD_BYTES;
    return (MinorResult){promoted_bytes, reachable_bytes, minor.root_bytes};
}

const RememberedSet *oxrt_minor_retained(void) {
    return &minor.retained;
}
