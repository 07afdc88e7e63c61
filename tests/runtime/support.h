// Stands in for compiled code, so that C can test the runtime.
#pragma once

#include <caml/alloc.h>
#include <caml/callback.h>
#include <caml/fail.h>
#include <caml/memory.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : caml_fatal_error("%s:%d: %s", __FILE__, __LINE__, #condition))

// Each test program defines this. It runs as the program's initialiser.
void run_tests(void);

// A closure that calls `function` with the captured value and its one argument.
value new_closure(value (*function)(value captured, value argument), value captured);

value new_pair(value first, value second);

// A full binary tree whose leaves are boxed floats, numbered from `first`.
value new_tree(int depth, long first);
long tree_sum(value tree);
long expected_tree_sum(int depth, long first);

// Allocates garbage until at least one collection has run.
void churn(void);

// Overwrites the dead part of the stack, where stale pointers would keep blocks alive.
void scrub_stack(void);
