(** Mutable sequences of bytes. *)

@@ portable

external length : (bytes[@local_opt]) @ contended -> int = "%bytes_length"
external get : (bytes[@local_opt]) @ shared -> int -> char = "%bytes_safe_get"
external set : (bytes[@local_opt]) -> int -> char -> unit = "%bytes_safe_set"
val create : int -> bytes
val make : int -> char -> bytes
val init : int -> (int -> char) @ local -> bytes
val empty : bytes
val copy : bytes @ local shared -> bytes
val of_string : string @ local -> bytes
val to_string : bytes @ local shared -> string
val sub : bytes @ local shared -> int -> int -> bytes
val sub_string : bytes @ local shared -> int -> int -> string
val extend : bytes @ local shared -> int -> int -> bytes
val fill : bytes @ local -> int -> int -> char -> unit
val blit : bytes @ local shared -> int -> bytes @ local -> int -> int -> unit
val blit_string : string @ local -> int -> bytes @ local -> int -> int -> unit
val concat : bytes @ local shared -> bytes list @ local -> bytes
val cat : bytes @ local shared -> bytes @ local shared -> bytes

(* Iteration and transformation *)

val iter : (char -> unit) @ local -> bytes @ local shared -> unit
val iteri : (int -> char -> unit) @ local -> bytes @ local shared -> unit
val map : (char -> char) @ local -> bytes @ local shared -> bytes
val mapi : (int -> char -> char) @ local -> bytes @ local shared -> bytes
val fold_left : ('acc -> char -> 'acc) @ local -> 'acc -> bytes @ local shared -> 'acc
val fold_right : (char -> 'acc -> 'acc) @ local -> bytes @ local shared -> 'acc -> 'acc
val for_all : (char -> bool) @ local -> bytes @ local shared -> bool
val exists : (char -> bool) @ local -> bytes @ local shared -> bool
val trim : bytes @ local shared -> bytes
val escaped : bytes @ local shared -> bytes

(* Searching. Those without [_opt] raise Not_found. *)

val index : bytes @ local shared -> char -> int
val index_opt : bytes @ local shared -> char -> int option
val rindex : bytes @ local shared -> char -> int
val rindex_opt : bytes @ local shared -> char -> int option
val index_from : bytes @ local shared -> int -> char -> int
val index_from_opt : bytes @ local shared -> int -> char -> int option
val rindex_from : bytes @ local shared -> int -> char -> int
val rindex_from_opt : bytes @ local shared -> int -> char -> int option
val contains : bytes @ local shared -> char -> bool
val contains_from : bytes @ local shared -> int -> char -> bool
val rcontains_from : bytes @ local shared -> int -> char -> bool
val uppercase_ascii : bytes @ local shared -> bytes
val lowercase_ascii : bytes @ local shared -> bytes
val capitalize_ascii : bytes @ local shared -> bytes
val uncapitalize_ascii : bytes @ local shared -> bytes

type t = bytes

val compare : t @ local shared -> t @ local shared -> int
val equal : t @ local shared -> t @ local shared -> bool
val starts_with : prefix:bytes @ local shared -> bytes @ local shared -> bool
val ends_with : suffix:bytes @ local shared -> bytes @ local shared -> bool

(* Views that share storage: the bytes must not change while the string is in use. *)

external unsafe_to_string : (bytes[@local_opt]) @ shared -> (string[@local_opt])
  = "%bytes_to_string"
external unsafe_of_string : (string[@local_opt]) -> (bytes[@local_opt]) = "%bytes_of_string"
val split_on_char : char -> bytes @ local shared -> bytes list

(* Sequences *)

val to_seq : t -> char Seq.t
val to_seqi : t -> (int * char) Seq.t
val of_seq : char Seq.t -> t

(* Unicode. A setter gives the bytes written, or 0 if they do not fit. *)

val get_utf_8_uchar : t @ local shared -> int -> Uchar.utf_decode
val set_utf_8_uchar : t @ local -> int -> Uchar.t -> int
val is_valid_utf_8 : t @ local shared -> bool
val get_utf_16be_uchar : t @ local shared -> int -> Uchar.utf_decode
val set_utf_16be_uchar : t @ local -> int -> Uchar.t -> int
val is_valid_utf_16be : t @ local shared -> bool
val get_utf_16le_uchar : t @ local shared -> int -> Uchar.utf_decode
val set_utf_16le_uchar : t @ local -> int -> Uchar.t -> int
val is_valid_utf_16le : t @ local shared -> bool

(* Binary integers *)

val get_uint8 : bytes @ local shared -> int -> int
val get_int8 : bytes @ local shared -> int -> int
val get_uint16_ne : bytes @ local shared -> int -> int
val get_uint16_be : bytes @ local shared -> int -> int
val get_uint16_le : bytes @ local shared -> int -> int
val get_int16_ne : bytes @ local shared -> int -> int
val get_int16_be : bytes @ local shared -> int -> int
val get_int16_le : bytes @ local shared -> int -> int
val get_int32_ne : bytes @ local shared -> int -> int32
val get_int32_be : bytes @ local shared -> int -> int32
val get_int32_le : bytes @ local shared -> int -> int32
val get_int64_ne : bytes @ local shared -> int -> int64
val get_int64_be : bytes @ local shared -> int -> int64
val get_int64_le : bytes @ local shared -> int -> int64
val set_uint8 : bytes @ local -> int -> int -> unit
val set_int8 : bytes @ local -> int -> int -> unit
val set_uint16_ne : bytes @ local -> int -> int -> unit
val set_uint16_be : bytes @ local -> int -> int -> unit
val set_uint16_le : bytes @ local -> int -> int -> unit
val set_int16_ne : bytes @ local -> int -> int -> unit
val set_int16_be : bytes @ local -> int -> int -> unit
val set_int16_le : bytes @ local -> int -> int -> unit
val set_int32_ne : bytes @ local -> int -> int32 -> unit
val set_int32_be : bytes @ local -> int -> int32 -> unit
val set_int32_le : bytes @ local -> int -> int32 -> unit
val set_int64_ne : bytes @ local -> int -> int64 -> unit
val set_int64_be : bytes @ local -> int -> int64 -> unit
val set_int64_le : bytes @ local -> int -> int64 -> unit

(* Without bounds checks *)

external unsafe_get : (bytes[@local_opt]) @ shared -> int -> char = "%bytes_unsafe_get"
external unsafe_set : (bytes[@local_opt]) -> int -> char -> unit = "%bytes_unsafe_set"
val unsafe_blit : bytes @ local shared -> int -> bytes @ local -> int -> int -> unit
val unsafe_blit_string : string @ local -> int -> bytes @ local -> int -> int -> unit
val unsafe_fill : bytes @ local -> int -> int -> char -> unit
val unsafe_escape : bytes -> bytes
