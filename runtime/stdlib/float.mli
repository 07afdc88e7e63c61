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
val rem : float @ local -> float @ local -> float
val succ : float @ local -> float
val pred : float @ local -> float
external abs : float @ local -> float = "%absfloat"

(* Constants and classes *)

val infinity : float
val neg_infinity : float
val nan : float
val signaling_nan : float
val quiet_nan : float
val pi : float
val max_float : float
val min_float : float
val epsilon : float
val is_finite : float @ local -> bool
val is_infinite : float @ local -> bool
val is_nan : float @ local -> bool
val is_integer : float @ local -> bool
external of_int : int -> float = "%floatofint"
external to_int : float @ local -> int = "%intoffloat"
val of_string : string @ local -> float
val of_string_opt : string @ local -> float option
val to_string : float @ local -> string

type fpclass = Stdlib.fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan

val classify_float : float @ local -> fpclass

(* Elementary functions *)

val pow : float @ local -> float @ local -> float
val sqrt : float @ local -> float
val cbrt : float @ local -> float
val exp : float @ local -> float
val exp2 : float @ local -> float
val log : float @ local -> float
val log10 : float @ local -> float
val log2 : float @ local -> float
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
val erf : float @ local -> float
val erfc : float @ local -> float
external trunc : float @ local -> float = "%truncfloat"
val round : float @ local -> float
val ceil : float @ local -> float
val floor : float @ local -> float
val next_after : float @ local -> float @ local -> float
val copy_sign : float @ local -> float @ local -> float
val sign_bit : float @ local -> bool
val frexp : float @ local -> float * int
val ldexp : float @ local -> int -> float
val modf : float @ local -> float * float

type t = float

(* Order. [min] and [max] prefer nan; those with [_num] prefer a number. *)

val compare : t @ local -> t @ local -> int
val equal : t @ local -> t @ local -> bool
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
