(* An [@@unboxed] constructor has no block of its own, and is as local as its argument. *)
type wrapped = Wrap of (int * int) [@@unboxed]

let leak n =
  let pair = stack_ (n, n) in
  Wrap pair (* REJECT escape *)
