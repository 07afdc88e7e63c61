#include "gc/roots.h"

#include <caml/fail.h>
#include <caml/memory.h>
#include <pthread.h>

extern value *const oxrt_static_roots[];

// An open-addressed set of addresses, at most half full.
static struct {
    pthread_mutex_t lock;
    value **slots;
    size_t count, length;
} global_roots = {.lock = PTHREAD_MUTEX_INITIALIZER};

enum { FIRST_ROOT_SLOTS = 16 };

static size_t home_of(const value *root) {
    return (uintptr_t)root * 0x9E3779B97F4A7C15U >> (WORD_BITS - floor_log2(global_roots.length));
}

static size_t wrapped(size_t index) {
    return index & (global_roots.length - 1);
}

static value **slot_of(const value *root) {
    size_t index = home_of(root);
    while (global_roots.slots[index] && global_roots.slots[index] != root)
        index = wrapped(index + 1);
    return &global_roots.slots[index];
}

static bool resize(size_t length) {
    value **old = global_roots.slots, **slots = (value **)calloc(length, sizeof *slots);
    if (!slots) return false;
    size_t old_length = global_roots.length;
    global_roots.slots = slots;
    global_roots.length = length;
    for (size_t i = 0; i < old_length; i++)
        if (old[i]) *slot_of(old[i]) = old[i];
    free((void *)old);
    return true;
}

void caml_register_global_root(value *root) {
    pthread_mutex_lock(&global_roots.lock);
    bool has_room = 2 * global_roots.count < global_roots.length ||
                    resize(larger(2 * global_roots.length, FIRST_ROOT_SLOTS));
    if (has_room) {
        value **slot = slot_of(root);
        global_roots.count += !*slot;
        *slot = root;
    }
    pthread_mutex_unlock(&global_roots.lock);
    if (!has_room) caml_raise_out_of_memory();
}

// The roots that follow in the same run are put in again, since they may have passed over the gap.
void caml_remove_global_root(value *root) {
    pthread_mutex_lock(&global_roots.lock);
    value **slots = global_roots.slots, **slot = slots ? slot_of(root) : NULL;
    if (slot && *slot) {
        *slot = NULL;
        for (size_t i = wrapped(slot - slots + 1); slots[i]; i = wrapped(i + 1)) {
            value *later = slots[i];
            slots[i] = NULL;
            *slot_of(later) = later;
        }
        if (--global_roots.count < global_roots.length / 16 &&
            global_roots.length > (size_t)4 * FIRST_ROOT_SLOTS)
            resize(global_roots.length / 4);
    }
    pthread_mutex_unlock(&global_roots.lock);
}

void caml_register_generational_global_root(value *root) {
    caml_register_global_root(root);
}

void caml_remove_generational_global_root(value *root) {
    caml_remove_global_root(root);
}

void caml_modify_generational_global_root(value *root, value stored) {
    *root = stored;
}

void oxrt_roots_visit(SlotVisitor visit) {
    for (value *const *root = oxrt_static_roots; *root; root++) visit(*root);
    pthread_mutex_lock(&global_roots.lock);
    for (size_t i = 0; i < global_roots.length; i++)
        if (global_roots.slots[i]) visit(global_roots.slots[i]);
    pthread_mutex_unlock(&global_roots.lock);
    FOR_EACH_THREAD (thread) {
        visit(&thread->local_state);
        for (Job *job = thread->deque.jobs; job != thread->deque.top; job++) visit(&job->payload);
    }
}

// A thread in a blocking section may be writing to its stack, though not moving values about.
__attribute__((no_sanitize("thread", "address"))) bool
oxrt_roots_scan_ambiguous(const uintptr_t *start, const uintptr_t *end, Space space,
                          AddressVisitor visit) {
    bool found = false;
    for (const uintptr_t *word = start; word < end; word++) {
        uintptr_t address = *(const volatile uintptr_t *)word;
        if (!space_contains(space, address)) continue;
        visit(address);
        found = true;
    }
    return found;
}

void oxrt_roots_scan_native(const Thread *thread, Space space, AddressVisitor visit) {
    if (!thread->abi) return;
    oxrt_roots_scan_ambiguous(thread->snapshot, thread->snapshot + SNAPSHOT_WORDS, space, visit);
    oxrt_roots_scan_ambiguous(thread->native.stack_pointer, thread->native.stack_top, space, visit);
}

void oxrt_roots_visit_active_fibers(void (*visit)(Fiber *fiber)) {
    FOR_EACH_THREAD (thread)
        if (thread->abi && thread->fiber != &thread->native)
            fiber_visit_chain(thread->fiber, thread->home, visit);
}
