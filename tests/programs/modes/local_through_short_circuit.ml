(* The right side of && is a tail call too. *)
let positive (pair : (int * int) @ local) = fst pair > 0

let run n =
  let pair = stack_ (n, n) in
  n > 0 && positive pair (* REJECT nontail *)
