module Primitives = struct
  type t = int32

  external neg : t @ local -> t = "%int32_neg"
  external add : t @ local -> t @ local -> t = "%int32_add"
  external sub : t @ local -> t @ local -> t = "%int32_sub"
  external mul : t @ local -> t @ local -> t = "%int32_mul"
  external div : t @ local -> t @ local -> t = "%int32_div"
  external rem : t @ local -> t @ local -> t = "%int32_mod"
  external logand : t @ local -> t @ local -> t = "%int32_and"
  external logor : t @ local -> t @ local -> t = "%int32_or"
  external logxor : t @ local -> t @ local -> t = "%int32_xor"
  external shift_left : t @ local -> int -> t = "%int32_lsl"
  external shift_right : t @ local -> int -> t = "%int32_asr"
  external shift_right_logical : t @ local -> int -> t = "%int32_lsr"
  external of_int : int -> t = "%int32_of_int"
  external to_int : t @ local -> int = "%int32_to_int"
  external of_float : float @ local -> t = "%int32_of_float"
  external to_float : t @ local -> float = "%int32_to_float"
  external of_string : string @ local -> t = "caml_int32_of_string"

  let min_int = -0x8000_0000l
end

include Primitives
include Internal_word.Derive (Primitives)

external format : string -> t @ local -> string = "caml_int32_format"
external bits_of_float : float @ local -> t = "%int32_bits_of_float"
external float_of_bits : t @ local -> float = "%int32_float_of_bits"

let zero = 0l
let one = 1l
let minus_one = -1l
let max_int = 0x7FFF_FFFFl
let to_string n = format "%d" n
let unsigned_to_int n = Some (to_int n land 0xFFFF_FFFF)
