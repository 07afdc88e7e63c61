type t = char

external code : char -> int = "%identity"
external unsafe_chr : int -> char = "%identity"
external escaped : char -> string = "oxrt_char_escaped"

let chr number = if number lsr 8 = 0 then unsafe_chr number else invalid_arg "Char.chr"
let lowercase_ascii c = if c >= 'A' && c <= 'Z' then unsafe_chr (code c lor 32) else c
let uppercase_ascii c = if c >= 'a' && c <= 'z' then unsafe_chr (code c lxor 32) else c
let compare a b = code a - code b
let equal (a : char) b = a = b
let seeded_hash = Internal.seeded_hash
let hash = Internal.hash
