(** What every program starts with. This module is opened in each unit. *)

@@ portable

(* Exceptions *)

external raise : ('a : any). exn -> 'a = "%raise"
external raise_notrace : ('a : any). exn -> 'a = "%raise_notrace"
val invalid_arg : string -> 'a
val failwith : string -> 'a

exception Exit
exception Match_failure of (string * int * int)
exception Assert_failure of (string * int * int)
exception Invalid_argument of string
exception Failure of string
exception Not_found
exception Out_of_memory
exception Stack_overflow
exception Sys_error of string
exception End_of_file
exception Division_by_zero
exception Sys_blocked_io
exception Undefined_recursive_module of (string * int * int)

(* Comparison. Only [compare] puts nan in order. *)

external ( = ) : ('a[@local_opt]) -> ('a[@local_opt]) -> bool = "%equal"
external ( <> ) : ('a[@local_opt]) -> ('a[@local_opt]) -> bool = "%notequal"
external ( < ) : ('a[@local_opt]) -> ('a[@local_opt]) -> bool = "%lessthan"
external ( > ) : ('a[@local_opt]) -> ('a[@local_opt]) -> bool = "%greaterthan"
external ( <= ) : ('a[@local_opt]) -> ('a[@local_opt]) -> bool = "%lessequal"
external ( >= ) : ('a[@local_opt]) -> ('a[@local_opt]) -> bool = "%greaterequal"
external compare : ('a[@local_opt]) -> ('a[@local_opt]) -> int = "%compare"
val min : 'a -> 'a -> 'a
val max : 'a -> 'a -> 'a
external ( == ) : ('a[@local_opt]) -> ('a[@local_opt]) -> bool = "%eq"
external ( != ) : ('a[@local_opt]) -> ('a[@local_opt]) -> bool = "%noteq"

(* Booleans, source positions and application *)

external not : bool -> bool = "%boolnot"
external ( && ) : bool -> bool -> bool = "%sequand"
external ( || ) : bool -> bool -> bool = "%sequor"
external __LOC__ : string = "%loc_LOC"
external __FILE__ : string = "%loc_FILE"
external __LINE__ : int = "%loc_LINE"
external __MODULE__ : string = "%loc_MODULE"
external __POS__ : string * int * int * int = "%loc_POS"
external __FUNCTION__ : string = "%loc_FUNCTION"
external __LOC_OF__ : 'a -> string * 'a = "%loc_LOC"
external __LINE_OF__ : 'a -> int * 'a = "%loc_LINE"
external __POS_OF__ : 'a -> (string * int * int * int) * 'a = "%loc_POS"
external ( |> ) : 'a -> ('a -> 'b) -> 'b = "%revapply"
external ( @@ ) : ('a -> 'b) -> 'a -> 'b = "%apply"

(* Integers, which wrap at 63 bits *)

external ( ~- ) : int -> int = "%negint"
external ( ~+ ) : int -> int = "%identity"
external succ : int -> int = "%succint"
external pred : int -> int = "%predint"
external ( + ) : int -> int -> int = "%addint"
external ( - ) : int -> int -> int = "%subint"
external ( * ) : int -> int -> int = "%mulint"
external ( / ) : int -> int -> int = "%divint"
external ( mod ) : int -> int -> int = "%modint"
val abs : int -> int
val max_int : int
val min_int : int
external ( land ) : int -> int -> int = "%andint"
external ( lor ) : int -> int -> int = "%orint"
external ( lxor ) : int -> int -> int = "%xorint"
val lnot : int -> int
external ( lsl ) : int -> int -> int = "%lslint"
external ( lsr ) : int -> int -> int = "%lsrint"
external ( asr ) : int -> int -> int = "%asrint"

(* Floats *)

external ( ~-. ) : float @ local -> float = "%negfloat"
external ( ~+. ) : (float[@local_opt]) -> (float[@local_opt]) = "%identity"
external ( +. ) : float @ local -> float @ local -> float = "%addfloat"
external ( -. ) : float @ local -> float @ local -> float = "%subfloat"
external ( *. ) : float @ local -> float @ local -> float = "%mulfloat"
external ( /. ) : float @ local -> float @ local -> float = "%divfloat"
val ( ** ) : float @ local -> float @ local -> float
val sqrt : float @ local -> float
val exp : float @ local -> float
val log : float @ local -> float
val log10 : float @ local -> float
val expm1 : float @ local -> float
val log1p : float @ local -> float
val cos : float @ local -> float
val sin : float @ local -> float
val tan : float @ local -> float
val acos : float @ local -> float
val asin : float @ local -> float
val atan : float @ local -> float
val atan2 : float @ local -> float @ local -> float
val hypot : float @ local -> float @ local -> float
val cosh : float @ local -> float
val sinh : float @ local -> float
val tanh : float @ local -> float
val acosh : float @ local -> float
val asinh : float @ local -> float
val atanh : float @ local -> float
val ceil : float @ local -> float
val floor : float @ local -> float
external abs_float : float @ local -> float = "%absfloat"
val copysign : float @ local -> float @ local -> float
val mod_float : float @ local -> float @ local -> float
val frexp : float @ local -> float * int
val ldexp : float @ local -> int -> float
val modf : float @ local -> float * float
external float : int -> float = "%floatofint"
external float_of_int : int -> float = "%floatofint"
external truncate : float @ local -> int = "%intoffloat"
external int_of_float : float @ local -> int = "%intoffloat"
val infinity : float
val neg_infinity : float
val nan : float
val max_float : float
val min_float : float
val epsilon_float : float

type fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan

val classify_float : float @ local -> fpclass

(* Strings and conversions *)

val ( ^ ) : string @ local -> string @ local -> string
external int_of_char : char -> int = "%identity"
val char_of_int : int -> char
external ignore : ('a[@local_opt]) -> unit = "%ignore"
val string_of_bool : bool -> string
val bool_of_string_opt : string @ local -> bool option
val bool_of_string : string @ local -> bool
val string_of_int : int -> string
val int_of_string_opt : string @ local -> int option
val int_of_string : string @ local -> int
val string_of_float : float @ local -> string
val float_of_string_opt : string @ local -> float option
val float_of_string : string @ local -> float

(* Pairs and lists *)

external fst : ('a * 'b[@local_opt]) -> ('a[@local_opt]) = "%field0"
external snd : ('a * 'b[@local_opt]) -> ('b[@local_opt]) = "%field1"
val ( @ ) : 'a list -> 'a list -> 'a list

type in_channel : value mod portable contended
type out_channel : value mod portable contended

(* Channels, which threads may share *)

val stdin : in_channel
val stdout : out_channel
val stderr : out_channel

(* The standard channels *)

val print_char : char -> unit
val print_string : string @ local -> unit
val print_bytes : bytes @ local -> unit
val print_int : int -> unit
val print_float : float @ local -> unit
val print_endline : string @ local -> unit
val print_newline : unit -> unit
val prerr_char : char -> unit
val prerr_string : string @ local -> unit
val prerr_bytes : bytes @ local -> unit
val prerr_int : int -> unit
val prerr_float : float @ local -> unit
val prerr_endline : string @ local -> unit
val prerr_newline : unit -> unit
val read_line : unit -> string
val read_int_opt : unit -> int option
val read_int : unit -> int
val read_float_opt : unit -> float option
val read_float : unit -> float

type open_flag =
  | Open_rdonly
  | Open_wronly
  | Open_append
  | Open_creat
  | Open_trunc
  | Open_excl
  | Open_binary
  | Open_text
  | Open_nonblock

(* Output *)

val open_out : string @ local -> out_channel
val open_out_bin : string @ local -> out_channel
val open_out_gen : open_flag list -> int -> string @ local -> out_channel
val flush : out_channel -> unit
val flush_all : unit -> unit
val output_char : out_channel -> char -> unit
val output_string : out_channel -> string @ local -> unit
val output_bytes : out_channel -> bytes @ local -> unit
val output : out_channel -> bytes @ local -> int -> int -> unit
val output_substring : out_channel -> string @ local -> int -> int -> unit
val output_byte : out_channel -> int -> unit
val output_binary_int : out_channel -> int -> unit
val output_value : out_channel -> 'a -> unit
val seek_out : out_channel -> int -> unit
val pos_out : out_channel -> int
val out_channel_length : out_channel -> int
val close_out : out_channel -> unit
val close_out_noerr : out_channel -> unit
val set_binary_mode_out : out_channel -> bool -> unit

(* Input *)

val open_in : string @ local -> in_channel
val open_in_bin : string @ local -> in_channel
val open_in_gen : open_flag list -> int -> string @ local -> in_channel
val input_char : in_channel -> char
val input_line : in_channel -> string
val input : in_channel -> bytes @ local -> int -> int -> int
val really_input : in_channel -> bytes @ local -> int -> int -> unit
val really_input_string : in_channel -> int -> string
val input_byte : in_channel -> int
val input_binary_int : in_channel -> int
val input_value : in_channel -> 'a
val seek_in : in_channel -> int -> unit
val pos_in : in_channel -> int
val in_channel_length : in_channel -> int
val close_in : in_channel -> unit
val close_in_noerr : in_channel -> unit
val set_binary_mode_in : in_channel -> bool -> unit

module LargeFile : sig
  val seek_out : out_channel -> int64 -> unit
  val pos_out : out_channel -> int64
  val out_channel_length : out_channel -> int64
  val seek_in : in_channel -> int64 -> unit
  val pos_in : in_channel -> int64
  val in_channel_length : in_channel -> int64
end

type ('a : value_or_null) ref = { mutable contents : 'a }

(* References *)

external ref : 'a -> ('a ref[@local_opt]) = "%makemutable"
external ( ! ) : ('a ref[@local_opt]) -> 'a = "%field0"
external ( := ) : ('a ref[@local_opt]) -> 'a -> unit = "%setfield0"
external incr : (int ref[@local_opt]) -> unit = "%incr"
external decr : (int ref[@local_opt]) -> unit = "%decr"

type ('a, 'b) result = Ok of 'a | Error of 'b
type nonrec ('a, 'b, 'c, 'd, 'e, 'f) format6 = ('a, 'b, 'c, 'd, 'e, 'f) format6
type ('a, 'b, 'c, 'd) format4 = ('a, 'b, 'c, 'c, 'c, 'd) format6
type ('a, 'b, 'c) format = ('a, 'b, 'c, 'c) format4

(* Formats *)

val string_of_format : ('a, 'b, 'c, 'd, 'e, 'f) format6 -> string
external format_of_string : ('a, 'b, 'c, 'd, 'e, 'f) format6 -> ('a, 'b, 'c, 'd, 'e, 'f) format6
  = "%identity"
val ( ^^ ) : ('a, 'b, 'c, 'd, 'e, 'f) format6 -> ('f, 'b, 'c, 'e, 'g, 'h) format6 ->
  ('a, 'b, 'c, 'd, 'g, 'h) format6

(* Leaving. Actions run once each, the latest first. *)

val exit : int -> 'a
val at_exit : (unit -> unit) -> unit
val valid_float_lexem : string -> string
val unsafe_really_input : in_channel -> bytes @ local -> int -> int -> unit
val do_at_exit : unit -> unit

(** For the compiler and the other units of the library. *)
module Internal : sig
  exception Undefined

  val force : 'a lazy_t -> 'a
  val force_val : 'a lazy_t -> 'a
  val hash : 'a -> int
  val seeded_hash : int -> 'a -> int

  (** The limits of Sys, for units that should not pay for loading it. *)
  val max_array_length : int
  val max_string_length : int

  (** [check_range caller start count length] raises [Invalid_argument caller] on a bad range. *)
  val check_range : string -> int -> int -> int -> unit
end
