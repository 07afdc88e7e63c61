module Primitives = struct
  type t = int64

  external neg : t @ local -> t = "%int64_neg"
  external add : t @ local -> t @ local -> t = "%int64_add"
  external sub : t @ local -> t @ local -> t = "%int64_sub"
  external mul : t @ local -> t @ local -> t = "%int64_mul"
  external div : t @ local -> t @ local -> t = "%int64_div"
  external rem : t @ local -> t @ local -> t = "%int64_mod"
  external logand : t @ local -> t @ local -> t = "%int64_and"
  external logor : t @ local -> t @ local -> t = "%int64_or"
  external logxor : t @ local -> t @ local -> t = "%int64_xor"
  external shift_left : t @ local -> int -> t = "%int64_lsl"
  external shift_right : t @ local -> int -> t = "%int64_asr"
  external shift_right_logical : t @ local -> int -> t = "%int64_lsr"
  external of_int : int -> t = "%int64_of_int"
  external to_int : t @ local -> int = "%int64_to_int"
  external of_float : float @ local -> t = "%int64_of_float"
  external to_float : t @ local -> float = "%int64_to_float"
  external of_string : string @ local -> t = "caml_int64_of_string"

  let min_int = -0x8000_0000_0000_0000L
end

include Primitives
include Internal_word.Derive (Primitives)

external format : string -> t @ local -> string = "caml_int64_format"
external bits_of_float : float @ local -> t = "%int64_bits_of_float"
external float_of_bits : t @ local -> float = "%int64_float_of_bits"
external of_int32 : int32 @ local -> t = "%int64_of_int32"
external to_int32 : t @ local -> int32 = "%int64_to_int32"
external of_nativeint : nativeint @ local -> t = "%int64_of_nativeint"
external to_nativeint : t @ local -> nativeint = "%int64_to_nativeint"

let zero = 0L
let one = 1L
let minus_one = -1L
let max_int = 0x7FFF_FFFF_FFFF_FFFFL
let to_string n = format "%d" n
