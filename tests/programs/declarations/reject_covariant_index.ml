(* Matching fixes the index of a GADT, so it is invariant. *)
type +_ t = Int : int t (* REJECT variance *)
