(* A lazy value runs later, so it cannot use a local one. *)
let later n =
  let pair = stack_ (n, n) in
  let delayed = lazy (fst pair + 1) in (* REJECT escape *)
  Lazy.force delayed + 0
