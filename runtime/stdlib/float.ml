type t = float
type nonrec fpclass = fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan

external neg : float @ local -> float = "%negfloat"
external abs : float @ local -> float = "%absfloat"
external add : float @ local -> float @ local -> float = "%addfloat"
external sub : float @ local -> float @ local -> float = "%subfloat"
external mul : float @ local -> float @ local -> float = "%mulfloat"
external div : float @ local -> float @ local -> float = "%divfloat"
external fma : float @ local -> float @ local -> float @ local -> float = "%fmafloat"
external trunc : float @ local -> float = "%truncfloat"
external of_int : int -> float = "%floatofint"
external to_int : float @ local -> int = "%intoffloat"
external bits : float @ local -> int64 = "%int64_bits_of_float"
external of_bits : int64 -> float = "%int64_float_of_bits"
external cbrt : float @ local -> float = "caml_cbrt_float" "cbrt" [@@unboxed] [@@noalloc]
external exp2 : float @ local -> float = "caml_exp2_float" "exp2" [@@unboxed] [@@noalloc]
external log2 : float @ local -> float = "caml_log2_float" "log2" [@@unboxed] [@@noalloc]
external erf : float @ local -> float = "caml_erf_float" "erf" [@@unboxed] [@@noalloc]
external erfc : float @ local -> float = "caml_erfc_float" "erfc" [@@unboxed] [@@noalloc]
external round : float @ local -> float = "caml_round_float" "round" [@@unboxed] [@@noalloc]
external next_after : float @ local -> float @ local -> float = "caml_nextafter_float" "nextafter"
  [@@unboxed] [@@noalloc]

let zero = 0.
let one = 1.
let minus_one = -1.
let pi = 3.141592653589793
let signaling_nan = of_bits 0x7FF0_0000_0000_0001L
let quiet_nan = nan
let epsilon = epsilon_float
let rem = mod_float
let pow = ( ** )
let copy_sign = copysign
let of_string = float_of_string
let of_string_opt = float_of_string_opt
let to_string = string_of_float
let infinity = infinity
let neg_infinity = neg_infinity
let nan = nan
let max_float = max_float
let min_float = min_float
let classify_float = classify_float
let sqrt = sqrt
let exp = exp
let log = log
let log10 = log10
let expm1 = expm1
let log1p = log1p
let cos = cos
let sin = sin
let tan = tan
let acos = acos
let asin = asin
let atan = atan
let atan2 = atan2
let hypot = hypot
let cosh = cosh
let sinh = sinh
let tanh = tanh
let acosh = acosh
let asinh = asinh
let atanh = atanh
let ceil = ceil
let floor = floor
let frexp = frexp
let ldexp = ldexp
let modf = modf
let succ x = next_after x infinity
let pred x = next_after x neg_infinity
let[@inline] is_nan (x : float) = x <> x
let[@inline] is_finite x = abs x < infinity
let[@inline] is_infinite x = abs x = infinity
let[@inline] is_integer x = is_finite x && trunc x = x
let[@inline] sign_bit x = bits x < 0L
let[@inline] compare (x : float) y = compare x y
let[@inline] equal x y = x = y || (is_nan x && is_nan y)

(* Strict order, in which -0 comes before +0. *)
let[@inline] below x y = x < y || (x = y && sign_bit x && not (sign_bit y))
let[@inline] min x y = if is_nan x || below x y then x else y
let[@inline] max x y = if is_nan y || below x y then y else x
let[@inline] min_num x y = if is_nan y || below x y then x else y
let[@inline] max_num x y = if is_nan x || below x y then y else x
let min_max x y = if is_nan x || is_nan y then (nan, nan) else (min x y, max x y)
let min_max_num x y = (min_num x y, max_num x y)
let seeded_hash = Internal.seeded_hash
let hash = Internal.hash

module Array = Internal_float_array
module ArrayLabels = Internal_float_array_labels
