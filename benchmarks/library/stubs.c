// What c_calls.ml times.
#include <caml/alloc.h>
#include <caml/callback.h>
#include <caml/custom.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>

value timed_add(value left, value right) {
    return Val_long(Long_val(left) + Long_val(right));
}

value timed_halve(value number) {
    return caml_copy_double(Double_val(number) / 2);
}

value timed_pair(value element) {
    CAMLparam1(element);
    CAMLlocal1(pair);
    pair = caml_alloc_tuple(2);
    Store_field(pair, 0, element);
    Store_field(pair, 1, element);
    CAMLreturn(pair);
}

value timed_apply(value function, value argument) {
    return caml_callback(function, argument);
}

static void finalise(value block) {
    (void)block;
}

value timed_finalised(value unit) {
    static struct custom_operations operations = {.identifier = "timed", .finalize = finalise};
    (void)unit;
    return caml_alloc_custom(&operations, sizeof(value), 0, 1);
}

value timed_root(value held) {
    caml_register_generational_global_root(&held);
    caml_remove_generational_global_root(&held);
    return Val_unit;
}
