(* The clocks and sleeps of Unix, and what C stubs need to make system calls of their own. *)

(* In the order of the table in prims/unix_errors.c. *)
type error =
  | E2BIG | EACCES | EAGAIN | EBADF | EBUSY | ECHILD | EDEADLK | EDOM | EEXIST | EFAULT | EFBIG
  | EINTR | EINVAL | EIO | EISDIR | EMFILE | EMLINK | ENAMETOOLONG | ENFILE | ENODEV | ENOENT
  | ENOEXEC | ENOLCK | ENOMEM | ENOSPC | ENOSYS | ENOTDIR | ENOTEMPTY | ENOTTY | ENXIO | EPERM
  | EPIPE | ERANGE | EROFS | ESPIPE | ESRCH | EXDEV | EWOULDBLOCK | EINPROGRESS | EALREADY
  | ENOTSOCK | EDESTADDRREQ | EMSGSIZE | EPROTOTYPE | ENOPROTOOPT | EPROTONOSUPPORT
  | ESOCKTNOSUPPORT | EOPNOTSUPP | EPFNOSUPPORT | EAFNOSUPPORT | EADDRINUSE | EADDRNOTAVAIL
  | ENETDOWN | ENETUNREACH | ENETRESET | ECONNABORTED | ECONNRESET | ENOBUFS | EISCONN | ENOTCONN
  | ESHUTDOWN | ETOOMANYREFS | ETIMEDOUT | ECONNREFUSED | EHOSTDOWN | EHOSTUNREACH | ELOOP
  | EOVERFLOW
  | EUNKNOWNERR of int

exception Unix_error of error * string * string

external error_message : error -> string = "caml_unix_error_message"

open struct
  external error_name : error -> string = "oxrt_unix_error_name"
  external register : string -> extension_constructor -> unit = "caml_register_named_value"
  external register_printer : (exn -> string option) -> unit = "oxrt_add_exception_printer"
end

let () =
  register "Unix.Unix_error" [%extension_constructor Unix_error];
  register_printer (function
    | Unix_error (error, call, argument) ->
      let call = String.escaped call and argument = String.escaped argument in
      Some ("Unix.Unix_error(Unix." ^ error_name error ^ ", \"" ^ call ^ "\", \"" ^ argument ^ "\")")
    | _ -> None)

include (
  struct
    type file_descr = int

    let stdin = 0
    let stdout = 1
    let stderr = 2
  end :
    sig
      type file_descr : immediate

      val stdin : file_descr
      val stdout : file_descr
      val stderr : file_descr
    end)

type process_times = {
  tms_utime : float;
  tms_stime : float;
  tms_cutime : float;
  tms_cstime : float;
}

type tm = {
  tm_sec : int;
  tm_min : int;
  tm_hour : int;
  tm_mday : int;
  tm_mon : int;
  tm_year : int;
  tm_wday : int;
  tm_yday : int;
  tm_isdst : bool;
}

external gettimeofday : unit -> (float[@unboxed])
  = "caml_unix_gettimeofday" "caml_unix_gettimeofday_unboxed" [@@noalloc]
external times : unit -> process_times = "caml_unix_times"
external gmtime : float -> tm = "caml_unix_gmtime"
external localtime : float -> tm = "caml_unix_localtime"
external sleepf : float -> unit = "caml_unix_sleep"
external getpid : unit -> int = "caml_unix_getpid" [@@noalloc]

let time () = floor (gettimeofday ())
let sleep seconds = sleepf (float seconds)
