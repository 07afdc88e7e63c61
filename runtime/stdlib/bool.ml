type t = bool = false | true

external ( && ) : bool -> bool -> bool = "%sequand"
external ( || ) : bool -> bool -> bool = "%sequor"

let not = not
let equal (a : bool) b = a = b
let compare (a : bool) b = compare a b
let to_int truth = if truth then 1 else 0
let to_float truth = if truth then 1. else 0.
let to_string = string_of_bool
let seeded_hash = Internal.seeded_hash
let hash = Internal.hash
