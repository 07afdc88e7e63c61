(* Array elements are mutable, so they must be global even in a local array. *)
let count n =
  let pair = stack_ (n, n) in
  let cells = stack_ [| pair |] in (* REJECT escape *)
  Array.length cells + 0
