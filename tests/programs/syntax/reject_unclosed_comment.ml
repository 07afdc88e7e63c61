let fine = 1
(* REJECT comment *) (* never closed (* inner *)
