#include <caml/alloc.h>
#include <caml/bigarray.h>
#include <caml/callback.h>
#include <caml/config.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <caml/misc.h>
#include <caml/mlvalues.h>
#include <caml/printexc.h>
#include <caml/signals.h>
#include <caml/version.h>
#include <stdatomic.h>

#if OCAML_VERSION < 50300
#error "results need OCaml 5.3"
#endif

CAMLprim value describe_outcome(value f) {
    CAMLparam1(f);
    CAMLlocalresult(result);
    CAMLlocal1(text);
    result = caml_callback_res(f, Val_unit);
    if (!caml_result_is_exception(result)) CAMLreturn(result.data);
    char *message = caml_format_exception(result.data);
    text = caml_copy_string(message);
    caml_stat_free(message);
    CAMLreturn(text);
}

CAMLprim value apply_or_raise(value f, value a, value b) {
    return caml_get_value_or_raise(caml_callback2_res(f, a, b));
}

CAMLprim value old_style_pair(value first) {
    value second = Val_unit, pair;
    Begin_roots2(first, second)
    second = caml_copy_string("second");
    second = caml_alloc_boxed(second);
    pair = caml_alloc_tuple(2);
    Store_field(pair, 0, first);
    Store_field(pair, 1, second);
    End_roots();
    return pair;
}

static int finalised;

static void count(CAMLunused_start value block CAMLunused_end) {
    finalised++;
}

CAMLprim value make_final(value unit) {
    return caml_alloc_final(1, count, 0, 1);
}

CAMLprim value finalised_count(value unit) {
    return Val_int(finalised);
}

static atomic_int stage;

// It returns only if another thread can finish a collection meanwhile.
CAMLprim value block_until_released(value kept) {
    CAMLparam1(kept);
    caml_enter_blocking_section();
    stage = 1;
    while (stage != 2) continue;
    caml_leave_blocking_section();
    CAMLreturn(kept);
}

CAMLprim value is_blocked(value unit) {
    return Val_bool(stage == 1);
}

CAMLprim value release(value unit) {
    stage = 2;
    return Val_unit;
}

CAMLprim value squares(value kind, value layout, value length) {
    int flags = Caml_ba_kind_val(kind) | Caml_ba_layout_val(layout);
    value array = caml_ba_alloc_dims(flags, 1, NULL, Long_val(length));
    for (intnat i = 0; i < Long_val(length); i++) ((int32_t *)Caml_ba_data_val(array))[i] = i * i;
    return array;
}
