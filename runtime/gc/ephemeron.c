#include "gc/ephemeron.h"

#include "gc/allocate.h"
#include "gc/major.h"

#include <caml/alloc.h>
#include <caml/memory.h>
#include <pthread.h>

// The library numbers the slots in the same way.
enum { DATA_SLOT, FIRST_KEY_SLOT };

// An address that is no value.
static const value empty_marker;
#define EMPTY ((value) & empty_marker)

static struct {
    pthread_mutex_t lock; // For adding to the list.
    Words all;
    size_t settled; // In this collection, those before this index need no more marking.
} ephemerons = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool has_reached_keys(value ephemeron) {
    for (size_t i = FIRST_KEY_SLOT; i < Wosize_val(ephemeron); i++)
        if (!major_has_reached(Field(ephemeron, i))) return false;
    return true;
}

static bool try_settle(value ephemeron) {
    if (major_has_reached(Field(ephemeron, DATA_SLOT))) return true;
    if (!major_has_reached(ephemeron) || !has_reached_keys(ephemeron)) return false;
    oxrt_major_mark(&Field(ephemeron, DATA_SLOT));
    return true;
}

void oxrt_ephemerons_mark_data(void) {
    uintptr_t *all = ephemerons.all.items;
    for (size_t i = ephemerons.settled; i < ephemerons.all.count; i++) {
        uintptr_t ephemeron = all[i];
        if (!try_settle((value)ephemeron)) continue;
        all[i] = all[ephemerons.settled];
        all[ephemerons.settled++] = ephemeron;
    }
}

void oxrt_ephemerons_clear_unreached(void) {
    size_t kept = 0;
    FOR_EACH (item, ephemerons.all) {
        value ephemeron = (value)*item;
        if (!major_has_reached(ephemeron)) continue;
        ephemerons.all.items[kept++] = ephemeron;
        for (size_t i = FIRST_KEY_SLOT; i < Wosize_val(ephemeron); i++)
            if (!major_has_reached(Field(ephemeron, i)))
                Field(ephemeron, i) = Field(ephemeron, DATA_SLOT) = EMPTY;
    }
    ephemerons.all.count = kept;
    ephemerons.settled = 0;
}

// The library's primitives. It has checked the indices.

value oxrt_ephemeron_create(value key_count) {
    size_t slots = FIRST_KEY_SLOT + Long_val(key_count);
    value ephemeron = oxrt_allocate_old(Make_header(slots, Abstract_tag));
    oxrt_fill_values(Op_val(ephemeron), EMPTY, slots);
    pthread_mutex_lock(&ephemerons.lock);
    words_push(&ephemerons.all, ephemeron);
    pthread_mutex_unlock(&ephemerons.lock);
    return ephemeron;
}

value oxrt_ephemeron_key_count(value ephemeron) {
    return Val_long(Wosize_val(ephemeron) - FIRST_KEY_SLOT);
}

value oxrt_ephemeron_set(value ephemeron, value slot, value stored) {
    caml_modify(&Field(ephemeron, Long_val(slot)), stored);
    return Val_unit;
}

value oxrt_ephemeron_unset(value ephemeron, value slot) {
    return oxrt_ephemeron_set(ephemeron, slot, EMPTY);
}

value oxrt_ephemeron_is_set(value ephemeron, value slot) {
    return Val_bool(Field(ephemeron, Long_val(slot)) != EMPTY);
}

value oxrt_ephemeron_get(value ephemeron, value slot) {
    value held = Field(ephemeron, Long_val(slot));
    return held == EMPTY ? Val_none : caml_alloc_some(held);
}

// Static and custom blocks have an identity that a copy would lose.
value oxrt_ephemeron_get_copy(value ephemeron, value slot) {
    value held = Field(ephemeron, Long_val(slot));
    if (held == EMPTY) return Val_none;
    if ((!is_young(held) && !is_old(held)) || Tag_val(held) == Custom_tag)
        return caml_alloc_some(held);
    value copy = oxrt_alloc_with_header(Hd_val(held));
    size_t scanned = scanned_words(Hd_val(held));
    oxrt_blit_values(Op_val(copy), Op_val(held), scanned);
    for (size_t i = scanned; i < Wosize_val(held); i++) Field(copy, i) = Field(held, i);
    return caml_alloc_some(copy);
}

value oxrt_ephemeron_blit(value source, value source_slot, value target, value target_slot,
                          value count) {
    oxrt_blit_values(&Field(target, Long_val(target_slot)), &Field(source, Long_val(source_slot)),
                     Long_val(count));
    return Val_unit;
}
