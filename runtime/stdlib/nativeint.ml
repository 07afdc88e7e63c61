module Primitives = struct
  type t = nativeint

  external neg : t @ local -> t = "%nativeint_neg"
  external add : t @ local -> t @ local -> t = "%nativeint_add"
  external sub : t @ local -> t @ local -> t = "%nativeint_sub"
  external mul : t @ local -> t @ local -> t = "%nativeint_mul"
  external div : t @ local -> t @ local -> t = "%nativeint_div"
  external rem : t @ local -> t @ local -> t = "%nativeint_mod"
  external logand : t @ local -> t @ local -> t = "%nativeint_and"
  external logor : t @ local -> t @ local -> t = "%nativeint_or"
  external logxor : t @ local -> t @ local -> t = "%nativeint_xor"
  external shift_left : t @ local -> int -> t = "%nativeint_lsl"
  external shift_right : t @ local -> int -> t = "%nativeint_asr"
  external shift_right_logical : t @ local -> int -> t = "%nativeint_lsr"
  external of_int : int -> t = "%nativeint_of_int"
  external to_int : t @ local -> int = "%nativeint_to_int"
  external of_float : float @ local -> t = "%nativeint_of_float"
  external to_float : t @ local -> float = "%nativeint_to_float"
  external of_string : string @ local -> t = "caml_nativeint_of_string"

  let min_int = -0x8000_0000_0000_0000n
end

include Primitives
include Internal_word.Derive (Primitives)

external format : string -> t @ local -> string = "caml_nativeint_format"
external of_int32 : int32 @ local -> t = "%nativeint_of_int32"
external to_int32 : t @ local -> int32 = "%nativeint_to_int32"

let zero = 0n
let one = 1n
let minus_one = -1n
let max_int = 0x7FFF_FFFF_FFFF_FFFFn
let to_string n = format "%d" n
let size = 64
