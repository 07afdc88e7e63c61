(* Catching an exception frees what the body allocated, so the body cannot keep it. *)
let run n =
  let mutable latest = (0, 0) in
  (try
     latest <- stack_ (n, n); (* REJECT escape *)
     raise Exit
   with Exit -> ());
  fst latest + 0
