(* A primitive works at any layout, but a function defined from it at one. *)
external length : ('a : any). 'a array -> int = "%array_length"

let size cells = length cells
let words = size [| "one" |]
let weights = size [| #1.0 |] (* REJECT layout *)
