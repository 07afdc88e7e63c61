(** Immutable sequences of bytes. *)

@@ portable

type t = string

val make : int -> char -> string
val init : int -> (int -> char) @ local -> string
val empty : string
external length : (string[@local_opt]) -> int = "%string_length"
external get : (string[@local_opt]) -> int -> char = "%string_safe_get"
val of_bytes : bytes @ local shared -> string
val to_bytes : string @ local -> bytes
val blit : string @ local -> int -> bytes @ local -> int -> int -> unit

(* Joining and comparing *)

val concat : string @ local -> string list @ local -> string
val cat : string @ local -> string @ local -> string
val equal : t @ local -> t @ local -> bool
val compare : t @ local -> t @ local -> int
val starts_with : prefix:string @ local -> string @ local -> bool
val ends_with : suffix:string @ local -> string @ local -> bool
val contains_from : string @ local -> int -> char -> bool
val rcontains_from : string @ local -> int -> char -> bool
val contains : string @ local -> char -> bool

(* Parts and transformations *)

val sub : string @ local -> int -> int -> string
val split_on_char : char -> string @ local -> string list
val map : (char -> char) @ local -> string @ local -> string
val mapi : (int -> char -> char) @ local -> string @ local -> string
val fold_left : ('acc -> char -> 'acc) @ local -> 'acc -> string @ local -> 'acc
val fold_right : (char -> 'acc -> 'acc) @ local -> string @ local -> 'acc -> 'acc
val for_all : (char -> bool) @ local -> string @ local -> bool
val exists : (char -> bool) @ local -> string @ local -> bool
val trim : string -> string
val escaped : string -> string
val uppercase_ascii : string @ local -> string
val lowercase_ascii : string @ local -> string
val capitalize_ascii : string @ local -> string
val uncapitalize_ascii : string @ local -> string
val iter : (char -> unit) @ local -> string @ local -> unit
val iteri : (int -> char -> unit) @ local -> string @ local -> unit

(* Searching. Those without [_opt] raise Not_found. *)

val index_from : string @ local -> int -> char -> int
val index_from_opt : string @ local -> int -> char -> int option
val rindex_from : string @ local -> int -> char -> int
val rindex_from_opt : string @ local -> int -> char -> int option
val index : string @ local -> char -> int
val index_opt : string @ local -> char -> int option
val rindex : string @ local -> char -> int
val rindex_opt : string @ local -> char -> int option

(* Sequences *)

val to_seq : t -> char Seq.t
val to_seqi : t -> (int * char) Seq.t
val of_seq : char Seq.t -> t

(* Unicode *)

val get_utf_8_uchar : t @ local -> int -> Uchar.utf_decode
val is_valid_utf_8 : t @ local -> bool
val get_utf_16be_uchar : t @ local -> int -> Uchar.utf_decode
val is_valid_utf_16be : t @ local -> bool
val get_utf_16le_uchar : t @ local -> int -> Uchar.utf_decode
val is_valid_utf_16le : t @ local -> bool

(* Binary integers *)

val get_uint8 : string @ local -> int -> int
val get_int8 : string @ local -> int -> int
val get_uint16_ne : string @ local -> int -> int
val get_uint16_be : string @ local -> int -> int
val get_uint16_le : string @ local -> int -> int
val get_int16_ne : string @ local -> int -> int
val get_int16_be : string @ local -> int -> int
val get_int16_le : string @ local -> int -> int
val get_int32_ne : string @ local -> int -> int32
val hash : t -> int
val seeded_hash : int -> t -> int
val get_int32_be : string @ local -> int -> int32
val get_int32_le : string @ local -> int -> int32
val get_int64_ne : string @ local -> int -> int64
val get_int64_be : string @ local -> int -> int64
val get_int64_le : string @ local -> int -> int64

(* Without bounds checks *)

external unsafe_get : (string[@local_opt]) -> int -> char = "%string_unsafe_get"
val unsafe_blit : string @ local -> int -> bytes @ local -> int -> int -> unit
