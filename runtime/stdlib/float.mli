(** IEEE 754 double-precision numbers. *)

@@ portable

val zero : float
val one : float
val minus_one : float
external neg : float @ local -> float = "%negfloat"
external add : float @ local -> float @ local -> float = "%addfloat"
external sub : float @ local -> float @ local -> float = "%subfloat"
external mul : float @ local -> float @ local -> float = "%mulfloat"
external div : float @ local -> float @ local -> float = "%divfloat"
external fma : float @ local -> float @ local -> float @ local -> float = "%fmafloat"
val rem : float -> float -> float
val succ : float -> float
val pred : float -> float
external abs : float @ local -> float = "%absfloat"
val infinity : float
val neg_infinity : float
val nan : float
val signaling_nan : float
val quiet_nan : float
val pi : float
val max_float : float
val min_float : float
val epsilon : float
val is_finite : float -> bool
val is_infinite : float -> bool
val is_nan : float -> bool
val is_integer : float -> bool
external of_int : int -> float = "%floatofint"
external to_int : float @ local -> int = "%intoffloat"
val of_string : string -> float
val of_string_opt : string -> float option
val to_string : float -> string

type fpclass = Stdlib.fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan

val classify_float : float -> fpclass
val pow : float -> float -> float
val sqrt : float -> float
val cbrt : float -> float
val exp : float -> float
val exp2 : float -> float
val log : float -> float
val log10 : float -> float
val log2 : float -> float
val expm1 : float -> float
val log1p : float -> float
val cos : float -> float
val sin : float -> float
val tan : float -> float
val acos : float -> float
val asin : float -> float
val atan : float -> float
val atan2 : float -> float -> float
val hypot : float -> float -> float
val cosh : float -> float
val sinh : float -> float
val tanh : float -> float
val acosh : float -> float
val asinh : float -> float
val atanh : float -> float
val erf : float -> float
val erfc : float -> float
external trunc : float @ local -> float = "%truncfloat"
val round : float -> float
val ceil : float -> float
val floor : float -> float
val next_after : float -> float -> float
val copy_sign : float -> float -> float
val sign_bit : float -> bool
val frexp : float -> float * int
val ldexp : float -> int -> float
val modf : float -> float * float

type t = float

val compare : t -> t -> int
val equal : t -> t -> bool
val min : t -> t -> t
val max : float -> float -> float
val min_max : float -> float -> float * float
val min_num : t -> t -> t
val max_num : t -> t -> t
val min_max_num : float -> float -> float * float
val seeded_hash : int -> t -> int
val hash : t -> int

module Array = Internal_float_array

module ArrayLabels = Internal_float_array_labels
