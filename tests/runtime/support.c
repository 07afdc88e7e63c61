#include "support.h"

#include "gc/collect.h"

#include <string.h>

enum { CLOSURE_FUNCTION = OXRT_CLOSURE_CAPTURES, CLOSURE_CAPTURED, CLOSURE_WORDS };

// Goes from the OCaml convention to C's.
void call_c_function(void);
__asm__(".text\n"
        "call_c_function:\n"
        "    mov 24(%r12), %rdi\n"
        "    mov %r13, %rsi\n"
        "    jmp *16(%r12)\n");

static value run_program(value captured, value unit) {
    (void)captured;
    run_tests();
    return unit;
}

const value oxrt_program[] = {(value)call_c_function, Val_int(1), (value)run_program, Val_unit};
value *const oxrt_static_roots[] = {NULL};
const uintptr_t oxrt_traces_raises = 0, oxrt_has_threads = 1;

value new_closure(value (*function)(value captured, value argument), value captured) {
    value closure = caml_alloc_small(CLOSURE_WORDS, Closure_tag);
    Field(closure, OXRT_CLOSURE_CODE) = (value)call_c_function;
    Field(closure, OXRT_CLOSURE_ARITY) = Val_int(1);
    Field(closure, CLOSURE_FUNCTION) = (value)function;
    Field(closure, CLOSURE_CAPTURED) = captured;
    return closure;
}

value new_pair(value first, value second) {
    value pair = caml_alloc_small(2, 0);
    Field(pair, 0) = first;
    Field(pair, 1) = second;
    return pair;
}

value new_tree(int depth, long first) {
    if (depth == 0) return caml_copy_double((double)first);
    return new_pair(new_tree(depth - 1, first), new_tree(depth - 1, first + (1L << (depth - 1))));
}

long tree_sum(value tree) {
    if (Tag_val(tree) == Double_tag) return (long)Double_val(tree);
    return tree_sum(Field(tree, 0)) + tree_sum(Field(tree, 1));
}

long expected_tree_sum(int depth, long first) {
    long leaves = 1L << depth;
    return leaves * first + leaves * (leaves - 1) / 2;
}

void churn(void) {
    uint64_t before = oxrt_collector_totals.minor_collections;
    while (oxrt_collector_totals.minor_collections == before) caml_alloc(Max_young_wosize, 0);
}

__attribute__((noinline)) void scrub_stack(void) {
    char dead[1 << 14];
    explicit_bzero(dead, sizeof dead);
}
