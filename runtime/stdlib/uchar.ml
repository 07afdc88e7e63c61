type t = int

external format_int : string -> int -> string = "caml_format_int"

let min = 0
let max = 0x10FFFF
let bom = 0xFEFF
let rep = 0xFFFD
let first_surrogate = 0xD800
let last_surrogate = 0xDFFF
let is_valid code = code >= min && code <= max && (code < first_surrogate || code > last_surrogate)
let unsafe_of_int code = code
let to_int code = code

let of_int code =
  if is_valid code then code
  else invalid_arg (format_int "%X" code ^ " is not a Unicode scalar value")

let succ code =
  if code = max then invalid_arg "U+10FFFF has no successor"
  else if code + 1 = first_surrogate then last_surrogate + 1
  else code + 1

let pred code =
  if code = min then invalid_arg "U+0000 has no predecessor"
  else if code - 1 = last_surrogate then first_surrogate - 1
  else code - 1

let is_char code = code <= 0xFF
let of_char = Char.code
let unsafe_to_char = Char.unsafe_chr

let to_char code =
  if is_char code then unsafe_to_char code
  else invalid_arg ("U+" ^ format_int "%04X" code ^ " is not a latin1 character")

let equal (a : int) b = a = b
let compare (a : int) b = compare a b
let seeded_hash = Internal.seeded_hash
let hash = Internal.hash

(* From the low bit up: the character (24), the bytes consumed (3), and validity (1). *)
type utf_decode = int

let utf_decode_uchar decoded = decoded land 0xFFFFFF
let utf_decode_length decoded = (decoded lsr 24) land 7
let utf_decode_is_valid decoded = decoded lsr 27 = 1
let utf_decode length code = (1 lsl 27) lor (length lsl 24) lor code
let utf_decode_invalid length = (length lsl 24) lor rep
let utf_16_byte_length code = if code < 0x10000 then 2 else 4

let utf_8_byte_length code =
  if code < 0x80 then 1 else if code < 0x800 then 2 else if code < 0x10000 then 3 else 4
