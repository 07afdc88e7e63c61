(** 32-bit integers. *)

@@ portable

val zero : int32
val one : int32
val minus_one : int32
external neg : int32 @ local -> int32 = "%int32_neg"
external add : int32 @ local -> int32 @ local -> int32 = "%int32_add"
external sub : int32 @ local -> int32 @ local -> int32 = "%int32_sub"
external mul : int32 @ local -> int32 @ local -> int32 = "%int32_mul"
external div : int32 @ local -> int32 @ local -> int32 = "%int32_div"
val unsigned_div : int32 -> int32 -> int32
external rem : int32 @ local -> int32 @ local -> int32 = "%int32_mod"
val unsigned_rem : int32 -> int32 -> int32
val succ : int32 -> int32
val pred : int32 -> int32
val abs : int32 -> int32
val max_int : int32
val min_int : int32
external logand : int32 @ local -> int32 @ local -> int32 = "%int32_and"
external logor : int32 @ local -> int32 @ local -> int32 = "%int32_or"
external logxor : int32 @ local -> int32 @ local -> int32 = "%int32_xor"
val lognot : int32 -> int32
external shift_left : int32 @ local -> int -> int32 = "%int32_lsl"
external shift_right : int32 @ local -> int -> int32 = "%int32_asr"
external shift_right_logical : int32 @ local -> int -> int32 = "%int32_lsr"
external of_int : int -> int32 = "%int32_of_int"
external to_int : int32 @ local -> int = "%int32_to_int"
val unsigned_to_int : int32 @ local -> int option
external of_float : float @ local -> int32 = "%int32_of_float"
external to_float : int32 @ local -> float = "%int32_to_float"
val of_string : string @ local -> int32
val of_string_opt : string -> int32 option
val to_string : int32 @ local -> string
external bits_of_float : float @ local -> int32 = "%int32_bits_of_float"
external float_of_bits : int32 @ local -> float = "%int32_float_of_bits"

type t = int32

val compare : t -> t -> int
val unsigned_compare : t -> t -> int
val equal : t -> t -> bool
val min : t -> t -> t
val max : t -> t -> t
val seeded_hash : int -> t -> int
val hash : t -> int
