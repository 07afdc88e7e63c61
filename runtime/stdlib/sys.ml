external argv : string array = "%sys_argv"
external executable : unit -> string = "caml_sys_executable_name"
external file_exists : string @ local -> bool = "caml_sys_file_exists"
external is_directory : string @ local -> bool = "caml_sys_is_directory"
external is_regular_file : string @ local -> bool = "caml_sys_is_regular_file"
external remove : string @ local -> unit = "caml_sys_remove"
external rename : string @ local -> string @ local -> unit = "caml_sys_rename"
external getenv : string @ local -> string = "caml_sys_getenv"
external command : string @ local -> int = "caml_sys_system_command"
external chdir : string @ local -> unit = "caml_sys_chdir"
external mkdir : string @ local -> int -> unit = "caml_sys_mkdir"
external rmdir : string @ local -> unit = "caml_sys_rmdir"
external getcwd : unit -> string = "caml_sys_getcwd"
external readdir : string @ local -> string array = "caml_sys_read_directory"
external time : unit -> (float[@unboxed]) = "caml_sys_time" "caml_sys_time_unboxed" [@@noalloc]
external[@layout_poly] opaque_identity : ('a : any).
  ('a[@local_opt]) -> ('a[@local_opt]) = "%opaque"

let executable_name = executable ()
let getenv_opt name = try Some (getenv name) with Not_found -> None

(* The platform *)

type backend_type = Native | Bytecode | Other of string
type extra_prefix = Plus | Tilde
type extra_info = extra_prefix * string
type ocaml_release_info = { major : int; minor : int; patchlevel : int; extra : extra_info option }

let backend_type = Native
let interactive = ref false
let os_type = "Unix"
let unix = true
let win32 = false
let cygwin = false
let word_size = 64
let int_size = 63
let big_endian = false
let max_array_length = Internal.max_array_length
let max_floatarray_length = max_array_length
let max_string_length = Internal.max_string_length
let ocaml_version = "5.3.0"
let ocaml_release = { major = 5; minor = 3; patchlevel = 0; extra = None }
let development_version = false
let runtime_variant () = ""
let runtime_parameters () = match getenv_opt "OCAMLRUNPARAM" with Some text -> text | None -> ""
let warnings_enabled = Atomic.make false
let enable_runtime_warnings wanted = Atomic.set warnings_enabled wanted
let runtime_warnings_enabled () = Atomic.get warnings_enabled

(* Signals. The portable numbers index a table in prims/signals.c. *)

type signal_behavior = Signal_default | Signal_ignore | Signal_handle of (int -> unit)

external signal : int -> signal_behavior -> signal_behavior = "caml_install_signal_handler"
external poll_actions : unit -> unit = "oxrt_poll_actions"

let sigabrt = -1
let sigalrm = -2
let sigfpe = -3
let sighup = -4
let sigill = -5
let sigint = -6
let sigkill = -7
let sigpipe = -8
let sigquit = -9
let sigsegv = -10
let sigterm = -11
let sigusr1 = -12
let sigusr2 = -13
let sigchld = -14
let sigcont = -15
let sigstop = -16
let sigtstp = -17
let sigttin = -18
let sigttou = -19
let sigvtalrm = -20
let sigprof = -21
let sigbus = -22
let sigpoll = -23
let sigsys = -24
let sigtrap = -25
let sigurg = -26
let sigxcpu = -27
let sigxfsz = -28
let set_signal number behavior = ignore (signal number behavior)

exception Break

let catch_break wanted =
  set_signal sigint (if wanted then Signal_handle (fun _ -> raise Break) else Signal_default)

module Immediate64 = struct
  module type Non_immediate = sig
    type t
  end

  module type Immediate = sig
    type t [@@immediate]
  end

  module Make (Immediate : Immediate) (Non_immediate : Non_immediate) = struct
    type t = Immediate.t
    type 'a repr = Immediate : Immediate.t repr | Non_immediate : Non_immediate.t repr

    let repr = Immediate
  end
end
