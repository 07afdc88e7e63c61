// Unix.error and Unix.Unix_error, which C stubs raise.
#include <caml/alloc.h>
#include <caml/callback.h>
#include <caml/fail.h>
#include <caml/unixsupport.h>
#include <string.h>

// In the order of the constructors. Of two with one code, the first is raised.
#define E(name) {name, #name}
static const struct {
    int code;
    const char *name;
} errors[] = {
    E(E2BIG),           E(EACCES),          E(EAGAIN),       E(EBADF),        E(EBUSY),
    E(ECHILD),          E(EDEADLK),         E(EDOM),         E(EEXIST),       E(EFAULT),
    E(EFBIG),           E(EINTR),           E(EINVAL),       E(EIO),          E(EISDIR),
    E(EMFILE),          E(EMLINK),          E(ENAMETOOLONG), E(ENFILE),       E(ENODEV),
    E(ENOENT),          E(ENOEXEC),         E(ENOLCK),       E(ENOMEM),       E(ENOSPC),
    E(ENOSYS),          E(ENOTDIR),         E(ENOTEMPTY),    E(ENOTTY),       E(ENXIO),
    E(EPERM),           E(EPIPE),           E(ERANGE),       E(EROFS),        E(ESPIPE),
    E(ESRCH),           E(EXDEV),           E(EWOULDBLOCK),  E(EINPROGRESS),  E(EALREADY),
    E(ENOTSOCK),        E(EDESTADDRREQ),    E(EMSGSIZE),     E(EPROTOTYPE),   E(ENOPROTOOPT),
    E(EPROTONOSUPPORT), E(ESOCKTNOSUPPORT), E(EOPNOTSUPP),   E(EPFNOSUPPORT), E(EAFNOSUPPORT),
    E(EADDRINUSE),      E(EADDRNOTAVAIL),   E(ENETDOWN),     E(ENETUNREACH),  E(ENETRESET),
    E(ECONNABORTED),    E(ECONNRESET),      E(ENOBUFS),      E(EISCONN),      E(ENOTCONN),
    E(ESHUTDOWN),       E(ETOOMANYREFS),    E(ETIMEDOUT),    E(ECONNREFUSED), E(EHOSTDOWN),
    E(EHOSTUNREACH),    E(ELOOP),           E(EOVERFLOW)};
#undef E

value caml_unix_error_of_code(int code) {
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        if (errors[i].code == code) return Val_long(i);
    value unknown = caml_alloc_small(1, 0);
    Field(unknown, 0) = Val_int(code);
    return unknown;
}

int caml_unix_code_of_unix_error(value error) {
    return Is_block(error) ? Int_val(Field(error, 0)) : errors[Int_val(error)].code;
}

void caml_unix_error(int code, const char *call, value argument) {
    const value *constructor = caml_named_value("Unix.Unix_error");
    if (!constructor)
        caml_invalid_argument("a stub raised Unix_error, but the program does not use Unix");
    value arguments[] = {caml_unix_error_of_code(code), caml_copy_string(call),
                         argument == Nothing ? caml_copy_string("") : argument};
    caml_raise_with_args(*constructor, 3, arguments);
}

void caml_uerror(const char *call, value argument) {
    caml_unix_error(errno, call, argument);
}

void caml_unix_check_path(value path, const char *call) {
    if (!caml_string_is_c_safe(path)) caml_unix_error(ENOENT, call, path);
}

value caml_unix_error_message(value error) {
    return caml_copy_string(strerror(caml_unix_code_of_unix_error(error)));
}

value oxrt_unix_error_name(value error) {
    if (Is_block(error)) return caml_alloc_sprintf("EUNKNOWNERR %d", Int_val(Field(error, 0)));
    return caml_copy_string(errors[Int_val(error)].name);
}
