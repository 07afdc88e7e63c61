#include "gc/roots.h"

#include <caml/fail.h>
#include <caml/memory.h>
#include <pthread.h>
#include <search.h>

extern value *const oxrt_static_roots[];

static struct {
    pthread_mutex_t lock;
    void *tree;
} global_roots = {.lock = PTHREAD_MUTEX_INITIALIZER};

static int compare_addresses(const void *a, const void *b) {
    return (a > b) - (a < b);
}

void caml_register_global_root(value *root) {
    pthread_mutex_lock(&global_roots.lock);
    bool added = tsearch(root, &global_roots.tree, compare_addresses) != NULL;
    pthread_mutex_unlock(&global_roots.lock);
    if (!added) caml_raise_out_of_memory();
}

void caml_remove_global_root(value *root) {
    pthread_mutex_lock(&global_roots.lock);
    tdelete(root, &global_roots.tree, compare_addresses);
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

static void visit_global_root(const void *node, VISIT order, void *visitor) {
    if (order == postorder || order == leaf) (*(SlotVisitor *)visitor)(*(value *const *)node);
}

void oxrt_roots_visit(SlotVisitor visit) {
    for (value *const *root = oxrt_static_roots; *root; root++) visit(*root);
    pthread_mutex_lock(&global_roots.lock);
    twalk_r(global_roots.tree, visit_global_root, (void *)&visit);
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
