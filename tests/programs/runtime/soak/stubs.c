#include <caml/alloc.h>
#include <caml/callback.h>
#include <caml/custom.h>
#include <caml/memory.h>
#include <caml/threads.h>
#include <sched.h>
#include <stdlib.h>

// Holds a value in a global root, across a blocking section and a callback.
value soak_keep_across(value kept, value work) {
    CAMLparam1(work);
    CAMLlocal2(result, pair);
    value *root = malloc(sizeof *root);
    *root = kept;
    caml_register_generational_global_root(root);
    caml_release_runtime_system();
    sched_yield();
    caml_acquire_runtime_system();
    result = caml_callback(work, Val_unit);
    pair = caml_alloc_tuple(2);
    Store_field(pair, 0, *root);
    Store_field(pair, 1, result);
    caml_remove_generational_global_root(root);
    free(root);
    CAMLreturn(pair);
}

static void free_number(value box) {
    free(*(long **)Data_custom_val(box));
}

static struct custom_operations number_operations = {.identifier = "soak", .finalize = free_number};

value soak_box(value number) {
    value box = caml_alloc_custom(&number_operations, sizeof(long *), 0, 1);
    long *held = *(long **)Data_custom_val(box) = malloc(sizeof *held);
    *held = Long_val(number);
    return box;
}

value soak_unbox(value box) {
    return Val_long(**(long **)Data_custom_val(box));
}
