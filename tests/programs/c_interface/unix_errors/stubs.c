#include <caml/mlvalues.h>
#include <caml/unixsupport.h>

value remove_folder(value path) {
    caml_unix_check_path(path, "rmdir");
    if (rmdir(String_val(path)) != 0) uerror("rmdir", path);
    return Val_unit;
}

value fail_with(value code) {
    caml_unix_error(Int_val(code), "call", Nothing);
}

value code_of(value error) {
    return Val_int(caml_unix_code_of_unix_error(error));
}

value number_of(value descriptor) {
    return descriptor;
}
