(* A value of the outer loop's region cannot be kept from the inner loop either. *)
let run n =
  let mutable latest = (0, 0) in
  for i = 1 to n do
    let pair = stack_ (i, i) in
    for _ = 1 to n do
      latest <- pair (* REJECT escape *)
    done
  done;
  fst latest + 0
