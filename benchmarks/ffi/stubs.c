// One C function behind each of OCaml's two calling conventions, and a loop that calls back.
#include <caml/alloc.h>
#include <caml/callback.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>

double ffi_blend(double level, double sample) {
    return level * 0.5 + sample;
}

value ffi_blend_boxed(value level, value sample) {
    return caml_copy_double(ffi_blend(Double_val(level), Double_val(sample)));
}

value ffi_fold(value step, value count) {
    CAMLparam1(step);
    value total = Val_long(0);
    for (intnat i = 1; i <= Long_val(count); i++) total = caml_callback2(step, total, Val_long(i));
    CAMLreturn(total);
}
