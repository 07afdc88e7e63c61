// The primitives behind Gc. The enumerations follow the library's variant types.
#include "base/settings.h"
#include "entry.h"
#include "gc/collect.h"
#include "gc/old_space.h"
#include "gc/stats.h"
#include "sched/thread.h"

#include <caml/threads.h>

typedef enum {
    FIGURE_MINOR_WORDS,
    FIGURE_PROMOTED_WORDS,
    FIGURE_MAJOR_WORDS,
    FIGURE_MINOR_COLLECTIONS,
    FIGURE_MAJOR_COLLECTIONS,
    FIGURE_HEAP_WORDS,
    FIGURE_LIVE_WORDS,
    FIGURE_NURSERY_WORDS,
    FIGURE_NURSERY_FREE_WORDS,
    FIGURE_SPACE_OVERHEAD,
    FIGURE_STACK_WORDS,
} Figure;

typedef enum { SETTING_NURSERY_WORDS, SETTING_SPACE_OVERHEAD, SETTING_STACK_WORDS } Setting;

static uint64_t read_figure(Figure figure) {
    const CollectorTotals *totals = &oxrt_collector_totals;
    OldUsage usage = oxrt_old_usage();
    size_t fixed_nursery = oxrt_settings.nursery_bytes;
    switch (figure) {
    case FIGURE_MINOR_WORDS: return oxrt_stats_allocated().young_bytes / WORD_BYTES;
    case FIGURE_PROMOTED_WORDS: return totals->promoted_bytes / WORD_BYTES;
    case FIGURE_MAJOR_WORDS:
        return (oxrt_stats_allocated().old_bytes + totals->promoted_bytes) / WORD_BYTES;
    case FIGURE_MINOR_COLLECTIONS: return totals->minor_collections;
    case FIGURE_MAJOR_COLLECTIONS: return totals->major_collections;
    case FIGURE_HEAP_WORDS: return usage.page_bytes / WORD_BYTES;
    case FIGURE_LIVE_WORDS: return (usage.live_bytes + usage.claimed_bytes) / WORD_BYTES;
    case FIGURE_NURSERY_WORDS:
        return (fixed_nursery ? fixed_nursery : totals->nursery_bytes) / WORD_BYTES;
    case FIGURE_NURSERY_FREE_WORDS: return oxrt_nursery_unclaimed_bytes() / WORD_BYTES;
    case FIGURE_SPACE_OVERHEAD: return oxrt_settings.space_overhead;
    case FIGURE_STACK_WORDS: return oxrt_settings.stack_bytes / WORD_BYTES;
    }
    __builtin_unreachable();
}

value oxrt_gc_figure(value figure) {
    return Val_long(read_figure(Int_val(figure)));
}

// Fibers take up a new stack limit in a major collection, and threads at their next poll.
value oxrt_gc_set(value setting, value number) {
    size_t amount = Long_val(number) < 0 ? 0 : Long_val(number);
    size_t stack_bytes = oxrt_settings.stack_bytes;
    switch ((Setting)Int_val(setting)) {
    case SETTING_NURSERY_WORDS: oxrt_settings_set_nursery_words(amount); break;
    case SETTING_SPACE_OVERHEAD: oxrt_settings_set_space_overhead(amount); break;
    case SETTING_STACK_WORDS: oxrt_settings_set_stack_words(amount); break;
    }
    if (stack_bytes != oxrt_settings.stack_bytes) oxrt_collect(COLLECT_MAJOR);
    thread_request_poll(oxrt_self);
    return Val_unit;
}

value oxrt_gc_collect(value kind) {
    oxrt_collect(Int_val(kind));
    caml_process_pending_actions();
    return Val_unit;
}

// A program that asks for a collection expects its dead blocks to go. In a call to an external, C's
// callee-saved registers may hold stale pointers; in a call to a closure they are known to be dead.
value oxrt_gc_collector(value unit) {
    static const value closure[] = {Make_header(OXRT_CLOSURE_CAPTURES, Closure_tag),
                                    (value)oxrt_collector_code, Val_int(1)};
    (void)unit;
    return (value)&closure[1];
}
