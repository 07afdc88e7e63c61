(** Integers as wide as a machine word. *)

@@ portable

val zero : nativeint
val one : nativeint
val minus_one : nativeint
external neg : nativeint @ local -> nativeint = "%nativeint_neg"
external add : nativeint @ local -> nativeint @ local -> nativeint = "%nativeint_add"
external sub : nativeint @ local -> nativeint @ local -> nativeint = "%nativeint_sub"
external mul : nativeint @ local -> nativeint @ local -> nativeint = "%nativeint_mul"
external div : nativeint @ local -> nativeint @ local -> nativeint = "%nativeint_div"
val unsigned_div : nativeint -> nativeint -> nativeint
external rem : nativeint @ local -> nativeint @ local -> nativeint = "%nativeint_mod"
val unsigned_rem : nativeint -> nativeint -> nativeint
val succ : nativeint -> nativeint
val pred : nativeint -> nativeint
val abs : nativeint -> nativeint
val size : int
val max_int : nativeint
val min_int : nativeint
external logand : nativeint @ local -> nativeint @ local -> nativeint = "%nativeint_and"
external logor : nativeint @ local -> nativeint @ local -> nativeint = "%nativeint_or"
external logxor : nativeint @ local -> nativeint @ local -> nativeint = "%nativeint_xor"
val lognot : nativeint -> nativeint
external shift_left : nativeint @ local -> int -> nativeint = "%nativeint_lsl"
external shift_right : nativeint @ local -> int -> nativeint = "%nativeint_asr"
external shift_right_logical : nativeint @ local -> int -> nativeint = "%nativeint_lsr"
external of_int : int -> nativeint = "%nativeint_of_int"
external to_int : nativeint @ local -> int = "%nativeint_to_int"
val unsigned_to_int : nativeint -> int option
external of_float : float @ local -> nativeint = "%nativeint_of_float"
external to_float : nativeint @ local -> float = "%nativeint_to_float"
external of_int32 : int32 @ local -> nativeint = "%nativeint_of_int32"
external to_int32 : nativeint @ local -> int32 = "%nativeint_to_int32"
val of_string : string @ local -> nativeint
val of_string_opt : string -> nativeint option
val to_string : nativeint @ local -> string

type t = nativeint

val compare : t -> t -> int
val unsigned_compare : t -> t -> int
val equal : t -> t -> bool
val min : t -> t -> t
val max : t -> t -> t
val seeded_hash : int -> t -> int
val hash : t -> int
