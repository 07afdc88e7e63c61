// Fork/join, spawn and locks, with collections going on.
#include "support.h"

#include "base/settings.h"
#include "gc/collect.h"
#include "sched/fork_join.h"
#include "sched/lock.h"
#include "sched/spawn.h"

#include <caml/threads.h>
#include <pthread.h>
#include <string.h>

enum { LEAF_DEPTH = 4, TASK_COUNT = 6, ROUNDS_PER_TASK = 3000 };

static value call_second(value closure, value unit) {
    return Bool_val(oxrt_fork_reclaim(unit)) ? caml_callback(closure, unit)
                                             : oxrt_fork_await(closure);
}

// `task` is a depth and the first leaf's number.
static value build_tree(value task, value unit) {
    int depth = Int_val(Field(task, 0));
    long first = Long_val(Field(task, 1));
    if (depth == LEAF_DEPTH) return new_tree(depth, first);
    value middle = Val_long(first + (1L << (depth - 1)));
    value second = new_closure(build_tree, new_pair(Val_int(depth - 1), middle));
    oxrt_thread_fork(second);
    value left = build_tree(new_pair(Val_int(depth - 1), Val_long(first)), unit);
    value right = call_second(second, unit);
    oxrt_fork_end(unit);
    return new_pair(left, right);
}

static void check_forked_tree(int depth, long first) {
    value tree = build_tree(new_pair(Val_int(depth), Val_long(first)), Val_unit);
    CHECK(tree_sum(tree) == expected_tree_sum(depth, first));
}

static void test_forks_build_a_tree(void) {
    for (long round = 0; round < 4; round++) check_forked_tree(16, round);
    for (long round = 0; round < 2000; round++) check_forked_tree(LEAF_DEPTH + 2, round);
}

static atomic_bool has_started;

static value fail_on_thief(value captured, value unit) {
    (void)captured, (void)unit;
    has_started = true;
    oxrt_collect(COLLECT_MAJOR);
    caml_failwith("from the thief");
}

static void test_a_thief_passes_its_exception_on(void) {
    value second = new_closure(fail_on_thief, Val_unit);
    oxrt_thread_fork(second);
    while (oxrt_settings.thread_count > 1 && !has_started) caml_process_pending_actions();
    value result = caml_callback_exn(new_closure(call_second, second), Val_unit);
    oxrt_fork_end(Val_unit);
    CHECK(Is_exception_result(result));
    CHECK(strcmp(String_val(Field(Extract_exception(result), 1)), "from the thief") == 0);
}

static OxrtLock list_lock;

static value push_trees(value cell, value unit) {
    for (long round = 0; round < ROUNDS_PER_TASK; round++) {
        oxrt_lock(&list_lock);
        Store_field(cell, 0, new_pair(new_tree(LEAF_DEPTH, 1), Field(cell, 0)));
        oxrt_unlock(&list_lock);
    }
    check_forked_tree(10, 0);
    return unit;
}

static void check_pushed_trees(value cell, long task_count) {
    long sum = 0;
    for (value list = Field(cell, 0); list != Val_emptylist; list = Field(list, 1))
        sum += tree_sum(Field(list, 0));
    CHECK(sum == task_count * ROUNDS_PER_TASK * expected_tree_sum(LEAF_DEPTH, 1));
}

static void test_spawned_work_shares_an_old_block(void) {
    value cell = caml_alloc(Max_young_wosize + 1, 0);
    for (int i = 0; i < TASK_COUNT; i++) oxrt_thread_spawn(new_closure(push_trees, cell));
    oxrt_spawn_await_all();
    check_pushed_trees(cell, TASK_COUNT);
}

static void *call_from_c_thread(void *closure) {
    CHECK(caml_c_thread_register());
    caml_acquire_runtime_system();
    caml_callback(*(value *)closure, Val_unit);
    caml_release_runtime_system();
    CHECK(caml_c_thread_unregister());
    return NULL;
}

static void test_threads_of_c_call_back(void) {
    value cell = new_pair(Val_emptylist, Val_unit), closure = new_closure(push_trees, cell);
    for (int round = 0; round < 2; round++) {
        pthread_t threads[2];
        caml_enter_blocking_section();
        for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, call_from_c_thread, &closure);
        for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
        caml_leave_blocking_section();
    }
    check_pushed_trees(cell, 4);
}

void run_tests(void) {
    test_forks_build_a_tree();
    test_a_thief_passes_its_exception_on();
    test_spawned_work_shares_an_old_block();
    test_threads_of_c_call_back();
}
