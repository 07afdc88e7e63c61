(** The operating system and the platform. *)

@@ portable

external argv : string array = "%sys_argv"
val executable_name : string
val file_exists : string @ local -> bool
val is_directory : string @ local -> bool
val is_regular_file : string @ local -> bool
val remove : string @ local -> unit
val rename : string @ local -> string @ local -> unit
val getenv : string @ local -> string
val getenv_opt : string @ local -> string option
val command : string @ local -> int
val time : unit -> float
val chdir : string @ local -> unit
val mkdir : string @ local -> int -> unit
val rmdir : string @ local -> unit
val getcwd : unit -> string
val readdir : string @ local -> string array

(* The platform *)

val interactive : bool ref
val os_type : string

type backend_type = Native | Bytecode | Other of string

val backend_type : backend_type
val unix : bool
val win32 : bool
val cygwin : bool
val word_size : int
val int_size : int
val big_endian : bool
val max_string_length : int
val max_array_length : int
val max_floatarray_length : int
val runtime_variant : unit -> string
val runtime_parameters : unit -> string
val poll_actions : unit -> unit

type signal_behavior = Signal_default | Signal_ignore | Signal_handle of (int -> unit)

(* Signals. A handler runs at the next poll, on any thread. *)

external signal : int -> signal_behavior -> signal_behavior = "caml_install_signal_handler"
val set_signal : int -> signal_behavior -> unit
val sigabrt : int
val sigalrm : int
val sigfpe : int
val sighup : int
val sigill : int
val sigint : int
val sigkill : int
val sigpipe : int
val sigquit : int
val sigsegv : int
val sigterm : int
val sigusr1 : int
val sigusr2 : int
val sigchld : int
val sigcont : int
val sigstop : int
val sigtstp : int
val sigttin : int
val sigttou : int
val sigvtalrm : int
val sigprof : int
val sigbus : int
val sigpoll : int
val sigsys : int
val sigtrap : int
val sigurg : int
val sigxcpu : int
val sigxfsz : int

exception Break

val catch_break : bool -> unit
val ocaml_version : string
val development_version : bool

type extra_prefix = Plus | Tilde
type extra_info = extra_prefix * string
type ocaml_release_info = { major : int; minor : int; patchlevel : int; extra : extra_info option }

val ocaml_release : ocaml_release_info
val enable_runtime_warnings : bool -> unit
val runtime_warnings_enabled : unit -> bool
external[@layout_poly] opaque_identity : ('a : any).
  ('a[@local_opt]) -> ('a[@local_opt]) = "%opaque"

module Immediate64 : sig
  module type Non_immediate = sig
    type t
  end

  module type Immediate = sig
    type t [@@immediate]
  end

  module Make(Immediate : Immediate)(Non_immediate : Non_immediate) : sig
    type t [@@immediate64]
    type 'a repr = Immediate : Immediate.t repr | Non_immediate : Non_immediate.t repr

    val repr : t repr
  end
end
