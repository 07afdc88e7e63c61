(** 64-bit integers. *)

@@ portable

val zero : int64
val one : int64
val minus_one : int64
external neg : int64 @ local -> int64 = "%int64_neg"
external add : int64 @ local -> int64 @ local -> int64 = "%int64_add"
external sub : int64 @ local -> int64 @ local -> int64 = "%int64_sub"
external mul : int64 @ local -> int64 @ local -> int64 = "%int64_mul"
external div : int64 @ local -> int64 @ local -> int64 = "%int64_div"
val unsigned_div : int64 -> int64 -> int64
external rem : int64 @ local -> int64 @ local -> int64 = "%int64_mod"
val unsigned_rem : int64 -> int64 -> int64
val succ : int64 -> int64
val pred : int64 -> int64
val abs : int64 -> int64
val max_int : int64
val min_int : int64
external logand : int64 @ local -> int64 @ local -> int64 = "%int64_and"
external logor : int64 @ local -> int64 @ local -> int64 = "%int64_or"
external logxor : int64 @ local -> int64 @ local -> int64 = "%int64_xor"
val lognot : int64 -> int64
external shift_left : int64 @ local -> int -> int64 = "%int64_lsl"
external shift_right : int64 @ local -> int -> int64 = "%int64_asr"
external shift_right_logical : int64 @ local -> int -> int64 = "%int64_lsr"
external of_int : int -> int64 = "%int64_of_int"
external to_int : int64 @ local -> int = "%int64_to_int"
val unsigned_to_int : int64 -> int option
external of_float : float @ local -> int64 = "%int64_of_float"
external to_float : int64 @ local -> float = "%int64_to_float"
external of_int32 : int32 @ local -> int64 = "%int64_of_int32"
external to_int32 : int64 @ local -> int32 = "%int64_to_int32"
external of_nativeint : nativeint @ local -> int64 = "%int64_of_nativeint"
external to_nativeint : int64 @ local -> nativeint = "%int64_to_nativeint"
val of_string : string @ local -> int64
val of_string_opt : string -> int64 option
val to_string : int64 @ local -> string
external bits_of_float : float @ local -> int64 = "%int64_bits_of_float"
external float_of_bits : int64 @ local -> float = "%int64_float_of_bits"

type t = int64

val compare : t -> t -> int
val unsigned_compare : t -> t -> int
val equal : t -> t -> bool
val min : t -> t -> t
val max : t -> t -> t
val seeded_hash : int -> t -> int
val hash : t -> int
