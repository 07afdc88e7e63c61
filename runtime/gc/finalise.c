#include "gc/finalise.h"

#include "gc/major.h"

#include <caml/callback.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <pthread.h>

// A table is a series of these in a Words, oldest first.
typedef struct {
    value function, block;
    value takes_block; // False for Gc.finalise_last.
} Entry;

enum { ENTRY_WORDS = sizeof(Entry) / WORD_BYTES };

static struct {
    pthread_mutex_t lock; // For running threads; a collection needs none.
    Words recent;         // May hold young blocks.
    Words settled;
    Words due; // Run from the end, so the latest comes first.
} finalisers = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void add_entry(Words *table, Entry entry) {
    words_reserve(table, ENTRY_WORDS);
    *(Entry *)&table->items[table->count] = entry;
    table->count += ENTRY_WORDS;
}

static void move_entries(Words *target, Words *source, bool (*chosen)(const Entry *)) {
    size_t count = source->count;
    source->count = 0;
    for (size_t i = 0; i < count; i += ENTRY_WORDS) {
        Entry entry = *(Entry *)&source->items[i];
        add_entry(chosen(&entry) ? target : source, entry);
    }
}

static bool is_settled(const Entry *entry) {
    return !is_young(entry->function) && !is_young(entry->block);
}

static bool is_unreached(const Entry *entry) {
    return !major_has_reached(entry->block);
}

static bool needs_reviving(const Entry *entry) {
    return Bool_val(entry->takes_block) && is_unreached(entry);
}

static void visit_table(const Words *table, SlotVisitor visit) {
    FOR_EACH (word, *table) visit((value *)word);
}

void oxrt_finalise_visit_young(SlotVisitor visit) {
    move_entries(&finalisers.settled, &finalisers.recent, is_settled);
    visit_table(&finalisers.recent, visit);
    visit_table(&finalisers.due, visit);
}

static void mark_functions(const Words *table) {
    for (size_t i = 0; i < table->count; i += ENTRY_WORDS)
        oxrt_major_mark(&((Entry *)&table->items[i])->function);
}

void oxrt_finalise_mark_roots(void) {
    mark_functions(&finalisers.settled);
    mark_functions(&finalisers.recent);
    visit_table(&finalisers.due, oxrt_major_mark);
}

static void make_due(bool (*chosen)(const Entry *)) {
    move_entries(&finalisers.due, &finalisers.settled, chosen);
    move_entries(&finalisers.due, &finalisers.recent, chosen);
}

size_t oxrt_finalise_revive_unreached(void) {
    size_t first = finalisers.due.count, bytes = 0;
    make_due(needs_reviving);
    for (size_t i = first; i < finalisers.due.count; i += ENTRY_WORDS)
        bytes += block_bytes(Hd_val(((Entry *)&finalisers.due.items[i])->block));
    visit_table(&finalisers.due, oxrt_major_mark);
    return bytes;
}

static void finalise_custom_blocks(Words *blocks) {
    size_t kept = 0;
    FOR_EACH (block, *blocks) {
        if (major_has_reached((value)*block))
            blocks->items[kept++] = *block;
        else
            Custom_ops_val(*block)->finalize((value)*block);
    }
    blocks->count = kept;
}

void oxrt_finalise_release_unreached(void) {
    size_t first = finalisers.due.count;
    make_due(is_unreached);
    for (size_t i = first; i < finalisers.due.count; i += ENTRY_WORDS)
        ((Entry *)&finalisers.due.items[i])->block = Val_unit;
    FOR_EACH_THREAD (thread) finalise_custom_blocks(&thread->custom_blocks);
}

bool oxrt_finalise_has_due(void) {
    return finalisers.due.count != 0;
}

static bool take_due(Entry *entry) {
    pthread_mutex_lock(&finalisers.lock);
    bool found = oxrt_finalise_has_due();
    if (found) {
        finalisers.due.count -= ENTRY_WORDS;
        *entry = *(Entry *)&finalisers.due.items[finalisers.due.count];
    }
    pthread_mutex_unlock(&finalisers.lock);
    return found;
}

value oxrt_finalise_run_due(void) {
    Thread *self = oxrt_self;
    if (self->in_finaliser) return Val_unit;
    value result = Val_unit;
    for (Entry entry; !Is_exception_result(result) && take_due(&entry);) {
        self->in_finaliser = true;
        result = caml_callback_exn(entry.function, entry.block);
        self->in_finaliser = false;
    }
    self->owes_finalisers = Is_exception_result(result);
    return result;
}

void oxrt_finalise_track_custom(value block) {
    words_push(&oxrt_self->custom_blocks, block);
}

// The library's primitives.

// A block outside the heap is never freed, so it needs no entry.
value oxrt_finalise_register(value function, value block, value takes_block) {
    if (Is_long(block) || Is_null(block) || Tag_val(block) == Double_tag ||
        Tag_val(block) == Lazy_tag || Tag_val(block) == Forward_tag)
        caml_invalid_argument("Gc.finalise");
    if (!is_young(block) && !is_old(block)) return Val_unit;
    pthread_mutex_lock(&finalisers.lock);
    add_entry(&finalisers.recent, (Entry){function, block, takes_block});
    pthread_mutex_unlock(&finalisers.lock);
    return Val_unit;
}

value oxrt_finalise_release(value unit) {
    oxrt_self->in_finaliser = false;
    return unit;
}
