(* An unboxed tuple is as local as its components. *)
let leak n =
  let pair = stack_ (n, n) in
  #(n, pair) (* REJECT escape *)
