(* exclave_ in an inner loop reaches only the outer loop's region. *)
let run n =
  let mutable latest = (0, 0) in
  for i = 1 to n do
    for j = 1 to n do
      exclave_ latest <- stack_ (i, j) (* REJECT escape *)
    done
  done;
  fst latest + 0
