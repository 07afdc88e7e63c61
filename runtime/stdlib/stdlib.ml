(* Exceptions *)

external raise : ('a : any). exn -> 'a = "%raise"
external raise_notrace : ('a : any). exn -> 'a = "%raise_notrace"

let invalid_arg message = raise (Invalid_argument message)
let failwith message = raise (Failure message)

exception Exit
exception Match_failure = Match_failure
exception Assert_failure = Assert_failure
exception Invalid_argument = Invalid_argument
exception Failure = Failure
exception Not_found = Not_found
exception Out_of_memory = Out_of_memory
exception Stack_overflow = Stack_overflow
exception Sys_error = Sys_error
exception End_of_file = End_of_file
exception Division_by_zero = Division_by_zero
exception Sys_blocked_io = Sys_blocked_io
exception Undefined_recursive_module = Undefined_recursive_module

(* Comparisons *)

external ( = ) : ('a[@local_opt]) -> ('a[@local_opt]) -> bool = "%equal"
external ( <> ) : ('a[@local_opt]) -> ('a[@local_opt]) -> bool = "%notequal"
external ( < ) : ('a[@local_opt]) -> ('a[@local_opt]) -> bool = "%lessthan"
external ( > ) : ('a[@local_opt]) -> ('a[@local_opt]) -> bool = "%greaterthan"
external ( <= ) : ('a[@local_opt]) -> ('a[@local_opt]) -> bool = "%lessequal"
external ( >= ) : ('a[@local_opt]) -> ('a[@local_opt]) -> bool = "%greaterequal"
external compare : ('a[@local_opt]) -> ('a[@local_opt]) -> int = "%compare"
external ( == ) : ('a[@local_opt]) -> ('a[@local_opt]) -> bool = "%eq"
external ( != ) : ('a[@local_opt]) -> ('a[@local_opt]) -> bool = "%noteq"

let[@inline] min a b = if a <= b then a else b
let[@inline] max a b = if a >= b then a else b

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
external ignore : ('a[@local_opt]) -> unit = "%ignore"

(* Integers *)

external ( ~- ) : int -> int = "%negint"
external ( ~+ ) : int -> int = "%identity"
external succ : int -> int = "%succint"
external pred : int -> int = "%predint"
external ( + ) : int -> int -> int = "%addint"
external ( - ) : int -> int -> int = "%subint"
external ( * ) : int -> int -> int = "%mulint"
external ( / ) : int -> int -> int = "%divint"
external ( mod ) : int -> int -> int = "%modint"
external ( land ) : int -> int -> int = "%andint"
external ( lor ) : int -> int -> int = "%orint"
external ( lxor ) : int -> int -> int = "%xorint"
external ( lsl ) : int -> int -> int = "%lslint"
external ( lsr ) : int -> int -> int = "%lsrint"
external ( asr ) : int -> int -> int = "%asrint"

let abs n = if n < 0 then -n else n
let lnot n = n lxor -1
let max_int = 0x3FFF_FFFF_FFFF_FFFF
let min_int = -0x4000_0000_0000_0000

(* Floats *)

external ( ~-. ) : float @ local -> float = "%negfloat"
external ( ~+. ) : (float[@local_opt]) -> (float[@local_opt]) = "%identity"
external ( +. ) : float @ local -> float @ local -> float = "%addfloat"
external ( -. ) : float @ local -> float @ local -> float = "%subfloat"
external ( *. ) : float @ local -> float @ local -> float = "%mulfloat"
external ( /. ) : float @ local -> float @ local -> float = "%divfloat"
external abs_float : float @ local -> float = "%absfloat"
external float : int -> float = "%floatofint"
external float_of_int : int -> float = "%floatofint"
external truncate : float @ local -> int = "%intoffloat"
external int_of_float : float @ local -> int = "%intoffloat"
external sqrt : float @ local -> float = "caml_sqrt_float" "sqrt" [@@unboxed] [@@noalloc]
external exp : float @ local -> float = "caml_exp_float" "exp" [@@unboxed] [@@noalloc]
external log : float @ local -> float = "caml_log_float" "log" [@@unboxed] [@@noalloc]
external log10 : float @ local -> float = "caml_log10_float" "log10" [@@unboxed] [@@noalloc]
external expm1 : float @ local -> float = "caml_expm1_float" "expm1" [@@unboxed] [@@noalloc]
external log1p : float @ local -> float = "caml_log1p_float" "log1p" [@@unboxed] [@@noalloc]
external cos : float @ local -> float = "caml_cos_float" "cos" [@@unboxed] [@@noalloc]
external sin : float @ local -> float = "caml_sin_float" "sin" [@@unboxed] [@@noalloc]
external tan : float @ local -> float = "caml_tan_float" "tan" [@@unboxed] [@@noalloc]
external acos : float @ local -> float = "caml_acos_float" "acos" [@@unboxed] [@@noalloc]
external asin : float @ local -> float = "caml_asin_float" "asin" [@@unboxed] [@@noalloc]
external atan : float @ local -> float = "caml_atan_float" "atan" [@@unboxed] [@@noalloc]
external cosh : float @ local -> float = "caml_cosh_float" "cosh" [@@unboxed] [@@noalloc]
external sinh : float @ local -> float = "caml_sinh_float" "sinh" [@@unboxed] [@@noalloc]
external tanh : float @ local -> float = "caml_tanh_float" "tanh" [@@unboxed] [@@noalloc]
external acosh : float @ local -> float = "caml_acosh_float" "acosh" [@@unboxed] [@@noalloc]
external asinh : float @ local -> float = "caml_asinh_float" "asinh" [@@unboxed] [@@noalloc]
external atanh : float @ local -> float = "caml_atanh_float" "atanh" [@@unboxed] [@@noalloc]
external ceil : float @ local -> float = "caml_ceil_float" "ceil" [@@unboxed] [@@noalloc]
external floor : float @ local -> float = "caml_floor_float" "floor" [@@unboxed] [@@noalloc]
external ( ** ) : float @ local -> float @ local -> float = "caml_power_float" "pow"
  [@@unboxed] [@@noalloc]
external atan2 : float @ local -> float @ local -> float = "caml_atan2_float" "atan2"
  [@@unboxed] [@@noalloc]
external hypot : float @ local -> float @ local -> float = "caml_hypot_float" "hypot"
  [@@unboxed] [@@noalloc]
external copysign : float @ local -> float @ local -> float = "caml_copysign_float" "copysign"
  [@@unboxed] [@@noalloc]
external mod_float : float @ local -> float @ local -> float = "caml_fmod_float" "fmod"
  [@@unboxed] [@@noalloc]
external frexp : float @ local -> float * int = "caml_frexp_float"
external modf : float @ local -> float * float = "caml_modf_float"
external ldexp : (float[@unboxed]) @ local -> (int[@untagged]) -> (float[@unboxed])
  = "caml_ldexp_float" "caml_ldexp_float_unboxed" [@@noalloc]

type fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan

external classify_float : (float[@unboxed]) @ local -> fpclass
  = "caml_classify_float" "caml_classify_float_unboxed" [@@noalloc]
external float_of_bits : int64 -> float = "%int64_float_of_bits"

let infinity = 0x1p1024
let neg_infinity = -0x1p1024
let nan = float_of_bits 0x7FF8_0000_0000_0001L
let max_float = 0x1.fffffffffffffp1023
let min_float = 0x1p-1022
let epsilon_float = 0x1p-52

(* Pairs, references and results *)

external fst : ('a * 'b[@local_opt]) -> ('a[@local_opt]) = "%field0"
external snd : ('a * 'b[@local_opt]) -> ('b[@local_opt]) = "%field1"

type ('a : value_or_null) ref = { mutable contents : 'a }

external ref : 'a -> ('a ref[@local_opt]) = "%makemutable"
external ( ! ) : ('a ref[@local_opt]) -> 'a = "%field0"
external ( := ) : ('a ref[@local_opt]) -> 'a -> unit = "%setfield0"
external incr : (int ref[@local_opt]) -> unit = "%incr"
external decr : (int ref[@local_opt]) -> unit = "%decr"

type ('a, 'b) result = Ok of 'a | Error of 'b

(* Strings and conversions *)

external ( ^ ) : string @ local -> string @ local -> string = "oxrt_string_append"
external string_length : string @ local -> int = "%string_length"
external bytes_length : bytes @ local -> int = "%bytes_length"
external create_bytes : int -> bytes = "caml_create_bytes"
external freeze : (bytes[@local_opt]) -> (string[@local_opt]) = "%bytes_to_string"
external int_of_char : char -> int = "%identity"
external unchecked_char : int -> char = "%identity"

let char_of_int code = if code lsr 8 = 0 then unchecked_char code else invalid_arg "char_of_int"
let string_of_bool truth = if truth then "true" else "false"
let bool_of_string_opt = function "true" -> Some true | "false" -> Some false | _ -> None

let bool_of_string text =
  match bool_of_string_opt text with Some truth -> truth | None -> invalid_arg "bool_of_string"

external string_of_int : int -> string = "oxrt_string_of_int"
external int_of_string : string @ local -> int = "caml_int_of_string"
external float_of_string : string @ local -> float = "caml_float_of_string"
external string_of_float : float @ local -> string = "oxrt_string_of_float"
external valid_float_lexem : string -> string = "oxrt_float_lexeme"

let int_of_string_opt text = try Some (int_of_string text) with Failure _ -> None
let float_of_string_opt text = try Some (float_of_string text) with Failure _ -> None

(* Lists *)

(* Cells that are made together share one allocation and one store. *)
let rec ( @ ) front back =
  match front with
  | [] -> back
  | a :: b :: c :: d :: rest -> a :: b :: c :: d :: (rest @ back)
  | head :: rest -> head :: (rest @ back)

(* Channels. Each primitive holds the channel's lock, so threads may share them. *)

type in_channel : value mod portable contended
type out_channel : value mod portable contended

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

external standard_input : unit -> in_channel = "oxrt_stdin" [@@noalloc]
external standard_output : unit -> out_channel = "oxrt_stdout" [@@noalloc]
external standard_error : unit -> out_channel = "oxrt_stderr" [@@noalloc]

let stdin = standard_input ()
let stdout = standard_output ()
let stderr = standard_error ()

external open_out_gen : open_flag list -> int -> string @ local -> out_channel = "oxrt_open_out"
external close_out : out_channel -> unit = "oxrt_channel_close"
external close_out_noerr : out_channel -> unit = "oxrt_channel_close_quietly"
external flush : out_channel -> unit = "caml_ml_flush"
external flush_all : unit -> unit = "oxrt_flush_all"
external output_char : out_channel -> char -> unit = "caml_ml_output_char"
external output_byte : out_channel -> int -> unit = "caml_ml_output_char"
external output_binary_int : out_channel -> int -> unit = "caml_ml_output_int"
external output_string : out_channel -> string @ local -> unit = "oxrt_output_string"
external output_bytes : out_channel -> bytes @ local -> unit = "oxrt_output_string"
external output_line : out_channel -> string @ local -> unit = "oxrt_output_line"
external unsafe_output : out_channel -> bytes @ local -> int -> int -> unit = "caml_ml_output"
external unsafe_output_substring : out_channel -> string @ local -> int -> int -> unit
  = "caml_ml_output"
external marshal : out_channel -> 'a -> unit list -> unit = "caml_output_value"
external seek_out : out_channel -> int -> unit = "oxrt_channel_seek"
external pos_out : out_channel -> int = "oxrt_channel_position"
external out_channel_length : out_channel -> int = "oxrt_channel_length"

let[@inline] check_range caller start count length =
  if start < 0 || count < 0 || start > length - count then invalid_arg caller

let open_out path = open_out_gen [ Open_wronly; Open_creat; Open_trunc ] 0o666 path
let open_out_bin = open_out
let set_binary_mode_out (_ : out_channel) (_ : bool) = ()
let output_value channel data = marshal channel data []

let output channel bytes start count =
  check_range "output" start count (bytes_length bytes);
  unsafe_output channel bytes start count

let output_substring channel text start count =
  check_range "output_substring" start count (string_length text);
  unsafe_output_substring channel text start count

external open_in_gen : open_flag list -> int -> string @ local -> in_channel = "oxrt_open_in"
external close_in : in_channel -> unit = "oxrt_channel_close"
external close_in_noerr : in_channel -> unit = "oxrt_channel_close_quietly"
external input_char : in_channel -> char = "caml_ml_input_char"
external input_byte : in_channel -> int = "caml_ml_input_char"
external input_binary_int : in_channel -> int = "caml_ml_input_int"
external input_line : in_channel -> string = "oxrt_input_line"
external input_value : in_channel -> 'a = "caml_input_value"
external unsafe_input : in_channel -> bytes @ local -> int -> int -> int = "caml_ml_input"
external unsafe_really_input : in_channel -> bytes @ local -> int -> int -> unit
  = "oxrt_input_exactly"
external seek_in : in_channel -> int -> unit = "oxrt_channel_seek"
external pos_in : in_channel -> int = "oxrt_channel_position"
external in_channel_length : in_channel -> int = "oxrt_channel_length"

let open_in path = open_in_gen [ Open_rdonly ] 0 path
let open_in_bin = open_in
let set_binary_mode_in (_ : in_channel) (_ : bool) = ()

let input channel bytes start count =
  check_range "input" start count (bytes_length bytes);
  unsafe_input channel bytes start count

let really_input channel bytes start count =
  check_range "really_input" start count (bytes_length bytes);
  unsafe_really_input channel bytes start count

let really_input_string channel count =
  let bytes = create_bytes count in
  unsafe_really_input channel bytes 0 count;
  freeze bytes

module LargeFile = struct
  external widen : int -> int64 = "%int64_of_int"
  external narrow : int64 -> int = "%int64_to_int"

  let seek_out channel position = seek_out channel (narrow position)
  let pos_out channel = widen (pos_out channel)
  let out_channel_length channel = widen (out_channel_length channel)
  let seek_in channel position = seek_in channel (narrow position)
  let pos_in channel = widen (pos_in channel)
  let in_channel_length channel = widen (in_channel_length channel)
end

let print_char character = output_char stdout character
let print_string text = output_string stdout text
let print_bytes bytes = output_bytes stdout bytes
let print_int number = output_string stdout (string_of_int number)
let print_float number = output_string stdout (string_of_float number)
let print_endline text = output_line stdout text
let print_newline () = output_line stdout ""
let prerr_char character = output_char stderr character
let prerr_string text = output_string stderr text
let prerr_bytes bytes = output_bytes stderr bytes
let prerr_int number = output_string stderr (string_of_int number)
let prerr_float number = output_string stderr (string_of_float number)
let prerr_endline text = output_line stderr text
let prerr_newline () = output_line stderr ""

let read_line () =
  flush stdout;
  input_line stdin

let read_int () = int_of_string (read_line ())
let read_int_opt () = int_of_string_opt (read_line ())
let read_float () = float_of_string (read_line ())
let read_float_opt () = float_of_string_opt (read_line ())

(* Formats. At run time a format is its source text. *)

type nonrec ('a, 'b, 'c, 'd, 'e, 'f) format6 = ('a, 'b, 'c, 'd, 'e, 'f) format6
type ('a, 'b, 'c, 'd) format4 = ('a, 'b, 'c, 'c, 'c, 'd) format6
type ('a, 'b, 'c) format = ('a, 'b, 'c, 'c) format4

external string_of_format : ('a, 'b, 'c, 'd, 'e, 'f) format6 -> string = "%identity"
external unchecked_format : string -> ('a, 'b, 'c, 'd, 'e, 'f) format6 = "%identity"
external format_of_string : ('a, 'b, 'c, 'd, 'e, 'f) format6 -> ('a, 'b, 'c, 'd, 'e, 'f) format6
  = "%identity"

(* "%," prints nothing, and keeps the ends of the two halves from forming one directive. *)
let ( ^^ ) front back = unchecked_format (string_of_format front ^ "%," ^ string_of_format back)

(* Leaving the program. The pending actions are kept in C, so that they cost no compiled code. *)

external at_exit : (unit -> unit) -> unit = "oxrt_at_exit"
external do_at_exit : unit -> unit = "oxrt_run_exit_actions"
external terminate : int -> 'a = "caml_sys_exit"
external report_uncaught : exn -> unit = "oxrt_report_uncaught"
external register_named_value : string -> 'a -> unit = "caml_register_named_value"

let exit status =
  do_at_exit ();
  terminate status

let () =
  register_named_value "at_exit" (fun () -> do_at_exit ());
  register_named_value "uncaught_exception" (fun error -> report_uncaught error)

module Internal = struct
  let check_range = check_range
  let max_array_length = (1 lsl 46) - 1
  let max_string_length = (8 * max_array_length) - 1

  external seeded_hash : int -> 'a -> int = "oxrt_hash" [@@noalloc]

  let hash data = seeded_hash 0 data

  exception Undefined

  type 'a thunk = unit -> 'a

  external is_immediate : 'a -> bool = "%obj_is_int"
  external tag : 'a lazy_t -> int = "%obj_tag"
  external forwarded : 'a lazy_t -> 'a = "%field0"
  external thunk : 'claimed -> 'a thunk = "%opaque"
  external itself : 'a lazy_t -> 'a = "%opaque"

  (* Of all the threads that claim a suspension, one gets its computation, and the others unit. *)
  external claim : 'a lazy_t -> 'claimed = "oxrt_lazy_claim" [@@noalloc]
  external fulfil : 'a lazy_t -> 'a -> unit = "oxrt_lazy_fulfil" [@@noalloc]
  external suspend : 'a lazy_t -> 'a thunk -> unit = "oxrt_lazy_suspend" [@@noalloc]

  let forcing_tag = 244
  let lazy_tag = 246
  let forward_tag = 250

  let[@inline] force_with run suspension =
    let state = if is_immediate suspension then 0 else tag suspension in
    if state = forward_tag then forwarded suspension
    else if state <> lazy_tag && state <> forcing_tag then itself suspension
    else
      let compute = claim suspension in
      if not (is_immediate compute) then begin
        let outcome = run suspension (thunk compute) in
        fulfil suspension outcome;
        outcome
      end
      else if tag suspension = forward_tag then forwarded suspension
      else raise Undefined

  let remembering_failure suspension compute =
    try compute ()
    with error ->
      suspend suspension (fun () -> raise error);
      raise error

  let[@inline never] force suspension = force_with remembering_failure suspension
  let force_val suspension = force_with (fun _ compute -> compute ()) suspension
end
