(* A recursive function that captures a local value is local itself. *)
let make n =
  let limit = stack_ (ref n) in
  let rec count i = if i >= !limit then i else count (i + 1) in
  count (* REJECT escape *)
